"""The calibrated probability of an edge's direction, in one line for its card."""

import streamlit as st

from core.direction import MODEL, Judgement, at_hand, calibration_for, percent, weigh
from core.graph import Edge
from core.jobs import Job, Lane, start_job
from core.projects import Project

from ..common import session, text
from .asking import ready_model

_PATIENCE_SECONDS = 0.1


def show(project: Project, edge: Edge) -> None:
    table, knowledge, model = project.table, project.knowledge, ready_model()
    if not set(edge) <= set(table.names):
        return
    subject = repr((project.id, table.digest, edge, model and model.identity()))
    # The job of an earlier run is shown if it has ended, so that a slow machine does not start it over and over.
    waited_for, job = st.session_state.pop(session.key("direction-card"), ("", None))
    if waited_for != subject:
        job = start_job(
            f"direction-card {subject}",
            lambda _: weigh(at_hand(table, *edge, knowledge, model, brief=True), calibration_for(model)),
            Job(Lane.BRIEF),
        )
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="direction-line"):
        if not job.wait(_PATIENCE_SECONDS):
            st.session_state[session.key("direction-card")] = subject, job
            _waiting(job)
        elif isinstance(job.result, Judgement):
            text.paragraph(_sentence(job.result))
        else:
            text.paragraph(job.error, muted=True)
        st.page_link(
            "pages/direction.py",
            label="See why",
            icon=":material/compare_arrows:",
            query_params={"project": project.id, "x": edge[0], "y": edge[1]},
        )


@st.fragment(run_every=0.3)
def _waiting(job: Job) -> None:
    if job.wait(0):
        st.rerun()
    text.paragraph("Weighing the two directions…", muted=True)


def _sentence(judgement: Judgement) -> str:
    values = judgement.findings.values
    if not values:
        return "The two columns alone cannot tell this direction from its reverse."
    basis = "the two columns and the model" if MODEL in values else "the two columns alone"
    standing = "calibrated" if judgement.calibrated else "uncalibrated"
    return f"This direction rather than its reverse: {percent(judgement.probability)}, from {basis} ({standing})."
