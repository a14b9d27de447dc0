"""What every chart shares."""

import plotly.graph_objects as go
import streamlit as st

# Mid-tones that read on both the light and the dark background.
PRIMARY, BAD, GOOD, WARN, NEUTRAL = "#666bea", "#e45252", "#22a877", "#dd8f1a", "#8a90a8"


def show(figure: go.Figure, key: str, height: int = 260) -> None:
    """Any user's text in the figure must have gone through `text.chart_text`."""
    figure.update_layout(
        height=height,
        margin={"l": 4, "r": 4, "t": 28, "b": 4},
        legend={"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
        dragmode=False,
    )
    st.plotly_chart(figure, key=key, height=height, config={"displayModeBar": False})
