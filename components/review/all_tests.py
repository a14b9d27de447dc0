"""Every test behind the verdict, with the shuffled-graph benchmark once it has followed."""

import streamlit as st

from core.wording import arrow, listed

from ..common import background, text
from ..graph import verdict
from .state import ReviewState


def show(state: ReviewState) -> None:
    report, permutation_job = state.report, state.permutation_job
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
            background.waiting(permutation_job, "Comparing the graph with shuffled copies. You can go on editing.")
        elif permutation_job.error:
            text.callout("The comparison with shuffled graphs failed", permutation_job.error, "bad")
    verdict.details(report, permutation_job.result if permutation_job and done else None)
