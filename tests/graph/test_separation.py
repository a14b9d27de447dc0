"""What a graph claims, checked against networkx and brute force."""

import itertools
from contextlib import suppress
from dataclasses import replace

import networkx as nx
from hypothesis import given, settings
from hypothesis import strategies as st

from core.graph import Claim, CycleError, Graph, MarkovStructure
from tests.support import graph_of

NAMES = "abcde"
PAIRS = list(itertools.combinations(NAMES, 2))


@st.composite
def graphs(draw, marks=("edge",), latent=False):
    order = draw(st.permutations(NAMES))
    links = {mark: [] for mark in (None, "edge", "undirected", "bidirected")}
    for pair in itertools.combinations(order, 2):
        links[draw(st.sampled_from([None, None, "edge", *marks]))].append(pair)
    hidden = draw(st.sets(st.sampled_from(NAMES), max_size=1)) if latent else ()
    return Graph(tuple(NAMES), links["edge"], links["undirected"], links["bidirected"], tuple(hidden))


def subsets(names):
    return [set(chosen) for size in range(len(names) + 1) for chosen in itertools.combinations(names, size)]


def colliders(graph):
    pairs = ((node, pair) for node in graph.nodes for pair in itertools.combinations(sorted(graph.parents(node)), 2))
    return {(node, pair) for node, pair in pairs if not graph.adjacent(*pair)}


def orientations(graph, links):
    for chosen in itertools.product(*((link, link[::-1]) for link in links)):
        with suppress(CycleError):
            yield replace(graph, edges=(*graph.edges, *chosen), undirected=())


def with_hidden_nodes(graph):
    digraph = graph.to_networkx()
    digraph.add_edges_from((pair, end) for pair in graph.bidirected for end in pair)
    return digraph


def claims_to_test(graph):
    return [claim for claim, obstacle in MarkovStructure(graph).claims.items() if not obstacle]


@given(graphs(("bidirected",)))
def test_separation_agrees_with_networkx(graph):
    structure, digraph = MarkovStructure(graph), with_hidden_nodes(graph)
    for x, y in PAIRS:
        for others in subsets(set(NAMES) - {x, y}):
            assert structure.separated(x, y, others) == nx.is_d_separator(digraph, x, y, others)


@settings(max_examples=100)
@given(graphs(("bidirected",), latent=True))
def test_a_pair_is_tested_exactly_when_measured_variables_separate_it(graph):
    digraph, measured = with_hidden_nodes(graph), set(NAMES) - set(graph.latent)
    claims = claims_to_test(graph)
    assert all({x, y, *others} <= measured and nx.is_d_separator(digraph, x, y, set(others)) for x, y, others in claims)
    assert {claim.canonical()[:2] for claim in claims} == {
        (x, y)
        for x, y in itertools.combinations(sorted(measured), 2)
        if any(nx.is_d_separator(digraph, x, y, others) for others in subsets(measured - {x, y}))
    }


@settings(max_examples=150)
@given(graphs(("undirected", "undirected", "bidirected")))
def test_claims_hold_however_undirected_links_may_point(graph):
    readings = list(orientations(graph, graph.undirected))
    if not MarkovStructure(graph).both_ways:
        readings = [reading for reading in readings if colliders(reading) == colliders(graph)]
        ends = {name for pair in graph.bidirected for name in pair}
        readings = [r for r in readings if ends.isdisjoint(effect for _, effect in set(r.edges) - set(graph.edges))]
    assert readings
    for reading in readings:
        assert all(nx.is_d_separator(with_hidden_nodes(reading), x, y, set(z)) for x, y, z in claims_to_test(graph))


@given(graphs())
def test_unoriented_edges_are_those_that_an_equivalent_graph_turns_round(graph):
    equivalent = [g for g in orientations(Graph(graph.nodes), graph.edges) if colliders(g) == colliders(graph)]
    assert set(MarkovStructure(graph).unoriented) == {
        e for e in graph.edges if any(e not in g.edges for g in equivalent)
    }


def test_two_roots_make_one_claim():
    assert claims_to_test(graph_of("a -> c; b -> c")) == [Claim("a", "b")]


def test_an_edge_beside_a_hidden_cause_cannot_be_tested_or_oriented():
    structure = MarkovStructure(Graph(edges=(("a", "b"),), bidirected=(("a", "b"),)))
    assert "hidden common cause" in structure.edge_claims[Claim("b", "a")]
    assert structure.unoriented == (("a", "b"),)
