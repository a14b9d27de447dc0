"""Rows that are not independent: those of one unit, or of one stretch of time."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ...data import Kind
from ...data.columns.names import names_a_category, names_an_identifier
from ..context import QueryContext
from .study import Inestimable, Study

_FEWEST_CLUSTERS, _FEW_CLUSTERS = 4, 15
_SHARED = 0.3
"""The share of the cause's variation that must lie between a column's groups for them to count as clusters."""


def clustered(context: QueryContext, study: Study) -> Study:
    table, cause = context.table, study.contrast.cause.name
    if timeline := table.timeline:
        groups = timeline.blocks()[study.rows]
        count = len(np.unique(groups))
        by_unit = timeline.unit_count > 1 and np.array_equal(groups, timeline.units[study.rows])
        said = f"The interval counts {count:,} {'units' if by_unit else 'stretches of time'}, not rows, as independent."
        few = count < _FEW_CLUSTERS
        return _checked(replace(study, groups=groups)).saying(*[said] * (not few), warning=said * few)
    if found := _assigned_together(context, study):
        name, groups, share = found
        alike = "is the same" if share > 0.999 else "is much alike"
        warning = f"{cause} {alike} within each {name}, so the interval counts {groups.max() + 1:,} of those, not rows."
        return _checked(replace(study, groups=groups)).saying(warning=warning)
    return study


def _checked(study: Study) -> Study:
    assert study.groups is not None
    cause, ends = study.contrast.cause, study.contrast.ends
    for code in ends if ends and cause.levels else ():
        if len(np.unique(study.groups[study.x == code])) == 1:
            raise Inestimable(
                f"all rows with {cause.name} {cause.written(code)} belong to one unit or stretch of time, whose own "
                "level cannot be told from the effect"
            )
    return study


def _assigned_together(context: QueryContext, study: Study) -> tuple[str, np.ndarray, float] | None:
    """A column, such as the store, whose groups got the cause as wholes (Abadie et al., 2023)."""
    table, cause, found = context.table, study.contrast.cause.name, []
    apart = {cause, study.contrast.outcome.name, *study.names, *context.graph.descendants(cause)}
    x = study.x if not study.contrast.cause.levels else 1.0 * (study.x == study.x[0])
    for column in table.columns:
        named = names_an_identifier(column.name) or names_a_category(column.name)
        if column.name in apart or not (named or column.kind in (Kind.CATEGORICAL, Kind.TEXT)):
            continue
        if column.name in context.graph.nodes and context.graph.children(column.name) == (cause,):
            continue  # the graph says that it only assigns the cause, and has no bearing on the outcome
        groups = pd.factorize(table.frame[column.name].iloc[study.rows], use_na_sentinel=False)[0]
        sizes = np.bincount(groups)
        if _FEWEST_CLUSTERS <= len(sizes) <= len(x) / 2:
            inside = x - (np.bincount(groups, x) / sizes)[groups]
            share = 1 - inside @ inside / (len(x) - len(sizes)) / x.var(ddof=1)
            found.append((round(float(share), 2), -len(sizes), column.name, share, groups))
    if not found or max(found)[0] < _SHARED:
        return None
    *_, name, share, groups = max(found)
    return name, groups, share
