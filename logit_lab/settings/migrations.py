"""What version 1 of links and scene files left to its defaults, where those have changed since."""

from logit_lab.settings.schema import SettingsPatch

VERSION_1_DEFAULTS: dict[str, SettingsPatch] = {
    "boundary": {"source": "blobs"},  # it had no example of its own
    "loss": {"active_tab": "one", "loss_count": 3},
    "regularization": {"hidden_parts": ()},
    "digits": {"step": 0},
}


def migrate_patch(version: object, page_slug: str, patch: SettingsPatch) -> dict[str, object]:
    return {**(VERSION_1_DEFAULTS.get(page_slug, {}) if str(version) == "1" else {}), **patch}
