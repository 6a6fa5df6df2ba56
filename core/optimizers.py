"""Each optimizer is a generator of successive weights.

It reads one objective for each step: all the data every time, or the next mini-batch.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, repeat

import numpy as np

from core.arrays import FloatArray, Matrix
from core.batches import count_draws
from core.objective import Objective

MOMENTUM = 0.9
ADAM_DECAYS = 0.9, 0.999
ADAM_EPSILON = 1e-8
ADAM_FLUCTUATION = 0.01  # of J
NEWTON_CUTOFF = 1e-12  # curvature below this fraction of the largest counts as none

type UpdateRule = Callable[[Iterable[Objective], Matrix, float], Iterator[Matrix]]


def gradient_descent(objectives: Iterable[Objective], W: Matrix, alpha: float) -> Iterator[Matrix]:
    """w ← w − α·∂J/∂w. An L1 penalty then shrinks w toward 0."""
    for J in objectives:
        W = J.shrink_weights(W - alpha * J.gradient(W), alpha)
        yield W


def momentum(objectives: Iterable[Objective], W: Matrix, alpha: float) -> Iterator[Matrix]:
    """v ← 0.9·v + ∂J/∂w, then w ← w − α·v."""
    v = np.zeros_like(W)
    for J in objectives:
        v = MOMENTUM * v + J.gradient(W)
        moved = W - alpha * v
        W = J.shrink_weights(moved, alpha)
        if W is not moved:  # v must be the move that was made, or it would pile up against 0
            v += (moved - W) / alpha
        yield W


def adam(objectives: Iterable[Objective], W: Matrix, alpha: float) -> Iterator[Matrix]:
    """w ← w − α·v̂ / (√ŝ + ε), with v̂ and ŝ running means of the gradient and of its square."""
    beta1, beta2 = ADAM_DECAYS
    v, s = np.zeros_like(W), np.zeros_like(W)
    for t, J in enumerate(objectives, start=1):
        g = J.gradient(W)
        v = beta1 * v + (1 - beta1) * g
        s = beta2 * s + (1 - beta2) * g**2
        W = W - alpha * (v / (1 - beta1**t)) / (np.sqrt(s / (1 - beta2**t)) + ADAM_EPSILON)
        yield W


def newton(objectives: Iterable[Objective], W: Matrix, alpha: float) -> Iterator[Matrix]:
    """w ← w − α·H⁻¹·∂J/∂w, with no step along directions in which J is flat."""
    for J in objectives:
        g, H = J.gradient(W), J.hessian(W)
        # Scaled to a unit diagonal, so that a feature's units cannot make it look flat.
        scale = np.sqrt(np.tile(H.diagonal().reshape(W.shape).mean(axis=0), len(W))) + 1e-150
        inverse = np.linalg.pinv(H / np.outer(scale, scale), NEWTON_CUTOFF, hermitian=True)
        if np.abs(g).max() > 1e-13:  # below that, the gradient is rounding error
            W = W - alpha * (inverse @ (g.ravel() / scale) / scale).reshape(W.shape)
        yield W


def explain_momentum(gradients: FloatArray, previous_v: Matrix) -> tuple[str, list[Matrix], Matrix]:
    """Return the formula of v, its operands and its value. `gradients` has every step's so far."""
    return (
        f"{MOMENTUM} × {{}} + {{}}",
        [previous_v, gradients[-1]],
        MOMENTUM * previous_v + gradients[-1],
    )


def explain_adam(gradients: FloatArray, _: Matrix) -> tuple[str, list[Matrix], Matrix]:
    """u from v̂ and ŝ, which are weighted means of the gradients and of their squares."""
    ages = np.arange(len(gradients))[::-1]
    v, s = (np.average(gradients**n, 0, beta**ages) for n, beta in enumerate(ADAM_DECAYS, start=1))
    return "{} / (√{} + 1e−8)", [v, s], v / (np.sqrt(s) + ADAM_EPSILON)


def compute_safe_rate(objective: Objective, batch_size: int | None = None) -> float:
    """1/L, where L = (c‖X‖₂² + λ)/m bounds J's curvature: c is ¼ for the sigmoid, ½ for softmax.

    A small batch can have more curvature than the whole, by up to its largest example's c‖x‖².
    """
    X, c = objective.X, 0.25 if len(objective.Y) == 1 else 0.5
    weighted = X if objective.weights is None else X * np.sqrt(objective.weights)
    L = c * np.linalg.eigvalsh(weighted @ weighted.T)[-1] / objective.total_weight
    L += objective.penalty.l2_strength if objective.penalty else 0
    if batch_size is not None and batch_size < count_draws(objective):
        L += c * np.einsum("dm,dm->m", X, X).max() / batch_size
    return float(1 / L)


@np.errstate(over="ignore", invalid="ignore")
def find_newton_rate(objective: Objective, start: Matrix) -> float:
    """Return the first of α = 1, 0.5, 0.2, 0.1, … at which a trial run's cost never rises.

    No bound on J's curvature gives this rate, since Newton's step divides by the curvature.
    """
    for alpha in (1, 0.5, 0.2, 0.1, 0.05, 0.02, 0.01):
        cost = objective.cost(start)
        for W in newton(repeat(objective, round(100 / alpha)), start, alpha):
            previous_cost, cost = cost, objective.cost(W)
            if not cost < previous_cost - 1e-15:
                break
        if cost <= previous_cost + 1e-9:
            return alpha
    return 0.001


@np.errstate(over="ignore", invalid="ignore")
def find_adam_rate(objective: Objective, start: Matrix) -> float:
    """Return the first of α = 0.1, 0.01, … at which a trial run settles below its starting cost.

    Adam moves each weight by about α, whatever its gradient, so a large term needs a small α.
    """
    X = objective.X
    term_size = float(np.sqrt(np.vecdot(X, X).max() / objective.row_count))
    if term_size < 2:  # as standardized terms are
        return 0.1
    sample_size = max(500, 40_000 // start.size)
    sample = objective.select_examples(slice(None, None, 1 + objective.row_count // sample_size))
    max_cost = sample.cost(start) + ADAM_FLUCTUATION
    first_exponent = max(1, int(np.log10(min(term_size, 1e150))) - 3)
    for exponent in range(first_exponent, first_exponent + 6):
        alpha = float(f"1e-{exponent}")
        history = np.array(list(islice(adam(repeat(sample), start, alpha), 100, 1_000, 3)))
        if (sample.cost(history) < max_cost).all():
            break
    return alpha


@dataclass(frozen=True)
class Optimizer:
    title: str
    rule: UpdateRule
    direction_symbol: str = "∂J/∂w"  # what α multiplies
    direction_formula: str = ""
    explain_direction: Callable[[FloatArray, Matrix], tuple[str, list[Matrix], Matrix]] | None = (
        None
    )
    # The default α: a number, a function of J and the starting weights, or None for 1/L.
    default_rate: float | Callable[[Objective, Matrix], float] | None = None
    uses_batches: bool = False
    fixed_batch_size: int | None = None
    uses_hessian: bool = False
    plain_code: tuple[str, str] | None = None  # for a script: the lines before its loop, and in it
    plain_l1_code: str = ""  # what a script does after the proximal step's `shrinkage`
    cost_fluctuation: float = 1e-9  # how far above its start J may end without having diverged

    l1_obstacle: str = ""  # why it has no proximal step, if it has none

    def validate_penalty(self, J: Objective) -> None:
        if self.l1_obstacle and J.penalty and J.penalty.l1_ratio:
            raise ValueError(
                f"{self.title} cannot be used with an L1 penalty: {self.l1_obstacle}. "
                "Use batch descent or momentum."
            )

    def get_batch_size(self, requested: int, row_count: int) -> int | None:
        """Return the number of examples in a step, or None for all of them."""
        return min(self.fixed_batch_size or requested, row_count) if self.uses_batches else None

    def compute_default_rate(self, J: Objective, start: Matrix, batch_size: int | None) -> float:
        if callable(self.default_rate):
            return self.default_rate(J, start)
        return self.default_rate or compute_safe_rate(J, batch_size)


DESCENT_CODE = "", "W = W - alpha * gradient"
MOMENTUM_CODE = "v = 0", f"v = {MOMENTUM} * v + gradient\nW = W - alpha * v"
ADAM_CODE = (
    f"v, s, beta1, beta2 = 0, 0, {ADAM_DECAYS[0]}, {ADAM_DECAYS[1]}",
    "v = beta1 * v + (1 - beta1) * gradient\ns = beta2 * s + (1 - beta2) * gradient**2\n"
    f"W = W - alpha * (v / (1 - beta1**step)) / (np.sqrt(s / (1 - beta2**step)) + {ADAM_EPSILON})",
)
NEWTON_CODE = (
    "",
    f"inverse = np.linalg.pinv(compute_hessian(W), {NEWTON_CUTOFF}, hermitian=True)\n"
    "W = W - alpha * (inverse @ gradient.ravel()).reshape(W.shape)",
)

OPTIMIZERS = {
    "batch": Optimizer("Batch descent", gradient_descent, plain_code=DESCENT_CODE),
    "minibatch": Optimizer(
        "Mini-batch", gradient_descent, uses_batches=True, plain_code=DESCENT_CODE
    ),
    "stochastic": Optimizer(
        "Stochastic",
        gradient_descent,
        uses_batches=True,
        fixed_batch_size=1,
        plain_code=DESCENT_CODE,
    ),
    "momentum": Optimizer(
        "Momentum",
        momentum,
        "v",
        f"v ← {MOMENTUM}·v + ∂J/∂w",
        explain_momentum,
        plain_code=MOMENTUM_CODE,
        plain_l1_code="v = v + shrinkage / alpha",
    ),
    "adam": Optimizer(
        "Adam",
        adam,
        "u",
        "u = v̂ / (√ŝ + ε), from running means of ∂J/∂w and of its square",
        explain_adam,
        default_rate=find_adam_rate,
        plain_code=ADAM_CODE,
        cost_fluctuation=ADAM_FLUCTUATION,
        l1_obstacle=(
            "it rescales each weight's step, so one shrinkage for all would miss the optimum"
        ),
    ),
    "newton": Optimizer(
        "Newton",
        newton,
        "u",
        "u = H⁻¹·∂J/∂w",
        default_rate=find_newton_rate,
        uses_hessian=True,
        plain_code=NEWTON_CODE,
        l1_obstacle="it needs the cost's curvature, and |w| has a corner at 0",
    ),
}
