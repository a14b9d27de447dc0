"""The board "What comes first?", used with the mouse and the keyboard."""

from playwright.sync_api import expect

from core.discovery import EdgeEvidence, Settings, Source
from core.graph import Tier
from core.llm import ModelChoice, save_choice
from core.projects import project_from_file
from tests.browser.driving import Canvas, settle
from tests.scripted import ScriptedServer, in_stages
from tests.support import CASES, graph_of


def opened(page, server, name="chain"):
    project = project_from_file(f"{name}.csv", (CASES / f"{name}.csv").read_bytes())
    project.set_settings(Settings(resamples=0, permutations=0))
    page.goto(f"{server.url}/discover?project={project.id}")
    expect(page.locator(".board .chip")).to_have_count(5)
    return project


def button(page, name):
    return page.get_by_role("button", name=name, exact=False).filter(visible=True)


def chip(page, name):
    return page.locator(".board .chip:not(.ghost)").filter(has=page.get_by_text(name, exact=True))


def stage(page, number):
    return page.get_by_role("group", name=f"Stage {number}", exact=True)


def said(page):
    return page.locator(".board").get_by_role("status")


def test_the_run_obeys_a_board_that_was_reordered_by_dragging_and_by_keyboard(page, server):
    project = opened(page, server)
    chip(page, "orders").drag_to(stage(page, 1))
    chip(page, "ads").drag_to(stage(page, 3))
    chip(page, "revenue").drag_to(page.locator(".board .gap").first)
    expect(said(page)).to_have_text("revenue moved to a new stage 1 of 4.")

    chip(page, "carts").press("3")
    expect(chip(page, "visits")).to_be_focused()
    page.keyboard.press("ArrowUp")
    expect(said(page)).to_have_text("visits moved to stage 4 of 4.")
    page.keyboard.press("Shift+ArrowUp")
    expect(said(page)).to_have_text("visits moved to a new stage 4 of 5.")
    button(page, "Confirm stage 2").click()
    button(page, "Confirm stage 4").press("Enter")
    expect(said(page)).to_have_text("Stage 4 is now a rule.")
    settle(page)
    backwards = ("revenue", "orders", "carts", "visits", "ads")
    assert project.task.order.names == tuple((name,) for name in backwards) and project.task.order.adviser == ""
    assert project.review.rules.tiers == tuple(Tier((name,)) for name in backwards)

    page.reload()
    expect(page.locator(".board .stage .chip")).to_have_text(backwards)
    button(page, "Run").click()
    expect(page.get_by_text("Stopped.")).to_be_visible()
    links = Canvas(page).wait_until(lambda links: ("revenue", "orders") in links)
    edges = [edge for edge, link in links.items() if link["style"] == "edge"]
    assert len(edges) >= 4 and all(backwards.index(cause) < backwards.index(effect) for cause, effect in edges)
    expect(page.locator(".cf-order li")).to_have_text(backwards)

    button(page, "What comes first?").click()
    button(page, "Start over").click()
    expect(button(page, "Start over")).to_be_hidden()
    assert project.review.rules.tiers == () and project.task.order.stages == ()


def test_a_stage_that_contradicts_a_rule_is_refused_with_the_reason(page, server):
    project = opened(page, server)
    project.edit("Accepted", lambda review: review.accept(("ads", "visits")))
    chip(page, "visits").press("1")
    stage(page, 2).get_by_role("button", name="Put the other 4 here").click()
    button(page, "Confirm stage 1").click()
    reason = "ads → visits is required, but visits is in an earlier tier than ads"
    expect(page.locator(".cf-bad")).to_contain_text(reason)
    expect(said(page)).to_contain_text(reason)
    expect(button(page, "Confirm stage 1")).to_have_attribute("aria-pressed", "false")
    assert project.review.rules.tiers == () and len(project.board.placed) == 5


def test_marked_names_stay_text_and_the_outcome_is_the_first_on_answers(page, server):
    project = opened(page, server, "awkward_names")
    price, image, formula = project.table.names[:3]
    for name, mark in ((price, "Randomised"), (formula, "Computed"), (image, "The outcome")):
        chip(page, name).click()
        page.get_by_role("menuitemcheckbox", name=mark).click()
    chip(page, image).press("Enter")
    page.get_by_role("menuitemradio", name="Stage 3").press("Enter")
    expect(stage(page, 3).locator(".chip")).to_have_text(f"{image}★ outcome")
    settle(page)
    task = project.task
    assert (task.rules.no_causes, task.computed, task.outcome) == ((price,), (formula,), image)
    assert page.locator(".board").locator("img, a, .chip b").count() == 0

    project.edit("Accepted", lambda review: review.accept((price, formula)), checked=False)
    page.get_by_role("link", name="Answers").first.click()
    expect(page.get_by_role("combobox", name="Outcome")).to_have_value(image)


def test_a_model_fills_the_board_after_consent_and_a_move_makes_the_order_the_users(page, server):
    with ScriptedServer(lambda _: in_stages(["ads"], ["visits", "carts"], ["orders", "revenue"])) as model:
        save_choice(ModelChoice("openai/scripted", model.url))
        project = opened(page, server)
        button(page, "Ask the model").click()
        expect(page.get_by_role("dialog")).to_contain_text("Nothing has been sent yet")
        assert model.heard == []
        button(page, "Agree and send").click()
        expect(page.get_by_text("Proposed by openai/scripted. A stage is advice")).to_be_visible()
    expect(stage(page, 2)).to_contain_text("So it goes.")
    assert project.task.order.adviser == "openai/scripted"
    chip(page, "carts").press("ArrowDown")
    expect(page.get_by_text("Your order.")).to_be_visible()
    assert project.task.order.adviser == "" and "carts" in project.task.order.names[2]


def test_one_click_skips_the_board(page, server):
    project = opened(page, server)
    button(page, "Skip").click()
    expect(page.get_by_text("Stopped.")).to_be_visible()
    expect(page.locator(".board")).to_be_hidden()
    assert project.review.graph.edges and project.task.order.stages == ()


def test_an_edge_has_one_probability_in_review_and_direction_explains_the_pairs(page, server):
    project, dispute = opened(page, server), "The tests would put orders first."
    evidence = EdgeEvidence(("carts", "orders"), Source.DATA, "", 1, 0.83, 0.6, calibrated=True, dispute=dispute)
    graph = graph_of("ads -> visits -> carts -> orders -> revenue")
    project.edit("Took a graph", lambda review: review.with_graph(graph, [evidence]))
    page.get_by_role("link", name="Review").first.click()
    expect(page.locator(".cf-warn")).to_have_text(dispute)
    expect(page.locator(".st-key-direction-line")).to_contain_text("Probability of this direction: 83%.")
    expect(page.get_by_text("this direction 60%").or_(page.get_by_text("two columns alone"))).to_have_count(0)
    expect(Canvas(page).frame.locator(".legend")).to_contain_text("The data disagree with the order")
    page.get_by_role("link", name="See why").click()
    shown = page.locator(".cf-callout", has_text="the probability of the direction carts → orders is 83%")
    expect(shown).to_contain_text("This page judges the pair alone")
