"""Plain English statements in the knowledge: "A drives B", "B depends on A and C", "C is fixed before D".

This needs no model. It reads only what is unmistakable, and passes over what is denied, doubted or asked.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ..stats import Timeline
from .delays import delays_in, lags_of, without_delays
from .mentions import Sentence
from .records import Statement

_VERBS = (
    r"(?:driv|caus|increas|rais|reduc|decreas|influenc|determin|produc|generat|activat|improv|shap|creat|induc|chang"
    r"|stimulat|regulat|promot|eras|erod|damag|encourag|discourag|phosphorylat)(?:e|es|ed)"
    r"|(?:affect|impact|lower|boost|trigger|inhibit|lift|worsen|shorten|lengthen|weaken|strengthen|dampen|prevent"
    r"|attract|limit|delay|hurt|cut|set|feed|slow|control|govern|fuel|curb)(?:s|ed)?|(?:suppress|depress)(?:es|ed)?"
    r"|driven|drove|controlled|fed"
)
_PHRASES = (
    r"(?:leads?|led|contributes?|adds?|gives? rise) to|results? in|feeds? into|brings? (?:in|about)|acts? on"
    r"|(?:push(?:es)?|drives?|brings?|speeds?|slows?) (?:up|down)"
    r"|(?:has|have) an? (?:\w+ ){0,2}(?:effect|impact|influence) on"
    r"|(?:is|are) (?:an?|the|one) (?:\w+ ){0,2}(?:cause|driver|determinant)s? of|-+>|→|=>"
)
_ADVERBS = (
    r"(?:(?:\w+ly|also|always|often|then|in turn|both|all|each|alone|will|do|does|tends? to|(?:is|are) known to) ){0,3}"
)
_BE = rf"(?:(?:is|are|was|were|gets?) )?{_ADVERBS}"
_DETERMINERS = (
    r"(?:(?:the|an?|our|their|its|both|more|less|fewer|higher|lower|longer|shorter|high|low|total|average|overall"
    r"|(?:number|amount|level|rate|size|chance|risk|probability) of|\w+ly) ){0,4}"
)
_SETTLED = (
    r"(?:fixed|set|decided|determined|chosen|known|planned|agreed|assigned|measured|recorded|happens?|occurs?|comes?)"
)
_FOLLOWS = (
    rf"(?:{_VERBS}) {_ADVERBS}by|(?:depends?|dependent|based) {_ADVERBS}on"
    r"|(?:results?|follows?|stems?) from|responds? to"
    r"|(?:computed|calculated|derived) (?:from|as)|(?:an?|the) (?:function|result|consequence|sum|product|ratio) of"
    r"|(?:rise|fall|increase|decrease|drop|grow)s? (?:when|whenever)|due to|equals|=|<-+|←"
)
_LEAD = rf"(?P<lead>(?:[,:] )?(?:which |that |and |but )?){_ADVERBS}"
_LINKS = tuple(
    (re.compile(rf"{_LEAD}(?:{body}) {_DETERMINERS}"), forwards, drives)
    for body, forwards, drives in (
        (rf"{_BE}(?:{_FOLLOWS})", False, True),
        (rf"{_BE}{_SETTLED} (?:\w+ ){{0,3}}?(?:before|prior to|ahead of|earlier than)|precedes?", True, False),
        (rf"{_BE}{_SETTLED} (?:\w+ ){{0,2}}?(?:after|later than)", False, False),
        (rf"{_VERBS}|{_PHRASES}", True, True),
    )
)
_JOINS = re.compile(
    rf"(?:, )?(?:(?:and|as well as|plus|minus|less|times|(?:divided|multiplied) by|[-+−*×/÷&]) (?:by |on )?)?"
    rf"{_DETERMINERS}"
)
_FIRST_OF_ALL = re.compile(
    rf"{_BE}{_SETTLED} (?:\w+ ){{0,3}}?before (?:(?:every|any)thing else|(?:all|any) (?:the )?other)"
)
_DOUBT = re.compile(
    r"\?\s*$|\b(?:may|might|could|whether|if|perhaps|possibly|maybe|unclear|unknown|unlikely|doubt\w*|wonder\w*|myth|false"
    r"|wrong\w*|mistake\w*|untrue|used to|hypothes\w+|suspect\w*|people (?:think|believe|say))\b",
    re.IGNORECASE,
)
_DENIAL = re.compile(
    r"\b(?:no|not|never|neither|nor|none|nothing|cannot|hardly|barely|rarely)\b|n['’]t\b", re.IGNORECASE
)


@dataclass(frozen=True)
class _Link:
    forwards: bool
    drives: bool
    lead: str
    """The word that ties it to the clause before, if any."""


def statements_in(sentence: Sentence, names: Sequence[str], timeline: Timeline | None = None) -> Iterator[Statement]:
    """Where the table has a time, a delay belongs to the clause that it stands in."""
    delays = delays_in(sentence.text) if timeline and timeline.ordered else []
    if not timeline or not delays:
        yield from (statement for statement, _ in _plain(sentence, names))
        return
    text = without_delays(sentence.text)
    mentions = tuple(mention for mention in sentence.mentions if text[mention.start : mention.end].strip())
    found = list(_plain(Sentence(text, mentions), names))
    lags: dict[int, tuple[int, ...]] = {}
    for delay in delays if found else ():
        before = [verb for _, verb in found if verb <= delay.start()]
        after = [verb for _, verb in found if verb > delay.start()]
        opens = re.search(r"(?:[;,]|\band|\bbut)\s*$", text[: delay.start()]) and delay[0].endswith(("'s", "’s"))
        verb = min(after) if after and (opens or not before) else max(before)
        lags.setdefault(verb, lags_of(delay[0], timeline.step, timeline.max_lag))
    for statement, verb in found:
        stated = lags.get(verb, (0,)) if statement.drives else (0,)
        if stated:  # or it lies too far back to look for
            yield replace(statement, quote=sentence.text, lags=stated if any(stated) else ())


def _plain(sentence: Sentence, names: Sequence[str]) -> Iterator[tuple[Statement, int]]:
    """Each statement, with the place where its verb begins."""
    text, mentions = sentence.text, sentence.mentions
    if not mentions or _DOUBT.search(text):
        return
    ends = [*(mention.start for mention in mentions[1:]), len(text)]
    gaps = [_tidy(text[mention.end : end]) for mention, end in zip(mentions, ends, strict=True)]
    links = [*map(_link, gaps[:-1]), None]
    subjects: list[int] = []
    for place, link in enumerate(links):
        clause = re.split(r";|\bbut\b", text[: ends[place]])[-1]
        if _DENIAL.search(clause):
            subjects = []
        elif link:
            subjects = subjects if link.lead in ("and", "but") else _group(place, -1, gaps, links)
            for subject in subjects:
                for other in _group(place + 1, 1, gaps, links):
                    pair = mentions[subject].name, mentions[other].name
                    if pair[0] != pair[1]:
                        yield Statement(pair if link.forwards else pair[::-1], link.drives, text), mentions[place].end
        elif _FIRST_OF_ALL.match(gaps[place]):
            first = [mentions[member].name for member in _group(place, -1, gaps, links)]
            yield from ((Statement((a, b), False, text), 0) for a in first for b in names if b not in first)


def _tidy(gap: str) -> str:
    """In lower case, without markup or a bracketed aside, and with one space after each word."""
    plain = re.sub(r"\([^()]*\)|^[^()\w]*[)?%]|[`\"“”'‘’_]|\*\*", " ", gap.casefold())
    return "".join(f"{word} " for word in re.sub(r"([,:])", r" \1 ", plain).split())


def _link(gap: str) -> _Link | None:
    for pattern, forwards, drives in _LINKS:
        if found := pattern.fullmatch(gap):
            return _Link(forwards, drives, found["lead"].strip(",: "))
    return None


def _group(place: int, step: int, gaps: list[str], links: list[_Link | None]) -> list[int]:
    """The mentions listed together with this one, leftwards or rightwards from a verb.

    Between two verbs, as in "A drives B and C drives D", the list is shared out at ", and" or else kept to one.
    """
    members = [place]
    while (
        0 <= (gap := min(members[-1], members[-1] + step)) < len(gaps) - 1 and gaps[gap] and _JOINS.fullmatch(gaps[gap])
    ):
        members.append(members[-1] + step)
    beyond = links[gap] if 0 <= gap < len(links) else None
    own = links[place if step < 0 else place - 1]
    second = own if step < 0 else beyond
    if beyond is None or (second and second.lead):
        return members
    breaks = [size for size in range(1, len(members)) if gaps[min(members[size - 1 : size + 1])].startswith(", and")]
    return members[: breaks[0] if len(breaks) == 1 else 1]
