import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics.pairwise import rbf_kernel
from statsmodels.stats.dist_dependence_measures import distance_correlation as their_distance_correlation

from core.direction import FAMILIES, FULL_ENSEMBLE, Pair, data_scores, fits, judge, simulate_pair
from core.direction.dependence import HSIC_WIDTH, distance_correlation, entropy, hsic
from core.stats import Variable
from core.stats.regression.smoother import Smoother
from tests.direction.pairs import cubic, gaussian, pair

few = settings(max_examples=8)
simulated = st.builds(
    lambda family, seed: simulate_pair(family, 200, np.random.default_rng(seed)),
    st.sampled_from(list(FAMILIES)),
    st.integers(0, 1000),
)


def test_hsic_matches_the_textbook_trace():
    x, y = cubic(300)
    centring = np.eye(300) - 1 / 300
    k, m = (
        centring @ rbf_kernel((stats.rankdata(v)[:, None] - 1) / 299, gamma=0.5 / HSIC_WIDTH**2) @ centring
        for v in (x, y)
    )
    assert hsic(x, y).value == pytest.approx(np.trace(k @ m) / np.trace(k @ k), rel=1e-3)


def test_hsic_raises_false_alarms_at_its_level():
    random = np.random.default_rng(0)
    alarms = [hsic(*random.exponential(size=(2, 200))).p_value < 0.05 for _ in range(1000)]
    assert 0.03 < np.mean(alarms) < 0.075


def test_distance_correlation_and_entropy_match_their_references():
    x, y = cubic(1000)
    assert distance_correlation(x, y**2) == pytest.approx(their_distance_correlation(x, y**2), abs=0.02)
    for law in (stats.norm(), stats.uniform(), stats.expon()):
        assert entropy(law.rvs(5000, random_state=0)) == pytest.approx(law.entropy(), abs=0.07)


def test_residuals_are_held_out():
    x, y = cubic(60)
    fit = Smoother(x).fit(y)
    assert (np.abs(fit.residuals) > np.abs(y - fit.fitted)).all()


@few
@given(simulated)
def test_swapping_gives_the_complement(drawn):
    assert data_scores(drawn.swapped()).values == {name: -score for name, score in data_scores(drawn).values.items()}
    for variant in ("fused", FULL_ENSEMBLE):
        assert judge(drawn.swapped(), name=variant).log_odds == pytest.approx(-judge(drawn, name=variant).log_odds)


@few
@given(simulated, st.sampled_from([1e-12, 0.3048, 1e9]), st.sampled_from([0, 32, -273]))
def test_units_do_not_matter(drawn, factor, offset):
    converted = Pair(Variable("X", (drawn.x.values + offset) * factor, nominal=drawn.x.nominal), drawn.y)
    assert data_scores(converted).values == pytest.approx(data_scores(drawn).values, abs=2e-3)


@pytest.mark.parametrize("rows", [40, 300, 6000])
def test_a_linear_gaussian_pair_is_undecided(rows):
    assert {judge(pair(*gaussian(rows, seed))).direction for seed in range(15)} == {"undecided"}


@pytest.mark.parametrize("family", ["additive", "location_scale"])
def test_nonlinear_pairs_are_oriented(family):
    random = np.random.default_rng(5)
    assert np.mean([judge(simulate_pair(family, 600, random)).probability > 0.5 for _ in range(20)]) >= 0.9


@pytest.mark.parametrize(
    "source", ["anm", "hsic", "cds", "location_scale", "entropy", "quantile", "knn", "random_forest"]
)
def test_each_score_points_the_right_way_where_its_assumptions_hold(source):
    random = np.random.default_rng(0)
    x = random.normal(size=500)
    assert data_scores(pair(x, np.sin(2 * x) + 0.2 * random.normal(size=500))).values[source] > 0


@pytest.mark.parametrize("source", ["slope", "description_length", "igci", "non_gaussian"])
def test_scores_that_read_the_shape_of_the_cause(source):
    random = np.random.default_rng(0)
    x = random.uniform(size=1000)
    assert data_scores(pair(x, x + 0.2 * random.normal(size=1000))).values[source] > 0


X, Y = cubic(200)


@pytest.mark.parametrize(
    ("x", "y", "note"),
    [
        (X[:10], Y[:10], "30 rows"),
        (X, np.full(200, np.nan), "there are 0"),
        (X, np.full(200, 7), "demand never changes"),
        (X > 0, Y > 0, "Both columns"),
        (X, 1.8 * X + 32, "copy"),
        (X.round(1), -X.round(1), "copy"),
        (X, cubic(200, 1)[1], "neither causes"),
    ],
)
def test_hopeless_pairs_abstain_and_say_why(x, y, note):
    judged = judge(pair(x, y))
    assert (judged.probability, judged.direction) == (0.5, "undecided")
    assert note in judged.findings.scores.note


def test_curve_scores_abstain_on_a_discrete_column():
    assert set(data_scores(pair(np.sign(X), Y)).values) <= {"network", "clear"}


@pytest.mark.parametrize("levels", [2, 12, 50])
def test_unrelated_categories_abstain_however_many_there_are(levels):
    random = np.random.default_rng(0)
    shops = (Variable("shop", random.integers(levels, size=200).astype(float), nominal=True) for _ in range(20))
    assert sum(bool(data_scores(Pair(shop, Variable("spend", Y))).values) for shop in shops) <= 1


def test_the_order_of_category_labels_does_not_matter():
    codes = np.digitize(X, [-1, 0, 1])
    first, second = (
        data_scores(Pair(Variable("plan", labels[codes], nominal=True), Variable("spend", Y))).values
        for labels in (np.array([0.0, 1, 2, 3]), np.array([2.0, 0, 3, 1]))
    )
    assert first == second != {}


@settings(max_examples=25)
@given(
    st.lists(st.sampled_from([0, 1e-300, 1, 2.5, -1e300, 1e15, np.nan, np.inf]), min_size=1, max_size=6),
    st.integers(1, 199),
)
@pytest.mark.filterwarnings("error")
def test_odd_cells_give_a_probability(cells, count):
    y = Y.copy()
    y[:count] = np.resize(cells, count)
    assert 0 < judge(pair(X, y)).probability < 1


def test_the_fit_is_in_the_users_units_and_only_the_true_direction_passes():
    x, y = cubic()
    forward, backward = fits(pair(x, 1000 + y))
    assert forward.mean == pytest.approx(1000 + forward.cause.values**3 + forward.cause.values, abs=0.8)
    assert forward.p_value > 0.01 > backward.p_value
