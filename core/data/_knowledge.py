"""The user's domain knowledge, and the part of it that a model is shown."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..paths import read_file


@dataclass(frozen=True)
class Excerpt:
    passages: tuple[str, ...]
    """Verbatim, in the order of the text."""
    complete: bool
    """Whether this is all of the knowledge."""

    @property
    def text(self) -> str:
        return "\n\n".join(self.passages)


@dataclass(frozen=True)
class Knowledge:
    text: str = ""
    descriptions: dict[str, str] = field(default_factory=dict)
    """By column name: from a data dictionary, or edited by the user."""

    def describe(self, names: Sequence[str]) -> dict[str, str]:
        """The description of each of these columns that has one, in `descriptions` or in a line of the text."""
        return {name: self.descriptions[name] for name in names if name in self.descriptions}

    def excerpt(self, names: Sequence[str], characters: int) -> Excerpt:
        """The whole text if it fits, else the passages that bear most on these variables."""
        if len(self.text) <= characters:
            return Excerpt((self.text,) if self.text.strip() else (), complete=True)
        chosen = []
        for passage in self.text.split("\n\n"):
            if len(passage) <= characters and any(name in passage for name in names):
                chosen.append(passage)
                characters -= len(passage)
        return Excerpt(tuple(chosen), complete=False)


def read_knowledge(sources: Sequence[str | Path | tuple[str, bytes]]) -> Knowledge:
    """Read several files as one body of knowledge. Each is a path, or the name and bytes of an upload."""
    contents = [s[1] if isinstance(s, tuple) else read_file(s, 20 * 2**20, "knowledge file") for s in sources]
    return Knowledge("\n\n".join(content.decode("utf-8-sig", "replace") for content in contents))
