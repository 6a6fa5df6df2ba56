"""The settings that a visitor has changed, and what carries over from page to page."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from logit_lab.datasets.catalog import CATALOG, GeneratedData
from logit_lab.settings.schema import (
    GROUPS,
    NAMES_BY_LINK_KEY,
    SPECS,
    Settings,
    SettingsPatch,
    build_settings,
)


@dataclass(frozen=True)
class PageScope:
    """How a page combines its own settings with the shared ones."""

    slug: str
    example: SettingsPatch = field(default_factory=dict)  # shown until the visitor has data
    own_defaults: SettingsPatch = field(default_factory=dict)  # settings that it never shares

    def is_shared(self, name: str) -> bool:
        is_shared = SPECS[name].is_shared or GROUPS[name] != "view"
        return is_shared and name not in self.own_defaults

    def affects_other_pages(self, patch: SettingsPatch) -> bool:
        return any(self.is_shared(name) and GROUPS[name] != "view" for name in patch)


@dataclass(frozen=True)
class Overrides:
    shared: SettingsPatch = field(default_factory=dict)
    by_page: Mapping[str, SettingsPatch] = field(default_factory=dict)

    def get_patch(self, page: PageScope) -> dict[str, Any]:
        """Return the changes that apply on `page`, as its address holds them."""
        shared = {name: value for name, value in self.shared.items() if page.is_shared(name)}
        return shared | dict(self.by_page.get(page.slug, {}))

    def get_settings(self, page: PageScope) -> Settings:
        example = {} if "source" in self.shared else page.example
        return build_settings({**page.own_defaults, **example, **self.get_patch(page)})

    def merge(self, page: PageScope, patch: SettingsPatch) -> Self:
        """Set values as a link does, with no side effect on other settings."""
        shared = {name: value for name, value in patch.items() if page.is_shared(name)}
        own = {name: value for name, value in patch.items() if name not in shared}
        by_page = {**self.by_page, page.slug: {**self.by_page.get(page.slug, {}), **own}}
        return type(self)({**self.shared, **shared}, by_page)

    def remove(self, names: Collection[str]) -> Self:
        def omit(patch: SettingsPatch) -> SettingsPatch:
            return {name: value for name, value in patch.items() if name not in names}

        return type(self)(omit(self.shared), {s: omit(p) for s, p in self.by_page.items()})

    def apply_change(self, page: PageScope, patch: SettingsPatch) -> Self:
        """Set values as the visitor does: adopt the page's example, and reset what is stale."""
        current = self.get_settings(page)
        changed = {name for name, value in patch.items() if value != current.get(name)}
        if current.view.scene and changed.intersection(SPECS["scene"].reset_by):
            changed.add("scene")
        stale = {name for name, spec in SPECS.items() if changed.intersection(spec.reset_by)}
        if "source" in changed and not isinstance(CATALOG.get(patch["source"]), GeneratedData):
            stale.add("standardize")  # what suits generated data seldom suits a file
        if page.affects_other_pages(patch):
            stale |= {"frozen_keys", *map(NAMES_BY_LINK_KEY.__getitem__, current.view.frozen_keys)}
        return self.adopt_example(page, patch).remove(stale).merge(page, patch)

    def adopt_example(self, page: PageScope, patch: SettingsPatch) -> Self:
        """Share the example on screen if `patch` will be shared, so that they stay together."""
        if "source" in self.shared or not page.affects_other_pages(patch):
            return self
        source = self.get_settings(page).data.source
        return replace(self, shared={"source": source, **page.example, **self.shared})
