"""Every test behind the verdict, with the shuffled-graph benchmark once it has followed."""

import streamlit as st

from core.projects import PermutationJob
from core.wording import arrow, listed

from ..common import text
from ..graph import verdict
from .state import ReviewState

_POLL_SECONDS = 0.5


def show(state: ReviewState) -> None:
    report, permutation_job = state.report, state.tab.permutation_job
    verdict.banner(report)
    if report.unoriented:
        edges = listed((arrow(*edge) for edge in report.unoriented), len(report.unoriented))
        text.callout(
            "Edges whose direction these tests cannot tell",
            f"{edges}. For each, some graph with that arrow turned round makes exactly the same claims.",
        )
    text.bullets(report.notes, "Bear in mind", muted=True)
    done = bool(permutation_job and permutation_job.wait(0))
    with st.container():
        if not permutation_job:
            text.paragraph("Shuffled graphs would take hours with DoWhy's test. Choose another under Options.", True)
        elif not done:
            permutation_job.hurry()
            _waiting(permutation_job)
        elif permutation_job.error:
            text.callout("The comparison with shuffled graphs failed", permutation_job.error, "bad")
    verdict.details(report, permutation_job.result if permutation_job and done else None)


@st.fragment(run_every=_POLL_SECONDS)
def _waiting(permutation_job: PermutationJob) -> None:
    if permutation_job.wait(0):
        st.rerun()
    text.progress("Comparing the graph with shuffled copies of itself. You can go on editing.", None)
