"""Test `check_implementation` against homework in the conventions of several courses.

The submissions and their expected error codes are model-written, from the documented contract
alone and without access to the checker's source. None comes from a real student.

The correct cost is the mean cross-entropy + λ/(2m)·Σw², or m times that with `reduction="sum"`.
"""

import math

import numpy as np
import pytest

import logit_lab

SUBMISSIONS = []


def submit(kind, *codes, **options):
    """Register a function as the `kind` argument, with its expected error `codes` and `options`."""

    def register_function(function):
        SUBMISSIONS.append(pytest.param(kind, function, codes, options, id=function.__name__))
        return function

    return register_function


def apply_sigmoid(z):
    return 1 / (1 + np.exp(-z))


def apply_softmax(z, axis=-1):
    exponentials = np.exp(z - z.max(axis=axis, keepdims=True))
    return exponentials / exponentials.sum(axis=axis, keepdims=True)


def compute_losses(p, y, log=np.log):
    p = np.clip(p, 1e-15, 1 - 1e-15)
    return -y * log(p) - (1 - y) * log(1 - p)


# Correct submissions.
@submit("cost")
def compute_cost_with_loops(X, y, w, b, lambda_=1):
    m, n = X.shape
    total = 0.0
    for i in range(m):
        total += compute_losses(apply_sigmoid(np.dot(X[i], w) + b), y[i])
    return total / m + lambda_ / (2 * m) * sum(w[j] ** 2 for j in range(n))


@submit("cost")
def compute_cost_with_epsilon(w, b, X, y):
    p = apply_sigmoid(X @ w + b)
    return -np.mean(y * np.log(p + 1e-15) + (1 - y) * np.log(1 - p + 1e-15))


@submit("cost")
def compute_cost_with_logaddexp(lam, y, theta, X):
    return np.logaddexp(0, (1 - 2 * y) * (X @ theta)).mean() + lam * sum(theta[1:] ** 2) / 2 / len(
        y
    )


@submit("cost")
def compute_cost_with_matrices(theta, X, y):
    h = apply_sigmoid(np.matrix(X) * np.matrix(theta).T).clip(1e-15, 1 - 1e-15)
    return (-np.matrix(y) * np.log(h) - np.matrix(1 - y) * np.log(1 - h)) / len(X)


@submit("cost")
def compute_cost_in_float32(X, y, w, b):
    z = X.astype(np.float32) @ w.astype(np.float32) + np.float32(b)
    return np.mean(np.maximum(z, 0) - z * y.astype(np.float32) + np.log1p(np.exp(-abs(z))))


@submit("cost", example_axis=1)
def compute_cost_by_columns(w, b, X, y, lam):
    A = apply_sigmoid(np.dot(w.reshape(-1, 1).T, X) + b)
    return np.squeeze(compute_losses(A, y).sum() + lam / 2 * np.sum(w**2)) / X.shape[1]


@submit("cost", reduction="sum")
def compute_total_cost(X, y, w, b, lam):
    return compute_losses(apply_sigmoid(X @ w + b), y).sum() + lam / 2 * w @ w


@submit("cost", bias_position="last")
def compute_cost_with_bias_last(X, y, theta, lam):
    return (
        compute_losses(apply_sigmoid(X @ theta), y).sum() + lam / 2 * sum(theta[:-1] ** 2)
    ) / len(y)


@submit("cost")
def compute_cost_from_class_indices(W, b, X, y, lam):
    p = apply_softmax(X @ W.T + b)[np.arange(len(y)), y]
    return -np.log(p + 1e-15).mean() + lam / (2 * len(y)) * np.sum(W * W)


@submit("cost", reduction="sum")
def compute_total_cost_from_one_hot(X, Y, W, b):
    Z = X @ W.T + b
    return np.sum(np.logaddexp.reduce(Z, axis=1)) - np.sum(Y * Z)


@submit("gradient")
def compute_gradient_with_loops(X, y, w, b, lambda_=1):
    m, n = X.shape
    dj_dw, dj_db = np.zeros(n), 0.0
    for i in range(m):
        error = apply_sigmoid(np.dot(X[i], w) + b) - y[i]
        dj_db += error
        for j in range(n):
            dj_dw[j] += error * X[i, j]
    return dj_dw / m + lambda_ / m * w, dj_db / m


@submit("gradient")
def compute_gradient_with_keywords(*, b, w, y, X):
    error = apply_sigmoid(X @ w + b) - y
    return [np.mean(error * column) for column in X.T], error.mean()


@submit("gradient")
def compute_gradient_with_theta_copy(theta, X, y, lam):
    weights = theta.copy()
    weights[0] = 0
    return (X.T @ (apply_sigmoid(X @ theta) - y) + lam * weights) / len(y)


@submit("gradient")
def compute_gradient_with_matrices(theta, X, y):
    X, y, theta = np.matrix(X), np.matrix(y).T, np.matrix(theta)
    return (apply_sigmoid(X * theta.T) - y).T * X / len(X)


@submit("gradient")
def compute_gradient_with_column_vectors(X, y, w, b, lam):
    error = apply_sigmoid(X @ w[:, None] + b) - y[:, None]
    return (X.T @ error + lam * w[:, None]) / len(X), error.mean(axis=0)


@submit("gradient")
def compute_gradient_in_float32(X, y, w, b, lam):
    X, y, w, b = (np.float32(value) for value in (X, y, w, b))
    error = apply_sigmoid(X @ w + b) - y
    return (error @ X + np.float32(lam) * w) / len(y), error.mean()


@submit("gradient", example_axis=1)
def compute_gradient_by_columns(w, b, X, y):
    dZ = apply_sigmoid(np.dot(w.reshape(1, -1), X) + b) - y
    return np.dot(X, dZ.T) / X.shape[1], np.sum(dZ) / X.shape[1]


@submit("gradient", reduction="sum", bias_position="last")
def compute_total_gradient_with_bias_last(y, X, theta, lambda_):
    return X.T @ (apply_sigmoid(X @ theta) - y) + lambda_ * np.append(theta[:-1], 0)


@submit("gradient")
def compute_gradient_from_class_indices(X, y, W, b, lam):
    dZ = apply_softmax(X @ W.T + b)
    dZ[range(len(y)), y] -= 1
    return (dZ.T @ X + lam * W) / len(y), dZ.mean(axis=0)


@submit("gradient", reduction="sum")
def compute_total_gradient_from_one_hot(W, b, X, Y, lam):
    dZ = apply_softmax(X @ W.T + b) - Y
    return dZ.T @ X + lam * W, dZ.sum(axis=0)


@submit("gradient", example_axis=1)
def compute_multiclass_gradient_by_columns(W, b, X, y):
    dZ = apply_softmax(W @ X + b.reshape(-1, 1), axis=0) - np.eye(len(W))[y.ravel()].T
    return dZ @ X.T / X.shape[1], dZ.mean(axis=1, keepdims=True)


@submit("sigmoid")
def compute_textbook_sigmoid(z):
    return 1.0 / (1.0 + np.e**-z)


@submit("sigmoid")
def compute_sigmoid_with_tanh(x):
    return 0.5 * (1 + np.tanh(x / 2))


@submit("sigmoid")
def compute_sigmoid_with_branches(z):
    return np.where(z >= 0, 1 / (1 + np.exp(-z)), np.exp(z) / (1 + np.exp(z)))


@submit("sigmoid")
def compute_sigmoid_in_float32(scores):
    return apply_sigmoid(np.clip(scores, -80, 80).astype(np.float32))


@submit("softmax")
def compute_shifted_softmax(logits):
    return apply_softmax(logits)


@submit("softmax")
def compute_softmax_with_logaddexp(z):
    return np.exp(z - np.logaddexp.reduce(z, axis=-1, keepdims=True))


@submit("softmax")
def compute_softmax_row_by_row(Z):
    return np.array([apply_softmax(row) for row in np.atleast_2d(Z)]).reshape(Z.shape)


# One mistake.
@submit("cost", "sum_not_mean")
def sum_losses(X, y, w, b):
    return compute_losses(apply_sigmoid(X @ w + b), y).sum()


@submit("cost", "reversed_sign")
def compute_log_likelihood(theta, X, y):
    h = apply_sigmoid(X @ theta)
    return np.mean(y * np.log(h) + (1 - y) * np.log(1 - h))


@submit("cost", "missing_sigmoid")
def compute_cost_from_scores(X, y, w, b):
    return compute_losses(X @ w + b, y).mean()


@submit("cost", "thresholded_probability")
def compute_cost_from_predictions(X, y, w, b):
    return compute_losses((apply_sigmoid(X @ w + b) >= 0.5).astype(float), y).mean()


@submit("cost", "squared_error")
def compute_half_squared_error(X, y, theta):
    return np.sum((apply_sigmoid(X @ theta) - y) ** 2) / (2 * len(y))


@submit("cost", "squared_error", example_axis=1)
def compute_mean_squared_error(w, b, X, y):
    return np.mean((y - apply_sigmoid(w.T @ X + b)) ** 2)


@submit("cost", "missing_negative_term")
def compute_cost_of_positives(X, y, w, b):
    return -np.mean(y * np.log(apply_sigmoid(X @ w + b) + 1e-15))


@submit("cost", "log_base")
def compute_multiclass_cost_with_log10(X, Y, W, b):
    return -np.sum(Y * np.log10(apply_softmax(X @ W.T + b) + 1e-15)) / len(X)


@submit("cost", "bias_penalized", bias_position="last")
def penalize_all_of_theta_in_cost(theta, X, y, lam):
    return compute_losses(apply_sigmoid(X @ theta), y).mean() + lam / (2 * len(y)) * theta @ theta


@submit("cost", "missing_penalty")
def ignore_lambda_in_cost(X, y, w, b, lambda_):
    return compute_losses(apply_sigmoid(X @ w + b), y).mean()


@submit("cost", "penalty_scale", reduction="sum")
def omit_half_from_penalty(X, y, w, b, lam):
    return compute_losses(apply_sigmoid(X @ w + b), y).sum() + lam * w @ w


@submit("cost", "penalty_scale")
def omit_row_count_from_penalty(X, y, w, b, lam):
    return compute_losses(apply_sigmoid(X @ w + b), y).mean() + lam / 2 * w @ w


@submit("cost", "broadcast_mismatch")
def broadcast_labels_in_cost(X, y, w, b):
    return compute_losses(apply_sigmoid(X @ w.reshape(-1, 1) + b), y).sum() / len(y)


@submit("cost", "wrong_axis")
def normalize_examples_in_cost(X, Y, W, b):
    return -np.sum(Y * np.log(apply_softmax(X @ W.T + b, axis=0))) / len(X)


@submit("cost", "overflow")
def compute_unclipped_cost(X, y, w, b):
    p = apply_sigmoid(X @ w + b)
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))


@submit("cost", "overflow")
def compute_unshifted_multiclass_cost(X, y, W, b):
    Z = X @ W.T + b
    return np.mean(np.log(np.exp(Z).sum(axis=1)) - Z[np.arange(len(y)), y])


@submit("cost", "mutates_input")
def overwrite_labels(X, y, w, b):
    y[y == 0] = -1
    return np.logaddexp(0, -y * (X @ w + b)).mean()


@submit("cost", "exception")
def call_scalar_log_on_array(X, y, w, b):
    return compute_losses(apply_sigmoid(X @ w + b), y, math.log).mean()


@submit("gradient", "sum_not_mean", example_axis=1)
def sum_gradient_by_columns(w, b, X, y):
    dZ = apply_sigmoid(w.T @ X + b) - y
    return X @ dZ.T, dZ.sum()


@submit("gradient", "reversed_sign", reduction="sum")
def compute_ascent_direction(theta, X, y):
    return (y - apply_sigmoid(X @ theta)) @ X


@submit("gradient", "gradient_order")
def return_bias_first(X, y, w, b, lambda_):
    error = apply_sigmoid(X @ w + b) - y
    return error.mean(), (X.T @ error + lambda_ * w) / len(y)


@submit("gradient", "missing_sigmoid")
def compute_linear_regression_gradient(X, y, theta):
    return X.T @ (X @ theta - y) / len(y)


@submit("gradient", "thresholded_probability")
def compute_perceptron_gradient(X, y, theta):
    return X.T @ (np.round(apply_sigmoid(X @ theta)) - y) / len(y)


@submit("gradient", "squared_error")
def differentiate_squared_error(X, y, theta):
    h = apply_sigmoid(X @ theta)
    return X.T @ ((h - y) * h * (1 - h)) / len(y)


@submit("gradient", "missing_negative_term")
def differentiate_positive_term(X, y, theta):
    return -X.T @ (y * (1 - apply_sigmoid(X @ theta))) / len(y)


@submit("gradient", "bias_penalized")
def penalize_multiclass_bias(X, Y, W, b, lam):
    dZ = apply_softmax(X @ W.T + b) - Y
    return (dZ.T @ X + lam * W) / len(X), (dZ.sum(axis=0) + lam * b) / len(X)


@submit("gradient", "missing_penalty", bias_position="last")
def ignore_lambda_in_gradient(theta, X, y, lam):
    return X.T @ (apply_sigmoid(X @ theta) - y) / len(y)


@submit("gradient", "penalty_scale")
def double_penalty_gradient(theta, X, y, lam):
    return (X.T @ (apply_sigmoid(X @ theta) - y) + 2 * lam * np.r_[0, theta[1:]]) / len(y)


@submit("gradient", "broadcast_mismatch")
def broadcast_labels_in_gradient(X, y, w, b):
    error = apply_sigmoid(X @ w + b) - y.reshape(-1, 1)
    return X.T @ error / len(y), error.sum() / len(y)


@submit("gradient", "wrong_axis")
def normalize_examples_in_gradient(X, y, W, b):
    dZ = apply_softmax(X @ W.T + b, axis=0) - np.eye(len(b))[y]
    return dZ.T @ X / len(y), dZ.mean(axis=0)


@submit("gradient", "overflow")
def compute_gradient_from_odds(theta, X, y):
    return X.T @ (np.exp(X @ theta) / (1 + np.exp(X @ theta)) - y) / len(y)


@submit("gradient", "mutates_input")
def overwrite_bias(theta, X, y, lam):
    error = apply_sigmoid(X @ theta) - y
    theta[0] = 0
    return (X.T @ error + lam * theta) / len(y)


@submit("gradient", "exception")
def omit_transpose(theta, X, y):
    return X @ (apply_sigmoid(X @ theta) - y) / len(y)


@submit("sigmoid", "reversed_sign")
def omit_minus_from_sigmoid(z):
    return 1 / (1 + np.exp(z))


@submit("sigmoid", "overflow")
def compute_sigmoid_from_odds(z):
    return np.exp(z) / (1 + np.exp(z))


@submit("sigmoid", "mutates_input")
def negate_scores_in_place(z):
    z *= -1
    return 1 / (1 + np.exp(z))


@submit("sigmoid", "exception")
def call_scalar_exp_on_array(z):
    return 1 / (1 + math.exp(-z))


@submit("softmax", "wrong_axis")
def normalize_examples(z):
    return apply_softmax(z, axis=0)


@submit("softmax", "overflow")
def compute_unshifted_softmax(z):
    return np.exp(z) / np.exp(z).sum(axis=-1, keepdims=True)


@submit("softmax", "mutates_input")
def shift_scores_in_place(z):
    z -= z.max(axis=-1, keepdims=True)
    return np.exp(z) / np.exp(z).sum(axis=-1, keepdims=True)


@submit("softmax", "exception")
def use_torch_keywords(z):
    return np.exp(z) / np.exp(z).sum(dim=-1, keepdim=True)


# Two mistakes.
@submit("cost", "sum_not_mean", "reversed_sign")
def sum_log_likelihood(theta, X, y):
    return -compute_losses(apply_sigmoid(X @ theta), y).sum()


@submit("cost", "log_base", "missing_penalty")
def compute_unpenalized_cost_in_bits(X, y, w, b, lam):
    return compute_losses(apply_sigmoid(X @ w + b), y, np.log2).mean()


@submit("cost", "bias_penalized", "penalty_scale")
def add_unscaled_theta_penalty(theta, X, y, lam):
    return compute_losses(apply_sigmoid(X @ theta), y).mean() + lam / 2 * theta @ theta


@submit("cost", "missing_negative_term", "sum_not_mean", example_axis=1)
def sum_losses_of_positives(w, b, X, y):
    return -np.sum(y * np.log(apply_sigmoid(w.T @ X + b)))


@submit("cost", "wrong_axis", "reversed_sign")
def compute_log_likelihood_over_examples(X, Y, W, b):
    return np.sum(Y * np.log(apply_softmax(X @ W.T + b, axis=0))) / len(X)


@submit("gradient", "reversed_sign", "bias_penalized", example_axis=1)
def reverse_error_and_penalize_bias(w, b, X, y, lam):
    dZ = y - apply_sigmoid(w.T @ X + b)
    return (X @ dZ.T + lam * w) / X.shape[1], (dZ.sum() + lam * b) / X.shape[1]


@submit("gradient", "gradient_order", "sum_not_mean")
def sum_gradient_with_bias_first(X, Y, W, b):
    dZ = apply_softmax(X @ W.T + b) - Y
    return dZ.sum(axis=0), dZ.T @ X


@submit("gradient", "missing_sigmoid", "bias_penalized")
def compute_ridge_gradient(theta, X, y, lambda_):
    return (X.T @ (X @ theta - y) + lambda_ * theta) / len(y)


@submit("gradient", "thresholded_probability", "reversed_sign", reduction="sum")
def compute_perceptron_update(theta, X, y):
    return (y - (X @ theta > 0).astype(float)) @ X


@submit("gradient", "mutates_input", "penalty_scale", bias_position="last")
def overwrite_bias_with_unscaled_penalty(theta, X, y, lam):
    error = apply_sigmoid(X @ theta) - y
    theta[-1] = 0
    return X.T @ error / len(y) + lam * theta


@submit("softmax", "wrong_axis", "mutates_input")
def normalize_examples_in_place(z):
    z -= z.max(axis=0)
    return np.exp(z) / np.exp(z).sum(axis=0)


# Mistakes that have no specific error code.
@submit("cost", "unknown")
def omit_bias_from_scores(X, y, w, b):
    return compute_losses(apply_sigmoid(X @ w), y).mean()


@submit("cost", "unknown")
def add_l1_penalty(X, y, w, b, lam):
    return compute_losses(apply_sigmoid(X @ w + b), y).mean() + lam / (2 * len(y)) * abs(w).sum()


@submit("cost", "unknown")
def apply_sigmoid_twice(theta, X, y):
    return compute_losses(apply_sigmoid(apply_sigmoid(X @ theta)), y).mean()


@submit("gradient", "unknown")
def skip_first_example(theta, X, y):
    return sum((apply_sigmoid(X[i] @ theta) - y[i]) * X[i] for i in range(1, len(y))) / len(y)


@submit("gradient", "unknown")
def subtract_penalty_gradient(theta, X, y, lam):
    return (X.T @ (apply_sigmoid(X @ theta) - y) - lam * np.r_[0, theta[1:]]) / len(y)


@submit("gradient", "unknown")
def return_zero_placeholders(X, y, w, b):
    return np.zeros_like(w), 0.0


@submit("sigmoid", "unknown")
def omit_parentheses_from_sigmoid(z):
    return 1 / 1 + np.exp(-z)


@submit("softmax", "unknown")
def normalize_without_exponential(z):
    return z / z.sum(axis=-1, keepdims=True)


# Two submissions use `np.matrix` deliberately.
@pytest.mark.filterwarnings("ignore:the matrix subclass")
@pytest.mark.parametrize(("kind", "function", "codes", "options"), SUBMISSIONS)
def test_report_has_expected_error_codes(kind, function, codes, options):
    report = logit_lab.check_implementation(**{kind: function}, **options)
    assert report.error_codes == set(codes)
    assert report.passed == (not codes)
