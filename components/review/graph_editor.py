"""The canvas on which the graph is edited."""

from functools import partial

import streamlit as st

from core.graph import Positions
from core.projects import placed

from ..common import session
from ..graph import canvas, edits
from ..graph.scene import scene_of
from .state import EDGE, VIOLATIONS, Desk

HEIGHT = "max(400px, 100vh - 245px)"
_ACTIONS = ("accept", "orient", "orient_back", "reject", "unlink", "reverse", "delete", "undecide", "unconfound")


def show(desk: Desk) -> None:
    review, tab = desk.review, desk.tab
    violation = desk.violation if tab.panel == VIOLATIONS else None
    edge = desk.hidden_pair or (desk.facts.edge if desk.facts else None)
    scene = scene_of(
        review.graph,
        desk.positions,
        desk.report,
        review,
        unsure=[evidence.edge for evidence in review.evidence if evidence.unsure],
        unoriented=desk.report.unoriented,
        actions=_ACTIONS,
        selected=violation.pair if violation else edge if tab.panel == EDGE else None,
        selected_style="violation" if violation else tab.style,
        highlighted=violation.pair if violation else (),
        accounted=violation.given if violation else (),
        cycle=edits.refused_cycle(desk.project),
    )
    canvas.show(scene, session.key("review-canvas"), partial(_handle, desk), HEIGHT, editable=True)
    with st.container(key="put-back"):
        if tab.untidied:
            st.button("Put the variables back", size="medium", on_click=_move, args=(desk, tab.untidied))


def _handle(desk: Desk, event: canvas.Event) -> None:
    project, tab = desk.project, desk.tab
    if event.action == "tidy":
        tab.rearrange(project, placed(project.review.graph))
    elif event.action == "move":
        _move(desk, event.positions or {})
    elif event.action == "select" and event.edge:
        tab.look_at(event.edge, event.style)
    elif event.edge:
        _move(desk, {})
        if edits.apply(project, event.action, event.edge):
            tab.look_at(event.edge)


def _move(desk: Desk, moved: Positions) -> None:
    """Also pins the variables that have no saved place yet, where the user sees them."""
    saved = desk.project.positions
    if changes := {name: place for name, place in desk.positions.items() if name not in saved} | moved:
        session.attempt(desk.project.move, changes)
    desk.tab.untidied = None
