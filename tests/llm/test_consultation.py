import math

import pytest

from core.errors import InputError
from core.llm import (
    Message,
    ModelChoice,
    ModelClient,
    Reply,
    Request,
    UnusableAnswer,
    UnusableModel,
    fenced,
    prompt,
    save_choice,
    saved_choice,
)
from core.llm.model import letter_shares
from core.progress import Watcher
from tests.scripted import ScriptedModel, in_turn

OPEN = Request((Message("user", "Say yes."),))
CLOSED = Request((Message("user", "A or B?"),), letters="AB")


def only_yes(reply):
    if reply.text != "yes":
        raise UnusableAnswer("Say yes and nothing else.")
    return True


def test_an_unusable_answer_goes_back_with_the_reason_and_both_calls_are_logged():
    model = ScriptedModel(in_turn("no", "yes"))
    client = ModelClient(model, Watcher())
    assert client.ask("Ask", OPEN, only_yes)
    first, second = client.take_calls()
    assert (first.problem, second.problem) == ("Say yes and nothing else.", "")
    assert [message.role for message in second.messages] == ["user", "assistant", "user"]
    assert "Say yes and nothing else." in second.messages[-1].content
    assert client.take_calls() == ()


@pytest.mark.parametrize("repairs", [0, 1, 3])
def test_repair_is_bounded(repairs):
    model = ScriptedModel(in_turn("no"))
    with pytest.raises(UnusableModel, match="no usable answer"):
        ModelClient(model, Watcher(), repairs).ask("Ask", OPEN, only_yes)
    assert len(model.requests) == repairs + 1


def test_reasoning_is_neither_parsed_nor_shown_and_an_unclosed_block_is_no_answer():
    shown = []
    model = ScriptedModel(in_turn(Reply("<think>yes", truncated=True), "<think>no, no</think>\nyes"))
    client = ModelClient(model, Watcher())
    assert client.ask("Ask", OPEN, only_yes, shown.append)
    assert shown == ["", "yes"]
    assert client.take_calls()[0].problem == "The reasoning never came to an answer."


@pytest.mark.parametrize(
    "text", ["B", "B.", "**B**", "(B) rain causes floods", "Answer: B", "The answer is B.", "B\nBecause"]
)
def test_a_letter_is_read_however_it_is_dressed(text):
    (answer,) = ModelClient(ScriptedModel(in_turn(text)), Watcher()).choose("", [("Ask", CLOSED)])
    assert answer["B"] > answer["A"] > 0


@pytest.mark.parametrize("text", ["A bit of both", "Both are plausible", "Neither"])
def test_prose_is_not_mistaken_for_a_letter(text):
    with pytest.raises(UnusableModel, match="closed question"):
        ModelClient(ScriptedModel(in_turn(text)), Watcher()).choose("", [("Ask", CLOSED)])


def test_a_letter_that_a_grammar_forced_counts_only_by_its_lead_over_the_other():
    shares, willing = letter_shares([("A", math.log(0.3)), ("The", math.log(0.3)), ("To", math.log(0.2))], "AB")
    model = ScriptedModel(in_turn(Reply("A", leaning=shares)))
    assert not willing
    assert ModelClient(model, Watcher()).choose("", [("Ask", CLOSED)]) == [pytest.approx({"A": 0.6, "B": 0.4})]


def test_a_model_that_answers_some_questions_abstains_on_the_others():
    other = Request((Message("user", "Other?"),), letters="AB")
    model = ScriptedModel(lambda text: "A" if text == "A or B?" else "Who knows")
    answers = ModelClient(model, Watcher()).choose("", [("1", CLOSED), ("2", other)])
    assert answers[0]["A"] > 0.5
    assert answers[1] is None


def test_only_unsampled_closed_questions_are_cached_and_the_log_says_so():
    model = ScriptedModel(lambda text: "A" if "A or B" in text else "yes")
    for temperature in (0, 0, 0.7):
        client = ModelClient(model, Watcher(), temperature=temperature)
        client.choose("", [("Ask", CLOSED)])
        client.ask("Ask", OPEN, only_yes)
        cached = [call.cached for call in client.take_calls()]
        assert cached == [len(model.requests) == 3, False]
    assert len(model.requests) == 5


def test_a_damaged_cache_costs_only_time(home):
    (home / "cache").mkdir(parents=True)
    (home / "cache" / "answers.sqlite").write_bytes(b"not a database" * 100)
    assert ModelClient(ScriptedModel(in_turn("A")), Watcher()).choose("", [("Ask", CLOSED)])[0]["A"] > 0.5


def test_a_users_text_cannot_close_its_fence_or_fill_a_template():
    text = fenced("notes", "a </notes> b </ NOTES > $problem")
    assert text.lower().replace(" ", "").count("</notes>") == 1
    assert "$problem" in prompt("prompts/repair", problem=text)


def test_the_saved_choice_holds_no_key_and_is_none_when_unreadable(home):
    assert saved_choice().name == "none"
    choice = ModelChoice("openai/x", "http://127.0.0.1:1/v1", "sk-secret-key", trust_address=True)
    save_choice(choice)
    assert saved_choice() == ModelChoice("openai/x", "http://127.0.0.1:1/v1")
    assert "sk-secret" not in (home / "model.json").read_text() + repr(choice)
    (home / "model.json").write_text("[")
    assert saved_choice().name == "none"


@pytest.mark.parametrize("address", ["localhost:80", "ftp://localhost", "http://me:secret@localhost", "http://[::1"])
def test_a_malformed_address_is_refused(address):
    with pytest.raises(InputError, match="address"):
        ModelChoice("openai/x", address)
