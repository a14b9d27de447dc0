"""The connection test, which runs in the background."""

import secrets

import streamlit as st

from core.jobs import start_job
from core.llm import TEST_NAMES, TEST_QUESTION, Model, ModelChoice, check_connection

from ..common import background, text
from ..model import consent

_TEST = "connection-test"


def start(chosen: ModelChoice) -> None:
    def begin(model: Model | None) -> None:
        if model:
            if earlier := st.session_state.get(_TEST):
                earlier[1].cancel()
            job = start_job(f"{_TEST} {secrets.token_hex()}", lambda job: check_connection(model, job))
            st.session_state[_TEST] = chosen.provider, job

    consent.then(chosen, begin, preview=None)


def outcome(provider: str) -> None:
    """Of the last test, if that was of this provider; else what a test would send."""
    tested, job = st.session_state.get(_TEST, ("", None))
    if provider == "light" and tested != provider:
        text.paragraph("The test asks it which comes first: {} or {}.".format(*TEST_NAMES), muted=True)
    elif not job or tested != provider:
        question = " / ".join(TEST_QUESTION.splitlines())
        text.paragraph(f"The test sends nothing of yours, only this: “{question}”", muted=True)
    elif not job.wait(0):
        background.progress(job, "cancel-connection-test")
    elif job.error:
        text.callout("The test failed", job.error, "bad")
    elif job.result:
        text.callout("The connection works", str(job.result), "good")
