"""The light adviser. The slow tests use the real encoder; the first run downloads it (91 MB)."""

import pickle

import numpy as np
import pytest
from scipy.special import expit

from benchmarks.light_tables import labelled_tables
from benchmarks.light_training import fit_head
from core.errors import Cancelled, InputError, ModelError
from core.llm import (
    Budget,
    Message,
    ModelChoice,
    Ranker,
    Request,
    check_connection,
    choices,
    open_model,
    save_choice,
    saved_choice,
    uncached,
)
from core.llm.light.encoder import Encoder, load_encoder
from core.llm.light.head import read_head
from core.llm.light.model import precedence_by
from core.llm.light.reading import Reading, as_words
from core.progress import Watcher

LIGHT = ModelChoice("light")
slow = pytest.mark.slow


def precedence(*variables):
    pairs = [(variable, "") if isinstance(variable, str) else variable for variable in variables]
    return open_model(LIGHT, may_download=True).precedence(pairs, Watcher())


def test_it_is_offered_first_and_remembered_without_becoming_a_connection():
    save_choice(LIGHT)
    assert saved_choice() == LIGHT
    assert [choice.name for choice in choices()] == ["light", "local", "none"]
    assert (LIGHT.is_remote, LIGHT.provider, LIGHT.label) == (False, "light", "Light adviser")


def test_it_is_not_downloaded_without_consent(monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    assert LIGHT.needs_download
    with pytest.raises(InputError, match="Agree to download"):
        open_model(LIGHT)


def test_nothing_hides_that_it_is_a_ranker():
    model = open_model(ModelChoice("light", budget=Budget(1, 10)), may_download=True)
    assert all(isinstance(form, Ranker) for form in (model, uncached(model), pickle.loads(pickle.dumps(model))))


def test_it_refuses_a_prompt_with_a_remedy():
    with pytest.raises(InputError, match=r"classifier of names.*choose a language model"):
        open_model(LIGHT, may_download=True).complete(Request((Message("user", "Why?"),)), Watcher(), print)


def test_damaged_files_are_explained(tmp_path):
    (tmp_path / "tokenizer.json").write_text("{")
    with pytest.raises(ModelError, match="download them afresh"):
        Encoder(tmp_path)


@pytest.mark.parametrize(
    ("name", "words"),
    [("FloorArea_m2", "floor area m2"), ("BMIScore", "bmi score"), ("petal.width", "petal width"), ("pH", "ph")],
)
def test_identifiers_are_read_as_words(name, words):
    assert as_words(name) == words


def test_the_labelled_tables_are_of_different_domains_and_each_has_an_order():
    tables = labelled_tables()
    assert len({table.domain.lower() for table in tables}) == len(tables) > 500
    assert all(len(set(table.stages)) > 2 for table in tables)


@slow
def test_it_knows_what_plainly_comes_first():
    found = precedence("age", "years of education", "annual income", "rainfall", "crop yield", "ad_spend", "NetProfit")
    assert np.array_equal(found, -found.T)
    assert all(found[first, second] > 0 for first, second in ((0, 1), (1, 2), (3, 4), (5, 6)))
    assert expit(found[0, 6]) > 0.9


@slow
def test_a_pair_gets_the_same_answer_in_any_company_and_order():
    crowded = precedence("profit", "X1", "weather", "price")[3, 0]
    assert precedence("price", "profit")[0, 1] == pytest.approx(crowded, abs=1e-3)


@slow
@pytest.mark.parametrize(
    "blank",
    [
        *("X1", "qxkb", "col_7", "Unnamed: 0", "feature_12", "var_a", "aaa", "", "42", "\ud800", "z" * 100_000),
        *("Umsatz", "ingresos", "chiffre_affaires", "年齢", "возраст"),
        ("V3", "the value of variable 3"),
        ("qxkb", "zzv plko"),
        ("gewinn", "Gewinn der Filiale im Monat, in Euro"),
    ],
    ids=lambda blank: ascii(blank)[:20],
)
def test_it_abstains_on_what_it_cannot_read(blank):
    found = precedence("age", blank, "profit")
    assert not found[1].any() and not found[:, 1].any()
    assert found[0, 2] > 0


@slow
def test_a_word_that_looks_english_among_foreign_ones_is_not_believed():
    assert not precedence("Alter", "Note", "Einkommen", "Geschlecht", "Fehlzeiten").any()


@slow
def test_a_description_speaks_for_a_name_that_says_nothing():
    assert precedence(("X1", "age in years"), ("Gewinn", "net profit for the year"))[0, 1] > 1


@slow
def test_few_or_equal_variables_have_no_order():
    assert precedence().shape == (0, 0)
    assert not precedence("age").any()
    assert not precedence("unit_price", "UnitPrice").any()


@slow
def test_it_can_be_cancelled():
    class Stopped(Watcher):
        def cancelled(self):
            return True

    with pytest.raises(Cancelled):
        open_model(LIGHT, may_download=True).precedence([("age", ""), ("profit", "")], Stopped())


@slow
def test_the_connection_test_orders_two_names():
    assert "put rainfall before flood damage" in check_connection(open_model(LIGHT, may_download=True), Watcher())


@slow
def test_a_fitted_head_orders_other_domains_after_being_saved(tmp_path):
    encoder, tables = load_encoder(Watcher()), labelled_tables()

    def embed(texts):
        return encoder.embed(texts, Watcher())

    fit_head(tables[::12], embed, frozenset({"bmi"}), networks=2).save(tmp_path / "head.npz")
    head, right = read_head(tmp_path / "head.npz"), []
    for table in tables[5::24]:
        found = precedence_by(head, [Reading(*map(as_words, variable)) for variable in table.variables], embed)
        right += list(found[np.less.outer(table.stages, table.stages)] > 0)
    assert np.mean(right) > 0.62
    assert head.lexicon == {"bmi"}
