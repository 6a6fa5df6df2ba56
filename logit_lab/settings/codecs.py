"""The types of value that a setting can hold, each with its one text form."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from logit_lab.formatting import replace_unprintable
from logit_lab.limits import MAX_TEXT_LENGTH
from logit_lab.readers.numbers import parse_number


class Codec(Protocol):
    def parse(self, text: str) -> Any:
        """Return the value, or raise a ValueError that says what was expected."""

    def format(self, value: Any) -> str: ...


@dataclass(frozen=True)
class RealCodec:
    low: float
    high: float

    def parse(self, text: str) -> float:
        """Accept one number as people type it, such as −1,5, unless it has two readings."""
        try:
            readings = {float(text)}
        except ValueError:
            readings = {x for mark in ".," if not math.isnan(x := parse_number(text, mark))}
        if len(readings) > 1:
            raise ValueError(f"written as {' or '.join(map(self.format, sorted(readings)))}")
        if not (readings and self.low <= min(readings) <= self.high):
            raise ValueError(f"a number from {self.low:g} to {self.high:g}")
        return min(readings) + 0.0

    def format(self, value: float) -> str:
        return repr(float(value)).removesuffix(".0").replace("e+", "e")


@dataclass(frozen=True)
class IntegerCodec:
    low: int
    high: int

    def parse(self, text: str) -> int:
        value = parse_number(text.strip(), ".")
        if not (value.is_integer() and self.low <= value <= self.high):
            raise ValueError(f"a whole number from {self.low:,} to {self.high:,}")
        return int(value)

    def format(self, value: int) -> str:
        return str(value)


class StringCodec:
    """The base of codecs whose values are their own text form."""

    def format(self, value: str) -> str:
        return value


@dataclass(frozen=True)
class ChoiceCodec(StringCodec):
    choices: Collection[str]

    def parse(self, text: str) -> str:
        if text.lower() not in self.choices:
            raise ValueError(f"one of {', '.join(self.choices)}")
        return text.lower()


class SlugCodec(StringCodec):
    """A short name, such as a tab's. A page that does not know it shows its first tab."""

    def parse(self, text: str) -> str:
        if not re.fullmatch("[a-z0-9-]{0,24}", text):
            raise ValueError("a short word in small letters")
        return text


class TextCodec(StringCodec):
    def parse(self, text: str) -> str:
        if len(text) > MAX_TEXT_LENGTH:
            raise ValueError(f"a text of up to {MAX_TEXT_LENGTH:,} characters")
        return replace_unprintable(text)


class BooleanCodec:
    def parse(self, text: str) -> bool:
        return ChoiceCodec(("0", "1", "false", "true")).parse(text) in ("1", "true")

    def format(self, value: bool) -> str:
        return str(int(value))


@dataclass(frozen=True)
class ListCodec:
    item_codec: Codec
    lengths: Sequence[int]
    separator: str = ","

    def parse(self, text: str) -> tuple[Any, ...]:
        items = [item.strip() for item in text.split(self.separator)] if text else []
        if len(items) not in self.lengths:
            shortest, longest = self.lengths[0], self.lengths[-1]
            raise ValueError(f"a list of {'' if shortest == longest else 'up to '}{longest} values")
        try:
            return tuple(map(self.item_codec.parse, items))
        except ValueError as error:
            raise ValueError(f"a list, with each item {error}") from error

    def format(self, value: Sequence[Any]) -> str:
        return self.separator.join(map(self.item_codec.format, value))


@dataclass(frozen=True)
class AutoCodec:
    """A value, or None to have one computed from the data."""

    codec: Codec

    def parse(self, text: str) -> Any:
        return None if text.lower() in ("", "auto") else self.codec.parse(text)

    def format(self, value: Any) -> str:
        return "auto" if value is None else self.codec.format(value)
