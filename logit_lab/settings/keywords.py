"""Settings as a Python caller writes them."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from logit_lab.settings.schema import NAMES_BY_LINK_KEY, SPECS, get_codec, parse_setting


def parse_keywords(keywords: Mapping[str, Any]) -> dict[str, Any]:
    """A key is that of a link, or a setting's full name, such as learning_rate."""
    patch = {}
    for key, value in keywords.items():
        name = NAMES_BY_LINK_KEY.get(key, key)
        if name not in SPECS or not SPECS[name].link_key:
            raise ValueError(
                f"There is no setting {key!r}. The settings are: {', '.join(NAMES_BY_LINK_KEY)}."
            )
        if name == "pinned_runs" and not isinstance(value, str):
            value = get_codec(name).format(value)
        text = "auto" if value is None else ",".join(map(str, np.ravel(value).tolist()))
        patch[name] = parse_setting(get_codec(name), text, key, "cannot be used")
    return patch
