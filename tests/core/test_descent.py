import numpy as np
import oracles
import pytest
from scipy.special import expit, softmax
from sklearn.datasets import load_iris

import core
from core import datasets
from core.optimizers import OPTIMIZERS


def compute_reference_gradient(X, y, W, lam, rows):
    total = np.zeros_like(W)
    for i in rows:
        x = np.append(X[i], 1)
        error = expit(W @ x) - y[i] if len(W) == 1 else softmax(W @ x) - np.eye(len(W))[y[i]]
        total += np.outer(error, x) / len(rows)
    total[:, :-1] += lam / len(y) * W[:, :-1]
    return total


def run_reference_descent(X, y, K, optimizer, alpha, lam, batches):
    W = np.zeros((1 if K == 2 else K, X.shape[1] + 1))
    v, s = 0, 0
    for t, rows in enumerate(batches, start=1):
        g = compute_reference_gradient(X, y, W, lam, rows)
        if optimizer == "momentum":
            v = 0.9 * v - alpha * g
            W = W + v
        elif optimizer == "adam":
            v, s = 0.9 * v + 0.1 * g, 0.999 * s + 0.001 * g * g
            W = W - alpha * v / (1 - 0.9**t) / (np.sqrt(s / (1 - 0.999**t)) + 1e-8)
        elif optimizer == "newton":
            H = oracles.finite_differences(
                lambda V, rows=rows: compute_reference_gradient(X, y, V, lam, rows).ravel(), W
            )
            W = W - alpha * np.linalg.lstsq(H, g.ravel(), rcond=1e-7)[0].reshape(W.shape)
        else:
            W = W - alpha * g
    return W


@pytest.mark.parametrize("K", [2, 3])
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_every_optimizer_matches_a_reference_loop(optimizer, K):
    X, y = oracles.random_problem(5, m=30, n=2, K=K)
    run = core.descend(X, y, 0.2, 12, lam=1.5, optimizer=optimizer, batch_size=8)
    batches = [rows for rows, _ in zip(run.iterate_batches(), range(12), strict=False)]
    assert {len(rows) for rows in batches} == {"minibatch": {8, 6}, "stochastic": {1}}.get(
        optimizer, {30}
    )
    expected = run_reference_descent(X, y, K, optimizer, 0.2, 1.5, batches)
    np.testing.assert_allclose(run.at(12).W, expected, atol=1e-7)


def test_an_epoch_of_batches_uses_every_example_once():
    run = core.descend(*oracles.random_problem(0, m=30), optimizer="minibatch", batch_size=8)
    batches = run.iterate_batches()
    assert sorted(np.concatenate([next(batches) for _ in range(4)])) == list(range(30))


@pytest.mark.parametrize("K", [2, 4])
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_every_optimizer_approaches_the_optimum_by_default(optimizer, K):
    X, y = oracles.random_problem(6, K=K, signal=2)
    run = core.descend(X, y, steps=1500, lam=1, standardize=True, optimizer=optimizer)
    gap = run.costs[-1] - core.fit(X, y, lam=1, standardize=True).cost
    assert -1e-12 < gap < (1e-6 if run.batch_size is None else 0.1)
    assert run.status == ("converged" if run.batch_size is None else "step_limit")


@pytest.mark.parametrize("shape", datasets.SHAPES)
def test_the_default_rate_never_raises_the_cost(shape):
    data = datasets.generate_sample(shape, classes=3)
    assert np.all(np.diff(core.descend(data.X, data.y, degree=3, lam=50).costs) <= 1e-12)


def make_exam_scores():
    random = np.random.default_rng(0)
    X = random.uniform(30, 100, (100, 2))
    return X, (X.sum(axis=1) + random.normal(0, 10, 100) > 125).astype(int)


def test_unscaled_features_give_finite_exact_losses():
    X, y = make_exam_scores()
    run = core.descend(X, y, learning_rate=0.01, steps=50)
    exact = [oracles.cost(X, y, W[:, :-1], W[:, -1], 0) for W in run.history]
    np.testing.assert_allclose(run.costs, exact, rtol=1e-12)
    assert run.costs.max() > 10


def test_a_loss_that_flattens_far_above_its_minimum_is_not_converged():
    run = core.descend(*make_exam_scores(), steps=2000)
    assert run.costs[-2] - run.costs[-1] < 1e-5
    assert run.status == "step_limit"


def test_separable_data_is_never_converged():
    data, (X, y) = datasets.make_hours(), load_iris(return_X_y=True)
    assert core.descend(data.X, data.y, steps=60, optimizer="newton").status == "separable"
    assert core.descend(X[:, 2:], y, steps=500).status == "separable"


@pytest.mark.parametrize(("rate", "lam"), [(1.0, 201), (1.0, 1e6), (1e4, 0), (1e200, 0)])
def test_too_large_a_step_diverges_with_finite_numbers(rate, lam):
    run = core.descend(*make_exam_scores(), learning_rate=rate, steps=3000, lam=lam)
    assert run.status == "diverged"
    assert np.isfinite(run.costs).all()
    assert np.isfinite(run.at(run.steps).predict_proba([[50, 50]])).all()


def test_sgd_noise_on_xor_is_not_reported_as_diverged():
    data = datasets.generate_sample("xor")
    assert core.descend(data.X, data.y, optimizer="stochastic", steps=999).status == "step_limit"


def test_a_score_of_exactly_zero_is_class_one():
    run = core.descend([1, 2], ["a", "b"], steps=1)
    assert run.at(0).predict([1, 2]).tolist() == ["b", "b"]
    barely = core.descend([1, 2], ["a", "b"], steps=0, start=[0, -1e-30]).at(0)
    assert (barely.predict_proba([1])[0, 1], barely.predict([1])[0]) == (0.5, "a")


@pytest.mark.parametrize("steps", [2000, 2001, 2500, 100_000])
def test_long_runs_are_thinned_to_true_steps(steps):
    run = core.descend([1, 2, 3], [0, 1, 0], steps=steps)
    assert (len(run.frames), run.frames[0], run.frames[-1]) == (2001, 0, steps)
    assert np.all(np.diff(run.frames) > 0)
    assert run.costs[1500] == pytest.approx(run.at(run.frames[1500]).cost)


@pytest.mark.parametrize(
    "settings",
    [
        {"learning_rate": 0},
        {"learning_rate": np.nan},
        {"steps": 100_001},
        {"steps": 1.5},
        {"optimizer": "sgd"},
        {"start": [1, 2, 3]},
    ],
)
def test_bad_settings_are_named(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        core.descend([1, 2], [0, 1], **settings)
