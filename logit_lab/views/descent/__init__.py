"""Gradient descent, step by step."""

from logit_lab.views.descent.view import PAGE

__all__ = ["PAGE"]
