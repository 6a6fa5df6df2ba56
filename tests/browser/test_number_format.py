import math
import random

from logit_lab.assets import FRONTEND_DIRECTORY
from logit_lab.components.numbers import apply_precision

APPLY_PRECISIONS = """async ([source, cases]) => {
  const { applyPrecision } = await import(`data:text/javascript,${encodeURIComponent(source)}`);
  return cases.map(([value, precision]) => applyPrecision(value, precision));
}"""


def test_javascript_and_python_print_the_same_digits(app_page):
    generator = random.Random(0)
    ties = [0.5, 1.5, 2.5, 0.125, 0.375, 0.0625, 0.03125, 112.5, 11_250_000.0, 99.5, 9.5]
    values = [0.0, math.nan, math.inf, 2.675, 1.23e-5, 9.9996, 5e-324, 1e21, 1.7e308, *ties]
    values += [generator.random() * 10 ** generator.randint(-20, 25) for _ in range(60)]
    cases = [
        (sign * value, precision)
        for value in values
        for sign in (1, -1)
        for precision in (-5, -2, 0, 1, 2, 3, 4, 12, 40)
        if value or precision >= 0  # `choose_precisions` never puts 0 in e notation
    ]
    source = (FRONTEND_DIRECTORY / "numbers.js").read_text(encoding="utf-8")
    assert app_page.page.evaluate(APPLY_PRECISIONS, [source, cases]) == [
        apply_precision(*case) for case in cases
    ]
