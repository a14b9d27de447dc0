"""The probability of an edge's direction, in one line for its card: the run's, or else that of the pair alone."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.direction import MODEL, Judgement, at_hand, calibration_for, percent, weigh
from core.graph import Edge
from core.projects import Project

from ..common import background, text
from .asking import ready_model


def of_the_run(project: Project, edge: Edge, sentence: str) -> None:
    with _line():
        text.paragraph(sentence, strong=True)
        _see_why(project, edge)


def show(project: Project, edge: Edge) -> None:
    table, knowledge, model = project.table, project.knowledge, ready_model()
    if not set(edge) <= set(table.names):
        return
    calibration = calibration_for(model)
    job = background.started(
        "direction-card",
        (table.digest, edge, knowledge, model and model.identity(), calibration.scores.digest),
        lambda _: weigh(at_hand(table, *edge, knowledge, model, brief=True), calibration),
    )
    with _line():
        if not job.wait(0):
            background.waiting(job, "Weighing the two directions…")
        elif isinstance(job.result, Judgement):
            text.paragraph(_sentence(job.result))
        else:
            text.paragraph(job.error, muted=True)
        _see_why(project, edge)


def _line() -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="direction-line")


def _see_why(project: Project, edge: Edge) -> None:
    st.page_link(
        "pages/direction.py",
        label="See why",
        icon=":material/compare_arrows:",
        query_params={"project": project.id, "x": edge[0], "y": edge[1]},
    )


def _sentence(judgement: Judgement) -> str:
    values = judgement.findings.values
    if not values:
        return "The two columns alone cannot tell this direction from its reverse."
    basis = "the two columns and the model" if MODEL in values else "the two columns alone"
    standing = "calibrated" if judgement.calibrated else "uncalibrated"
    return f"This direction rather than its reverse: {percent(judgement.probability)}, from {basis} ({standing})."
