"""Random graphs, names and rules."""

import csv
import itertools
from dataclasses import replace

from hypothesis import strategies as st

from core.errors import InputError
from core.graph import Graph, Rules, Tier
from tests.support import CASES

AWKWARD = next(csv.reader((CASES / "awkward_names.csv").read_text(encoding="utf-8").splitlines()))
TRICKY = [
    *("1", "n0", "n1", "-2", "NA", "a b", "a_b", "a  b", "a:b", "a;b", "a,b", "a\tb", "a\nb", "(a)", "'=a", "'a", "@a"),
    *("a\\", 'a\\"', "\\N", "%3", "&amp;", "a*", "//a", "#a", "-->", "node", "graph", "cause", "effect", "yes", '"'),
    *("</script>", "x\ndag {", "x\nGraph Nodes:", "x\ncause,effect\ny", "addtemporal", 'a, "b" ,c', "é", "😀"),
]

plain_names = st.sampled_from("abcdefgh")
any_names = st.sampled_from(AWKWARD + TRICKY) | st.text(min_size=1, max_size=8).map(str.strip).filter(bool)
coordinates = st.integers(-9, 9).map(lambda step: step * 60.25)


@st.composite
def graphs(draw, names=plain_names, mixed=True):
    nodes = draw(st.lists(names, unique=True, max_size=7))
    pairs = list(itertools.combinations(nodes, 2))

    def some(options, most):
        return tuple(draw(st.lists(st.sampled_from(options), max_size=most))) if options else ()

    edges = some(pairs, 12)
    if not mixed:
        return Graph(tuple(nodes), edges)
    return Graph(tuple(nodes), edges, some([p for p in pairs if p not in edges], 3), some(pairs, 2), some(nodes, 2))


@st.composite
def lagged_graphs(draw, names=plain_names):
    graph = draw(graphs(names).filter(lambda graph: graph.nodes))
    node = st.sampled_from(graph.nodes)
    return replace(
        graph, lagged=tuple(draw(st.lists(st.tuples(node, node, st.integers(1, 4)), min_size=1, max_size=6)))
    )


@st.composite
def rule_sets(draw, variables):
    """Rules that do not contradict themselves: each drawn rule is kept if it fits those before it."""
    if len(variables) < 2:
        return Rules()
    name, edge = st.sampled_from(variables), st.sampled_from(list(itertools.permutations(variables, 2)))
    places = {variable: draw(st.integers(0, 4)) for variable in variables}
    tiers = [
        Tier(tuple(v for v in variables if places[v] == place), draw(st.booleans()), draw(st.booleans()))
        for place in range(draw(st.integers(0, 3)))
    ]
    kept = {"tiers": tuple(tiers)}
    for kind, values, most in (
        ("required", edge, 4),
        ("forbidden", edge, 4),
        ("no_causes", name, 1),
        ("no_effects", name, 1),
    ):
        for value in draw(st.lists(values, max_size=most)):
            more = kept | {kind: (*kept.get(kind, ()), value)}
            try:
                Rules(**more)
            except InputError:
                continue
            kept = more
    return Rules(**kept)
