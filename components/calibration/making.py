"""Making a new calibration, in the background."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from core import direction
from core.direction import FAMILIES, ScoreSet
from core.errors import InputError
from core.jobs import Job, running_job, start_job
from core.llm import Model, first_requests

from ..common import background, text
from ..model import consent, model_picker

_JOB, _MADE = "calibration-job", "calibration-made"
_PREVIEWED_PAIRS = 3
_Work = Callable[[Model | None, Job], ScoreSet]


def made() -> list[ScoreSet]:
    """Those made in this tab."""
    return st.session_state.setdefault(_MADE, [])


def _job() -> Job | None:
    """A tab that was reloaded finds the job again."""
    if job := running_job(_JOB):
        st.session_state[_JOB] = job
    return st.session_state.get(_JOB)


def take_result() -> ScoreSet | None:
    """The calibration that has just been made, once."""
    if (job := _job()) and job.wait(0) and isinstance(job.result, ScoreSet):
        made().append(st.session_state.pop(_JOB).result)
        return job.result
    return None


def status() -> None:
    with st.container(key="calibration-status"):
        if job := _job():
            if job.error:
                text.callout("The calibration failed", job.error, "bad")
            elif job.wait(0) and not job.result:
                text.callout(
                    "", "Cancelled. The model's answers so far are kept, so starting again is quicker.", "warn"
                )
            else:
                background.progress(job, "cancel-calibration")


def button(shown: ScoreSet) -> None:
    busy = running_job(_JOB) is not None
    with st.popover("New calibration", icon=":material/add:", disabled=busy, key="calibration-new", on_change="rerun"):
        simulated, own, again = st.tabs(["Simulated pairs", "Your own pairs", "Another model"], width=440)
        with simulated:
            _simulated()
        with own:
            _own()
        with again:
            text.paragraph(f"Puts the names of the {shown.title} to the chosen model. The data's scores stay.", True)
            _start("Ask the model", lambda model, job: _asked_again(shown, model, job))
    model_picker.picker(disabled=busy)
    if pending := st.session_state.pop("calibration-pending", None):
        work, uses_model, sample = pending

        def begin(model: Model | None) -> None:
            st.session_state[_JOB] = start_job(_JOB, lambda job: _evaluated(work(model, job), job))

        preview = consent.PromptPreview(
            "calibration",
            lambda model: first_requests(lambda asked: sample(asked, Job()), model),
            "the two names and the context of each pair",
            "Later prompts swap the two options, ask how sure it is, and ask the same of each further pair.",
        )
        model_picker.with_model(begin, uses_model, preview)


def _evaluated(scores: ScoreSet, job: Job) -> ScoreSet:
    """The table is remembered, so the page need not wait for it."""
    job.status("Fitting every variant, fold by fold")
    direction.table(scores)
    return scores


def _start(label: str, work: _Work, uses_model: bool = True, sample: _Work | None = None) -> None:
    """``sample`` is a quicker piece of work that asks a model the same at first."""
    pending = {"calibration-pending": (work, uses_model, sample or work), "calibration-new": False}
    st.button(label, type="primary", on_click=st.session_state.update, args=(pending,))


def _simulated() -> None:
    text.paragraph("Their names mean nothing, so this calibrates the data's scores alone.", muted=True)
    families = st.pills(
        "Kinds of pair",
        list(FAMILIES),
        selection_mode="multi",
        default=list(FAMILIES),
        format_func=lambda f: FAMILIES[f][0],
    )
    with st.container(horizontal=True):
        count = st.number_input("Pairs", 10, 2000, 100, 10, width=130)
        rows = st.number_input("Rows in each", 50, 5000, 500, 50, width=130)
        seed = st.number_input("Seed", 0, 2**32 - 1, 0, width=130)

    def work(_: Model | None, job: Job) -> ScoreSet:
        pairs = direction.simulated_pairs(families, count, rows, seed)
        return direction.score_pairs(pairs, f"{count:,} simulated pairs of {rows:,} rows", None, seed, job)

    _start("Simulate and score", work, uses_model=False)


def _own() -> None:
    text.paragraph(
        "Upload index.csv with each pair's file, loose or zipped. The index has the columns file and truth (x->y or "
        "y->x), and may have x_name, y_name, context, weight and group. A pair's file has the columns x and y.",
        muted=True,
    )
    uploads = st.file_uploader("The index and the pairs", accept_multiple_files=True, label_visibility="collapsed")

    def work(model: Model | None, job: Job, most: int | None = None) -> ScoreSet:
        pairs = direction.read_uploads([(upload.name, upload.getvalue()) for upload in uploads])[:most]
        return direction.score_pairs(pairs, f"{len(pairs):,} uploaded pairs", model, 0, job)

    _start("Score the pairs", work, sample=partial(work, most=_PREVIEWED_PAIRS))


def _asked_again(shown: ScoreSet, model: Model | None, job: Job) -> ScoreSet:
    if model is None:
        raise InputError("No model is chosen. Choose one beside New calibration.")
    return direction.with_votes_of(model, shown, job)
