"""The score and the search, against known answers."""

import itertools

import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from core.discovery.sample import draw_sample
from core.examples import load_example
from core.search import Constraints, OrderSearch, Scorer
from core.search.entropy import class_entropy, entropy
from core.stats import Variable


@pytest.mark.parametrize("law", [stats.norm(0, 3), stats.uniform(0, 5), stats.expon(), stats.laplace()])
def test_entropy_is_near_the_true_one(law):
    assert entropy(law.rvs(4000, random_state=0)) == pytest.approx(law.entropy(), abs=0.05)


@pytest.mark.parametrize("classes", [2, 4])
def test_class_entropy_is_near_that_of_logistic_regression(classes):
    random = np.random.default_rng(0)
    design = stats.zscore(random.normal(size=(4000, 3)))
    levels = (design @ random.normal(size=(3, classes)) + random.gumbel(size=(4000, classes))).argmax(axis=1)
    expected = log_loss(levels, LogisticRegression().fit(design, levels).predict_proba(design))
    assert class_entropy(np.eye(classes)[levels].T, design.T, [3]) == pytest.approx(expected, abs=0.025)


def test_the_search_finds_the_best_of_all_orders():
    table = load_example("ecommerce").table
    search = OrderSearch(Scorer(draw_sample(table.select(table.names[:6]), 0, 4000)[0], 0), Constraints(), lambda: None)
    lowest = min(search.draft(order).cost for order in itertools.permutations(range(6)))
    assert search.best(seed=0, restarts=5).cost == pytest.approx(lowest)


def test_categories_that_act_only_together_are_fitted_as_well_as_their_table_allows():
    random = np.random.default_rng(0)
    a, b = random.integers(3, size=(2, 3000))
    effect = np.where(random.random(3000) < 0.8, (a + b) % 3, random.integers(3, size=3000))
    scorer = Scorer([Variable(name, 1.0 * v, True) for name, v in zip("abe", (a, b, effect), strict=True)], 0)
    fit = scorer.cost(2, frozenset({0, 1})) - 2 * scorer.edge_penalty
    assert fit == pytest.approx(stats.entropy([13, 1, 1]), abs=0.04)


@pytest.mark.parametrize(("floor", "cap"), [(-1.2, 0.8), (-0.7, 0.7), (-1.5, 1.5)])
def test_columns_that_pile_up_at_both_ends_are_linked_only_if_they_are_related(floor, cap):
    first, noise, apart = np.random.default_rng(0).normal(size=(3, 2000))
    columns = zip("abc", (first, 0.7 * first + 0.7 * noise, apart), strict=True)
    scorer = Scorer([Variable(name, values.clip(floor, cap).round(4)) for name, values in columns], 0)
    gains = [scorer.cost(node, frozenset()) - scorer.cost(node, frozenset({0})) for node in (1, 2)]
    assert gains[0] > 0.15 and gains[1] < 0
