import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.discovery.graph_reply import analysis_so_far, answer_pattern, parse_reply, prose_pattern
from core.llm import Reply, UnusableAnswer
from tests.scripted import whole_graph

NAMES = ["ad spend", "visits", "visits (paid)", "orders"]
EDGES = (("ad spend", "visits (paid)"), ("visits (paid)", "orders"))


def parsed(text, names=NAMES):
    return parse_reply(Reply(text), names)


@pytest.mark.parametrize(
    "edges",
    [
        '("ad spend", "visits (paid)")\n("visits (paid)", "orders")',
        "[('ad spend', 'visits (paid)'), ('visits (paid)', 'orders')]",
        "- (ad spend, visits (paid))\n- (visits (paid), orders)",
        "1. (Ad Spend, `visits (paid)`) because it pays (mostly, anyway)\n2. (**visits (paid)**, orders)",
        '```json\n[["ad spend", "visits (paid)"],\n ["visits (paid)", "orders"]]\n```',
        "- ad spend -> visits (paid)\n- visits (paid) → orders",
        "ad spend -> visits (paid) -> orders",
        "ad spend -> visits (paid), visits (paid) -> orders",
    ],
)
def test_edges_are_read_as_models_write_them(edges):
    assert parsed(f"ANALYSIS: Why.\nREFINED EDGES: {edges}\nCONFIDENCE: 0.7").graph.edges == EDGES


@pytest.mark.parametrize(
    "text",
    [
        "**ANALYSIS:** Why.\n\n**REFINED EDGES:**\n(visits, orders)\n\n**CONFIDENCE:** 0.7",
        "## Analysis\nWhy.\n## Refined edges\n(visits, orders)\n## Confidence\n70%",
        "ANALYSIS: ANALYSIS: Why.\n#### REFINED EDGES:\n- (visits, orders)\nCONFIDENCE: 7/10",
        "ANALYSIS: Why. REFINED_EDGES: [(visits, orders)] CONFIDENCE: [0.70]",
        '{"analysis": "Why.", "refined_edges": [["visits", "orders"]], "confidence": 0.7}',
    ],
)
def test_sections_are_read_as_models_write_them(text):
    answer = parsed(text)
    assert (answer.analysis, answer.graph.edges, answer.confidence) == ("Why.", (("visits", "orders"),), 0.7)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("I cannot help with that.", "lacks ANALYSIS"),
        (whole_graph([("visits", "weather")]), 'not among the variables: "weather"'),
        (whole_graph([("visits", "orders"), ("orders", "visits")]), "cycle"),
        (whole_graph([("visits", "visits")]), "cycle"),
        (whole_graph(EDGES, confidence="high"), "one number"),
        (whole_graph(EDGES, confidence=85), "one number"),
        (whole_graph(EDGES, confidence=-0.5), "one number"),
        ("ANALYSIS: x\nREFINED EDGES: as before\nCONFIDENCE: 1", "No edge could be read"),
        ("ANALYSIS: x\nREFINED EDGES:\n(visits, orders)\n(ad spend; visits)\nCONFIDENCE: 1", "Part of the edges"),
    ],
)
def test_an_unusable_answer_says_what_to_mend(text, complaint):
    with pytest.raises(UnusableAnswer, match=complaint):
        parsed(text)


def test_a_truncated_answer_is_not_trusted_even_if_it_parses():
    with pytest.raises(UnusableAnswer, match="cut off"):
        parse_reply(Reply(whole_graph(EDGES), truncated=True), NAMES)


def test_the_analysis_streams_without_the_rest():
    assert analysis_so_far("ANALYSIS: Visits dri") == "Visits dri"
    assert analysis_so_far(whole_graph(EDGES, analysis="Why.")) == "Why."


@pytest.mark.parametrize(
    ("end", "allowed"), [("of 0.56 (p = 0.01).", True), ("given PIP3.1 So on.", False), ("of 0.56.3 So.", False)]
)
def test_the_grammar_allows_a_point_only_in_a_number(end, allowed):
    assert bool(re.fullmatch(prose_pattern(NAMES, 1), f"There is an effect {end}")) == allowed


def test_the_grammar_allows_no_variable_to_cause_itself():
    assert not re.fullmatch(answer_pattern(NAMES, 3, 8), whole_graph([("visits", "visits")]))


names = st.text("ab AB,()[]\"'\\.*->$売", min_size=1, max_size=8).map(str.strip).filter(bool)


@given(st.lists(names, min_size=2, max_size=4, unique=True))
def test_any_names_survive_the_grammar_and_the_parser(names):
    edges = [(names[0], name) for name in names[1:]]
    text = whole_graph(edges).replace("\\u58f2", "売")
    assert re.fullmatch(answer_pattern(names, 3, 8), text)
    assert set(parsed(text, names).graph.edges) == set(parsed(whole_graph(edges), names).graph.edges) == set(edges)


@given(st.lists(st.sampled_from([*NAMES, *"(),[]\"'\n ", "->", "x"]), max_size=30).map("".join))
def test_any_text_gives_a_graph_of_known_variables_or_a_complaint(edges):
    try:
        assert set(parsed(f"ANALYSIS: x\nREFINED EDGES: {edges}\nCONFIDENCE: 1").graph.nodes) == set(NAMES)
    except UnusableAnswer as complaint:
        assert str(complaint)
