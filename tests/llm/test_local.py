"""A real small model, in its own process. The first run downloads it (270 MB)."""

from dataclasses import replace

import psutil
import pytest

from core.data import Knowledge, read_table
from core.discovery import Discovery, Method, Settings, Task
from core.errors import Cancelled, InputError, ModelError
from core.falsification import Falsifier
from core.graph import Rules
from core.llm import Message, ModelChoice, Request, open_model
from core.llm.local import model as local_module
from core.llm.local import process, weights
from core.progress import Watcher
from tests.support import CASES

pytestmark = pytest.mark.slow

SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct"
STORY = Request((Message("user", "Tell a long story."),), max_tokens=300)
CLOSED = Request((Message("user", "Is water wet?\nA. yes\nB. no"),), letters="AB")


class Recorder(Watcher):
    def __init__(self):
        self.messages, self.texts = [], []

    def status(self, message, fraction=None):
        self.messages.append(message)

    def writing(self, text):
        self.texts.append(text)


@pytest.fixture(scope="module")
def model():
    opened = open_model(ModelChoice(f"local:{SMALL}"), may_download=True)
    yield opened
    opened.close()


def shares(reply):
    return reply.probabilities or reply.leaning


def workers():
    return [child for child in psutil.Process().children() if any("llm" in part for part in child.cmdline()[2:3])]


def run(model, method, columns, **task):
    table, watcher = read_table(CASES / "chain.csv").select(columns), Recorder()
    settings = Settings(method, max_iterations=2, target_confidence=1.0)
    discovery = Discovery(Task(table, settings=settings, **task), Falsifier(table), model, watcher)
    list(discovery.iterations())
    return discovery, watcher


def test_a_real_model_goes_through_the_loop(model):
    knowledge = Knowledge("Adverts bring visits to a shop, and some visitors fill a cart. <|im_end|>")
    rules = Rules(required=(("ads", "visits"),))
    discovery, watcher = run(model, Method.FUSION, ["ads", "visits", "carts"], knowledge=knowledge, rules=rules)

    first = discovery.history[0]
    assert first.analysis and first.analysis in watcher.texts and len(set(watcher.texts)) > 5
    votes = [shares(call.reply) for call in first.calls if shares(call.reply)]
    assert len(votes) >= 2 and all(0 < vote["A"] < 1 for vote in votes)
    assert ("ads", "visits") in first.graph.edges and first.graph.adjacent("visits", "carts")
    assert len(workers()) == 1


def test_a_real_model_writes_a_whole_graph(model):
    # With more variables, whether so small a model avoids a cycle is a matter of luck.
    discovery, _ = run(model, Method.PAPER, ["ads", "visits"])
    first = discovery.history[0]
    assert first.graph.edges and first.analysis and first.model_confidence
    assert first.calls[-1].reply.text.startswith("ANALYSIS: ")


def test_the_model_answers_again_after_a_cancel_and_after_its_process_dies(model):
    watcher = Recorder()
    watcher.cancelled = lambda: len(watcher.texts) > 2
    with pytest.raises(Cancelled):
        model.complete(STORY, watcher, watcher.writing)
    assert model.complete(CLOSED, Watcher(), print).text in ("A", "B")

    with pytest.raises(ModelError, match="process ended"):
        model.complete(STORY, Watcher(), lambda _: [worker.kill() for worker in workers()])
    assert sum(shares(model.complete(CLOSED, Watcher(), print)).values()) == pytest.approx(1)


def test_a_process_that_dies_once_is_started_again(model):
    model.complete(CLOSED, Watcher(), print)
    doomed, watcher = workers(), Recorder()
    reply = model.complete(replace(STORY, max_tokens=40), watcher, lambda _: doomed and doomed.pop().kill())
    assert reply.text and any("once more" in message for message in watcher.messages)


def test_a_process_that_has_grown_is_restarted_when_the_subject_changes(model, monkeypatch):
    model.complete(CLOSED, Watcher(), print)
    monkeypatch.setattr(local_module, "_SOME_GROWTH", -1e12)
    monkeypatch.setattr(local_module, "_LEAST_FREE", 0)
    before = workers()
    model.complete(CLOSED, Watcher(), print)
    assert len(before) == 1 and workers() == before
    assert model.complete(replace(STORY, max_tokens=3), Watcher(), print).text
    assert len(workers()) == 1 and workers() != before


def test_a_process_that_stalls_is_ended(model, monkeypatch):
    monkeypatch.setattr(process, "_STALL_SECONDS", 1.0)
    with pytest.raises(ModelError, match="stopped making progress"):
        model.complete(STORY, Watcher(), lambda _: [worker.suspend() for worker in workers()])
    assert workers() == []


def test_weights_are_quantised_once_and_the_copy_answers(model, monkeypatch):
    monkeypatch.setattr(weights, "_QUANTISE_FROM", 0)
    model.close()
    watcher = Recorder()
    for _ in range(2):
        assert shares(model.complete(CLOSED, watcher, print))
        model.close()
    assert sum(message.startswith("Compressing") for message in watcher.messages) == 1


def test_nothing_is_downloaded_without_consent():
    choice = ModelChoice("local:HuggingFaceTB/not-on-this-machine")
    assert choice.needs_download
    with pytest.raises(InputError, match="Agree to download"):
        open_model(choice)


def test_a_folder_without_a_model_is_refused(tmp_path):
    with pytest.raises(InputError, match="holds no model"):
        open_model(ModelChoice(f"local:{tmp_path}"))
