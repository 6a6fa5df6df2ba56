"""Ten classes and 64 features: handwritten digits."""

from collections.abc import Sequence

import numpy as np

import core
from core.arrays import FloatArray, Vector
from core.handwriting import rasterize_digit
from core.metrics import compute_confusion_matrix
from logit_lab.analysis.digits import (
    DIGITS_LAMS,
    DIGITS_STEP_COUNT,
    MAX_INK,
    fit_digits,
    load_digits,
    sweep_digits,
    train_digits,
)
from logit_lab.components.blocks import (
    OptionalBlock,
    make_bar,
    make_box,
    make_button,
    make_formula,
    make_table,
    make_table_row,
    make_text,
    make_tiles,
    make_transport,
)
from logit_lab.components.controls import make_slider
from logit_lab.components.numbers import (
    format_number,
    format_numbers,
    format_significant,
    make_live_number,
    make_live_percent,
)
from logit_lab.figures.digit_plots import (
    DIGIT_NAMES,
    build_accuracy_plot,
    build_drawing_pad,
    build_image_grid,
)
from logit_lab.limits import LimitExceededError
from logit_lab.protocol.base import Frames
from logit_lab.protocol.blocks import Block
from logit_lab.protocol.messages import Timeline
from logit_lab.protocol.operations import Gesture, RunAction
from logit_lab.settings.schema import Settings, SettingsPatch
from logit_lab.views.page import Page, Tabs, View, make_tabbed_builder
from logit_lab.views.prose import build_lesson
from logit_lab.views.readouts import build_confusion_table
from logit_lab.views.run_status import build_optimum_warning
from logit_lab.views.shared_controls import build_lam_slider

CREDIT = "Digits by E. Alpaydin and C. Kaynak, UCI Machine Learning Repository, CC BY 4.0."
MAX_STROKE_POINTS = 1_500  # in a whole drawing
MIN_STROKE_LENGTH = 0.01  # of the pad's side; a shorter stroke is a stray click
MAX_MISTAKES = 12


def _build_controls(lesson: Block, lam: float | None) -> list[OptionalBlock]:
    data = load_digits()
    sizes = f"{len(data.problem.y):,} images train the model, and {len(data.test_labels)} test it."
    slider = None if lam is None else build_lam_slider(lam, [0, *DIGITS_LAMS])
    return [lesson, slider, make_text(f"{sizes} {CREDIT}", "quiet")]


def _build_weights_view(
    controls: list[OptionalBlock],
    top: Block,
    timeline: Timeline,
    images: FloatArray,
    costs: Vector,
    accuracies: Vector,
) -> View:
    cost, accuracy = make_live_number(costs), make_live_percent(accuracies)
    description = (
        "Each digit's weights as a picture: red where ink counts for it, blue where against."
    )
    return View(
        top=top,
        controls=controls,
        main=[build_image_grid("weights", description, images, DIGIT_NAMES, is_signed=True)],
        side=[
            make_tiles(cost=("Cost J", cost), accuracy=("Test accuracy", accuracy)),
            build_image_grid(
                "examples", "An example of each digit.", load_digits().examples, DIGIT_NAMES, 5
            ),
            build_accuracy_plot(timeline, accuracies),
            make_formula(
                t"z<sub>k</sub> = w<sub>k</sub><sup>T</sup>x + b<sub>k</sub>, over 64 pixels",
                "10 × (64 + 1) = 650 numbers to learn",
            ),
        ],
        timeline=timeline,
        cost=Frames(costs),
        summary=t"Cost J = {cost}, test accuracy {accuracy}",
    )


def build_training_view(settings: Settings) -> View:
    run, accuracies = train_digits(settings.model.lam)
    w, timeline = run.history[:, :, :-1], Timeline("step", run.frames, settings.view.step)
    lesson = build_lesson(
        "Each digit has a weight for each pixel, so its weights are a picture. Ink on red counts "
        "for the digit, and ink on blue against it.",
        "Press Play to train again from zero, and watch the 0 grow a hole. "
        "(This descent uses momentum.)",
    )
    controls, images = (
        _build_controls(lesson, settings.model.lam),
        np.tanh(2.5 * w / np.abs(w[-1]).max()),
    )
    return _build_weights_view(
        controls, make_transport("Step", timeline, 15), timeline, images, run.costs, accuracies
    )


def build_smoothing_view(settings: Settings) -> View:
    path, accuracies = sweep_digits(settings.model.lam)
    w, timeline = (
        path.training_W[:, :, :-1],
        Timeline("sweep_lam", path.lams, settings.swept_lam),
    )
    lesson = build_lesson(
        "These are the optimum's weights, each frame on its own colour scale. A small λ lets odd "
        "pixels decide; a large one leaves a blurred average of each digit.",
        "Drag λ up until the digits can be read. What does that cost?",
    )
    top = make_box(
        "with-action",
        make_transport("λ", timeline, 4),
        make_text(make_button("Use this λ", RunAction("use_lam"))),
    )
    images = np.tanh(2 * w / np.abs(w).max(axis=(1, 2), keepdims=True))
    return _build_weights_view(
        _build_controls(lesson, None), top, timeline, images, path.costs, accuracies
    )


def build_evidence_view(settings: Settings) -> View:
    model, data = fit_digits(settings.model.lam), load_digits()
    row = (settings.view.selected_row or 0) % len(data.test_labels)
    image, w, b = data.test_images[row], model.W[:, :-1], model.W[:, -1]
    sums, evidence = w @ image, w * image
    z, shades = sums + b, np.tanh(2 * evidence / (np.abs(evidence).max() or 1))
    p = core.softmax(z)
    rows = [
        make_table_row(
            [
                name,
                *format_numbers([sums[k], b[k], z[k]], 2, 0),
                make_bar(p[k], "var(--accent)"),
                format_number(p[k], 3, 0),
            ]
        )
        for k, name in enumerate(DIGIT_NAMES)
    ]
    lesson = build_lesson(
        "Multiply the ink by a digit's weights, pixel by pixel. "
        "The sum is the evidence for that digit.",
        "Find an image with evidence for two digits.",
    )
    slider = make_slider("selected_row", row, range(len(data.test_labels)), label="Test image")
    description = "The image's ink times each digit's weights."
    return View(
        controls=[*_build_controls(lesson, settings.model.lam), slider],
        main=[build_image_grid("evidence", description, shades, DIGIT_NAMES, is_signed=True)],
        side=[
            build_image_grid("seen", "One of the test images.", image[None], ["the image"], 1),
            make_text(
                make_table(["", "Σ ink × w", "+ b", "= z", "", "p"], rows),
                "whole dense",
                part="table",
            ),
        ],
        cost=model.cost,
    )


def build_mistakes_view(settings: Settings) -> View:
    model, data = fit_digits(settings.model.lam), load_digits()
    p, labels = model.predict_proba(data.test_images), data.test_labels
    predicted, label_probabilities = p.argmax(axis=1), p[np.arange(len(p)), labels]
    worst = [i for i in np.argsort(label_probabilities) if predicted[i] != labels[i]][:MAX_MISTAKES]
    captions = [f"{labels[i]} read as {predicted[i]}: {p[i].max():.0%}" for i in worst]
    lesson = build_lesson(
        "The worst mistakes are the test digits to whose true label the optimum gives the "
        "least probability.",
        "Would you have read them better? Then raise λ.",
    )
    summary = (
        t"At λ = {format_significant(model.problem.lam)}, J = <b>{format_number(model.cost, 6)}</b>"
    )
    return View(
        controls=_build_controls(lesson, settings.model.lam),
        main=[
            build_image_grid(
                "mistakes",
                f"The worst mistakes: {'; '.join(captions)}.",
                data.test_images[worst],
                captions,
            )
        ],
        side=[
            build_confusion_table(
                DIGIT_NAMES, compute_confusion_matrix(labels, predicted, 10), "Test"
            ),
            make_formula(summary),
        ],
        footer=build_optimum_warning(model.problem),
        cost=model.cost,
        summary=summary,
    )


def build_drawing_view(settings: Settings) -> View:
    model = fit_digits(settings.model.lam)
    strokes = [np.array(stroke) for stroke in settings.view.strokes if _is_visible(stroke)]
    image = rasterize_digit(strokes).reshape(1, 64) / MAX_INK if strokes else np.zeros((1, 64))
    p = model.predict_proba(image)[0] if strokes else np.full(10, np.nan)
    rows = [
        make_table_row([name, make_bar(p[k], "var(--accent)"), format_number(p[k], 3, 0)])
        for k, name in enumerate(DIGIT_NAMES)
    ]
    reading = make_tiles(reading=("It reads", str(p.argmax()) if strokes else "–"))
    lesson = build_lesson(
        "Your drawing is prepared as the data was: fitted to 32×32 pixels, "
        "with the ink counted in 4×4 blocks.",
        "Draw a 3, then close it into an 8.",
    )
    return View(
        controls=_build_controls(lesson, settings.model.lam),
        main=[build_drawing_pad(strokes)],
        side=[
            make_box("row spread", reading, make_text(make_button("Clear", RunAction("clear")))),
            build_image_grid(
                "seen", "The drawing as 8×8 pixels.", image, ["what the model sees"], 1
            ),
            make_text(make_table(["digit", "", "probability"], rows), "whole"),
        ],
        cost=model.cost,
    )


def _is_visible(stroke: Sequence[tuple[float, float]]) -> bool:
    return bool(np.ptp(stroke, axis=0).max() >= MIN_STROKE_LENGTH)


def _add_ink(settings: Settings, gesture: Gesture) -> SettingsPatch:
    strokes, path = settings.view.strokes, tuple(gesture.path)
    if sum(map(len, strokes)) + len(path) > MAX_STROKE_POINTS:
        raise LimitExceededError("The pad is full. Clear it to draw again.")
    if gesture.is_first or not strokes:
        return {"strokes": (*strokes, path)}
    return {"strokes": (*strokes[:-1], strokes[-1] + path)}


TABS: Tabs = {
    "training": ("Weights emerge", build_training_view),
    "evidence": ("The evidence", build_evidence_view),
    "smoothing": ("λ smooths them", build_smoothing_view),
    "mistakes": ("Mistakes", build_mistakes_view),
    "draw": ("Draw a digit", build_drawing_view),
}
PAGE = Page(
    "digits",
    own_defaults={"lam": 1.0, "step": DIGITS_STEP_COUNT},
    title="Digits",
    build=make_tabbed_builder(TABS),
    tabs=TABS,
    gestures={"ink": _add_ink},
    actions={
        "clear": lambda _: {"strokes": ()},
        "use_lam": lambda settings: {"lam": settings.swept_lam},
    },
)
