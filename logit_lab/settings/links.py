"""Settings in an address, and back."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from logit_lab.datasets.serialization import MAX_LINK_ROWS, MAX_VALUE_LENGTH
from logit_lab.formatting import quote_text
from logit_lab.limits import InputError
from logit_lab.settings.schema import (
    NAMES_BY_LINK_KEY,
    OWN_DATA_FIELDS,
    SPECS,
    SettingsPatch,
    get_codec,
    parse_setting,
)

FORMAT_VERSION = 2  # of links and scene files alike; docs/sharing.md says what it promises
FOREIGN_KEY_PREFIXES = ("utm_", "fbclid", "gclid", "embed")  # added by other sites, or by a host
MISSING_DATA_NOTICES = {
    "upload": "Uploaded data is never kept in a link. Upload it again, and these settings will "
    "apply to it.",
    "drawn": f"The drawing is not in this link, which can hold up to {MAX_LINK_ROWS} points.",
}


def encode_query(patch: SettingsPatch) -> dict[str, str]:
    """A drawing is included only while it is in use."""
    names = [name for name in NAMES_BY_LINK_KEY.values() if name in patch]
    query = {
        str(SPECS[name].link_key): get_codec(name).format(patch[name])
        for name in names
        if name != "drawing" or patch.get("source") == "drawn"
    }
    return {"v": str(FORMAT_VERSION)} | query if query else {}


def format_query(patch: SettingsPatch) -> str:
    """Return "?…", or "" if there is nothing to encode."""
    query = urlencode(encode_query(patch), safe=",:")
    return query and f"?{query}"


def decode_query(query: Mapping[str, object]) -> tuple[dict[str, Any], list[str]]:
    """Return the valid settings, and a notice that names each invalid one."""
    patch, notices = {}, []
    if (version := str(query.get("v", FORMAT_VERSION))) not in ("1", str(FORMAT_VERSION)):
        notices.append(
            f"The format v is {quote_text(version)}, and this release reads {FORMAT_VERSION}; it "
            "may look different."
        )
    for key, value in query.items():
        text = ",".join(map(str, value)) if isinstance(value, list) else str(value)
        if key == "v" or key.startswith(FOREIGN_KEY_PREFIXES):
            continue
        if not (name := NAMES_BY_LINK_KEY.get(key)):
            notices.append(f"There is no setting {quote_text(key)}; it was ignored.")
        elif len(text) > MAX_VALUE_LENGTH:
            notices.append(f"{key} is over {MAX_VALUE_LENGTH:,} characters; it was ignored.")
        else:
            try:
                patch[name] = parse_setting(get_codec(name), text, f"{SPECS[name].label} ({key})")
            except InputError as error:
                notices.append(str(error))
    return patch, notices


def drop_missing_data(patch: dict[str, Any]) -> list[str]:
    """If `patch` selects data that it does not hold, deselect it and return a notice."""
    source = patch.get("source", "")
    if source not in OWN_DATA_FIELDS or patch.get(OWN_DATA_FIELDS[source]):
        return []
    del patch["source"]
    return [MISSING_DATA_NOTICES[source]]


def split_link(url: str) -> tuple[str, dict[str, str]]:
    """Return the last segment of the path, which may name a page, and the query."""
    try:
        parts = urlsplit(url)
    except ValueError as error:
        raise InputError(f"{quote_text(url)} is not a link.") from error
    path = parts.path.removesuffix("index.html").rstrip("/")
    return path.rpartition("/")[2], dict(parse_qsl(parts.query, keep_blank_values=True))
