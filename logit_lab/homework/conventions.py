"""Brings a function in any course's convention to one signature: a case in, a flat array out."""

import inspect
import io
import warnings
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

import core
from logit_lab.homework.cases import Case
from logit_lab.homework.reference import BOTH, Kind

PARAMETER_NAMES = ("X", "y", "Y", "w", "W", "b", "theta", "lam", "lambda_")


@dataclass(frozen=True)
class Conventions:
    reduction: Literal["mean", "sum"] = "mean"
    bias_position: Literal["first", "last"] = "first"
    example_axis: Literal[0, 1] = 0

    def __post_init__(self) -> None:
        choices = {
            "reduction": ("mean", "sum"),
            "bias_position": ("first", "last"),
            "example_axis": (0, 1),
        }
        for name, values in choices.items():
            if (value := getattr(self, name)) not in values:
                raise ValueError(f"{name} must be {values[0]!r} or {values[1]!r}; got {value!r}.")


@dataclass(frozen=True, eq=False)
class Outcome:
    result: Any = None  # as returned
    values: np.ndarray | None = None  # as `compute_reference` lays them out, if the shapes fit
    error: Exception | None = None
    has_mutated: bool = False


@dataclass(frozen=True, eq=False)
class Submission:
    kind: Kind
    function: Callable[..., Any]
    conventions: Conventions
    column_name: str = ""  # an argument to pass as a column, which may cure a broadcasting error
    is_swapped: bool = False  # whether to read the result as (db, dw)

    @property
    def names(self) -> list[str]:
        """The parameters that it gets."""
        parameters = inspect.signature(self.function).parameters if self.kind in BOTH else {}
        return [name for name in parameters if name in PARAMETER_NAMES]

    @property
    def is_multiclass(self) -> bool:
        return self.kind == "softmax" or "W" in self.names

    def restrict_case(self, case: Case) -> Case:
        """What the function does not name is 0."""
        names = {*self.names, *["b"] * (self.kind not in BOTH)}
        return replace(
            case,
            lam=case.lam * bool(names & {"lam", "lambda_"}),
            b=case.b * bool(names & {"b", "theta"}),
        )

    def make_arguments(self, case: Case) -> dict[str, Any]:
        def orient(array: np.ndarray) -> np.ndarray:
            return np.array(array.T if self.conventions.example_axis else array, order="C")

        if self.kind not in BOTH:
            return {"z": orient(case.Z) if self.is_multiclass else case.Z[:, 0]}
        index = 0 if self.conventions.bias_position == "first" else case.X.shape[1]
        arguments: dict[str, Any] = {
            "X": orient(np.insert(case.X, index, 1, axis=1) if "theta" in self.names else case.X),
            "y": case.y.copy(),
            "Y": orient(core.one_hot(case.y, len(case.W)).T)
            if self.is_multiclass
            else case.y.copy(),
            "w": case.W[0].copy(),
            "W": case.W.copy(),
            "b": case.b.copy() if self.is_multiclass else float(case.b[0]),
            "theta": np.insert(case.W[0], index, case.b[0]),
            **dict.fromkeys(("lam", "lambda_"), float(case.lam)),
        }
        if self.column_name:
            arguments[self.column_name] = arguments[self.column_name][:, None]
        return {name: arguments[name] for name in self.names}

    def format_values(self, case: Case, values: np.ndarray) -> Any:
        """Return reference values in the form that the function should return."""
        if self.kind not in BOTH:
            P = values.reshape(case.Z.shape)
            return (P.T if self.conventions.example_axis else P) if self.is_multiclass else values
        values = values * (len(case.y) if self.conventions.reduction == "sum" else 1)
        if self.kind == "cost":
            return values[0]
        dW, db = values[: case.W.size].reshape(case.W.shape), values[case.W.size :]
        if "theta" in self.names:
            return np.roll(values, int(self.conventions.bias_position == "first"))
        return (dW, db) if self.is_multiclass else (dW[0], db[0])

    def run_case(self, case: Case) -> Outcome:
        arguments, originals = self.make_arguments(case), self.make_arguments(case)
        try:
            with (
                warnings.catch_warnings(action="ignore"),
                np.errstate(all="ignore"),
                redirect_stdout(io.StringIO()),
            ):
                result = self._call_function(arguments)
        except Exception as error:
            return Outcome(error=error)
        has_mutated = not all(
            map(np.array_equal, arguments.values(), originals.values(), strict=True)
        )
        try:
            return Outcome(result, self._flatten_result(case, result), None, has_mutated)
        except TypeError, ValueError:
            return Outcome(result, None, None, has_mutated)

    def _call_function(self, arguments: dict[str, Any]) -> Any:
        if self.kind not in BOTH:
            return self.function(arguments["z"])
        signature = inspect.signature(self.function)
        for name, parameter in signature.parameters.items():
            is_variadic = parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
            if name not in arguments and parameter.default is parameter.empty and not is_variadic:
                raise TypeError(
                    f"The check cannot pass {name}. Name the parameters from: "
                    f"{', '.join(PARAMETER_NAMES)}."
                )
        bound = signature.bind_partial()
        bound.arguments.update(arguments)
        return self.function(*bound.args, **bound.kwargs)

    def _flatten_result(self, case: Case, result: Any) -> np.ndarray:
        """Raise a ValueError or a TypeError if it has the wrong shape."""
        if self.kind not in BOTH:
            is_transposed = self.is_multiclass and self.conventions.example_axis
            return _read_array(np.transpose(result) if is_transposed else result, case.Z.shape)
        if self.kind == "cost":
            values = _read_array(result, ())
        elif "theta" in self.names:
            values = np.roll(
                _read_array(result, (case.W.size + 1,)),
                -int(self.conventions.bias_position == "first"),
            )
        elif "b" not in self.names and not isinstance(result, tuple):
            values = np.concatenate(
                [_read_array(result, case.W.shape), np.full(len(case.b), np.nan)]
            )
        else:
            dW, db = result[::-1] if self.is_swapped else result
            values = np.concatenate([_read_array(dW, case.W.shape), _read_array(db, case.b.shape)])
        return np.asarray(values / (len(case.y) if self.conventions.reduction == "sum" else 1))


def _read_array(value: Any, shape: tuple[int, ...]) -> np.ndarray:
    """A column, a row or a 1×1 matrix is as good as a vector or a number."""
    array = np.asarray(value, dtype=float)
    if value is None or array.squeeze().shape != tuple(size for size in shape if size != 1):
        raise ValueError(f"The shape is {array.shape}, and not {shape}.")
    return array.ravel()
