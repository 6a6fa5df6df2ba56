"""The visitor's own data: uploading, drawing and editing it."""

from logit_lab.views.data.view import PAGE

__all__ = ["PAGE"]
