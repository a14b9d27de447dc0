import itertools

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.graph import CycleError, Graph, difference, find_cycle, structural_hamming_distance
from tests.graph.strategies import graphs, plain_names
from tests.support import graph_of


@given(st.lists(st.tuples(plain_names, plain_names), max_size=8))
def test_a_graph_is_refused_exactly_when_networkx_finds_a_cycle(edges):
    if not list(nx.simple_cycles(nx.DiGraph(edges))):
        assert set(Graph(edges=tuple(edges)).edges) == set(edges)
        assert find_cycle(edges) == ()
        return
    with pytest.raises(CycleError) as refused:
        Graph(edges=tuple(edges))
    around = [*refused.value.cycle, refused.value.cycle[0]]
    assert set(itertools.pairwise(around)) <= set(edges)
    assert " → ".join(around) in str(refused.value)


@given(graphs())
def test_the_order_of_construction_does_not_matter(graph):
    turned = tuple(link[::-1] for link in graph.undirected)
    again = Graph(graph.nodes[::-1], graph.edges[::-1] * 2, turned, graph.bidirected[::-1], graph.latent[::-1])
    assert again == graph
    assert hash(again) == hash(graph)


@given(graphs())
def test_relatives_agree_with_networkx(graph):
    closure = nx.transitive_closure(nx.DiGraph(graph.edges))
    for node in graph.nodes:
        assert set(graph.parents(node)) == {a for a, b in graph.edges if b == node}
        assert set(graph.children(node)) == {b for a, b in graph.edges if a == node}
        assert graph.descendants(node) == {b for a, b in closure.edges if a == node}


def test_the_networkx_copy_cannot_change_the_graph():
    graph = graph_of("a -> b")
    graph.to_networkx().add_edge("b", "c")
    assert graph.children("b") == ()


def test_an_edge_replaces_its_opposite_and_an_undirected_link():
    assert graph_of("a -> b").with_edge("b", "a") == graph_of("b -> a")
    assert Graph(undirected=(("a", "b"),)).with_edge("b", "a") == graph_of("b -> a")
    with pytest.raises(CycleError, match="a → b → c → a"):
        graph_of("a -> b -> c").with_edge("c", "a")


def test_removing_a_link_keeps_its_nodes_and_a_hidden_cause():
    graph = Graph(edges=(("a", "b"),), bidirected=(("a", "b"),)).without_link("b", "a")
    assert graph == Graph(bidirected=(("a", "b"),))
    assert not graph.adjacent("a", "b")


@given(graphs(), st.sets(plain_names))
def test_among_is_the_induced_subgraph(graph, kept):
    assert set(graph.among(kept).nodes) == kept
    assert set(graph.among(kept).edges) == set(graph.to_networkx().subgraph(kept).edges)


@pytest.mark.parametrize(
    ("graph", "distance"),
    [
        (graph_of("a -> b -> c"), 0),
        (graph_of("a -> b; c"), 1),
        (graph_of("a -> b -> c; a -> c"), 1),
        (graph_of("c -> b -> a"), 2),
        (Graph(edges=(("a", "b"),), undirected=(("c", "b"),)), 1),
    ],
)
def test_each_kind_of_mistake_counts_once(graph, distance):
    assert structural_hamming_distance(graph, graph_of("a -> b -> c")) == distance


@given(graphs(mixed=False), graphs(mixed=False))
def test_the_distance_counts_the_pairs_on_which_adjacency_matrices_differ(one, other):
    a, b = (nx.to_numpy_array(graph.among("abcdefgh").to_networkx()) for graph in (one, other))
    assert structural_hamming_distance(one, other) == ((a != b) | (a != b).T).sum() / 2 == len(difference(one, other))


@given(graphs(), graphs(), graphs())
def test_the_distance_is_a_metric(a, b, c):
    distance = structural_hamming_distance
    assert distance(a, a) == 0
    assert distance(a, b) == distance(b, a)
    assert distance(a, c) <= distance(a, b) + distance(b, c)


@given(graphs(), graphs())
def test_a_difference_leads_from_one_graph_to_the_other(before, after):
    change = difference(before, after)
    gone = {*change.removed, *(edge[::-1] for edge in change.reversed)}
    assert (set(before.edges) - gone) | {*change.added, *change.reversed} == set(after.edges)
