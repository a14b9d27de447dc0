"""An iteration's causal order in a line or two, with what moved since the iteration before."""

from collections.abc import Sequence
from html import escape

import streamlit as st

from core.discovery import Iteration
from core.projects import OrderSummary, order_summary

from ..common import text


def summary(iterations: Sequence[Iteration], shown: Iteration) -> OrderSummary:
    return order_summary(shown.order, iterations[shown.number - 2].order if shown.number > 1 else None)


def show(iterations: Sequence[Iteration], shown: Iteration) -> None:
    brief = summary(iterations, shown)
    if not (brief.stages or brief.moved):
        return
    stages = (
        f'<li title="{escape(", ".join(names))}">{", ".join(_name(*entry) for entry in stage)}</li>'
        for stage, names in zip(brief.stages, shown.order.names, strict=True)
    )
    with st.container(gap="xsmall"):
        st.html(f'<p class="cf-label">What came first</p><ol class="cf-order">{"".join(stages)}</ol>')
        if brief.moved:
            text.paragraph(brief.moved, muted=True)


def _name(name: str, shift: str) -> str:
    return f"<mark>{escape(name)}</mark>" if shift else escape(name)
