import re

import pandas as pd
import pytest

from tests.direction.pairs import cubic, options
from tests.scripted import ScriptedServer, Served
from tests.support import CASES, command


@pytest.fixture
def table(tmp_path):
    price, demand = cubic()
    notes = [f"Order {number} was packed and sent by the night shift" for number in range(len(price))]
    pd.DataFrame({"price": price, "demand": demand, "remark": notes}).to_csv(tmp_path / "shop.csv", index=False)
    return tmp_path / "shop.csv"


def test_both_orders_give_complementary_answers(table):
    forward, backward = (
        command("direction", table, *names, "--json").json for names in (("price", "demand"), ("demand", "price"))
    )
    assert (forward["direction"], backward["direction"]) == ("x->y", "y->x")
    assert forward["p_x_causes_y"] + backward["p_x_causes_y"] == pytest.approx(1, abs=1e-12)
    assert {"slope", "random_forest", "knn", "anm", "hsic", "cds"} <= set(forward["sources"])
    assert forward["sources"] == {name: -score for name, score in backward["sources"].items()}


def test_the_text_gives_the_answer_and_its_limits(table):
    out = command("direction", table, "demand", "price", "--stability").out
    assert out.startswith("price → demand: ")
    assert "common cause" in out
    assert re.search("demand → price in [0-3] of 30 random halves", out)


def test_a_linear_gaussian_chain_is_undecided():
    assert command("direction", CASES / "chain.csv", "ads", "visits", "--json").json["direction"] == "undecided"


def test_a_served_model_votes_and_is_called_uncalibrated():
    def script(text):
        if not (names := options(text)):
            return "Advertising brings visitors."
        letters = "AB" if names[0] == "ads" else "BA"
        return Served(letters[0], probabilities=dict(zip(letters, (0.9, 0.1), strict=True)))

    with ScriptedServer(script) as server:
        flags = "--model", "openai/gpt-4o", "--api-base", server.url, "--context", "A web shop.", "--json"
        found = command("direction", CASES / "chain.csv", "visits", "ads", *flags).json
    assert (found["direction"], found["calibrated"], found["reason"]) == ("y->x", False, "Advertising brings visitors.")
    assert found["sources"]["model"] == pytest.approx(-2.197, abs=1e-3)
    assert "A web shop." in server.requests[0]["messages"][-1]["content"]


def test_a_useless_model_exits_with_three(table):
    with ScriptedServer(lambda _: "No idea.") as server:
        ran = command("direction", table, "price", "demand", "--model", "openai/gpt-4o", "--api-base", server.url)
    assert ran.code == 3
    assert "no usable answer" in ran.err.splitlines()[-1]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("prise", "demand"), "Did you mean 'price'?"),
        (("price", " price"), "two different columns"),
        (("price", "remark"), "free text"),
        (("price", "demand", "--variant", "fusd"), "Did you mean 'fused'?"),
        (("price", "demand", "--variant", "description_only"), "needs a language model"),
    ],
)
def test_bad_input_is_refused_in_one_line(table, arguments, words):
    ran = command("direction", table, *arguments)
    assert ran.code == 2
    assert len(ran.err.splitlines()) == 1
    assert words in ran.err
