"""A typed message as a row of the spam data, by Spambase's definitions of its features."""

import re

WORD = re.compile(r"[a-z0-9]+")


def measure_message(text: str) -> tuple[float, ...]:
    """Return the features in the order of data/spam.csv, rounded as they are there."""
    words = WORD.findall(text.lower())
    characters = (round(100 * text.count(each) / max(len(text), 1), 3) for each in "!$")
    frequencies = (
        round(100 * words.count(each) / max(len(words), 1), 2) for each in ("money", "000", "make")
    )
    return (*characters, sum(map(str.isupper, text)), *frequencies)
