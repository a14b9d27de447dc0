"""What someone needs to get a report's figures again."""

import platform
import shlex
from functools import cache
from importlib.metadata import PackageNotFoundError, version

from ..answers import Answer, DriversQuestion, EffectQuestion
from ..data import ReadOptions, allowed_for, as_first_read, roles_summary
from ..falsification import TESTS
from ..wording import counted, listed
from .contents import Contents

GRAPH_FILE = "graph.json"
_PACKAGES = ("causalfusion", "dowhy", "numpy", "pandas", "scipy", "scikit-learn")


def facts(contents: Contents) -> list[tuple[str, str]]:
    table, checks, run = contents.table, contents.check_settings, contents.run
    filters = listed(map(str, table.reading.options.filters), 100)
    found = [
        ("Table", f"{table.name}, {counted(table.rows, 'row')}. {table.reading.summary}"),
        ("Time and units", f"{roles_summary(line)} {allowed_for(line)}" if (line := table.timeline) else ""),
        ("SHA-256 of the file", contents.source_digest),
        ("Rows kept", filters and f"Those with {filters}; {table.reading.filtered_out:,} were left out."),
        ("Knowledge files", listed(contents.knowledge_sources, 100)),
        (
            "Tests",
            f"{TESTS[checks.test]}. Level {checks.alpha:g} after Holm's correction, weakest dependence that counts "
            f"{checks.effect_floor:g}, seed {checks.seed}.",
        ),
    ]
    if run:
        settings = run.settings
        model = f"model {run.model} at temperature {settings.temperature:g}" if run.model else "no model"
        found += [
            (
                "Run",
                f"Method {run.method}, {model}, at most {counted(settings.max_iterations, 'iteration')}, target "
                f"confidence {settings.target_confidence:g}, guard {'on' if settings.guard else 'off'}, seed "
                f"{settings.seed}. Started {run.started:%Y-%m-%d %H:%M %Z}.",
            ),
            ("To remake the recording", run.recorded_by),
        ]
    return [(name, fact) for name, fact in (*found, ("Software", _software())) if fact]


@cache
def _software() -> str:
    versions = [f"Python {platform.python_version()}"]
    for package in _PACKAGES:
        try:
            versions.append(f"{package} {version(package)}")
        except PackageNotFoundError:
            versions.append(f"{package} from a checkout")
    return ", ".join(versions)


def commands(contents: Contents) -> list[str]:
    """They repeat the tests, and those of the current answers that have a command."""
    checks, name = contents.check_settings, contents.table.name
    options = as_first_read(contents.table, contents.table.reading.options)
    files = [f"./{name}" if name.startswith("-") else name, GRAPH_FILE, *_reading(options)]
    calls = [["check", f"--test={checks.test}", f"--effect-floor={checks.effect_floor:g}", f"--seed={checks.seed}"]]
    calls += [call for saved in contents.answers if not saved.stale and (call := _asking(saved.answer))]
    return [shlex.join(["causalfusion", command, *files, *flags]) for command, *flags in calls]


def _asking(answer: Answer) -> list[str]:
    asked = answer.asked
    common = [f"--outcome={asked.outcome}", f"--seed={answer.seed}"]
    if level := getattr(asked, "level", ""):
        common.append(f"--outcome-level={level}")
    if isinstance(asked, EffectQuestion):
        ends = [f"--from={asked.start}", f"--to={asked.end}"] if asked.start is not None else []
        chosen = {"among": asked.among != "all" and asked.among, "by": asked.by}
        flags = [f"--{flag}={value}" for flag, value in chosen.items() if value]
        flags += [f"--horizon={asked.horizon}"] * (asked.horizon is not None)
        if asked.adjust is not None:
            flags += [f"--adjust={name}" for name in asked.adjust] or ["--adjust"]
        return ["effect", f"--cause={asked.cause}", *ends, *flags, *common]
    return ["explain", *common] if isinstance(asked, DriversQuestion) else []


def _reading(options: ReadOptions) -> list[str]:
    """The user's choices on how to read the file, as flags."""
    single = {
        "sheet": options.sheet,
        "encoding": options.encoding,
        "separator": "tab" if options.separator == "\t" else options.separator,
        "header-row": options.header_row,
        "decimal": options.decimal,
        "dates": {True: "day-first", False: "month-first", None: None}[options.day_first],
        "time": options.time,
        "unit": options.unit,
        "step": options.step,
        "max-lag": options.max_lag,
        "aggregate": options.aggregate,
    }
    repeated = {
        "missing": options.missing,
        "not-missing": options.not_missing,
        "keep-spelling": options.keep_spelling,
        "where": tuple(f"{rule.column}{rule.operator}{'|'.join(rule.values)}" for rule in options.filters),
    }
    pairs = [("--missing-in", name, code) for name, codes in options.column_missing.items() for code in codes]
    pairs += [("--kind", name, str(kind)) for name, kind in options.kinds.items()]
    pairs += [("--levels", name, "|".join(levels)) for name, levels in options.levels.items()]
    pairs += [("--aggregate-in", name, way) for name, way in options.aggregate_in.items()]
    return [
        *(f"--{flag}={value}" for flag, value in single.items() if value is not None),
        *(f"--{flag}={value}" for flag, values in repeated.items() for value in values),
        *(["--keep-all-rows"] if options.keep_all_rows else []),
        *(["--periods-across"] if options.periods_across else []),
        *(word for pair in pairs for word in pair),
    ]
