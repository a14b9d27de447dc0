"""How delays are named and worded.

A variable's earlier value is a node of its own, `lag_name`. So any edge, with a delay or without, can be named by a
pair of nodes, `at_lag`. Text is written in periods, and `in_steps` puts it in a table's own step where it is shown.
"""

import re
from collections.abc import Sequence

from ..stats.clock import duration
from ..wording import arrow, listed

# Variables' names lose their outer spaces, so none ends in this hair space.
_END = "\u200a"
_EARLIER = re.compile(f" ([1-9][0-9]*) periods? earlier{_END}")
_LATER = re.compile(r"\(([1-9][0-9]*) periods? later\)")


def _periods(lag: int) -> str:
    return f"{lag} period{'s' * (lag != 1)}"


def lag_name(name: str, lag: int) -> str:
    """The node for a variable's value ``lag`` periods earlier. It reads "ads 2 periods earlier"."""
    return f"{name} {_periods(lag)} earlier{_END}" if lag else name


def split_lag(node: str) -> tuple[str, int]:
    """The variable and the lag that `lag_name` was given."""
    found = [match for match in _EARLIER.finditer(node) if match.end() == len(node)] if node.endswith(_END) else []
    return (node[: found[0].start()], int(found[0][1])) if found else (node, 0)


def at_lag(edge: Sequence[str], lag: int) -> tuple[str, str]:
    """The edge from the cause as it was ``lag`` periods earlier, to the effect now."""
    return lag_name(edge[0], lag), edge[1]


def split_edge(edge: Sequence[str]) -> tuple[str, str, int]:
    """The two variables, and the periods by which the second follows the first: negative if it comes before."""
    (cause, back), (effect, effect_back) = map(split_lag, edge)
    return cause, effect, back - effect_back


def forwards(pair: Sequence[str]) -> tuple[str, str]:
    """Two nodes with the earlier first, as seen from the period of the later."""
    a, b, lag = split_edge(pair)
    return at_lag((a, b), lag) if lag >= 0 else at_lag((b, a), -lag)


def delayed_arrow(cause: str, effect: str, lag: int) -> str:
    """An edge in words, as in "ads → sales (2 periods later)". Without a lag it is the plain arrow."""
    return f"{arrow(cause, effect)} ({_periods(lag)} later)" if lag else arrow(cause, effect)


def edge_words(edge: Sequence[str]) -> str:
    """`delayed_arrow`, for an edge that `at_lag` names."""
    return delayed_arrow(*split_edge(edge))


def delay_label(lags: Sequence[int], step: str) -> str:
    """What is written on an edge: "2 weeks later", "1 and 3 weeks later" or "1 to 4 weeks later"."""
    *earlier, last = sorted(lags)
    spans = [duration(lag, step) for lag in (*earlier, last)]
    if len(earlier) > 1 and last - earlier[0] == len(earlier):
        return f"{spans[0].split()[0]} to {spans[-1]} later"
    return f"{listed([*(span.split()[0] for span in spans[:-1]), spans[-1]])} later"


def in_steps(text: str, step: str) -> str:
    """The text with its delays in the table's own step, as in "ads 2 weeks earlier" and "(2 weeks later)"."""
    text = _EARLIER.sub(lambda match: f" {duration(int(match[1]), step)} earlier", text)
    return _LATER.sub(lambda match: f"({duration(int(match[1]), step)} later)", text)
