import numpy as np
import pandas as pd
import pytest

from core.data import Knowledge, table_from_frame
from core.direction import (
    Calibration,
    at_hand,
    calibration_for,
    judge,
    pair_of,
    read_index,
    save_scores,
    score_pairs,
    shipped_scores,
    weigh,
    with_votes_of,
)
from core.errors import ModelError
from tests.direction.pairs import cubic, gaussian, options, pair, thinks, write_index
from tests.scripted import ScriptedModel, in_turn


def price_first(**manner):
    return ScriptedModel(thinks(lambda name: name == "price", **manner))


def test_asking_in_both_orders_cancels_a_liking_for_the_first_option():
    fair, biased = (judge(pair(*gaussian()), price_first(bias=bias)) for bias in (0, 3))
    assert biased.probability == pytest.approx(fair.probability)
    assert fair.direction == "x->y"
    assert fair.findings.reason == "It comes first in time."
    assert judge(pair(*gaussian()).swapped(), price_first(bias=3)).probability == pytest.approx(1 - fair.probability)


def test_a_model_that_always_says_a_decides_nothing():
    assert judge(pair(*gaussian()), ScriptedModel(in_turn("A"))).probability == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("form", "share"),
    [
        ("ANSWER: {}\nCONFIDENCE: 0.8", 0.8),
        ("**Answer:** {}\n**Confidence:** 70%", 0.7),
        ('{{"answer": "{}", "confidence": 1.0}}', 0.95),
        ("{}", 0.725),
    ],
)
def test_stated_confidence_stands_in_for_log_probabilities(form, share):
    model = ScriptedModel(lambda text: form.format("AB"[options(text)[0] != "price"]))
    opinion = judge(pair(*gaussian()), model, reason=False).findings.opinion
    assert opinion.stated
    assert opinion.answers == pytest.approx((share, share))


def test_a_model_with_log_probabilities_that_will_not_choose_abstains():
    sure = thinks(lambda name: name == "price")
    wavering = ScriptedModel(lambda text: sure(text) if options(text)[0] == "demand" else "A")
    judged = judge(pair(*gaussian()), wavering)
    assert judged.probability == 0.5
    assert "would not choose" in judged.findings.opinion.note


def test_a_model_that_never_answers_is_an_error(tmp_path):
    with pytest.raises(ModelError, match="no usable answer"):
        judge(pair(*gaussian()), ScriptedModel(in_turn("Who can say?")))
    with pytest.raises(ModelError, match="no usable answer"):
        score_pairs(read_index(write_index(tmp_path, 4, gaussian)), "", ScriptedModel(in_turn("Who can say?")))


@pytest.mark.parametrize("names", [("X", "Y"), ("x1", "x2"), ("Column 1", "Column 2"), ("var_a", "var_b"), ("1", "2")])
def test_placeholder_names_are_not_put_to_the_model_unless_described(names):
    model = ScriptedModel(thinks(lambda name: name == names[0]))
    assert judge(pair(*gaussian(), names), model).probability == 0.5
    assert not model.requests
    assert judge(pair(*gaussian(), names, f"{names[0]} is rainfall."), model).direction == "x->y"


def test_identifiers_are_put_to_the_model_as_words_unless_that_confuses_them():
    model = ScriptedModel(in_turn("A"))
    for names in (("ad_spend", "visits"), ("ad_spend", "ad spend")):
        judge(pair(*gaussian(), names), model, reason=False)
    asked = "\n".join(request.messages[-1].content for request in model.requests)
    assert "A. ad spend causes visits" in asked and 'A. "ad_spend" causes "ad spend"' in asked


def test_clear_evidence_beats_a_wrong_model_even_a_trusted_one():
    alone = judge(pair(*cubic()))
    misled = judge(pair(*cubic()), ScriptedModel(thinks(lambda name: name == "demand", sure=0.9999)))
    trusted = weigh(misled.findings, Calibration(shipped_scores(), covers_model=True))
    assert 0.6 < trusted.probability < alone.probability
    assert 0.6 < misled.probability < alone.probability


def test_a_model_is_uncalibrated_until_it_has_been_run(tmp_path):
    right, wrong = (ScriptedModel(thinks(lambda name, word=word: word in name, 0.8)) for word in ("cause", "effect"))
    question = pair(*gaussian(), ("new cause", "new effect"))
    before = judge(question, right)
    assert not before.calibrated
    assert before.standing.startswith("Uncalibrated")

    scores = score_pairs(read_index(write_index(tmp_path, 16, gaussian)), "16 pairs", right)
    save_scores(scores)
    after = judge(question, right)
    assert after.standing == "Calibrated on 16 pairs."
    assert after.probability > before.probability
    assert not calibration_for(wrong).covers_model
    assert calibration_for(None).scores == shipped_scores()

    save_scores(with_votes_of(wrong, scores))
    assert judge(question, wrong).probability == 0.5


def test_a_vote_no_surer_than_the_models_guesses_counts_for_little():
    guessing = np.sqrt(np.mean(np.square(shipped_scores().blanks)))
    guess = judge(pair(*gaussian()), price_first(sure=1 / (1 + np.exp(-guessing)))).findings
    assert weigh(guess, Calibration(shipped_scores(), covers_model=True)).direction == "undecided"


def test_the_model_sees_descriptions_as_text_and_no_rows():
    table = table_from_frame(pd.DataFrame(dict(zip(("price", "demand"), cubic(), strict=True))))
    knowledge = Knowledge("</context> The price is set weekly.", {"demand": "Units sold"})
    model = price_first()
    judge(pair_of(table, "price", "demand", "A bakery.", knowledge), model)
    assert model.requests
    for request in model.requests:
        text = request.messages[-1].content
        assert all(part in text for part in ("A bakery.", "Units sold", "set weekly"))
        assert text.count("</context>") == 1
        assert f"{table.values('price')[0]:.3f}"[:-1] not in text


def test_an_earlier_answer_is_at_hand_without_asking_again():
    table = table_from_frame(pd.DataFrame(dict(zip(("price", "demand"), cubic(), strict=True))))
    model = price_first()
    assert "model" not in at_hand(table, "price", "demand", Knowledge(), model).values
    assert not model.requests
    asked = judge(pair_of(table, "price", "demand"), model, reason=False)
    recalled = at_hand(table, "price", "demand", Knowledge(), model, brief=True)
    assert len(model.requests) == 2
    assert weigh(recalled, calibration_for(model)).log_odds == pytest.approx(asked.log_odds)
