"""The whole app, independent of its host: `Session.handle_message(request)` gives a response."""

from logit_lab.session.session import HostOptions, Session

__all__ = ["HostOptions", "Session"]
