"""What the user's text says reaches the graph."""

import itertools

import numpy as np
import pytest

from core.data import Knowledge
from core.discovery import Method, Source, Task
from core.discovery.knowledge import KnowledgeReader
from tests.discovery.runs import CHAIN, best, case, run, table_of
from tests.scripted import ScriptedModel, believer, in_stages
from tests.support import graph_of

NAMES = ["ad_spend", "visits", "Unit Price", "orders", "discount_pct", "revenue (EUR)", "deliveryDays", "A", "B", "x7"]
ADS, VISITS, PRICE, ORDERS, DISCOUNT, REVENUE, DELIVERY = NAMES[:7]


def read(text):
    table = table_of(**dict(zip(NAMES, np.random.default_rng(0).normal(size=(len(NAMES), 30)), strict=True)))
    statements = KnowledgeReader(Task(table, Knowledge(text, {"x7": "staff on duty"}))).statements
    assert all(statement.quote and statement.quote in text for statement in statements)
    return statements


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        ("Ad spend drives visits.", [(ADS, VISITS)]),
        ("A causes B.", [("A", "B")]),
        ("We know that `ad_spend` directly increases the number of **visits**.", [(ADS, VISITS)]),
        ("Higher unit prices reduce orders.", [(PRICE, ORDERS)]),
        ("Discounts boost orders and revenue.", [(DISCOUNT, ORDERS), (DISCOUNT, REVENUE)]),
        ("Orders are driven mainly by visits and the unit price.", [(VISITS, ORDERS), (PRICE, ORDERS)]),
        ("Orders depend on visits, discounts, and delivery days.", [(n, ORDERS) for n in (VISITS, DISCOUNT, DELIVERY)]),
        ("Ad spend drives visits, which in turn lead to orders.", [(ADS, VISITS), (VISITS, ORDERS)]),
        ("Ad spend drives visits and unit price affects orders.", [(ADS, VISITS), (PRICE, ORDERS)]),
        ("Ad spend drives visits, and visits drive orders.", [(ADS, VISITS), (VISITS, ORDERS)]),
        ("Discounts raise orders but lower revenue (EUR).", [(DISCOUNT, ORDERS), (DISCOUNT, REVENUE)]),
        ("revenue = orders * unit price", [(ORDERS, REVENUE), (PRICE, REVENUE)]),
        ("- ad_spend -> visits -> orders\n- A → B", [(ADS, VISITS), (VISITS, ORDERS), ("A", "B")]),
        ("ad_spend drives visits\norders drive revenue", [(ADS, VISITS), (ORDERS, REVENUE)]),
        ("In most weeks the ad spend\ndrives visits to the site.", [(ADS, VISITS)]),
        ("Staff on duty shortens delivery days.", [("x7", DELIVERY)]),
        ("Discounts do not affect visits; discounts drive orders.", [(DISCOUNT, ORDERS)]),
        ("Ad spend does not drive orders.", []),
        ("It is not true that visits cause ad spend.", []),
        ("Neither visits nor orders affect the unit price.", []),
        ("Ad spend may drive visits.", []),
        ("Does ad spend drive visits?", []),
        ("That orders drive visits is a myth.", []),
        ("Visits are correlated with orders.", []),
        ("We saw unit price increases and orders that came late.", []),
        (f"Visits {'daily ' * 90}or orders", []),
        ("- orders: number of orders from visits", []),
    ],
)
def test_plain_statements_are_read_and_others_passed_over(text, edges):
    assert {statement.edge for statement in read(text)} == set(edges)
    assert all(statement.drives for statement in read(text))


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        ("The unit price is fixed before the discount.", [(PRICE, DISCOUNT)]),
        ("Ad spend is decided each week before visits happen.", [(ADS, VISITS)]),
        ("Revenue is recorded after orders.", [(ORDERS, REVENUE)]),
        ("A is set before everything else.", [("A", name) for name in NAMES if name != "A"]),
    ],
)
def test_statements_of_time_give_an_order_and_no_link(text, edges):
    assert {(statement.edge, statement.drives) for statement in read(text)} == {(edge, False) for edge in edges}


@pytest.mark.parametrize("order", [CHAIN, CHAIN[::-1]])
@pytest.mark.parametrize("form", ["{} drives {}.", "{} is fixed before {}."])
def test_the_text_orients_a_chain_with_no_model_and_each_edge_quotes_it(order, form):
    sentences = {edge: form.format(*edge) for edge in itertools.pairwise(order)}
    iteration = best(run(case("chain"), knowledge="Our funnel. " + " ".join(sentences.values())))
    assert {evidence.edge: evidence.quote for evidence in iteration.evidence} == sentences
    assert not any(evidence.unsure for evidence in iteration.evidence)


def test_the_text_outweighs_the_model():
    text = " ".join(f"{a} drives {b}." for a, b in itertools.pairwise(CHAIN))
    iteration = best(run(case("chain"), Method.FUSION, ScriptedModel(believer(CHAIN[::-1])), knowledge=text))
    assert iteration.graph == graph_of(" -> ".join(CHAIN))


def test_the_text_outranks_clear_data_which_dispute_it():
    random = np.random.default_rng(3)
    heat = random.uniform(-2, 2, 1500)
    table = table_of(heat=heat, wear=heat**2 + heat + random.uniform(-1, 1, 1500), luck=random.normal(size=1500))
    iteration = best(run(table, knowledge="Wear drives heat. Luck drives wear."))
    assert iteration.graph.edges == (("wear", "heat"),)
    assert iteration.evidence[0].quote == "Wear drives heat." and "heat → wear" in iteration.evidence[0].dispute
    assert sum("The knowledge says “Luck" in note for note in iteration.notes) == 1


def test_a_stated_link_too_faint_for_the_draft_is_added():
    # Significant by itself, but not as one of ten pairs.
    price, noise, age, visits, tenure = np.linalg.qr(np.random.default_rng(3).normal(size=(2000, 5)))[0].T
    table = table_of(price=price, churn=0.062 * price + noise, age=age, visits=visits, tenure=tenure)
    assert best(run(table)).graph.edges == ()
    (evidence,) = best(run(table, knowledge="Price drives churn.")).evidence
    assert (evidence.edge, evidence.source) == (("price", "churn"), Source.KNOWLEDGE)


def test_a_model_reads_what_is_not_plain_and_can_quote_only_the_users_own_sentences():
    text = "Ohne Werbung kommt kaum jemand auf die Seite. Der Rest ist  Glück und Zufall."
    findings = '1: "visits" DRIVES "ads"\n9: "carts" DRIVES "orders"\n2: "weather" DRIVES "orders"\nAs the text says.'

    def script(prompt):
        return findings if "numbered sentences" in prompt else in_stages(CHAIN)

    iteration = best(run(case("chain"), Method.FUSION, ScriptedModel(script), knowledge=text))
    (quoting,) = [evidence for evidence in iteration.evidence if evidence.quote]
    assert (quoting.edge, quoting.quote) == (("visits", "ads"), "Ohne Werbung kommt kaum jemand auf die Seite.")
    assert "as the model reads it" in quoting.reason


def test_a_sentence_that_only_names_both_is_quoted_and_decides_nothing():
    text = "We watch ads and visits together every Monday."
    quoted, plain = best(run(case("chain"), knowledge=text)), best(run(case("chain")))
    assert quoted.graph == plain.graph
    assert [evidence.quote for evidence in quoted.evidence if evidence.quote] == [text]
