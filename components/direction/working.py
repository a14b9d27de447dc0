"""Background work on the Direction and Calibration pages."""

import time

import streamlit as st

from core.jobs import Job

from ..common import text


@st.fragment(run_every=0.3)
def progress(job: Job, key: str) -> None:
    """Only this part polls. The page is drawn again when the job ends."""
    if job.wait(0):
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        clock = time.strftime("%M:%S", time.gmtime(time.monotonic() - job.started))
        text.progress("Stopping" if job.cancelled() else job.message, job.fraction, clock)
        st.button("Cancel", key, icon=":material/stop:", on_click=job.cancel, disabled=job.cancelled())
    if job.text:
        text.callout("", job.text, "model", writing=True)
