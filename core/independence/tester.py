"""Independence tests on one table, batched by conditioning set and cached."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import NamedTuple

from cachetools import LRUCache
from joblib import Parallel, delayed, effective_n_jobs

from ..data import Kind, Table
from ..errors import Cancelled, InputError
from ..graph import Claim, split_lag
from ..stats import Gaps, Sampler, Variable, one_blas_thread, serial_correlation
from ..wording import counted, did_you_mean, listed
from .conditioning import ConditioningBasis, parameters
from .dependence import Dependence, axis, points, thinning
from .fast import compare
from .features import MIN_LEVEL_ROWS, features
from .peers import DOWHY_ROWS, Unsuited, chi_square, dowhy_kernel, fisher_z, innovations
from .results import IndependenceResult

TESTS = MappingProxyType(
    {
        "fast": "Fast kernel test (any kind of column, curved relations)",
        "dowhy": "DoWhy's kernel test (slow)",
        "fisherz": "Fisher's z (straight-line relations only)",
        "chisq": "Chi-square (categories only)",
    }
)
_PEERS = {"dowhy": dowhy_kernel, "fisherz": fisher_z, "chisq": chi_square}

MOST_ROWS = 10_000
"""An effect of 0.1 is ten standard errors here, so more rows would hardly change a verdict."""
_SPARE_ROWS = 20
_ENOUGH_EVENTS = 25
"""With fewer, a test misses a cause that doubles the chance of the event more often than it finds it."""
_OUTCOMES = 200_000
_BASIS_BYTES = 192 * 2**20


class Setting(NamedTuple):
    """A conditioning set and the rows on which it is used."""

    given: tuple[str, ...]
    gaps: Gaps
    past: tuple[str, ...] = ()
    """Earlier values of the ``effect`` that are held fixed too."""
    effect: str = ""


class IndependenceTester:
    """Threads may share one. Under `joblib.parallel_config` its workers take the tests that are not yet cached."""

    def __init__(self, table: Table, test: str = "fast", seed: int = 0) -> None:
        if test not in TESTS:
            raise InputError(f"'{test}' is not an independence test. {did_you_mean(test, TESTS)}")
        table = table.without_copies
        self.table, self._test, self._seed = table, test, seed
        self._most_rows = DOWHY_ROWS if test == "dowhy" else MOST_ROWS
        self._sampler = Sampler(table.names, table.variable, self._most_rows, seed)
        self._outcomes: LRUCache[Claim, IndependenceResult] = LRUCache(_OUTCOMES)
        self._bases: LRUCache[Setting, ConditioningBasis] = LRUCache(_BASIS_BYTES, _bytes)
        self._exact: LRUCache[tuple[str, Setting], bool] = LRUCache(_OUTCOMES)
        self._serial: dict[str, float] = {}
        self._lock = threading.Lock()
        self._texts = {column.name for column in table.columns if column.kind is Kind.TEXT}

    def __reduce__(self) -> tuple[type, tuple[Table, str, int]]:
        """It travels to a worker without its caches."""
        return type(self), (self.table, self._test, self._seed)

    def test(self, x: str, y: str, given: Iterable[str] = ()) -> IndependenceResult:
        return self.test_all([Claim(x, y, tuple(given))])[0]

    def test_all(
        self, claims: Iterable[Claim], once: bool = False, cancelled: Callable[[], bool] = lambda: False
    ) -> list[IndependenceResult]:
        """An outcome for each claim. Claims that share a conditioning set cost little more than one.

        ``once`` says that these conditioning sets will not come up again, so only the outcomes are kept.
        """
        keys = [self._key(claim) for claim in claims]
        with self._lock:
            known = {key: self._outcomes[key] for key in keys if key in self._outcomes}
        batches: dict[Setting, list[Claim]] = defaultdict(list)
        for claim in dict.fromkeys(key for key in keys if key not in known):
            batches[self._setting(claim.given, claim.x, claim.y)].append(claim)
        work = list(batches.items())
        jobs = min(effective_n_jobs(None), len(work)) if len(work) > 1 else len(work)
        if jobs > 1:
            parts = Parallel()(delayed(self._run)(work[start::jobs], True) for start in range(jobs))
            for part in parts:
                known |= self._remember(part)
        else:
            for batch in work:
                if cancelled():
                    raise Cancelled
                known |= self._run([batch], once)
        return [known[key] for key in keys]

    def determined(self, name: str, given: Iterable[str]) -> bool:
        """Whether the given variables fix this one exactly, to rounding error."""
        setting = self._setting(tuple(sorted(given)), name)
        with self._lock:
            exact = self._exact.get((name, setting))
        if exact is None:
            variable, conditions = self._variable(name, setting.gaps), self._conditions(setting)
            if not conditions or self._obstacle(setting) or self._flaw(variable):
                return False
            with one_blas_thread():
                exact = features([variable], conditions, self._basis(setting))[name] is None
            with self._lock:
                self._exact[name, setting] = exact
        return exact

    def few_events(self, name: str) -> int:
        """The rows in which a nearly constant column differs, if they are too few to show its causes; else 0."""
        variable = self._sampler.variable(name, self._sampler.gaps([name]))
        events = self._events(variable)
        return events if events < min(_ENOUGH_EVENTS, len(variable.values) / 5) else 0

    def serial_correlation(self, name: str) -> float:
        """How closely the column follows its own previous row, from -1 to 1; 0 if too weak to matter."""
        if name not in self._serial:
            self._serial[name] = serial_correlation(self._sampler.column(name))
        return self._serial[name]

    def dependence(self, x: str, y: str, given: Iterable[str] = ()) -> Dependence:
        """What is left of the two variables once the given ones are accounted for."""
        names = tuple(sorted(given))
        return self._plotted(x, y, names, self._setting(names, x, y), self.test(x, y, names))

    def _plotted(
        self, x: str, y: str, names: tuple[str, ...], setting: Setting, outcome: IndependenceResult
    ) -> Dependence:
        first, second = (self._variable(name, setting.gaps) for name in (x, y))
        shown, rows = points(first, second, self._conditions(setting), self._seed), self._sampler.rows(setting.gaps)[1]
        with one_blas_thread():
            basis = None if self._obstacle(setting) else self._basis(setting)
            across, up = (
                axis(self.table.column(split_lag(v.name)[0]), v, names, basis, shown) for v in (first, second)
            )
        note = f"{outcome.untestable} {thinning(len(shown), rows)}".strip()
        return Dependence(across, up, names, rows, len(shown), outcome.p_value, outcome.effect, note)

    def _events(self, variable: Variable) -> int:
        return len(variable.values) - variable.commonest

    def _key(self, claim: Claim) -> Claim:
        """Swapping x and y changes only the p-value of DoWhy's conditional test."""
        if self._test == "dowhy" and claim.given:
            return Claim(claim.x, claim.y, tuple(sorted(claim.given)))
        return claim.canonical()

    def _setting(self, given: tuple[str, ...], *tested: str) -> Setting:
        names = (*tested, *given)
        if len(set(names)) < len(names):
            raise InputError(f"A test of {listed(names)} names a variable twice. Name each one once.")
        return Setting(given, self._sampler.gaps(names))

    def _variable(self, name: str, gaps: Gaps) -> Variable:
        return self._sampler.variable(name, gaps)

    def _tested(self, variable: Variable, setting: Setting) -> Variable:
        return variable

    def _new_basis(self, setting: Setting) -> ConditioningBasis:
        return ConditioningBasis(self._conditions(setting), len(self._sampler.rows(setting.gaps)[0]))

    def _spent(self, setting: Setting) -> int:
        """The rows' worth that is fitted beside the conditioning set."""
        return 0

    def _sampled(self, gaps: Gaps) -> bool:
        used, complete = self._sampler.rows(gaps)
        return complete > len(used)

    def _conditions(self, setting: Setting) -> list[Variable]:
        variables = (self._variable(name, setting.gaps) for name in setting.given)
        return [variable for variable in variables if variable.levels > 1]

    def _basis(self, setting: Setting, once: bool = False) -> ConditioningBasis:
        with self._lock:
            basis = self._bases.get(setting)
        if basis is None:
            basis = self._new_basis(setting)
            if not once and _bytes(basis) < _BASIS_BYTES:
                with self._lock:
                    self._bases[setting] = basis
        return basis

    def _obstacle(self, setting: Setting) -> str:
        """Why nothing can be tested with this conditioning set; empty if something can."""
        if texts := sorted(self._texts.intersection(setting.given)):
            return f"{texts[0]} is free text."
        rows, needed = (
            len(self._sampler.rows(setting.gaps)[0]),
            _SPARE_ROWS + self._spent(setting) + 4 * (parameters(self._conditions(setting)) - 1),
        )
        return f"There are too few rows: {counted(rows, 'complete row')} of the {needed:,} needed." * (rows < needed)

    def _flaw(self, variable: Variable) -> str:
        """Why this variable cannot be tested; empty if it can."""
        if variable.name in self._texts:
            return f"{variable.name} is free text."
        if variable.levels < 2:
            return f"{variable.name} never changes."
        if len(variable.values) - variable.commonest < MIN_LEVEL_ROWS:
            return f"{variable.name} hardly ever changes."
        if variable.unordered and variable.commonest < MIN_LEVEL_ROWS:
            return f"Every level of {variable.name} has too few rows."
        return ""

    def _remember(self, outcomes: dict[Claim, IndependenceResult]) -> dict[Claim, IndependenceResult]:
        with self._lock:
            self._outcomes.update(outcomes)
        return outcomes

    def _run(self, work: Sequence[tuple[Setting, list[Claim]]], once: bool) -> dict[Claim, IndependenceResult]:
        outcomes: dict[Claim, IndependenceResult] = {}
        for setting, claims in work:
            outcomes |= self._remember(self._batch(setting, claims, once))
        return outcomes

    def _batch(self, setting: Setting, claims: list[Claim], once: bool) -> dict[Claim, IndependenceResult]:
        given, gaps = setting.given, setting.gaps
        used = self._sampler.rows(gaps)[0]
        if obstacle := self._obstacle(setting):
            return dict.fromkeys(claims, IndependenceResult(None, rows=len(used), untestable=obstacle))
        conditions = self._conditions(setting)
        variables = {name: self._variable(name, gaps) for name in sorted({n for c in claims for n in c[:2]})}
        flaws = {name: self._flaw(variable) for name, variable in variables.items()}
        variables = {name: self._tested(each, setting) for name, each in variables.items() if not flaws[name]}
        sound = list(variables.values())
        with one_blas_thread():
            basis = self._basis(setting, once)
            free = {name: found for name, found in features(sound, conditions, basis).items() if found}
            testable = [claim for claim in claims if claim.x in free and claim.y in free]
            results = compare([(free[x], free[y]) for x, y, _ in testable], basis)
        for variable in sound:
            with self._lock:
                self._exact[variable.name, setting] = variable.name not in free
            if variable.name not in free:
                flaws[variable.name] = f"{variable.name} is determined exactly by {listed(given)}."
        outcomes = dict(zip(testable, results, strict=True))
        for claim in claims:
            x, y, _ = claim
            if claim not in outcomes:
                outcomes[claim] = IndependenceResult(None, rows=len(used), untestable=flaws[x] or flaws[y])
            elif self._test in _PEERS:
                outcomes[claim] = self._by_peer(outcomes[claim], variables[x], variables[y], conditions, basis)
        if self._sampled(gaps):
            return {claim: replace(outcome, sampled=True) for claim, outcome in outcomes.items()}
        return outcomes

    def _by_peer(
        self, outcome: IndependenceResult, x: Variable, y: Variable, given: list[Variable], basis: ConditioningBasis
    ) -> IndependenceResult:
        """Only the p-value is the other test's, so that effects and their floor mean the same under every test."""
        try:
            if basis.background:
                x, y, given = *innovations(x, y, basis, self._test), []
            return replace(outcome, p_value=_PEERS[self._test](x, y, given, self._seed))
        except Unsuited as reason:
            return IndependenceResult(None, rows=outcome.rows, untestable=str(reason))


def _bytes(basis: ConditioningBasis) -> int:
    return basis.functions.nbytes + basis.whitening.nbytes + basis.leverage.nbytes + 1024
