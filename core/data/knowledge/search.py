"""Cuts long knowledge into passages, and ranks them for a question with BM25."""

import re
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import count

import numpy as np

_LONGEST_PASSAGE = 500
_BREAKS = ("\n\n", "\n", ". ", "。", " ")
_WORD = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]|[^\W_\u3040-\u9fff\uac00-\ud7af]+")
_DESCRIPTION_WEIGHT = 0.3


def _words(text: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", text))
    return [word.removesuffix("s") if len(word) > 3 else word for word in _WORD.findall(spaced.casefold())]


def _cut(text: str) -> Iterator[str]:
    """Paragraphs; a long one is cut at a line, else a sentence, else a word. Tiny ones join the next."""
    start = 0
    while start < len(text):
        limit = start + _LONGEST_PASSAGE
        end = text.find("\n\n", start + 30, limit)
        if end < 0 and limit < len(text):
            ends = (at + len(mark) for mark in _BREAKS if (at := text.rfind(mark, start + 100, limit)) > 0)
            end = next(ends, limit)
        end = len(text) if end < 0 else end
        if passage := text[start:end].strip():
            yield passage
        start = end


class Index:
    def __init__(self, text: str) -> None:
        self.passages = list(dict.fromkeys(_cut(text)))
        self._sizes = np.array([len(passage) for passage in self.passages], int)
        numbers: dict[str, int] = defaultdict(count().__next__)
        words, lengths = array("q"), []
        for passage in self.passages:
            found = _words(passage)
            words.extend(map(numbers.__getitem__, found))
            lengths.append(len(found))
        self._numbers = dict(numbers)
        total = max(len(lengths), 1)
        pairs = np.asarray(words) * total + np.repeat(np.arange(len(lengths)), np.array(lengths, int))
        pairs, self._counts = np.unique(pairs, return_counts=True)
        self._holders = pairs % total
        self._starts = np.searchsorted(pairs // total, np.arange(len(numbers) + 1))
        self._damping = 0.3 + 0.9 * np.array(lengths) * total / max(len(words), 1)

    def _relevance(self, query: str) -> np.ndarray:
        """From 0 to 1 for each passage; holding all the query's words counts for more than repeating one."""
        scores, held = np.zeros((2, len(self.passages)))
        words = sorted(set(_words(query)))
        for number in (self._numbers[word] for word in words if word in self._numbers):
            span = slice(self._starts[number], self._starts[number + 1])
            holders, counts = self._holders[span], self._counts[span]
            rarity = np.log1p((len(scores) - len(holders) + 0.5) / (len(holders) + 0.5))
            scores[holders] += rarity * counts / (counts + self._damping[holders])
            held[holders] += 1
        return scores / (scores.max(initial=0) or 1) * held / max(len(words), 1)

    def search(self, names: Sequence[str], descriptions: Mapping[str, str], characters: int) -> tuple[str, ...]:
        """The best passages that fit, in the order of the text. Each name's own best passage comes early."""
        total, own = np.zeros(len(self.passages)), []
        for name in sorted(names):
            scores = self._relevance(name) + _DESCRIPTION_WEIGHT * self._relevance(descriptions.get(name, ""))
            total += np.sqrt(scores)  # favours a passage that speaks of several variables
            if scores.any():
                own.append(int(scores.argmax()))
        relevant = np.flatnonzero(total)
        ranked = relevant[np.argsort(-total[relevant], kind="stable")][: characters // 10 + 50].tolist()
        chosen, room = [], characters + 2
        for index in dict.fromkeys([*ranked[:1], *own, *ranked]):
            if self._sizes[index] + 2 <= room:
                chosen.append(index)
                room -= self._sizes[index] + 2
        return tuple(self.passages[index] for index in sorted(chosen))
