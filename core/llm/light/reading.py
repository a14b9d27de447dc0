"""Which of a variable's words the encoder can read.

The encoder gives a vector for any text, and the head a confident place for any vector. So text that means nothing to
it (X1, qxkb, another language) is taken out first, by spelling alone.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

_LONGEST_TEXT = 300
_WORD_BREAK = re.compile(
    r"_|\.(?=[A-Za-z])|(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Za-z])(?=[A-Z][a-z]{2})|(?<=[A-Za-z]{3})(?=\d)"
)
_WORD = re.compile(r"[^\W\d_]{2,}")
_EMPTY = re.compile(
    r"(var|variable|col|column|feat|feature|field|attr|attribute|node|unnamed|untitled|unknown|dim|comp|component"
    r"|factor|item|question|value|val|data|num|number|numeric|cat|dummy|tmp|foo|bar|baz|abc|xyz|pc|id|na|nan|none|lag"
    r"|alpha|beta|gamma|delta|an|in|on|at|to|or|is|no)s?|(.)\2+"
)
"""Words that label a column without saying what it holds."""
_GRAMMAR = ("the", "of", "and", "for", "with", "from")
"""They show that a text is English, and say nothing alone."""
_FOREIGN = re.compile(
    r"der|die|das|des|und|von|im|mit|ein|eine|de|del|la|las|los|el|en|por|con|le|les|du|et|au|di|della|il"
    r"|da|dos|em|van|het|een|av|och"
)
"""Common in other languages, and in the encoder's vocabulary only as parts of names."""
_ENDING = re.compile(r"(\w{3,}?)(\w?)(?:s|ies|ed|ing|ers?|ly|y|al|ic|ity|ness|ments?|a?tions?|i[sz]ed|ives?|able)")
_TECHNICAL = re.compile(
    r"(?=.{8})\w+(?:[st]ion|ity|ing|ed|ic|ous|[ae]nce|ine|ide|ol|ase|osis|emia|cyte|phy|ogy|ium|ism|ness|ator)s?"
)
"""A long word with an ending of scientific English. The encoder makes out such words from their parts."""
_LEAST_SHARE = 1 / 3
_SHORT_WORD = 4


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
    def __init__(self, vocabulary: Collection[str], lexicon: Collection[str]) -> None:
        """``vocabulary`` is the encoder's. ``lexicon`` holds the short and the rare words that the head was taught."""
        self._vocabulary, self._lexicon = vocabulary, lexicon

    def read(self, variables: Sequence[tuple[str, str]]) -> list[Reading | None]:
        """None for a variable that says nothing.

        Among names in another language, one that looks English is a false friend, such as the German "Alter".
        """
        readable = [self._is_readable(name) for name, _ in variables]
        strange = [name for (name, _), known in zip(variables, readable, strict=True) if not known]
        foreign = sum(map(_looks_foreign, strange)) > sum(readable)
        readings: list[Reading | None] = []
        for (name, description), known in zip(variables, readable, strict=True):
            described = as_words(description) if self._is_readable(description) else ""
            named = as_words(name) if known and not foreign else described
            readings.append(Reading(named, described) if named else None)
        return readings

    def lists(self, word: str) -> bool:
        """The encoder's vocabulary holds hundreds of chance runs of three letters, which do not count."""
        return word in self._lexicon or (len(word) >= _SHORT_WORD and word in self._vocabulary)

    def _knows(self, word: str) -> bool:
        if not word.isascii() or _FOREIGN.fullmatch(word):
            return False
        if self.lists(word) or _TECHNICAL.fullmatch(word):
            return True
        if parts := _ENDING.fullmatch(word):
            stem = parts[1] + parts[2]
            if any(map(self.lists, (stem, f"{stem}e", f"{stem}y", re.sub(r"(.)\1$", r"\1", stem)))):
                return True
        return any(self.lists(word[:cut]) and self.lists(word[cut:]) for cut in range(3, len(word) - 2))

    def _is_readable(self, text: str) -> bool:
        """Whether it knows enough of the letters. A lone word of two letters could stand for anything."""
        words = words_in(text)
        known = [word for word in words if self._knows(word)]
        telling = any(len(word) > 2 and word not in _GRAMMAR for word in known)
        return telling and sum(map(len, known)) >= _LEAST_SHARE * sum(map(len, words))


def _looks_foreign(name: str) -> bool:
    """Abbreviations cannot be read either, but they are short, or have one vowel at most."""
    return any(
        not word.isascii() or (len(word) > _SHORT_WORD and len(re.findall("[aeiouy]", word)) > 1)
        for word in words_in(name)
    )
