"""The charts of the Experiments page. A contender keeps its colour from chart to chart."""

import textwrap
from statistics import pstdev
from typing import Any

import plotly.graph_objects as go

from core.experiments import MEASURES, Correlation, Results, edge_title, standing

from ..common.charts import BAD, GOOD, NEUTRAL, PRIMARY, WARN
from ..common.text import chart_text

MOST_EDGES = 40
_PALETTE = (PRIMARY, GOOD, WARN, BAD, "#2f9fd0", "#b266d9", NEUTRAL, "#d9669f")
_SYMBOLS = ("circle-open", "square-open", "diamond-open", "triangle-up-open", "x-thin-open")
_ERRORS = {"missing": NEUTRAL, "extra": BAD, "reversed": WARN, "unoriented": PRIMARY}


def _colours(results: Results) -> dict[str, str]:
    contenders = results.heading.plan.contenders[::-1]
    return {contender.title: _PALETTE[place % len(_PALETTE)] for place, contender in enumerate(contenders)}


def _rows(figure: go.Figure, titles: list[str]) -> None:
    """Name the rows 0, 1, 2, ... from the top. Names as categories would merge two that are shortened alike."""
    ticks = [chart_text(title if len(title) <= 60 else f"{title[:29]}…{title[-29:]}") for title in titles]
    figure.update_yaxes(
        tickvals=list(range(len(ticks))), ticktext=ticks, range=[len(ticks) - 0.5, -0.5], showgrid=False, zeroline=False
    )


def _bars(lengths: list[Any], colour: str | list[str], **options: Any) -> go.Bar:
    """One bar in each of the `_rows`."""
    return go.Bar(x=lengths, y=list(range(len(lengths))), orientation="h", marker_color=colour, **options)


def distances(results: Results) -> go.Figure:
    figure, scores = go.Figure(), [row.score for row in results.accuracy]
    places, totals = list(range(len(scores))), [score.shd for score in scores]
    for kind, colour in _ERRORS.items():
        counts = [getattr(score, kind) for score in scores]
        figure.add_trace(_bars(counts, colour, name=kind.capitalize(), hovertemplate=f"%{{x}} {kind}<extra></extra>"))
    labels = [f"<b> {total}</b>" for total in totals]
    figure.add_scatter(
        x=totals, y=places, text=labels, mode="text", textposition="middle right", showlegend=False, hoverinfo="skip"
    )
    _rows(figure, [row.title for row in results.accuracy])
    figure.update_xaxes(title="Edges wrong (structural Hamming distance)", range=[0, max(totals) * 1.1 + 1])
    return figure.update_layout(barmode="stack", bargap=0.35, legend_traceorder="normal")


def precision_and_recall(results: Results) -> go.Figure:
    figure = go.Figure()
    for measure, colour in (("precision", PRIMARY), ("recall", GOOD)):
        shares = [getattr(row.score, measure) for row in results.accuracy]
        hover = f"{measure} %{{x:.0%}}<extra></extra>"
        figure.add_trace(_bars(shares, colour, name=measure.capitalize(), hovertemplate=hover))
    _rows(figure, [row.title for row in results.accuracy])
    figure.update_xaxes(title="Share of edges, direction included", range=[0, 1.02], tickformat=".0%", showgrid=True)
    return figure.update_layout(bargap=0.35)


def unique_graphs(results: Results) -> go.Figure:
    figure, colours = go.Figure(), _colours(results)
    for place, row in enumerate(results.reproducibility):
        figure.add_scatter(
            x=[agreement.iteration for agreement in row.iterations],
            y=[agreement.unique for agreement in row.iterations],
            name=chart_text(row.contender.title),
            mode="lines+markers",
            line_color=colours[row.contender.title],
            marker={"symbol": _SYMBOLS[place % len(_SYMBOLS)], "size": 11, "line_width": 2},  # lines often coincide
            hovertemplate="%{y} at iteration %{x}",
        )
    runs = max(row.runs for row in results.reproducibility)
    last = max(len(row.iterations) for row in results.reproducibility)
    figure.update_xaxes(title="Iteration", dtick=1, range=[0.7, last + 0.3])
    figure.update_yaxes(title="Unique graphs", range=[0, runs + 0.5], dtick=max(1, runs // 5))
    return figure.update_layout(showlegend=True)


def ratios(results: Results) -> go.Figure:
    rows, colours = results.reproducibility, _colours(results)
    shares, fills = [row.ratio for row in rows], [colours[row.contender.title] for row in rows]
    figure = go.Figure(_bars(shares, fills, texttemplate="%{x:.2f}", textposition="outside", hoverinfo="skip"))
    _rows(figure, [row.contender.title for row in rows])
    figure.update_xaxes(title="0: no two runs agree · 1: all agree", range=[0, 1.12], tickvals=[0, 0.25, 0.5, 0.75, 1])
    return figure.update_layout(bargap=0.45)


def edge_frequencies(results: Results) -> tuple[go.Figure, int]:
    """The figure, and the number of edges in all. It shows those on which the runs disagree most."""
    truth, columns = results.heading.truth, results.reproducibility
    shares = {(edge, True): [0.0] * len(columns) for edge in (truth.edges if truth else ())}
    for place, row in enumerate(columns):
        for found in row.edges:
            shares.setdefault((found.edge, found.directed), [0.0] * len(columns))[place] = found.share
    doubtful = sorted(shares, key=lambda link: (-max(s * (1 - s) for s in shares[link]), -pstdev(shares[link]), link))
    shown = sorted(
        doubtful[:MOST_EDGES], key=lambda link: (standing(link[0], link[1], truth) != "true", -sum(shares[link]), link)
    )
    figure = go.Figure().add_heatmap(
        z=[shares[link] for link in shown],
        text=[[f"{share:.0%}" if share else "" for share in shares[link]] for link in shown],
        texttemplate="%{text}",
        textfont={"size": 12, "color": "#1c2033"},  # on cells that are light in either theme
        colorscale=[[0, "rgba(138,144,168,0.08)"], [0.004, "#f1f2fd"], [1, "#9da1f5"]],
        zmin=0,
        zmax=1,
        showscale=False,
        xgap=3,
        ygap=2,
        hoverinfo="skip",
    )
    _rows(figure, [edge_title(*link) + (f" ({standing(*link, truth)})" if truth else "") for link in shown])
    heads = ["<br>".join(map(chart_text, textwrap.wrap(row.contender.title, 20))) for row in columns]
    figure.update_xaxes(tickvals=list(range(len(heads))), ticktext=heads, side="top", tickangle=0)
    return figure, len(shares)


def tokens(results: Results) -> go.Figure:
    figure, colours = go.Figure(), _colours(results)
    for place, row in enumerate(results.depth):
        figure.add_box(
            x=row.tokens,
            y0=place,
            orientation="h",
            marker_color=colours[row.contender.title],
            boxpoints="all",
            pointpos=0,
            jitter=0.6,
            hoverinfo="x",
        )
    _rows(figure, [row.contender.title for row in results.depth])
    return figure.update_xaxes(title="Tokens in one analysis", rangemode="tozero").update_layout(showlegend=False)


def against_tokens(results: Results, correlation: Correlation) -> go.Figure:
    figure, colours = go.Figure(), _colours(results)
    for row in results.depth:
        if row.contender.method is correlation.method:
            figure.add_scatter(
                x=[row.mean_tokens],
                y=[getattr(row, correlation.measure)],
                name=chart_text(row.contender.model),
                mode="markers",
                marker={"size": 14, "color": colours[row.contender.title]},
            )
    figure.update_xaxes(title="Mean tokens in an analysis")
    return figure.update_yaxes(title=MEASURES[correlation.measure], rangemode="tozero")
