"""Single terms that can be added to a model, each a function of the first two features."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class DerivedTerm:
    template: str  # its name, with {0} and {1} for the features
    function: Literal["multiply", "sin", "log", "hypot"]  # NumPy's, of the data's own values
    operands: tuple[int, ...]  # 0 for the first numeric feature, and 1 for the second
    power: int = 1  # of the function's result
    degree: int | None = None  # from this degree on, the polynomial already spans it


# The keys are stored in users' links.
DERIVED_TERMS = {
    "x1sq": DerivedTerm("{0}²", "multiply", (0, 0), degree=2),
    "x2sq": DerivedTerm("{1}²", "multiply", (1, 1), degree=2),
    "x1x2": DerivedTerm("{0}·{1}", "multiply", (0, 1), degree=2),
    "sin1": DerivedTerm("sin {0}", "sin", (0,)),
    "sin2": DerivedTerm("sin {1}", "sin", (1,)),
    "log1": DerivedTerm("log {0}", "log", (0,)),
    "log2": DerivedTerm("log {1}", "log", (1,)),
    "radius": DerivedTerm("√({0}² + {1}²)", "hypot", (0, 1)),
    "radiussq": DerivedTerm("{0}² + {1}²", "hypot", (0, 1), power=2, degree=2),
}
