"""Logistic and softmax regression in NumPy, written to be read. Shapes are in `core.arrays`."""

from core.descent import Run, descend
from core.functions import (
    log_loss,
    logit,
    logit_derivative,
    odds,
    one_hot,
    sigmoid,
    sigmoid_derivative,
    softmax,
    softmax_jacobian,
    squared_error,
    zero_one_loss,
)
from core.model import Model, fit
from core.status import Status

__all__ = [
    "Model",
    "Run",
    "Status",
    "descend",
    "fit",
    "log_loss",
    "logit",
    "logit_derivative",
    "odds",
    "one_hot",
    "sigmoid",
    "sigmoid_derivative",
    "softmax",
    "softmax_jacobian",
    "squared_error",
    "zero_one_loss",
]
