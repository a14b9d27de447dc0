"""Every test behind the verdict, with the shuffled-graph benchmark once it has followed."""

import streamlit as st

from core.projects import Shuffling
from core.wording import arrow, listed

from ..common import text
from ..graph import verdict
from .state import Desk

_POLL_SECONDS = 0.5


def show(desk: Desk) -> None:
    report, shuffling = desk.report, desk.tab.shuffling
    verdict.banner(report)
    if report.unoriented:
        edges = listed((arrow(*edge) for edge in report.unoriented), len(report.unoriented))
        text.callout(
            "Edges whose direction these tests cannot tell",
            f"{edges}. For each, some graph with that arrow turned round makes exactly the same claims.",
        )
    text.bullets(report.notes, "Bear in mind", muted=True)
    done = bool(shuffling and shuffling.wait(0))
    with st.container():
        if not shuffling:
            text.paragraph("Shuffled graphs would take hours with DoWhy's test. Choose another under Options.", True)
        elif not done:
            shuffling.hurry()
            _waiting(shuffling)
        elif shuffling.error:
            text.callout("The comparison with shuffled graphs failed", shuffling.error, "bad")
    verdict.details(report, shuffling.result if shuffling and done else None)


@st.fragment(run_every=_POLL_SECONDS)
def _waiting(shuffling: Shuffling) -> None:
    if shuffling.wait(0):
        st.rerun()
    text.progress("Comparing the graph with shuffled copies of itself. You can go on editing.", None)
