import csv
import io
import itertools
import json
from dataclasses import replace

import networkx as nx
import pydot
import pytest
from causallearn.utils.GraphUtils import GraphUtils
from causallearn.utils.TXT2GeneralGraph import txt2generalgraph
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import InputError
from core.graph import FORMATS, Graph, Rules, format_for, read_graph, read_rules, write_graph, write_rules
from tests.graph.strategies import AWKWARD, TRICKY, any_names, coordinates, graphs, rule_sets
from tests.support import graph_of

READABLE = ["csv", "json", "dot", "gml", "graphml", "dagitty", "tetrad"]
MIXED = Graph(("alone",), (("u", "a"), ("a", "b")), (("b", "c"),), (("a", "c"),), ("u",))


def chain(names):
    return Graph(edges=tuple(itertools.pairwise(names)))


@pytest.mark.parametrize("key", READABLE)
@settings(max_examples=100)
@given(graph=graphs(any_names), data=st.data())
def test_a_graph_comes_back_or_the_change_is_reported(key, graph, data):
    positions = {name: data.draw(st.tuples(coordinates, coordinates)) for name in graph.nodes}
    written = write_graph(graph, key, positions)
    back = read_graph(written.content)
    assert back.format == key
    if back.graph != graph:
        assert key in ("csv", "graphml", "dagitty")
        assert any("is written as" in note for note in written.notes)
        assert len(back.graph.nodes) == len(graph.nodes)
        assert nx.is_isomorphic(back.graph.to_networkx(), graph.to_networkx())
    elif back.positions != positions:
        assert key in ("csv", "tetrad")
        assert any("positions" in note for note in written.notes)


@pytest.mark.parametrize("key", READABLE)
@pytest.mark.parametrize("graph", [chain(AWKWARD), MIXED, Graph()])
def test_awkward_names_and_every_kind_of_link_survive(key, graph):
    assert read_graph(write_graph(graph, key).content).graph == graph


@pytest.mark.parametrize("key", ["csv", "json", "dot", "gml", "tetrad"])
def test_names_that_look_like_syntax_survive(key):
    assert read_graph(write_graph(chain(TRICKY), key).content).graph == chain(TRICKY)


@settings(max_examples=100)
@given(st.data(), st.lists(any_names, unique=True, max_size=6))
def test_rules_come_back(data, variables):
    rules = data.draw(rule_sets(variables))
    in_json = read_graph(write_graph(Graph(tuple(variables)), "json", rules=rules).content).rules
    assert (in_json or Rules()) == rules
    for known in ((), variables):
        back = read_rules(write_rules(rules, variables), variables=known)
        assert set(back.forbidden) <= set(rules.forbidden)  # less those that another rule implies
        assert replace(back, forbidden=rules.forbidden) == rules
        assert all(back.allows(a, b) == rules.allows(a, b) for a in variables for b in variables if a != b)


def test_tetrad_sees_has_no_causes_as_forbidden_edges_and_an_edit_to_them_wins():
    text = write_rules(Rules(no_causes=("age",)), ["age", "pay", "rank"]).decode()
    assert "forbiddirect\npay age\nrank age\n" in text
    assert read_rules(text.replace("rank age", "rank pay").encode()) == Rules(
        forbidden=(("pay", "age"), ("rank", "pay"))
    )


@given(graphs(any_names))
def test_no_csv_cell_is_a_formula_and_no_other_link_is_an_arrow(graph):
    _, *rows = csv.reader(io.StringIO(write_graph(graph, "csv").content.decode("utf-8-sig")))
    assert not any(cell.startswith(tuple("=+-@\t\r")) for row in rows for cell in row)
    assert sum(bool(row[1]) for row in rows) == len(graph.edges)


def test_a_plain_graph_is_a_plain_edge_list():
    assert write_graph(graph_of("a -> b; c"), "out.csv").content == b"cause,effect\na,b\nc,\n"


@pytest.mark.parametrize(("key", "read"), [("gml", nx.read_gml), ("graphml", nx.read_graphml)])
def test_networkx_reads_what_we_write(key, read):
    graph = chain(AWKWARD).among([*AWKWARD, "alone"])
    theirs = read(io.BytesIO(write_graph(graph, key, dict.fromkeys(graph.nodes, (1.5, -2))).content))
    assert set(theirs.edges) == set(graph.edges)
    assert theirs.is_directed()
    assert set(theirs) == set(graph.nodes)


def test_networkx_takes_no_other_link_in_gml_for_an_arrow():
    written = write_graph(MIXED, "gml")
    assert set(nx.read_gml(io.BytesIO(written.content)).edges) == set(MIXED.edges)
    assert "undirected or bidirected" in written.notes[0]


def _saved(write):
    def save(digraph):
        write(digraph, out := io.BytesIO())
        return out.getvalue()

    return save


@pytest.mark.parametrize(
    "save",
    [
        _saved(nx.write_gml),
        _saved(nx.write_graphml),
        lambda digraph: json.dumps(nx.node_link_data(digraph)).encode(),
        lambda digraph: nx.nx_pydot.to_pydot(digraph).to_string().encode(),
        lambda digraph: nx.to_pandas_edgelist(digraph).to_csv().encode(),
    ],
)
def test_we_read_what_networkx_writes(save):
    graph = chain(["Ad spend", "売上", "p44/42", "1", "R&D"])
    assert read_graph(save(graph.to_networkx())).graph == graph
    assert read_graph(save(graph.to_networkx().to_undirected())).graph.nodes == graph.nodes


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_pydot_reads_what_we_write():
    (theirs,) = pydot.graph_from_dot_data(write_graph(MIXED, "dot").content.decode())
    links = {(e.get_source().strip('"'), e.get_destination().strip('"'), e.get("dir")) for e in theirs.get_edges()}
    assert links == {("u", "a", None), ("a", "b", None), ("b", "c", "none"), ("a", "c", "both")}


def test_causal_learn_and_we_read_each_other(tmp_path):
    graph = Graph((), (("a", "b"),), (("b", "c"),), (("c", "d"),))
    (tmp_path / "graph.txt").write_bytes(write_graph(graph, "tetrad").content)
    theirs = txt2generalgraph(str(tmp_path / "graph.txt"))
    assert read_graph(str(theirs).encode()).graph == graph
    assert read_graph(GraphUtils.to_pydot(theirs).to_string().encode()).graph == graph


def test_what_a_format_cannot_hold_is_said():
    notes = write_graph(MIXED, "csv", {"a": (0, 0)}, Rules(no_causes=("u",))).notes
    assert "does not keep the nodes' positions and the rules" in notes[-1]
    assert "only the rules" in write_graph(MIXED, "knowledge").notes[0]
    assert write_graph(MIXED, "json", {"a": (0, 0)}, Rules(no_causes=("u",))).notes == ()


def test_a_format_is_found_by_key_suffix_or_file_name():
    for entry in FORMATS:
        assert format_for(entry.key) is format_for(entry.suffix) is format_for(f"a.b/My{entry.suffix.upper()}") is entry
    with pytest.raises(InputError, match=r"'graph\.pdf' names no graph format.*\.csv"):
        format_for("graph.pdf")
