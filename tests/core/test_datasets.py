import numpy as np
import oracles
import pytest
from hypothesis import given
from hypothesis import strategies as st

import core
from core.datasets import SHAPES, generate_sample


@given(st.sampled_from(list(SHAPES)), st.integers(10, 300), st.integers(2, 10), st.floats(0.01, 1))
def test_every_class_appears_and_the_seed_determines_the_sample(shape, m, K, balance):
    data = generate_sample(shape, m, 0.5, K, balance, seed=3)
    assert data.X.shape == (m, 2)
    assert set(data.y) == set(range(K))
    assert np.array_equal(data.X, generate_sample(shape, m, 0.5, K, balance, seed=3).X)
    assert not np.array_equal(data.X, generate_sample(shape, m, 0.5, K, balance, seed=4).X)


def test_balance_is_the_last_class_over_the_first():
    first, last = np.bincount(generate_sample("blobs", 1100, balance=0.1).y)
    assert last / first == pytest.approx(0.1, abs=0.002)


@pytest.mark.parametrize("K", [2, 3, 10])
def test_separable_data_is_separable_at_full_noise(K):
    data = generate_sample("separable", 200, 1.0, K)
    assert oracles.is_separable(data.X, data.y)
    assert core.fit(data.X, data.y).accuracy == 1


@pytest.mark.parametrize("shape", SHAPES)
def test_noise_makes_the_task_harder(shape):
    quiet, loud = (generate_sample(shape, 600, noise) for noise in (0.1, 1.0))
    costs = [core.fit(d.X, d.y, lam=1, degree=5, standardize=True).cost for d in (quiet, loud)]
    assert costs[0] < costs[1]
