"""Delays that the knowledge states, and that a model reads in it."""

import pytest

from core.data import Knowledge
from core.discovery import Method, Source, Task
from core.discovery.delays import lags_of
from core.discovery.knowledge import KnowledgeReader
from tests.discovery.runs import run
from tests.scripted import ScriptedModel, in_stages, whole_graph
from tests.series import between, e, rows_of, shop

ADS, SALES = ("ads", "visits"), ("sales", "ads")


@pytest.fixture(scope="module")
def table():
    return rows_of(shop())


@pytest.fixture(scope="module")
def weak():
    return rows_of(shop(lift=0.18), seed=1)


@pytest.fixture(scope="module")
def far():
    """Rent also follows sales, at a delay that the search does not reach."""
    return rows_of(shop(rent=lambda at: 0.5 * at("sales", 9) + e(at)))


@pytest.mark.parametrize(
    ("phrase", "step", "lags"),
    [
        ("two weeks later", "week", (2,)),
        ("two weeks later", "day", (14,)),
        ("the next day", "day", (1,)),
        ("the next day", "month", (0,)),
        ("a month later", "week", (4, 5)),
        ("2 to 4 weeks later", "week", (2, 3, 4)),
        ("with a lag of 3 months", "quarter", (1,)),
        ("with a two-week delay", "week", (2,)),
        ("after 15 minutes", "5 minutes", (3,)),
        ("with a delay", "week", (1, 2, 3)),
        ("two years later", "day", ()),
    ],
)
def test_a_delay_is_put_in_the_tables_step(phrase, step, lags):
    assert lags_of(phrase, step, 3) == lags


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Ads lift visits two weeks later.", {ADS: (2,)}),
        ("Last week's sales drive ads.", {SALES: (1,)}),
        ("Ads lift visits two weeks later, and sales drive ads the following week.", {ADS: (2,), SALES: (1,)}),
        ("Ads lift visits after two weeks, and visits drive sales.", {ADS: (2,), ("visits", "sales"): ()}),
        ("Ads lift visits the next day.", {ADS: ()}),
        ("Ads do not lift visits two weeks later.", {}),
        ("Perhaps ads lift visits two weeks later.", {}),
    ],
)
def test_a_delay_belongs_to_its_own_clause(table, text, said):
    reader = KnowledgeReader(Task(table, Knowledge(text)))
    assert {each.edge: each.lags for each in (*reader.statements, *reader.delayed)} == said


def test_a_stated_delay_is_looked_for_beyond_the_longest_lag(far):
    assert ("sales", "rent", 9) not in run(far).best.graph.lagged
    best = run(far, knowledge=(text := "Sales raise rent nine weeks later.")).best
    assert [(item.edge, item.lag) for item in best.evidence if item.quote == text] == [(("sales", "rent"), 9)]
    assert best.steps[0] == "1 plain statement in the knowledge gave a delay."


def test_a_stated_delay_adds_a_link_too_weak_for_the_search(weak):
    assert (*ADS, 2) not in run(weak).best.graph.lagged
    best = run(weak, knowledge="Ads lift visits two weeks later.").best
    assert [(item.lag, item.source) for item in best.evidence if item.edge == ADS] == [(2, Source.KNOWLEDGE)]


def test_a_wrong_delay_is_challenged_and_not_drawn(table):
    best = run(table, knowledge="Ads lift visits four weeks later.").best
    assert between(best.graph) == between(shop().graph)
    assert any("no room for ads → visits at that delay" in note for note in best.notes)


def test_a_model_is_told_the_step_and_reads_delays(weak):
    text = "Werbung bringt nach vierzehn Tagen Kunden. Neun Wochen nach guten Zahlen steigt die Miete."

    def script(prompt):
        if "numbered sentences" in prompt:
            return '1: "ads" DRIVES "visits" AFTER 2\n2: "sales" DRIVES "rent" AFTER 9'
        return in_stages(["ads", "rent"], ["visits"], ["sales"]) if '{"stages"' in prompt else "It fits."

    model = ScriptedModel(script)
    best = run(weak, Method.FUSION, model, knowledge=text).best
    assert between(best.graph) == between(shop().graph)
    assert any("as saying ads → visits (2 weeks later) and" in step for step in best.steps)
    assert any("did not look for sales → rent (9 weeks later)" in note for note in best.notes)
    assert all("one period is: week" in request.messages[0].content for request in model.requests)
    assert '"ads" raises "visits" 2 weeks later' in model.requests[-1].messages[-1].content


def test_the_paper_method_says_that_it_draws_no_delays(table):
    model = ScriptedModel(lambda _: whole_graph([("visits", "sales")]))
    best = run(table, Method.PAPER, model, max_iterations=1).best
    assert best.report.verdict == "contradicted"
    assert any("draws no delays" in note for note in best.notes)
