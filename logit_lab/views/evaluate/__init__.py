"""How good the optimum is, at each threshold, on rows that it has and has not seen."""

from logit_lab.views.evaluate.view import PAGE

__all__ = ["PAGE"]
