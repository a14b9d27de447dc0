"""Prices, usage, budgets and estimates."""

from dataclasses import replace

import pytest

from core.discovery import CostEstimate, Method, Task, estimate_cost
from core.errors import InputError
from core.llm import Budget, BudgetSpent, ModelChoice, ModelClient, Price, Usage, dollars, estimate, open_model
from core.llm.hosted.loading import library
from core.progress import Watcher
from tests.discovery.runs import CHAIN, case, run
from tests.llm.providers import CLOSED, NAMES, OPEN, ask, choice_of
from tests.scripted import believer, in_turn
from tests.support import CASES, command


@pytest.mark.parametrize("provider", sorted(NAMES.keys() - {"ollama"}))
def test_the_cost_is_the_one_that_litellm_computes(server, provider):
    theirs = library().cost_per_token(NAMES[provider], prompt_tokens=11, completion_tokens=7)
    assert ask(provider, server).cost == pytest.approx(sum(theirs))


def test_an_unknown_price_is_not_taken_for_free(server):
    unknown = ModelChoice("openai/scripted", server.url)
    client = ModelClient(open_model(unknown), Watcher())
    client.ask("Ask", OPEN, str)
    assert str(Usage.of(client.take_calls())) == "1 call · 11 tokens read, 7 written · price not known"
    with pytest.raises(InputError, match="budget in tokens"):
        open_model(replace(unknown, budget=Budget(dollars=1)))
    assert open_model(replace(unknown, budget=Budget(dollars=1), own_price=Price(1, 1)))


def test_stored_answers_cost_nothing_and_use_no_budget(server):
    server.script = in_turn("A")
    for budget, used in ((Budget(), (1, 0)), (Budget(0, 0), (0, 1))):
        client = ModelClient(open_model(choice_of("openai", server, budget=budget)), Watcher())
        client.choose("", [("Ask", CLOSED)])
        usage = Usage.of(client.take_calls())
        assert (usage.calls, usage.cached) == used
    assert (usage.cost, usage.prompt_tokens) == (0, 0)


@pytest.mark.parametrize(("budget", "words"), [(Budget(tokens=40), "40 tokens"), (Budget(dollars=0.04), "0.04")])
def test_the_question_that_would_pass_the_budget_is_not_sent(server, budget, words):
    model = open_model(choice_of("openai", server, budget=budget, own_price=Price(1_000, 1_000)))
    for _ in range(2):
        model.complete(OPEN, Watcher(), print)
    with pytest.raises(BudgetSpent, match=words):
        model.complete(OPEN, Watcher(), print)
    assert len(server.requests) == 2


def test_questions_asked_at_once_share_the_budget(server):
    server.script = in_turn("A")
    long = replace(CLOSED, messages=(replace(CLOSED.messages[0], content="x" * 44),))
    model = open_model(choice_of("openai", server, budget=Budget(tokens=20)))
    with pytest.raises(BudgetSpent):
        ModelClient(model, Watcher(), temperature=1).choose("", [("Ask", long)] * 4)
    assert len(server.requests) == 1


def test_the_estimate_is_near_what_a_run_sends_and_learns_the_models_pace(server):
    server.script, table = believer(CHAIN), case("chain")
    model = open_model(choice_of("openai", server, budget=Budget(tokens=10**6)))
    before = estimate(estimate_cost(Task(table), model), model)
    assert server.heard == []
    run(table, Method.FUSION, model)
    texts = [message["content"] for request in server.requests for message in request["messages"]]
    sent = sum(len(library().encode(model="gpt-4", text=text)) for text in texts)
    assert sent / 2 < before.tokens < sent * 3
    assert before.tokens * 2.5e-6 < before.cost < before.tokens * 10e-6
    assert (before.measured, before.past_budget) == (False, "")
    assert estimate(estimate_cost(Task(table), model), model).measured


def test_two_kinds_of_prose_share_the_count_of_answers(server):
    model = open_model(choice_of("openai", server))
    one, two = (estimate(CostEstimate((OPEN,) * kinds, 0, 4, 100, 0.0), model) for kinds in (1, 2))
    assert one.tokens == two.tokens == 4 * (OPEN.tokens + 100)


@pytest.mark.parametrize(("amount", "text"), [(0, "$0.00"), (0.000432, "$0.00043"), (1234.5, "$1,234.50")])
def test_small_sums_keep_their_figures(amount, text):
    assert dollars(amount) == text


def discover(server, *flags):
    server.script = believer(CHAIN)
    return command("discover", CASES / "chain.csv", "--model", "openai/x", "--api-base", server.url, *flags)


def test_the_command_previews_estimates_and_reports_usage(server):
    preview = discover(server, "--preview", "--json").json
    assert server.heard == []
    ran = discover(server, "--price", 1, 2, "--json")
    assert {prompt[0]["content"] for prompt in preview["prompts"]} == {
        request["messages"][0]["content"] for request in server.requests
    }
    assert "Estimate: about" in ran.err and "tokens · $0.0" in ran.err
    calls = len(server.requests)
    assert (ran.json["usage"]["calls"], ran.json["usage"]["cost"]) == (calls, pytest.approx(calls * 25e-6))


def test_the_command_stops_at_its_budget_and_keeps_the_graph_so_far(server, tmp_path):
    ran = discover(server, "--budget-tokens", 10, "--out", tmp_path / "graph.dot")
    assert (ran.code, server.heard) == (3, [])
    assert "more than the budget of 10 tokens" in ran.err
    assert "would pass the budget of 10 tokens" in ran.err.splitlines()[-1]
    assert [file.name for file in tmp_path.glob("*.dot")] == ["graph.partial.dot"]
    assert "visits" in (tmp_path / "graph.partial.dot").read_text()
