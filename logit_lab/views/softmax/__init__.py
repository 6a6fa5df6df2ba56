"""Softmax regression: on scores set by hand, and trained on the current data."""

from logit_lab.views.boundary import trace_point
from logit_lab.views.page import Page, Tabs, follow_pointer, make_tabbed_builder
from logit_lab.views.softmax import scores, trained

TABS: Tabs = {
    "scores": ("Scores to probabilities", scores.build_scores_view),
    "lines": ("Score lines", trained.build_lines_view),
    "reference": ("A reference class", trained.build_reference_view),
    "two": ("Two classes", trained.build_two_class_view),
    "jacobian": ("The Jacobian", scores.build_jacobian_view),
    "regions": ("Regions and loss", trained.build_regions_view),
}
PAGE = Page(
    "softmax",
    {"source": "blobs", "class_count": 3},
    title="Softmax",
    build=make_tabbed_builder(TABS),
    tabs=TABS,
    gestures={"score": follow_pointer(scores.drag_score), "trace": follow_pointer(trace_point)},
)
