"""The Settings page, against a scripted server."""

from playwright.sync_api import expect

from core.llm import saved_choice
from tests.browser.driving import Server, settle
from tests.browser.test_discover import button, open_case, run_and_agree
from tests.discovery.runs import CHAIN
from tests.scripted import ScriptedServer, Served, believer, in_turn

KEY = "typed-into-settings"


def field(page, name):
    return page.get_by_role("textbox", name=name)


def test_a_model_is_tested_used_limited_and_forgotten(page, server):
    with ScriptedServer(in_turn(Served(f"{KEY} is wrong", 401), "A")) as model:
        open_case(page, server, "chain")
        page.get_by_role("link", name="Settings").first.click()
        page.get_by_text("Anthropic", exact=True).click()
        field(page, "Address").fill(model.address)
        button(page, "Test the connection").click()
        expect(page.get_by_text("The model has no name")).to_be_visible()
        field(page, "Model name").fill("claude-sonnet-4-5")
        field(page, "API key").fill(KEY)
        button(page, "Test the connection").click()
        expect(page.locator(".cf-bad", has_text="needs a valid key")).not_to_contain_text(KEY)
        button(page, "Test the connection").click()
        expect(page.locator(".cf-good")).to_contain_text("11 tokens read, 7 written · $0.00014")
        assert saved_choice().name == "none"

        button(page, "Use this model").click()
        expect(page.get_by_text("In use: anthropic/claude-sonnet-4-5")).to_be_visible()
        budget = page.get_by_role("spinbutton", name="Budget in tokens")
        budget.fill("10")
        budget.press("Enter")
        settle(page)
        page.get_by_role("link", name="Discover").first.click()
        expect(page.get_by_text("more than the budget of 10 tokens")).to_be_visible()
        page.reload()
        run_and_agree(page)
        expect(page.get_by_text("would pass the budget of 10 tokens")).to_contain_text("1 iteration kept")
        assert len(model.requests) == 2

        model.script = believer(CHAIN)
        button(page, "Options").click()
        budget.fill("100000")
        budget.press("Enter")
        expect(page.get_by_text("more than the budget")).to_be_hidden()
        page.keyboard.press("Escape")
        button(page, "Go on").click()
        expect(page.get_by_text("Stopped.")).to_be_visible()
        assert model.heard and all(KEY in heard for heard in model.heard)

        page.get_by_role("link", name="Settings").first.click()
        expect(page.get_by_text(f"anthropic/claude-sonnet-4-5: {len(model.requests) - 1} calls")).to_be_visible()
        button(page, "Forget").click()
        expect(page.get_by_text("In use: No model")).to_be_visible()
    assert not any(KEY.encode() in file.read_bytes() for file in server.home.rglob("*") if file.is_file())
    assert "Traceback" not in server.log


def test_a_hosted_app_offers_the_operators_models_and_no_address(page, home):
    home.mkdir()
    with ScriptedServer(in_turn("A")) as model:
        (home / "models.toml").write_text(f'[[model]]\nname = "openai/team"\naddress = "{model.url}"\nown_key = true')
        with Server(home, flags=["--no-sign-in"]) as server:
            page.goto(f"{server.url}/settings")
            page.get_by_text("openai/team").click()
            button(page, "Test the connection").click()
            expect(page.get_by_text("needs a key of your own")).to_be_visible()
            expect(page.get_by_role("textbox")).to_have_count(1)
            expect(page.get_by_text("Built-in model")).to_be_hidden()
            field(page, "API key").fill(KEY)
            button(page, "Use this model").click()
            expect(field(page, "API key")).to_have_attribute("placeholder", "Held for you alone")
