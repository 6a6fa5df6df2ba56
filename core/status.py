"""How a fit or a run ended."""

from enum import StrEnum

CONVERGED_GAP = 1e-6  # a cost this close to the optimum's counts as having reached it


class Status(StrEnum):
    """In order of precedence."""

    DIVERGED = "diverged"  # the cost ended above its start, or was about to overflow
    SEPARABLE = "separable"  # no finite optimum: larger weights always cost less
    CONVERGED = "converged"  # at the optimum's cost
    STEP_LIMIT = "step_limit"  # out of steps, and still above the optimum's cost
