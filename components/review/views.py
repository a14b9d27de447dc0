"""How each view of the Review page arranges its parts."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from core.projects import Project, Review, lacks_time

from ..common import text
from ..graph import edits
from . import all_tests, comparison, edge_table, graph_editor, history, panel, rules, verdict_panel
from .state import ReviewState, callback


def _beside_panel(main: Callable[[ReviewState], None], state: ReviewState) -> None:
    left, right = st.columns([8, 5], gap="medium")
    with left, st.container(gap="xsmall", key="review-main"):
        main(state)
        verdict_panel.last_edit(state)
    with right, st.container(key="review-side"):
        panel.show(state)


VIEWS: dict[str, Callable[[ReviewState], None]] = {
    "Graph": partial(_beside_panel, graph_editor.show),
    "Edge table": partial(_beside_panel, edge_table.show),
    "Rules": rules.show,
    "History": history.show,
    "Compare": comparison.show,
    "Tests": all_tests.show,
}


def stop_without_time(project: Project) -> None:
    """Delays cannot be tested once the time column is gone, so the page offers the two ways out."""
    if lacks_time(project.review.graph, project.table):
        body = "Name the time column on the Data page, or take those edges out. Undo brings them back."
        text.callout("The graph has edges with a delay, but the table has no time column", body, "warn")
        st.page_link("pages/data.py", label="Go to Data", icon=":material/arrow_forward:")
        arguments = (project, "Took out the edges with a delay", Review.without_delays)
        st.button("Take out the edges with a delay", on_click=callback(edits.change, *arguments))
        st.stop()


def show(view: str, state: ReviewState) -> None:
    if not state.review.graph.nodes:
        text.callout("No variables are chosen", "Choose the columns to analyse on the Data page.")
        st.page_link("pages/data.py", label="Go to Data", icon=":material/arrow_forward:")
        return
    with st.container(key=f"review-{view.lower().replace(' ', '-')}"):
        VIEWS[view](state)
