"""For formats without lags: a node for each earlier value when writing, and folding those up again when reading."""

from collections.abc import Mapping
from dataclasses import replace

from ...wording import counted, listed
from ..delays import split_lag
from ..graph import unordered
from ..lags import unrolled
from .builder import MOST_LINKS, MOST_VARIABLES, GraphBuilder, Unreadable, quoted
from .format import Document


def unrolled_document(document: Document, example: str) -> Document:
    """A copy of the graph for each period that an edge reaches back to, or else only the edges into the present."""
    graph = document.graph
    if not graph.lagged:
        return document
    periods, links = graph.max_lag + 1, len(document.links()) + len(graph.lagged)
    document.notes.append(f"This format has no delays, so time is unrolled: {example} is X one period earlier.")
    if periods * len(graph.nodes) <= MOST_VARIABLES and periods * links <= MOST_LINKS:
        return replace(document, graph=unrolled(graph, graph.max_lag))
    document.notes.append("The whole would be too large, so only the edges into the latest period are written.")
    earlier = (cause for cause, _ in graph.arrows if split_lag(cause)[0] in graph.latent)
    return replace(document, graph=replace(graph, edges=graph.arrows, lagged=(), latent=(*graph.latent, *earlier)))


def fold(draft: GraphBuilder, earlier: Mapping[str, tuple[str, int]]) -> None:
    """Turn the links of earlier values into lagged edges. ``earlier`` has the variable and the lag of each such node.

    The links into the latest period say it all. Those among earlier periods should only repeat them.
    """
    if not earlier:
        return
    links, draft.links = draft.links, []
    kept, repeats, confounded = set(), set(), set()
    for start, mark, end in links:
        (a, back), (b, b_back) = (earlier.get(node, (node, 0)) for node in (start, end))
        if back < b_back:
            if mark == "->":
                raise Unreadable(f"the edge from {quoted(start)} to {quoted(end)} points back in time. Reverse it.")
            a, back, b, b_back = b, b_back, a, back
        link = (a, b, back - b_back) if back > b_back else (*unordered(a, b), 0)
        if b_back:
            repeats.add(link)
            continue
        kept.add(link)
        if back and mark == "<->":
            confounded.add(f"{start} ↔ {end}")
        else:
            if back and mark != "->":
                draft.note("A link between two periods that had no direction was read as pointing forward in time.")
            draft.link(a, "->" if back else mark, b, back)
    draft.nodes.difference_update(earlier)
    draft.latent.difference_update(earlier)
    draft.note(f"Names such as {quoted(min(earlier))} were read as earlier values, and their edges as delays.")
    if confounded:
        draft.note(f"Left out: a hidden common cause across periods, {listed(sorted(confounded))}.")
    if unmatched := repeats - kept:
        draft.note(f"Left out: {counted(len(unmatched), 'link')} of earlier periods that the latest does not repeat.")
