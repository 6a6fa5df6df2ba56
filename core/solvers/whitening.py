"""A change of coordinates that keeps Newton's linear systems well conditioned.

Newton's steps are the same in any coordinates, but their rounding errors are not. The change is
triangular: a term is decorrelated only from earlier ones, so that an outlier's huge value in a high
power cannot swamp the lower powers.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core.arrays import IndexArray, Matrix, Vector
from core.features import FeatureTransform
from core.objective import BLOCK_SIZE, Objective
from core.penalty import Penalty
from core.solvers.basis import SAMPLE_SIZE, compute_weight_conversion, make_centered_transform
from core.validation import MAX_TERM

WELL_CONDITIONED_PIVOT = 1e-2  # of a Cholesky factor with unit diagonal: no whitening is needed
PENALIZED_PIVOT = 1e-3  # the same under a penalty, where no separation has to be detected
MAX_PLAIN_STRENGTH = 1e12  # λ/m; beyond it, the weights' curvature swamps the bias's
RELIABLE_PIVOT = 1e-5  # below this, forming the Gram matrix has lost too many digits
OUTLIER_THRESHOLD = 1e6  # a whitened term this large needs the barrier method


@dataclass(frozen=True, eq=False)
class Whitening:
    objective: Objective  # the same J, in the new coordinates
    centered_transform: FeatureTransform
    to_centered: Matrix  # W @ to_centered are weights on `centered_transform`'s terms
    to_training: Matrix  # W @ to_training are weights on the training terms
    collinear_terms: IndexArray  # the training terms whose weights are not unique; −1 is the bias
    has_outliers: bool


def is_well_conditioned(objective: Objective) -> bool:
    """Whether a penalized J needs no whitening.

    Its penalty and terms must be of moderate size, and the terms independent and free of outliers.
    """
    strength = objective.penalty.l2_strength if objective.penalty else 0
    if objective.has_large_terms or strength > MAX_PLAIN_STRENGTH:
        return False
    X = objective.X
    sample = np.ascontiguousarray(X[:, :: 1 + objective.row_count // (200 + 4 * len(X))])
    # The penalty alone bounds every pivot from below, the bias's included.
    if strength > PENALIZED_PIVOT**2 * (strength + np.vdot(sample, sample) / sample.shape[1]):
        return True
    gram = sample @ sample.T / sample.shape[1]
    try:
        pivots = np.linalg.cholesky(gram + objective.penalty_hessian).diagonal()
    except np.linalg.LinAlgError:
        return False
    return bool((pivots > PENALIZED_PIVOT * np.sqrt(gram.diagonal()).clip(min=1)).all())


def whiten(examples: Matrix, features: FeatureTransform, objective: Objective) -> Whitening:
    """`examples` is (m, n) in the data's units, and `objective` is on the terms of `features`."""
    centered, penalty = make_centered_transform(examples, features.terms), objective.penalty
    conversion = compute_weight_conversion(centered, features)
    D = len(conversion)
    penalty_root = np.empty((D, 0))
    if penalty:
        penalty_root = np.sqrt(penalty.lam / penalty.total_weight) * conversion[:, :-1].clip(
            -1e150, 1e150
        )
    sample = _normalize(
        centered.transform(examples[:: 1 + len(examples) // (SAMPLE_SIZE + 20 * D)])
    )
    basis, null_space = _factor_sample(sample, penalty_root), np.empty((0, D))
    if basis is None:
        basis, null_space = _factor_all_examples(examples, centered, penalty_root)

    X = np.empty((len(basis), len(examples)))
    is_diagonal, largest = np.count_nonzero(basis) == len(basis) == D, 0.0
    for block, terms in _transform_blocks(examples, centered):
        if is_diagonal:
            np.multiply(terms, basis.diagonal()[:, None], out=X[:, block])
        else:
            np.matmul(basis, terms, out=X[:, block])
        largest = max(largest, X[:, block].max(), -X[:, block].min())
    if largest > MAX_TERM:  # such an example is a constraint, which scaling does not change
        X /= (np.abs(X).max(axis=0) / MAX_TERM).clip(min=1)
    with np.errstate(over="ignore", invalid="ignore"):
        to_training = basis @ conversion
    if penalty:
        scale = np.sqrt(penalty.lam / penalty.total_weight)
        penalty = Penalty(penalty.lam, penalty.total_weight, basis @ penalty_root / scale)
    return Whitening(
        Objective(X, objective.Y, penalty, objective.weights),
        centered,
        basis,
        to_training,
        _find_collinear_terms(null_space, conversion),
        largest > OUTLIER_THRESHOLD,
    )


def _transform_blocks(
    examples: Matrix, transform: FeatureTransform
) -> Iterator[tuple[slice, Matrix]]:
    for start in range(0, len(examples), BLOCK_SIZE // 4):
        block = slice(start, start + BLOCK_SIZE // 4)
        yield block, transform.transform(examples[block])


def _normalize(terms: Matrix) -> Matrix:
    """Scale each example to a largest term of 1, so that no outlier outweighs the rest."""
    return np.asarray(terms / (np.abs(terms).max(axis=0) * np.sqrt(terms.shape[1])))


def _factor_sample(sample: Matrix, penalty_root: Matrix) -> Matrix | None:
    """Return the whitening matrix, or None unless the sample shows the terms to be independent."""
    order = np.arange(-1, len(sample) - 1)  # the bias first
    gram = sample @ sample.T + penalty_root @ penalty_root.T
    norms = np.sqrt(gram.diagonal())
    if not norms.all():
        return None
    try:
        factor = np.linalg.cholesky((gram / norms / norms[:, None])[order][:, order])
    except np.linalg.LinAlgError:
        return None
    if factor.diagonal().min() > WELL_CONDITIONED_PIVOT:
        return np.diag(1 / norms)
    inverse = np.tril(np.linalg.inv(factor))
    if np.abs(inverse).max() > 1 / RELIABLE_PIVOT:
        return None
    return np.asarray(np.roll(inverse, -1, axis=1) / norms)


def _factor_all_examples(
    examples: Matrix, transform: FeatureTransform, penalty_root: Matrix
) -> tuple[Matrix, Matrix]:
    """Return the whitening matrix and the null space of the terms, by QR and Gram–Schmidt."""
    root: Matrix = np.empty((0, len(penalty_root)))
    for _, terms in _transform_blocks(examples, transform):
        rows = _normalize(terms).T * np.sqrt(terms.shape[1] / len(examples))
        root = np.asarray(np.linalg.qr(np.vstack([root, rows]), mode="r"))
    basis, penalty_root = _eliminate_stiff_directions(penalty_root)
    vectors = np.hstack([basis @ root.T, penalty_root])
    # The data's own rounding error grows with its offset. A penalty makes every term independent.
    assert transform.input_scaler
    offset = np.abs(transform.input_scaler.mean / transform.input_scaler.scale).max()
    tolerance = 0 if penalty_root.size else np.clip(1e-14 * offset, 1e-13, 1e-8)
    independent: list[int] = []
    dependent: list[int] = []
    for j in range(-1, len(basis) - 1):
        original_norm = np.linalg.norm(vectors[j])
        for _ in range(2):  # the second pass removes the first one's rounding error
            projections = vectors[independent] @ vectors[j]
            vectors[j] -= projections @ vectors[independent]
            basis[j] -= projections @ basis[independent]
        if (norm := np.linalg.norm(vectors[j])) > tolerance * original_norm:
            vectors[j] /= norm
            basis[j] /= norm
            independent.append(j)
        else:
            dependent.append(j)
    return basis[independent], basis[dependent]


def _eliminate_stiff_directions(penalty_root: Matrix) -> tuple[Matrix, Matrix]:
    """Return a matrix B and B @ `penalty_root`, whose entries are at most 1.

    A penalty on the raw powers of a year outweighs the data by 1e13 in some directions. Gaussian
    elimination with complete pivoting isolates those without loss in the others.
    """
    basis, root = np.eye(len(penalty_root)), penalty_root.copy()
    while root.size and np.abs(root).max() > 1:
        row, column = np.unravel_index(np.abs(root).argmax(), root.shape)
        basis[row] /= root[row, column]
        root[row] /= root[row, column]
        multipliers: Vector = np.where(np.abs(root[:, column]) > 1, root[:, column], 0)
        basis -= np.outer(multipliers, basis[row])
        root -= np.outer(multipliers, root[row])
    return basis, root


@np.errstate(over="ignore", invalid="ignore")
def _find_collinear_terms(null_space: Matrix, conversion: Matrix) -> IndexArray:
    """Return the training terms with a nonzero weight in some vector of `null_space`."""
    if not len(null_space):
        return np.empty(0, dtype=np.intp)
    sizes = np.abs(null_space)
    cleaned = np.where(sizes > 1e-7 * sizes.max(axis=1, keepdims=True), null_space, 0)
    is_nonzero = np.abs(cleaned @ conversion) > 1e-7 * (np.abs(cleaned) @ np.abs(conversion))
    indices = np.flatnonzero(is_nonzero.any(axis=0))
    return np.where(indices == len(conversion) - 1, -1, indices)
