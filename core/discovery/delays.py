"""Delays in plain English: "two weeks later", "the next day", "with a lag of 3 months"."""

import re

from ..stats.clock import SECONDS, split_step

_NUMBERS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_COUNTS = {"a": 1, "an": 1, "a couple of": 2} | {word: number for number, word in enumerate(_NUMBERS, 1)}
_COUNT = rf"\d{{1,3}}|{'|'.join(sorted(_COUNTS, key=len, reverse=True))}"
_UNIT = r"(?:working day|business day|second|minute|hour|day|week|fortnight|month|quarter|year|period|step)"
_SPAN = (
    rf"(?:(?:about|around|roughly|some) )?(?:(?:{_COUNT})(?: to | or |[-–]))?(?:{_COUNT}|a few|several)[ -]{_UNIT}s?"
)
_DELAY = re.compile(
    rf"\b(?:{_SPAN} (?:later|afterwards?|earlier|before|ago)|after {_SPAN}"
    rf"|(?:with|at|after) a (?:delay|lag) of {_SPAN}|with a {_SPAN} (?:delay|lag)|with (?:a|some) (?:delay|lag)"
    rf"|(?:(?:in|on|of|from) )?(?:the )?(?:next|following|previous|last) {_UNIT}(?:['’]s)?"
    rf"|(?:(?:in|on|of|from) )?the {_UNIT} (?:after|before)|yesterday(?:['’]s)?|tomorrow(?:['’]s)?)(?!\w)",
    re.IGNORECASE,
)
_PRESENT = re.compile(rf"\b(?:this {_UNIT}|today)['’]s", re.IGNORECASE)
FARTHEST = 60


def delays_in(text: str) -> list[re.Match[str]]:
    """ "Set two days before delivery" says what comes first, and is no delay."""
    found = _DELAY.finditer(text)
    return [
        m for m in found if not (m[0].endswith(("before", "after")) and re.match(r" (?!and|but)\w", text[m.end() :]))
    ]


def without_delays(text: str) -> str:
    """Of the same length, so that places in it stay as they are."""
    for match in (*delays_in(text), *_PRESENT.finditer(text)):
        text = text[: match.start()] + " " * len(match[0]) + text[match.end() :]
    return text


def lags_of(phrase: str, step: str, max_lag: int) -> tuple[int, ...]:
    """The lags that a delay may mean in a table of this step. One of well under a step is within the period."""
    phrase = re.sub(r"\b(?:with|at|after) a (?=delay|lag|\w+[ -]\w+ (?:delay|lag))", "", phrase.lower())
    unit = re.search(_UNIT, phrase.replace("yesterday", "day").replace("tomorrow", "day"))
    if not unit:
        return tuple(range(1, max_lag + 1))
    counts = [_COUNTS.get(word) or int(word) for word in re.findall(rf"\b(?:{_COUNT})\b", phrase)] or [1]
    if re.search("a few|several", phrase):
        counts = [2, 5]
    steps = [count * _steps_in(unit[0], step) for count in counts]
    low, high = (min(steps), max(steps))
    return tuple(lag for lag in range(int(low + 0.25), int(high + 0.75) + 1) if lag <= FARTHEST)


def _steps_in(unit: str, step: str) -> float:
    """Where the table only counts its periods, they are taken to be the sentence's."""
    size, name = split_step(step)
    if unit in ("period", "step") or name == "period" or (unit.endswith("day") and name.endswith("day")):
        return 1 / (size if unit.endswith("day") else 1)
    seconds = 2 * SECONDS["week"] if unit == "fortnight" else SECONDS[split_step(unit)[1]]
    return seconds / (size * SECONDS[name])
