"""The pages, in the order of the navigation. Their slugs are stored in users' links."""

from logit_lab.views import (
    boundary,
    data,
    descent,
    digits,
    evaluate,
    loss,
    neurons,
    regularization,
    scenes,
    sigmoid,
    softmax,
)
from logit_lab.views.page import Page

PAGES: dict[str, Page] = {
    module.PAGE.slug: module.PAGE
    for module in (
        sigmoid,
        boundary,
        loss,
        descent,
        regularization,
        softmax,
        digits,
        evaluate,
        neurons,
        data,
        scenes,
    )
}
SCENE_PAGE_SLUGS = [slug for slug, page in PAGES.items() if page.can_be_scene]
