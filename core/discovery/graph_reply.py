"""The paper's answer format: an analysis, the refined edges and a confidence."""

import itertools
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

from ..graph import Edge, Graph, find_cycle
from ..llm import Reply, UnusableAnswer, quoted
from ..wording import listed

_HEADING = r"(?:^[ \t#*_>\d.-]*(?i:{0})[*_]*[ \t]*(?::|$)|\b(?:{0})[*_]*:)[*_]*"
_SECTION = re.compile(_HEADING.format("ANALYSIS|REFINED[ _]EDGES|CONFIDENCE(?: SCORE)?"), re.MULTILINE)
_ARROW = r"-+>|→|=>"
_NO_EDGES = re.compile(r"\W*(none|no edges)\W*|\s*\[\s*\]\s*", re.IGNORECASE)


@dataclass(frozen=True)
class GraphReply:
    analysis: str
    graph: Graph
    confidence: float


def _literally(text: str) -> str:
    """Escapes only what the runtime's regular expressions treat as special; they refuse some of Python's escapes."""
    return re.sub(r"([\\.+*?()|\[\]{}^$])", r"\\\1", text)


def prose_pattern(names: Sequence[str], sentences: int) -> str:
    """Whole sentences on one line, so that a bounded answer does not end in mid-word."""
    dotted = "".join(f"|{_literally(word)}" for word in ("e.g.", "i.e.", *names) if "." in word)
    # A point inside a sentence must belong to a number. Allowed more, a model writes ".1" to gain another sentence.
    sentence = rf"([^.\n]|[ (=<][0-9]+\.[0-9]{dotted}){{12,400}}\."
    return rf"{sentence}( {sentence}){{0,{sentences - 1}}}"


def answer_pattern(names: Sequence[str], sentences: int, most_edges: int) -> str:
    """The format as a grammar, for a model that can be held to one."""
    spelt = {name: _literally(quoted(name)) for name in names}
    pairs = (f"{spelt[cause]}, ({'|'.join(spelt[other] for other in names if other != cause)})" for cause in names)
    edges = rf"(\(({'|'.join(pairs)})\)\n){{1,{most_edges}}}"
    confidence = r"(0\.[0-9][0-9]?|1\.0)"
    return rf"ANALYSIS: {prose_pattern(names, sentences)}\n\n?REFINED EDGES:\n{edges}\n?CONFIDENCE: {confidence}"


def analysis_so_far(text: str) -> str:
    """The analysis of an answer that is still being written."""
    return _sections(text).get("analysis", "")


def parse_reply(reply: Reply, names: Sequence[str]) -> GraphReply:
    """Raises `UnusableAnswer`, saying what to mend."""
    if reply.truncated:
        raise UnusableAnswer("The answer was cut off before its end. Keep it shorter, and list each edge once.")
    sections = _json_sections(reply.text) or _sections(reply.text)
    if missing := [name.upper() for name in ("analysis", "refined edges", "confidence") if not sections.get(name)]:
        raise UnusableAnswer(f"The answer lacks {listed(missing)}.")
    edges = _edges(sections["refined edges"], names)
    if cycle := find_cycle(edges):
        path = " -> ".join(map(quoted, (*cycle, cycle[0])))
        raise UnusableAnswer(f"The edges form a cycle: {path}. Leave out the least plausible edge of it.")
    return GraphReply(sections["analysis"], Graph(tuple(names), tuple(edges)), _confidence(sections["confidence"]))


def _key(heading: str) -> str:
    return " ".join(re.findall("[a-z]+", heading.lower())).removesuffix(" score")


def _sections(text: str) -> dict[str, str]:
    """By heading. Of two sections with one heading the later counts, as when a model corrects itself."""
    headings = list(_SECTION.finditer(text))
    ends = [heading.start() for heading in headings[1:]] + [len(text)]
    bodies = (
        (_key(heading[0]), text[heading.end() : end].strip()) for heading, end in zip(headings, ends, strict=False)
    )
    return {key: body for key, body in bodies if body}


def _json_sections(text: str) -> dict[str, str]:
    try:
        fields = json.loads(re.sub(r"^```\w*|```$", "", text))
    except (ValueError, RecursionError):
        return {}
    if not isinstance(fields, dict):
        return {}
    return {_key(key): v if isinstance(v, str) else json.dumps(v, ensure_ascii=False) for key, v in fields.items()}


def _edges(text: str, names: Sequence[str]) -> list[Edge]:
    spellings = {
        spelling: name for name in names for spelling in (name.casefold(), quoted(name)[1:-1], json.dumps(name)[1:-1])
    }
    spellings.update({name: name for name in names})
    known = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    # Known names come first, because they may hold the very commas, brackets and quotes that delimit others.
    marked = rf"""[*`'"]*(?:{known})[*`'"]*|"[^"\n]{{1,200}}"|'[^'\n]{{1,200}}'"""
    bracketed = rf"{marked}|[^,()\[\]\n]{{1,200}}?"
    pair = re.compile(rf"[(\[]\s*({bracketed})\s*(?:,|{_ARROW})\s*({bracketed})\s*[)\]]")

    found = [match.groups() for match in pair.finditer(text) if _begins_a_list_item(text, match.start())]
    for line in text.splitlines() if not found else ():
        for item in re.split(r"[;,](?=[^;,]*(?:->|→))", line) if len(re.findall(_ARROW, line)) > 1 else [line]:
            chain = re.split(_ARROW, re.sub(r"^\s*(?:[-*•]|\d+[.)])\s+", "", item))
            found += itertools.pairwise(chain)
    if not found and not _NO_EDGES.fullmatch(text):
        raise UnusableAnswer('No edge could be read. Write one edge a line, as ("cause", "effect").')
    for line in pair.sub("", text).splitlines() if pair.search(text) else ():
        if re.match(rf"\W*[(\[].*\w|.*\w\W*(?:{_ARROW})", line) and not pair.search(line):
            raise UnusableAnswer(
                f'Part of the edges could not be read: {quoted(line.strip()[:80])}. Write ("cause", "effect").'
            )

    def resolve(written: str) -> str:
        written = written.strip()
        forms = (written, written[1:-1] if written[:1] in "\"'`" else written, written.strip("*`'\" ,.;[]"))
        matches = (spellings.get(form) or spellings.get(form.casefold()) for form in forms)
        return next(filter(None, matches), forms[-1])

    edges = [(resolve(cause), resolve(effect)) for cause, effect in found]
    if invented := sorted({name for edge in edges for name in edge}.difference(names)):
        raise UnusableAnswer(
            f"These are not among the variables: {listed(map(quoted, invented))}. Use only the listed names."
        )
    return edges


def _begins_a_list_item(text: str, position: int) -> bool:
    """False for brackets inside a remark, as in ``(a, b) because (weak, but plausible)``."""
    before = text[text.rfind("\n", 0, position) + 1 : position].rstrip(" *`")
    return not before or not before[-1].isalpha()


def _confidence(text: str) -> float:
    found = re.match(r"[^\d\n.-]{0,30}(\d*[.,]?\d+)\s*(%|/\s*100?\b)?", text)
    if found:
        scale = 1 if not found[2] else 10 if found[2].endswith("10") else 100
        if (value := float(found[1].replace(",", ".")) / scale) <= 1:
            return value
    raise UnusableAnswer("CONFIDENCE must be one number from 0.0 to 1.0.")
