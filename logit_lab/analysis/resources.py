"""Estimates of the work in a request. Past a limit, it is refused before it starts."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Self

from core.descent import MAX_FRAMES
from core.solvers.newton import MAX_ITERATIONS
from core.terms import TermSet
from logit_lab.limits import LimitExceededError

MAX_OPERATIONS = 1e11  # as `ProblemSize` counts them
MAX_ELEMENTS = 30_000_000  # in the expanded data, or in a run's weights
BYTES_PER_ELEMENT = 32  # a float64, and the solver's copies of it


@dataclass(frozen=True)
class ResourceLimits:
    max_operations: float = MAX_OPERATIONS
    max_elements: int = MAX_ELEMENTS
    timeout_seconds: float = 60
    advice: str = ""  # appended to the message when a limit is passed
    reserve_memory: Callable[[float], None] = lambda byte_count: None  # may raise an InputError


_active_limits = ContextVar("active_limits", default=ResourceLimits())  # noqa: B039 (immutable)


def use_limits(limits: ResourceLimits) -> AbstractContextManager[object]:
    return _active_limits.set(limits)


def get_limits() -> ResourceLimits:
    return _active_limits.get()


@dataclass(frozen=True)
class ProblemSize:
    row_count: int
    weight_row_count: int
    term_count: int  # the bias included

    @classmethod
    def from_counts(cls, row_count: int, terms: TermSet, class_count: int) -> Self:
        return cls(row_count, class_count if class_count > 2 else 1, terms.term_count + 1)

    @property
    def weight_count(self) -> int:
        return self.weight_row_count * self.term_count

    def estimate_gradient_operations(self, batch_size: int | None = None) -> float:
        """A multiplication for each weight, 20 for each exponential, and Python's own overhead."""
        per_row = self.weight_count + 20 * self.weight_row_count
        return (batch_size or self.row_count) * per_row + 100_000

    def estimate_newton_operations(self) -> float:
        hessian = (self.row_count + self.weight_count) * self.weight_count**2 / 8
        return hessian + 3 * self.estimate_gradient_operations()

    def estimate_fit_operations(self) -> float:
        return 30 * self.estimate_newton_operations()

    def estimate_run_operations(
        self, step_count: int, uses_hessian: bool = False, batch_size: int | None = None
    ) -> float:
        per_step = self.estimate_gradient_operations(batch_size)
        if uses_hessian:
            per_step = self.estimate_newton_operations() + 2 * self.weight_count**3
        frame_count = min(step_count, MAX_FRAMES)
        return step_count * per_step + 2 * frame_count * self.estimate_gradient_operations()

    def compute_max_iterations(self) -> int:
        """Return the solver iterations that fit in a fifth of the work limit."""
        affordable = int(get_limits().max_operations / 5 / self.estimate_newton_operations())
        return max(40, min(MAX_ITERATIONS, affordable))

    def check_fit(self, advice: str) -> None:
        check_resource_limits(
            self.estimate_fit_operations(), self.row_count * self.term_count, advice
        )


def check_resource_limits(operation_count: float, element_count: float, advice: str) -> None:
    limits = get_limits()
    advice = f"{advice} {limits.advice}".strip()
    if operation_count > limits.max_operations:
        raise LimitExceededError(
            f"That needs about {operation_count / 1e9:,.0f} billion operations, past the work "
            f"limit of {limits.max_operations / 1e9:.0f} billion. {advice}"
        )
    if element_count > limits.max_elements:
        raise LimitExceededError(
            f"That would hold {element_count / 1e6:,.0f} million numbers in memory, past the "
            f"limit of {limits.max_elements / 1e6:.0f} million. {advice}"
        )
    limits.reserve_memory(BYTES_PER_ELEMENT * element_count)
