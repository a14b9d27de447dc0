"""What stands under an effect: its checks, for whom it is largest, and whether the groups can be compared."""

from html import escape

import plotly.graph_objects as go
import streamlit as st

from core.answers import Answer, EffectEstimate, Overlap, Segments

from ..common import charts, text
from . import plots

_MOST_BALANCED = 12
_WELL_BALANCED = 0.1


def checks(effect: EffectEstimate) -> None:
    if not effect.checks:
        return
    rows = "".join(
        f'<li class="cf-{"good" if check.passed else "warn"}"><i>{"✓" if check.passed else "!"}</i>'
        f"<b>{escape(check.name)}</b><span>{escape(check.sentence)}</span></li>"
        for check in effect.checks
    )
    text.label("Checks")
    st.html(f'<ul class="cf-checks">{rows}</ul>')
    text.paragraph("A check can expose an unsound estimate. None can show that nothing is confounded.", muted=True)


def segments(answer: Answer, found: Segments, key: str) -> None:
    text.paragraph(found.sentence)
    if found.values:
        plots.intervals(found.values, answer.measure, key)


def suggested(answer: Answer, effect: EffectEstimate) -> None:
    for place, found in enumerate(effect.suggested_segments):
        segments(answer, found, f"answer-suggested-{place}")
    if not effect.suggested_segments:
        text.paragraph(
            "No split of the variables held fixed showed a difference that other rows confirmed. That does not prove "
            "that the effect is the same for all. To look at one column, choose it under “For whom, and how”.",
            muted=True,
        )


def comparison(effect: EffectEstimate, overlap: Overlap) -> None:
    left, right = st.columns(2, gap="medium")
    levels = [f"{effect.cause} “{level}”" for level in effect.levels]
    with left:
        text.paragraph("Overlap: the groups can be compared where both have bars.", muted=True)
        charts.show(_overlap(overlap, levels), "answer-overlap", 300)
    with right:
        text.paragraph("Balance: weighting should bring each gap close to zero.", muted=True)
        charts.show(_balance(overlap), "answer-balance", 300)


def _overlap(overlap: Overlap, levels: list[str]) -> go.Figure:
    """One group above the line and the other below. The square root keeps a thin tail visible."""
    width = overlap.bins[1]
    middles, figure = [edge + width / 2 for edge in overlap.bins[:-1]], go.Figure()
    for shares, name, sign, colour in (
        (overlap.end, levels[1], 1, charts.PRIMARY),
        (overlap.start, levels[0], -1, charts.NEUTRAL),
    ):
        hover = {"hovertext": [f"{share:.1%} of the group" for share in shares], "hoverinfo": "text"}
        heights = [sign * share**0.5 for share in shares]
        figure.add_bar(
            x=middles, y=heights, width=0.9 * width, name=text.chart_text(name), marker_color=colour, **hover
        )
    ticks = (-1, -0.7071, -0.4472, -0.2236, 0, 0.2236, 0.4472, 0.7071, 1)
    figure.update_yaxes(tickvals=ticks, ticktext=[f"{tick**2:.0%}" for tick in ticks], title="Share of the group")
    figure.update_xaxes(
        title=text.chart_text(f"Chance of {levels[1]}, given the variables held fixed"), tickformat=".0%"
    )
    return figure.update_layout(barmode="overlay")


def _balance(overlap: Overlap) -> go.Figure:
    gaps = overlap.balance[:_MOST_BALANCED]
    rows, figure = list(range(len(gaps))), go.Figure()
    for name, sizes, marker in (
        ("As recorded", [gap.before for gap in gaps], {"color": charts.NEUTRAL, "symbol": "circle-open"}),
        ("Weighted", [gap.after for gap in gaps], {"color": charts.PRIMARY}),
    ):
        figure.add_scatter(x=sizes, y=rows, mode="markers", name=name, marker=marker | {"size": 10}, hoverinfo="x")
    figure.update_traces(cliponaxis=False)
    figure.add_vrect(0, _WELL_BALANCED, fillcolor=charts.GOOD, opacity=0.12, line_width=0)
    labels = [plots.axis_label(gap.variable) for gap in gaps]
    figure.update_yaxes(tickvals=rows, ticktext=labels, range=(len(gaps) - 0.5, -0.5), automargin=True, zeroline=False)
    return figure.update_xaxes(
        title="Gap between the groups, in standard deviations", rangemode="tozero", showgrid=True
    )
