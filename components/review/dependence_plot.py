"""A picture of the relation between two variables, once others are accounted for."""

import textwrap

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from core.falsification import Axis, Falsifier
from core.graph import Edge
from core.wording import listed

from ..common import background, charts, text

_BINS, _LEAST_IN_BIN = 12, 15


def show(falsifier: Falsifier, pair: Edge, given: tuple[str, ...], key: str) -> None:
    subject = falsifier, pair, given
    dependence = background.computed("Drawing the plot", subject, lambda: falsifier.dependence(*pair, given))
    if not dependence.shown:
        text.paragraph(dependence.note, muted=True)
        return
    x, y = dependence.x, dependence.y
    if x.labels and y.labels:
        figure, reading = _shares(x, y), "Unrelated variables would give bars that are divided alike."
    elif x.labels or y.labels:
        figure, reading = _boxes(x, y), "Unrelated variables would give boxes that are alike."
    else:
        figure, reading = _cloud(x, y), "Unrelated variables would give a level band of even width."
    figure.update_layout(xaxis_title=_title(x, 60), yaxis_title=_title(y, 26))
    charts.show(figure, key, height=230)
    if (x.adjusted or y.adjusted) and not dependence.given:
        reading += " Adjusted: what the tests always hold fixed is taken out."
    elif x.adjusted or y.adjusted:
        always = ", with what the tests always hold fixed" * bool(falsifier.table.timeline)
        reading += f" Adjusted: what {listed(dependence.given, 3)} can explain is taken out{always}."
    elif dependence.given:
        reading += f" The test accounts for {listed(dependence.given, 3)}; this plot does not."
    text.paragraph(f"{reading} {dependence.note}".strip(), muted=True)


def _title(axis: Axis, width: int) -> str:
    name = axis.name if axis.adjusted else axis.title
    lines = textwrap.wrap(text.timed(name) + " (adjusted)" * axis.adjusted, width, max_lines=3, placeholder="…")
    return "<br>".join(map(text.chart_text, lines))


def _cloud(x: Axis, y: Axis) -> go.Figure:
    """The points, with the median and the middle half of each slice: a change of spread shows as well as a trend."""
    points = pd.DataFrame({"x": x.values, "y": y.values})
    dots = {"color": charts.NEUTRAL, "size": 4, "opacity": 0.35}
    figure = go.Figure(go.Scatter(x=points.x.to_numpy(), y=points.y.to_numpy(), mode="markers", marker=dots))
    count = max(2, min(_BINS, len(points) // _LEAST_IN_BIN))
    slices = points.groupby(np.floor(points.x.rank(method="min").sub(1) * count / len(points)))
    middle, band = slices.x.median(), {"mode": "lines", "line": {"width": 0}}
    figure.add_scatter(x=middle, y=slices.y.quantile(0.25), **band)
    figure.add_scatter(x=middle, y=slices.y.quantile(0.75), fill="tonexty", fillcolor="rgba(102,107,234,.28)", **band)
    figure.add_scatter(x=middle, y=slices.y.median(), mode="lines", line={"color": charts.PRIMARY, "width": 3})
    return figure.update_traces(hoverinfo="skip").update_layout(showlegend=False)


def _levels(axis: Axis) -> dict[str, object]:
    """Levels are plotted by number, so that Plotly reads none of them as a date, a number or markup."""
    return {"tickvals": list(range(len(axis.levels))), "ticktext": [text.chart_text(level) for level in axis.levels]}


def _places(axis: Axis) -> np.ndarray:
    return pd.Categorical(axis.labels, axis.levels).codes if axis.labels else np.array(axis.values)


def _boxes(x: Axis, y: Axis) -> go.Figure:
    box = go.Box(x=_places(x), y=_places(y), orientation="v" if x.labels else "h", marker_color=charts.PRIMARY)
    figure = go.Figure(box).update_traces(hoverinfo="skip", marker_size=3)
    return figure.update_xaxes(_levels(x)) if x.labels else figure.update_yaxes(_levels(y))


def _shares(x: Axis, y: Axis) -> go.Figure:
    shares = pd.crosstab(_places(x), _places(y), normalize="index")
    bars = [
        go.Bar(x=shares.index, y=shares[code], name=text.chart_text(y.levels[code]), hovertemplate="%{y:.0%}")
        for code in shares.columns
    ]
    return go.Figure(bars).update_layout(barmode="stack", xaxis=_levels(x), yaxis_tickformat=".0%", showlegend=True)
