"""Graphs from files, from runs and from the history."""

from dataclasses import replace

import pytest

from core.data import read_table
from core.discovery import Method, Source
from core.errors import InputError
from core.falsification import Falsifier
from core.graph import Graph, Rules, Tier, read_graph, structural_hamming_distance, write_graph
from core.projects import (
    Review,
    create_project,
    import_graph,
    lineage,
    link_differences,
    move_between,
    restore_step,
    start_run,
    take_version,
    unknown_names,
    versions,
)
from tests.support import CASES, graph_of

CHAIN = graph_of("ads -> visits -> carts -> orders -> revenue")


@pytest.fixture(scope="module")
def table():
    return read_table(CASES / "chain.csv")


def imported(table, text, review=None, **options):
    file = read_graph(text if isinstance(text, bytes) else text.encode(), "mine.txt")
    return import_graph(review or Review(Graph(table.names)), table, file, "mine.txt", **options)


def test_a_typo_is_matched_to_its_column(table):
    file = read_graph(CASES / "chain_typo.graph.csv")
    guesses = unknown_names(file.graph, table.names)
    assert guesses == {"vists": "visits"}
    review = import_graph(Review(Graph(table.names)), table, file, "typo.csv", guesses).review
    assert review.graph == graph_of("ads -> visits -> carts")
    assert review.evidence_for(("ads", "visits")).source is Source.FILE


def test_what_counts_as_a_misspelling():
    graph = Graph(("Ad.Spend", "week_2", "mood", "visit"), (("prices", "price"),), latent=("sale",))
    guesses = unknown_names(graph, ("ad spend", "week_1", "price", "visits", "sales"))
    assert {name: guess for name, guess in guesses.items() if guess} == {"Ad.Spend": "ad spend", "visit": "visits"}
    assert "sale" not in guesses


def test_unmeasured_names_and_open_links_are_kept_and_reported(table):
    result = imported(
        table, "dag { mood -> ads; mood -> visits; visits -- carts; orders <-> carts; moon; ads [latent] }"
    )
    graph, notes = result.review.graph, " ".join(result.notes)
    assert (graph.latent, graph.undirected, graph.bidirected) == (
        ("mood",),
        (("carts", "visits"),),
        (("carts", "orders"),),
    )
    for words in ("Not measured: mood.", "neither measured nor linked: moon", "calls ads unmeasured", "no direction"):
        assert words in notes
    tested = [test for test in Falsifier(table).check(graph).tests if test.p_value is not None]
    assert tested and all("mood" not in (test.x, test.y, *test.given) for test in tested)


def test_variables_that_the_file_omits_leave_unless_they_are_kept(table):
    result = imported(table, "dag { ads -> visits }")
    assert (result.review.variables, result.left_out) == (("ads", "visits"), ("carts", "orders", "revenue"))
    assert imported(table, "dag { ads -> visits }", keep_others=True).review.variables == CHAIN.nodes


def test_every_edge_that_the_rules_overrule_is_named(table):
    rules = Rules(
        required=(("revenue", "carts"),),
        forbidden=(("ads", "revenue"), ("revenue", "ads")),
        tiers=(Tier(("visits",)), Tier(("ads",))),
    )
    review = Review(Graph(table.names)).with_rules(rules)
    result = imported(table, "dag { ads -> visits; carts -> orders -> revenue; ads -- revenue }", review)
    assert rules.broken_by(result.review.graph) == []
    assert result.overruled == (
        "ads → visits is left out: visits is in an earlier tier than ads.",
        "orders → revenue is left out: with the required edges it would close a cycle or lead back in time.",
        "The link between ads and revenue is left out: the rules allow it in neither direction.",
        "revenue → carts is put in: a rule requires it.",
    )


def test_rules_and_positions_come_in_under_the_matched_names(table):
    places = {"Ads": (0.0, 0.0), "visits": (300.0, 200.0)}
    content = write_graph(graph_of("Ads -> visits"), "json", places, Rules((("Ads", "visits"),))).content
    result = imported(table, content, read_as={"Ads": "ads"})
    assert result.review.rules == Rules((("ads", "visits"),))
    assert result.positions == {"ads": places["Ads"], "visits": places["visits"]}
    assert imported(table, content, read_as={"Ads": "ads"}, with_rules=False).review.rules == Rules()


@pytest.mark.parametrize(
    ("text", "read_as", "words"),
    [
        ("dag { x -> y }", {}, "names no column of chain.csv"),
        ("dag { x -> y }", {"x": "ads", "y": "ads"}, "would both be ads"),
        ("/knowledge\naddtemporal\n1 ads\n2 visits\n", {}, "holds rules, not a graph"),
        ("cause,effect\n" + "".join(f"ads,x{n}\n" for n in range(100)), {}, "the limit is 100"),
    ],
    ids=["strangers", "twins", "rules", "large"],
)
def test_a_file_that_cannot_be_used_is_refused(table, text, read_as, words):
    with pytest.raises(InputError, match=words):
        imported(table, text, read_as=read_as)


def test_the_contrast_counts_every_kind_of_link():
    other = Graph(CHAIN.nodes, (("visits", "ads"), ("ads", "revenue"), ("carts", "orders")), (("carts", "visits"),))
    assert len(link_differences(CHAIN, other)) == structural_hamming_distance(CHAIN, other) == 4
    (pair,) = link_differences(CHAIN, replace(CHAIN, bidirected=(("ads", "visits"),)))
    assert (pair.left, pair.right) == ("ads → visits", "ads → visits, ads ↔ visits")


def test_any_graph_of_a_project_can_be_taken_under_the_present_rules(table):
    project = create_project("Shop", table, b"", truth=CHAIN)
    project.set_settings(replace(project.settings, method=Method.PC, permutations=0))
    assert start_run(project, None).wait(60)
    project.edit("Rejected", lambda review: review.reject(("ads", "visits"), True), checked=False)
    offered = {version.key: version for version in versions(project)}
    assert list(offered) == ["now", "truth", "run-1-1", "step-2", "step-1"]
    assert "PC" in offered["run-1-1"].label
    assert offered["run-1-1"].load().graph.adjacent("ads", "visits")
    take_version(project, offered["truth"])
    assert project.review.graph == CHAIN.without_link("ads", "visits")


def test_going_back_loses_no_step(table):
    project = create_project("Shop", table, b"")
    project.edit("Drew one", lambda review: review.accept(("ads", "visits")))
    project.edit("Drew two", lambda review: review.accept(("visits", "carts")))
    project.undo()
    project.edit("Drew three", lambda review: review.accept(("carts", "orders")))
    assert lineage(project.history, project.step) == [4, 2, 1]
    assert move_between(project.history, 3, 2) == "Undone: Drew two"
    assert move_between(project.history, 2, 4) == "Drew three"
    restore_step(project, 3)
    assert project.review.graph.edges == (("ads", "visits"), ("visits", "carts"))
    project.undo()
    assert project.review == project.review_at(4)
