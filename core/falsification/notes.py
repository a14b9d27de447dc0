"""What a reader should know before trusting a verdict."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from ..data import Table
from ..graph import MarkovStructure
from ..independence import PERIODS, UNITS, IndependenceResult, IndependenceTester, SeriesTester
from ..stats.clock import duration
from ..wording import counted, listed
from .results import MarkovTest
from .settings import CheckSettings


def on_timeline(names: Sequence[str], tester: SeriesTester, settings: CheckSettings) -> Iterator[str]:
    line, background = tester.timeline, tester.background
    if line.ordered:
        yield (
            f"The tests hold fixed {listed([*background.parts, 'each variable’s own past'])}. They look for delays of "
            f"up to {duration(line.max_lag, line.step)}."
        )
    else:
        yield "The tests compare rows of the same unit, and allow for how alike those are."
    for level, what in ((UNITS, "within a unit"), (PERIODS, "from one unit to another")):
        if steady := [name for name in names if tester.varies_between(name) == level]:
            count = line.unit_count if level == UNITS else line.period_count
            yield f"No change {what} in {listed(steady, 4)}, so the tests there rest on {count:,} {level}’ averages."
    if absorbed := [name for name in names if tester.absorbed(name)]:
        yield f"The calendar or the unit fixes {listed(absorbed, 4)} exactly, so no link there can be seen or tested."
    if (floor := tester.bias(names)) > settings.effect_floor:
        yield (
            f"With so few periods for each unit, a true graph can leave dependences of up to {floor:.2f}. "
            "Only a stronger one counts as a violation."
        )


def on_events(rare: Mapping[str, int], timed: bool) -> Iterator[str]:
    if rare:
        counts = listed((f"{counted(events, 'event')} in {name}" for name, events in rare.items()), 4)
        usual = "the column's usual value" + ", or from the period before" * timed
        yield (
            f"Too few events to judge: {counts}. An event is a row that differs from {usual}. "
            "Even a strong link can go unseen with so few, so no edge there is called unnecessary."
        )


def on_copies(table: Table) -> Iterator[str]:
    if copies := table.rows - table.without_copies.rows:
        yield (
            f"{copies:,} of the {table.rows:,} rows are duplicates of other rows. Duplicates add no evidence, so the "
            "tests leave them out. Check how the table was joined or exported."
        )


def on_structure(structure: MarkovStructure, independence: IndependenceTester) -> Iterator[str]:
    graph, line = structure.graph, independence.table.timeline
    past = " once its own past is known" * bool(line and line.max_lag)
    for node in structure.measured:
        parents = [name for name in graph.parents(node) if name not in graph.latent]
        if parents and independence.determined(node, parents):
            for name in tuple(parents):
                if independence.determined(node, rest := [other for other in parents if other != name]):
                    parents = rest
            yield (
                f"{node} is determined exactly by {listed(parents)}{past}, like a sum or another formula. "
                "Nothing is left of it to test once they are accounted for."
            )
    if graph.latent:
        yield f"Not measured: {listed(graph.latent)}. Only claims about measured variables are tested."
    if graph.bidirected:
        yield f"Read as a hidden common cause: {listed(f'{a} ↔ {b}' for a, b in graph.bidirected)}."
    if graph.undirected:
        links = f"No direction is given for {listed((f'{a} – {b}' for a, b in graph.undirected), 4)}."
        if structure.both_ways:
            yield f"{links} Only the claims that hold for every choice of direction are tested."
        else:
            yield (
                f"{links} The claims tested hold for every choice of direction that makes no new common effect of "
                "two unlinked variables. If you expect one, draw its arrows."
            )


def on_tests(tests: Sequence[MarkovTest], settings: CheckSettings, timed: bool) -> Iterator[str]:
    """A series makes a claim for each delay, so it needs more rows for any one to stand out."""
    if reasons := Counter(test.untestable for test in tests if test.p_value is None):
        commonest = " ".join(reason for reason, _ in reasons.most_common(3))
        yield f"{reasons.total():,} of {counted(len(tests), 'claim')} could not be tested. {commonest}"
    slight = sum(not t.violated and t.p_adjusted is not None and t.p_adjusted <= settings.alpha for t in tests)
    if slight:
        yield (
            f"{counted(slight, 'dependence is', 'dependences are')} detectable but below the effect floor of "
            f"{settings.effect_floor:g}, and so not counted against the graph."
        )
    rows = [test.rows for test in tests if test.p_value is not None]
    if rows and max(rows) < (200 if timed else 100) and not any(test.violated for test in tests):
        yield f"With {counted(max(rows), 'row')} only a strong dependence would show, so passing says little."


def on_order(names: Iterable[str], independence: IndependenceTester) -> Iterator[str]:
    """A test is misled only if both of its variables follow their own past."""
    strength = {name: abs(independence.serial_correlation(name)) for name in names}
    serial = sorted((name for name in strength if strength[name]), key=lambda name: -strength[name])
    if len(serial) > 1:
        both, rows = strength[serial[0]] * strength[serial[1]], independence.table.rows
        worth = max(2, int(float(f"{rows * (1 - both) / (1 + both):.2g}")))  # Bartlett's formula
        yield (
            f"Each row resembles the one before it in {listed(serial, 4)}, as in a time series, so the {rows:,} rows "
            f"may be worth as few as {worth:,} independent ones. The p-values are then too small: a true graph can "
            "be contradicted, and an idle edge can look needed. Try changes from row to row, or rows further apart. "
            "If the table is merely sorted, ignore this."
        )


def on_rows(outcomes: Iterable[IndependenceResult], table: Table) -> Iterator[str]:
    """With a timeline, rows are also lost for want of an earlier period, so only a sample is noted."""
    rows = table.rows
    tested = [outcome for outcome in outcomes if outcome.p_value is not None]
    if sampled := [outcome.rows for outcome in tested if outcome.sampled]:
        yield f"Tests used a random sample of {sampled[0]:,} of the {counted(rows, 'row')}."
    short = [outcome.rows for outcome in tested if not outcome.sampled and outcome.rows < rows]
    if short and not table.timeline:
        yield (
            f"Blank cells: {counted(len(short), 'test')} used only the rows that are complete for "
            f"{'its' if len(short) == 1 else 'their'} variables, at least {min(short):,} of {rows:,}."
        )
