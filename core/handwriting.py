"""From pen strokes to an 8×8 image, as the digits data set was prepared."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Matrix

SIDE, BLOCK = 32, 4
PEN_RADIUS = 2.8  # in pixels, for leaving a margin
TYPICAL_INK_COUNT = 310  # inked pixels in a typical digit of the data set, whichever digit it is
MAX_WIDTH = 21  # few of them are wider than this


def rasterize_digit(strokes: Sequence[Matrix]) -> Matrix:
    """Fit strokes of (x, y) points, y upward, to 32×32 pixels; count the ink in 4×4 blocks."""
    points = np.vstack(strokes)
    center, (width, height) = (points.min(axis=0) + points.max(axis=0)) / 2, np.ptp(points, axis=0)
    vertical_scale = (SIDE - 2 * PEN_RADIUS + 1) / max(height, width / 2, 1e-9)
    scale = np.array(
        [min(vertical_scale, (MAX_WIDTH - 2 * PEN_RADIUS) / max(width, 1e-9)), -vertical_scale]
    )
    centers = np.arange(SIDE) - (SIDE - 1) / 2
    pixels = (centers + 1j * centers[:, None]).reshape(-1, 1)
    distance = np.full(SIDE * SIDE, np.inf)
    for stroke in strokes:
        path = ((stroke - center) * scale) @ np.array([1, 1j])
        step = np.diff(path, append=path[-1])
        projection = (((pixels - path) * step.conj()).real / (np.abs(step) ** 2 + 1e-12)).clip(0, 1)
        distance = np.minimum(distance, np.abs(pixels - path - projection * step).min(axis=1))
    # The pen is as wide as gives the usual ink: the authors' scaling made a thin 1 thick, too.
    is_inked = distance <= np.clip(np.sort(distance)[TYPICAL_INK_COUNT], 2, 5)
    blocks = is_inked.reshape(SIDE // BLOCK, BLOCK, SIDE // BLOCK, BLOCK)
    return np.asarray(blocks.sum(axis=(1, 3)), dtype=float)
