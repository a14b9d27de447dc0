"""Which of a variable's words the encoder can read.

The encoder gives a vector for any text, and the head a confident place for any vector. So text that means nothing to
it (X1, qxkb, another language) is taken out first, by spelling alone.
"""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

_LONGEST_TEXT = 300
_WORD_BREAK = re.compile(
    r"_|(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Za-z])(?=[A-Z][a-z]{2})|(?<=[A-Za-z]{3})(?=\d)|\.(?=[A-Za-z])"
)
_WORD = re.compile(r"[^\W\d_]{2,}")
_EMPTY = re.compile(
    r"(var|variable|col|column|feat|feature|field|attr|attribute|node|unnamed|untitled|unknown|dim|comp|component"
    r"|factor|item|question|value|val|data|num|numeric|cat|dummy|tmp|foo|bar|baz|abc|xyz|pc|id|na|nan|none"
    r"|the|an|of|in|on|at|to|or|and|is|no)s?"
)
"""Words that label a column without saying what it holds."""
_FOREIGN = re.compile(
    r"der|die|das|des|und|von|im|mit|pro|ein|eine|de|del|la|las|los|el|en|por|con|le|les|du|et|au|par|di|della|il"
    r"|da|dos|em|van|het|een|av|och|na"
)
"""Common in other languages, and in the encoder's vocabulary only as parts of names."""
_LEAST_SHARE = 0.5
_LONG_WORD = 6


@dataclass(frozen=True)
class Reading:
    name: str
    """As plain words; the description stands in for a name that cannot be read."""
    description: str = ""

    @property
    def whole(self) -> str:
        return f"{self.name}: {self.description}" if self.description not in ("", self.name) else self.name


def as_words(text: str) -> str:
    """``FloorArea_m2`` is ``floor area m2``."""
    printable = text[:_LONGEST_TEXT].encode(errors="ignore").decode()
    return " ".join(_WORD_BREAK.sub(" ", printable).lower().split())


def words_in(text: str) -> list[str]:
    return [word for word in _WORD.findall(as_words(text)) if not _EMPTY.fullmatch(word)]


class Reader:
    def __init__(self, pieces: Callable[[str], list[str]], lexicon: Collection[str]) -> None:
        """``pieces`` splits a word as the encoder does. ``lexicon`` holds the rarer words that the head was taught."""
        self._pieces, self._lexicon = pieces, lexicon

    def read(self, variables: Sequence[tuple[str, str]]) -> list[Reading | None]:
        """None for a variable that says nothing.

        Among names in another language, one that looks English is a false friend, such as the German "Alter".
        """
        worded = [words for name, _ in variables if (words := words_in(name))]
        foreign = 2 * sum(map(self._looks_foreign, worded)) > len(worded)
        readings: list[Reading | None] = []
        for name, description in variables:
            described = as_words(description) if self._is_readable(description) else ""
            named = as_words(name) if self._is_readable(name) and not foreign else described
            readings.append(Reading(named, described) if named else None)
        return readings

    def knows(self, word: str) -> bool:
        if not word.isascii() or _FOREIGN.fullmatch(word):
            return False
        if word in self._lexicon or word.removesuffix("s") in self._lexicon:
            return True
        pieces = self._pieces(word)
        if len(pieces) == 1:
            return len(word) > 2 and pieces[0] == word
        # A long stem with an ending, or two words run together.
        return len(pieces[0]) >= 4 and (len(word) >= 4 * len(pieces) or pieces[1:] in (["s"], ["ed"], ["ing"]))

    def _is_readable(self, text: str) -> bool:
        """Whether it knows enough of the letters. A lone word of two letters could stand for anything."""
        words = words_in(text)
        known = sum(len(word) for word in words if self.knows(word))
        return known > 2 and known >= _LEAST_SHARE * sum(map(len, words))

    def _looks_foreign(self, words: Sequence[str]) -> bool:
        """Abbreviations are unknown too, but they are short."""
        unknown = [word for word in words if not self.knows(word)]
        mostly = 2 * sum(map(len, unknown)) > sum(map(len, words))
        return mostly and any(len(word) >= _LONG_WORD or not word.isascii() for word in unknown)
