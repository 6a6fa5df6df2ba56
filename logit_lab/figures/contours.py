"""A cost over a plane, as shading with contours."""

import numpy as np

from core.arrays import FloatArray
from logit_lab.analysis.landscape import CostGrid
from logit_lab.figures.layers import compute_cache_key
from logit_lab.protocol.layers import ImageLayer

CONTOUR_LEVELS = np.linspace(0, 1, 14)[1:-1]


def normalize_costs(costs: FloatArray, grid: CostGrid) -> FloatArray:
    """Map the grid's lowest cost to 1 and its highest to 0, with more contours near the lowest."""
    lowest, highest = grid.costs.min(), grid.costs.max()
    return np.asarray(1 - (np.clip(costs - lowest, 0, None) / (highest - lowest or 1)) ** 0.4)


def build_contour_layer(grid: CostGrid) -> ImageLayer:
    values, key = (
        normalize_costs(grid.costs, grid),
        compute_cache_key(grid.costs, np.array(grid.limits)),
    )
    return ImageLayer(
        values, grid.side, grid.limits, opacity=0.5, levels=CONTOUR_LEVELS, cache_key=key
    )
