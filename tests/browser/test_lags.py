"""Edges with a delay on the canvas, used as a person would use them."""

from playwright.sync_api import expect

from core.data import ReadOptions, read_table
from core.discovery import EdgeEvidence, Source
from core.graph import Graph, at_lag, lag_name
from core.projects import create_project
from tests.browser.driving import Canvas, settle
from tests.browser.test_review import button, card_is, project_with, says, switch, visit
from tests.support import weekly_shop

PAIR = ("ads", "sales")


def shop(graph):
    project = create_project("Shop", read_table(weekly_shop(), "shop.csv", ReadOptions(time="week", max_lag=3)), b"")
    project.edit("Took a graph", lambda review: review.with_graph(graph))
    return project


def test_draw_a_lagged_edge_change_its_delay_and_unfold_time(page, server):
    project = shop(Graph((*PAIR, "price")))
    canvas = visit(page, server, project)
    button(page, "Draw edge").click()
    page.get_by_label("Delay of the edge to draw").select_option(label="1 week later")
    canvas.drag(canvas.node_at("ads"), canvas.node_at("sales"))
    canvas.wait_until(lambda links: links[at_lag(PAIR, 1)]["label"] == "1 week later")
    card_is(page, "ads → sales (1 week later)")
    button(page, "Draw edge").click()

    canvas.click_edge(*at_lag(PAIR, 1))
    page.get_by_label("Change the delay").select_option(label="2 weeks later")
    says(page, "Changed ads → sales (1 week later) to ads → sales (2 weeks later)")
    assert project.review.graph.lagged == project.review.rules.required_lagged == ((*PAIR, 2),)

    saved = project.positions
    button(page, "Unfold time").click()
    canvas.wait_until(lambda links: links[at_lag(PAIR, 2)]["ends"] == [lag_name("ads", 2), "sales"])
    assert canvas.node_at(lag_name("ads", 2))[0] < canvas.node_at(lag_name("ads", 1))[0] < canvas.node_at("ads")[0]
    button(page, "Draw edge").click()
    canvas.drag(canvas.node_at(lag_name("sales", 1)), canvas.node_at("ads"))
    card_is(page, "sales → ads (1 week later)")
    canvas.drag(canvas.node_at("price"), canvas.node_at(lag_name("sales", 1)))
    says(page, "price cannot act on an earlier sales")

    button(page, "Unfold time").click()
    canvas.wait_until(lambda links: links[at_lag(PAIR, 2)]["ends"] == list(PAIR))
    assert project.review.graph.lagged == ((*PAIR, 2), ("sales", "ads", 1)) and project.positions == saved
    button(page, "Undo").click()
    canvas.wait_until(lambda links: at_lag(("sales", "ads"), 1) not in links)


def test_delays_on_one_line_are_decided_apart(page, server):
    project = shop(Graph(lagged=((*PAIR, 1), (*PAIR, 3), ("sales", "ads", 1))))
    canvas = visit(page, server, project)
    assert canvas.links()[at_lag(PAIR, 1)]["label"] == "1 and 3 weeks later"
    canvas.click_edge(*at_lag(PAIR, 1))
    canvas.frame.get_by_role("button", name="3 weeks later").click()
    card_is(page, "ads → sales (3 weeks later)")
    page.get_by_role("combobox", name="Delay", exact=True).click()
    page.get_by_role("listbox").get_by_text("2 weeks later").click()
    card_is(page, "ads → sales (2 weeks later)")
    canvas.decide(*at_lag(PAIR, 1), "Not at any delay")
    says(page, "Ruled out ads → sales at every delay")
    assert project.review.graph.lagged == (("sales", "ads", 1),)


def test_once_the_time_column_is_gone_the_page_offers_to_take_the_delays_out(page, server):
    project = shop(Graph(edges=(("price", "sales"),), lagged=((*PAIR, 2),)))
    project.set_table(read_table(weekly_shop(), "shop.csv"), b"")
    page.goto(f"{server.url}/review?project={project.id}")
    button(page, "Take out the edges with a delay").click()
    assert ("price", "sales") in Canvas(page).wait_until(lambda links: links)
    assert not project.review.graph.lagged
    expect(button(page, "Unfold time")).to_have_count(0)


def test_compare_draws_a_coin_toss_without_an_arrow(page, server):
    project = project_with("ads -> visits")
    evidence = [EdgeEvidence(("ads", "visits"), Source.DATA, "", direction=0.55, calibrated=True)]
    project.edit("A run", lambda review: review.with_graph(review.graph, evidence))
    visit(page, server, project)
    switch(page, "Compare")
    expect(page.locator(".frame")).to_have_count(2)
    settle(page)
    assert "unsure" in Canvas(page).wait_until(lambda links: links)["ads", "visits"]["marks"]
