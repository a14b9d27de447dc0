"""An answer's course over time: its curves, or its event study."""

from collections.abc import Sequence

import plotly.graph_objects as go
import streamlit as st

from core.answers import Answer, OverTime, Point, number

from ..common import charts, text


def show(answer: Answer, time: OverTime) -> None:
    for column, (title, points) in zip(st.columns(len(time.curves), gap="medium"), time.curves.items(), strict=True):
        with column:
            text.label(title)
            figure = _events(points) if time.events else _band(points)
            figure.add_hline(0, line={"color": charts.NEUTRAL, "width": 1, "dash": "dash"})
            figure.update_xaxes(title=time.axis, dtick=-(-len(points) // 12), zeroline=False)
            figure.update_yaxes(title=text.chart_text(f"Change in {answer.asked.outcome}"[:36]), zeroline=False)
            charts.show(figure.update_layout(showlegend=False), f"answer-time-{title.replace(' ', '-')}", 280)


def _dots(points: Sequence[Point], colour: str, mode: str) -> go.Scatter:
    return go.Scatter(
        x=[point.lag for point in points],
        y=[point.value for point in points],
        mode=mode,
        line={"color": colour, "width": 3},
        marker={"color": colour, "size": 8},
        hovertext=[f"{p.lag}: {number(p.value, True)} ({number(p.low)} to {number(p.high)})" for p in points],
        hoverinfo="text",
    )


def _band(points: Sequence[Point]) -> go.Figure:
    lags, ends = [point.lag for point in points], [*(p.high for p in points), *(p.low for p in reversed(points))]
    shade = go.Scatter(x=lags + lags[::-1], y=ends, fill="toself", fillcolor=charts.PRIMARY, opacity=0.2, mode="none")
    return go.Figure([shade.update(hoverinfo="skip"), _dots(points, charts.PRIMARY, "lines+markers")])


def _events(points: Sequence[Point]) -> go.Figure:
    """Before the start, in grey, the dots should lie near zero."""
    figure = go.Figure()
    for colour, started in ((charts.NEUTRAL, False), (charts.PRIMARY, True)):
        side = [point for point in points if (point.lag >= 0) == started]
        whiskers = {
            "array": [point.high - point.value for point in side],
            "color": colour,
            "thickness": 1.5,
            "width": 0,
        }
        figure.add_trace(_dots(side, colour, "markers").update(error_y=whiskers))
    return figure.add_vline(-0.5, line={"color": charts.NEUTRAL, "width": 1, "dash": "dot"}, annotation_text="Start")
