"""Row weights, class weights and categories, against copies, scikit-learn and statsmodels."""

import numpy as np
import oracles
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

import core
from core.inference import compute_coefficients
from core.metrics import compute_confusion_counts
from core.optimizers import OPTIMIZERS
from core.problem import prepare_problem
from core.regularization import cross_validate
from core.splits import compute_test_weights, make_stratified_mask


def make_mixed_table(seed, m=400):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "age": rng.normal(50, 12, m),
            "town": rng.choice(["Ely", "Bath", "York"], m),
            "income": rng.lognormal(10, 0.5, m),
            "smokes": rng.choice(["no", "yes"], m),
        }
    )
    z = 0.05 * (table.age - 50) + (table.town == "York") - (table.smokes == "yes")
    return table, (z + rng.logistic(size=m) > 0.7).astype(int), rng.integers(1, 6, m)


@pytest.mark.parametrize("class_weight", [None, "balanced"])
@pytest.mark.parametrize(
    ("K", "degree", "lam", "l1_ratio"), [(2, 1, 0, 0), (2, 3, 2, 0), (3, 2, 1, 0), (3, 1, 4, 1)]
)
def test_an_integer_weight_equals_that_many_copies(K, degree, lam, l1_ratio, class_weight):
    X, y = oracles.random_problem(K + degree, K=K)
    counts = np.random.default_rng(0).integers(0, 4, len(y))
    options = {
        "lam": lam,
        "degree": degree,
        "standardize": True,
        "l1_ratio": l1_ratio,
        "class_weight": class_weight,
    }
    actual, expected = (
        core.fit(X, y, sample_weight=counts, **options),
        core.fit(X.repeat(counts, 0), y.repeat(counts), **options),
    )
    assert (actual.cost, actual.accuracy) == pytest.approx((expected.cost, expected.accuracy))
    np.testing.assert_allclose(actual.weights, expected.weights, atol=1e-6)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize("K", [2, 3])
def test_every_optimizer_takes_the_steps_of_the_copies(optimizer, K):
    X, y = oracles.random_problem(1, m=30, K=K)
    counts = np.random.default_rng(0).integers(0, 4, len(y))
    options = {"steps": 70, "lam": 1, "standardize": True, "optimizer": optimizer}
    actual, expected = (
        core.descend(X, y, sample_weight=counts, **options),
        core.descend(X.repeat(counts, 0), y.repeat(counts), **options),
    )
    np.testing.assert_allclose(actual.history, expected.history, atol=1e-8)


def test_batches_draw_fractional_weights_in_proportion():
    weights = np.array([0.2, 1.5, 0.3, 2.0])
    batches = core.descend(
        [1, 2, 3, 4], [0, 1, 0, 1], optimizer="stochastic", sample_weight=weights
    ).iterate_batches()
    draws = np.concatenate([next(batches) for _ in range(4_000)])
    np.testing.assert_allclose(np.bincount(draws) / 1_000, weights, atol=0.01)


def test_a_weighted_outlier_equals_its_copies():
    X, y, counts = (
        np.array([1, 2, 3, 4, 5, 6, 1e12]),
        np.array([0, 1, 0, 0, 1, 1, 0]),
        np.array([3, 1, 2, 1, 4, 2, 2]),
    )
    actual, expected = (
        core.fit(X, y, degree=2, sample_weight=counts),
        core.fit(X.repeat(counts), y.repeat(counts), degree=2),
    )
    assert (actual.status, actual.cost) == (expected.status, pytest.approx(expected.cost))


@pytest.mark.parametrize("class_weight", ["balanced", {0: 3.0}])
@pytest.mark.parametrize("K", [2, 4])
def test_class_weights_match_scikit_learn(K, class_weight):
    X, y = oracles.random_problem(2, K=K)
    weights = np.random.default_rng(0).uniform(0.1, 3, len(y))
    expected = LogisticRegression(
        alpha=2, solver="newton-cholesky", tol=1e-12, class_weight=class_weight
    ).fit(X, y, weights)
    actual = core.fit(X, y, 2, sample_weight=weights, class_weight=class_weight)
    np.testing.assert_allclose(actual.predict_proba(X), expected.predict_proba(X), atol=1e-6)
    assert actual.accuracy == pytest.approx(expected.score(X, y, weights))


@pytest.mark.parametrize("seed", range(6))
def test_weights_and_errors_of_mixed_tables_match_statsmodels(seed):
    table, y, counts = make_mixed_table(seed)
    expected = smf.glm(
        "y ~ age + town + income + smokes",
        table.assign(y=y),
        family=sm.families.Binomial(),
        freq_weights=counts,
    ).fit(tol=1e-13)
    model = core.fit(table, y, sample_weight=counts)
    assert model.terms == ["age", "town=Ely", "town=York", "income", "smokes=yes"]
    names, actual = (
        ["age", "town[T.Ely]", "town[T.York]", "income", "smokes[T.yes]", "Intercept"],
        compute_coefficients(model.problem),
    )
    np.testing.assert_allclose(actual.values[0], expected.params[names], rtol=1e-6)
    np.testing.assert_allclose(actual.errors[0], expected.bse[names], rtol=1e-5)
    np.testing.assert_allclose(
        model.predict_proba(table.iloc[:5, ::-1])[:, 1], expected.predict(table[:5])
    )


def test_balanced_classes_get_sandwich_errors():
    X, y = oracles.random_problem(3, m=300)
    weights = (len(y) / 2 / np.bincount(y))[y]
    expected = sm.GLM(
        y, sm.add_constant(X, False), sm.families.Binomial(), var_weights=weights
    ).fit(cov_type="HC0", tol=1e-13)
    actual = compute_coefficients(core.fit(X, y, class_weight="balanced").problem)
    np.testing.assert_allclose(actual.errors[0], expected.bse, rtol=1e-6)


def test_weighted_metrics_match_scikit_learn_and_a_split_takes_whole_rows():
    rng = np.random.default_rng(0)
    y, z, weights = (
        rng.integers(2, size=500),
        rng.normal(size=500).round(1),
        rng.lognormal(size=500),
    )
    assert compute_confusion_counts(y == 1, z, None, weights).auc == pytest.approx(
        metrics.roc_auc_score(y, z, sample_weight=weights)
    )
    counts = compute_confusion_counts(y == 1, z, np.zeros(1), weights)
    assert counts.f1[0] == pytest.approx(metrics.f1_score(y, z >= 0, sample_weight=weights))
    held_out = compute_test_weights(y, weights, 0.3)
    assert (np.count_nonzero(held_out == weights), np.count_nonzero(held_out)) == (150, 150)


def test_counts_are_split_and_cross_validated_as_their_copies():
    X, y = oracles.random_problem(4, m=12)
    counts, lams = np.arange(1.0, 13), np.array([0.3, 5])
    rows = np.arange(12).repeat(counts.astype(int))
    np.testing.assert_array_equal(
        compute_test_weights(y, counts, 0.3), np.bincount(rows, make_stratified_mask(y[rows], 0.3))
    )
    np.testing.assert_allclose(
        compute_test_weights(y, counts * 1e9, 0.3), counts * 0.3e9, rtol=1e-3
    )
    np.testing.assert_allclose(
        cross_validate(prepare_problem(X, y, standardize=True, sample_weight=counts), lams),
        cross_validate(prepare_problem(X[rows], y[rows], standardize=True), lams),
    )


def test_a_category_takes_no_part_in_products():
    table, y, _ = make_mixed_table(0)
    assert core.fit(table[["smokes", "age"]], y, degree=2).terms == ["smokes=yes", "age", "age²"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sample_weight": [1, -2, 1, 1]}, "got -2 in row 1"),
        ({"sample_weight": [1, 1, np.nan, 1]}, "got nan in row 2"),
        ({"sample_weight": [1, 1, 1, np.inf]}, "got inf in row 3"),
        ({"sample_weight": [1, 1]}, "needs 4 values"),
        ({"sample_weight": [0, 0, 0, 0]}, "0 in every row"),
        ({"sample_weight": [1, 0, 1, 0]}, "only one class"),
        ({"class_weight": "equal"}, "'balanced' or a dict"),
        ({"class_weight": {7: 1}}, "label 7"),
    ],
)
def test_invalid_weights_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        core.fit([1, 2, 3, 4], [0, 1, 0, 1], **options)


def test_invalid_categories_are_named():
    table, y, _ = make_mixed_table(0)
    with pytest.raises(ValueError, match="'town' of X has 'Hull' in row 0"):
        core.fit(table, y).predict(table.assign(town="Hull"))
    with pytest.raises(ValueError, match="'town' of X has nan in row 3"):
        core.fit(table.assign(town=table.town.mask(table.index == 3)), y)
    with pytest.raises(ValueError, match="'name' of X looks like an identifier"):
        core.fit(table.assign(name=[f"person {i}" for i in table.index]), y)
    with pytest.raises(ValueError, match="oops"):
        core.fit(table.assign(age=["oops", *map(str, table.age[1:])]), y)
