"""Printed arithmetic adds up when it is evaluated from the printed digits alone."""

import math
import random
import re
from decimal import Decimal
from urllib.parse import urlencode

import numpy as np
import pytest
from driver import Driver, strip_markup
from scipy.special import expit, softmax

from logit_lab.analysis.cache import use_cache
from logit_lab.analysis.playback import compute_cost_parts, compute_playback
from logit_lab.analysis.training import compute_run
from logit_lab.views.registry import PAGES

NUMBER = r"\d+(?:\.\d+)?(?:e-?\d+)?"
FUNCTIONS = {"log": math.log, "exp": np.exp, "sqrt": math.sqrt, "sigmoid": expit}
PYTHON_NOTATION = {
    "−": "-",
    "×": "*",
    "²": "**2",
    "σ": "sigmoid",
    r"(?<=\d),(?=\d{3})": "",
    r"\\text\{([^{}]*)\}": r"\1",
    r"e\^\{([^{}]*)\}": r"exp(\1)",
    r"\\dfrac\{([^{}]*)\}\{([^{}]*)\}": r"(\1) / (\2)",
    rf"log ({NUMBER})": r"log(\1)",
    rf"√({NUMBER})": r"sqrt(\1)",
    "√": "sqrt",
    r"\+ penalty": "+",
    " to go": "",
}
TABS = [(slug, tab) for slug, page in PAGES.items() for tab in page.tabs if slug != "digits"]
TABS_WITH_EQUATIONS = {
    "sigmoid": {"odds", "curve"},
    "boundary": {"score", "surface", "beat"},
    "loss": {"one", "likelihood", "students", "chain"},
    "descent": {"arithmetic", "row"},
    "regularization": set(PAGES["regularization"].tabs),
    "softmax": {"scores", "jacobian", "regions"},
}


def list_equations(markup):
    """Return each printed `expression = number`, in Python's notation."""
    equations = []
    markup = re.sub("<pre.*?</pre>", "", markup, flags=re.S)
    for line in map(strip_markup, re.split("</(?:p|td|th|li|h2)>|&ensp;|&nbsp;", markup)):
        for pattern, replacement in PYTHON_NOTATION.items():
            line = re.sub(pattern, replacement, line)
        *sides, result = re.split("(?:^| )= ", line.rstrip(";. "))
        if re.fullmatch(f"-?{NUMBER}", result):
            equations += [
                (side, result)
                for side in sides
                if re.fullmatch(rf"(?:(?>{NUMBER})|{'|'.join(FUNCTIONS)}|[-+*/() ])+", side)
            ]
    return equations


def list_false_equations(equations):
    """A result may be off by 1.5 in its last digit. Trailing zeros may have been left out."""
    false_equations = []
    for expression, result in equations:
        with np.errstate(over="ignore"):
            value = eval(expression, dict(FUNCTIONS))
        last_digit = 10.0 ** Decimal(result).as_tuple().exponent
        tolerance = min(1.5 * last_digit, max(0.01, 0.01 * abs(value)))
        if not abs(value - float(result)) <= tolerance:
            false_equations.append(f"{expression} = {result}, not {value}")
    return false_equations


def list_table_rows(driver):
    rows = re.findall("<tr.*?</tr>", driver.markup)
    return [list(map(strip_markup, re.findall("<t[dh][ >].*?</t[dh]>", row))) for row in rows]


def parse_numbers(cells):
    return np.array([float(cell.replace("−", "-")) for cell in cells])


def make_random_query(generator):
    def draw_numbers(count, limit):
        digits = generator.choice([1, 3, 7])
        return ",".join(str(round(generator.uniform(-limit, limit), digits)) for _ in range(count))

    source = generator.choice(["blobs", "moons", "stretched", "hours", "penguins", "wine", "iris"])
    return {
        "data": source,
        "m": generator.choice([12, 40]),
        "classes": generator.choice([2, 2, 3]),
        "seed": generator.randrange(50),
        "degree": generator.choice([1, 1, 2, 3]),
        "standardize": generator.choice([0, 1]),
        "lam": generator.choice([0, 1e-5, 0.37, 12.3456789, 10_000]),
        "optimizer": generator.choice(["batch", "minibatch", "momentum", "adam", "newton"]),
        "lr": generator.choice(["auto", "auto", 0.003, 2.5]),
        "steps": 30,
        "step": generator.randrange(30),
        "probe": draw_numbers(2, generator.choice([3, 300])),
        "w": draw_numbers(2 if source == "hours" else 3, generator.choice([0.5, 8])),
        "wbx": draw_numbers(3, generator.choice([2, 20])),
        "z": draw_numbers(generator.randint(2, 6), generator.choice([3, 20])),
        "shift": draw_numbers(1, 20),
        "temp": generator.choice([0.1, 0.37, 1, 2, 100]),
        "p": round(generator.uniform(0.001, 0.999), generator.choice([3, 8])),
        "y": generator.choice([0, 1]),
        "pw": draw_numbers(3, generator.choice([1, 1000])),
        "pl": generator.choice([0.1, 1234.5]),
    }


@pytest.mark.parametrize(("slug", "tab"), TABS)
def test_equations_hold_over_random_settings(slug, tab):
    generator, equations = random.Random(f"{slug} {tab}"), []
    has_equations = tab in TABS_WITH_EQUATIONS.get(slug, ())
    is_slow = tab == "likelihood" or slug == "regularization"
    for _ in range((4 if is_slow else 20) if has_equations else 1):
        driver = Driver(f"/{slug}?view={tab}&{urlencode(make_random_query(generator))}")
        assert driver.notices == []
        equations += list_equations(driver.markup)
    assert bool(equations) == has_equations
    assert list_false_equations(equations) == []


def test_checker_rejects_equations_with_too_few_digits():
    markup = "<p>0.000 / 0.001 = 0.659</p><p>J = 0.6896 + 10000 / (2 × 48) × 0.00 = 0.6913</p>"
    assert len(list_false_equations(list_equations(markup))) == 2


@pytest.mark.parametrize(
    "url",
    [
        "/softmax?shift=-10",
        "/softmax?view=jacobian&temp=2",
        "/regularization?lam=10000",
        "/?view=arithmetic&optimizer=momentum&step=5",
        "/?view=arithmetic&lam=10&lr=100&step=40",
        "/?view=arithmetic&data=penguins&step=519",
    ],
)
def test_equations_hold_at_extreme_settings(url):
    equations = list_equations(Driver(url).markup)
    assert equations
    assert list_false_equations(equations) == []


def test_jacobian_is_divided_by_the_temperature():
    assert "/ 2 = 0.125" in Driver("/softmax?view=jacobian&temp=2&z=1,1").text


def test_printed_weights_reproduce_the_probabilities():
    driver = Driver("/?data=penguins&columns=0,3&step=37")
    W = np.array([parse_numbers(row[1:]) for row in list_table_rows(driver)[1:4]])
    (run,) = driver.runs
    terms = run.problem.features.transform(np.array([[45.0, 4300.0]]))[:, 0]
    expected = softmax(run.history[37] @ terms)
    assert softmax(W @ [45, 4300, 1]) == pytest.approx(expected, abs=5e-4)


def test_odds_ratio_near_one_gives_back_its_weight():
    rows = list_table_rows(Driver("/evaluate?view=odds&data=penguins&columns=0,3&lam=3000"))
    weights, ratios = np.transpose([parse_numbers(row[1:3]) for row in rows[1:] if len(row) > 2])
    assert np.abs(weights).min() < 1e-4
    assert np.log(ratios) == pytest.approx(weights, rel=1e-3)


def test_data_loss_survives_a_far_larger_penalty():
    driver = Driver("/?lam=10&lr=100")
    with use_cache(driver.session.cache):
        source = compute_run(driver.split, driver.settings.model, driver.settings.training)
        playback = compute_playback(source, 0)
        losses, _ = compute_cost_parts(playback)
    J = source.run.problem.objective
    margins = (1 - 2 * J.Y) * (playback.W[:, 0] @ J.X)
    assert losses[-1] > 1e50
    assert losses == pytest.approx(np.logaddexp(0, margins).mean(axis=1), rel=1e-6)


def test_probe_lists_all_ten_classes():
    assert len(Driver("/?classes=10&steps=5").get_plot().probe.classes) == 10


@pytest.mark.parametrize("degree", [3, 5])
def test_arithmetic_table_accounts_for_every_term(degree):
    header, first, *rows = list_table_rows(Driver(f"/?view=arithmetic&degree={degree}&step=9"))
    weights = parse_numbers(row[-1].split()[0].strip("()") for row in rows if " = " in row[-1])
    inputs = parse_numbers(first[1 : header.index("y")])
    z = inputs[:9] @ weights[:9] + inputs[9:].sum() + weights[-1]
    assert parse_numbers([first[header.index("z")]]) == pytest.approx([z], abs=1e-4)


def test_reference_table_accounts_for_every_weight():
    driver = Driver("/softmax?view=reference&degree=3&lam=1&probe=1.5,-0.5")
    for row in list_table_rows(driver)[1:4]:
        w1, w2, b, rest, z, _ = parse_numbers(row[1:])
        assert 1.5 * w1 - 0.5 * w2 + b + rest == pytest.approx(z, abs=2e-3)


@pytest.mark.parametrize(
    ("url", "units"),
    [
        ("/regularization?view=penalty&degree=1", ["‖w‖, standardized", "in the data's units"]),
        ("/softmax?view=two&data=penguins", ["standardized"]),
    ],
)
def test_standardized_weights_come_with_units_and_scaling(url, units):
    text = Driver(url).text
    assert [each for each in [*units, "(value − mean) / deviation"] if each not in text] == []


@pytest.mark.parametrize("page", ["/?", "/loss?view=likelihood&", "/boundary?view=descend&"])
def test_thinned_run_advances_by_single_steps(page):
    driver = Driver(f"{page}data=penguins&step=519")
    steps, index = driver.response.timeline.values, driver.frame_index
    assert steps[index - 1 : index + 2].tolist() == [518, 519, 520]


def test_regions_show_the_clicked_point():
    assert "x = (1.25, −0.5)" in Driver("/softmax?view=regions&probe=1.25,-0.5").text


def test_the_histograms_counts_are_whole_numbers_that_add_up_to_the_rows():
    driver = Driver("/evaluate?data=moons&m=200")
    layers = [each for each in driver.get_plot("histograms").layers if each.part == "counts"]
    counts = [int(each.text_by_frame[driver.frame_index].split()[0]) for each in layers]
    assert (len(counts), sum(counts)) == (4, 200)
