"""The language model's part of the Direction page."""

from dataclasses import replace
from functools import partial

import streamlit as st

from core.direction import Calibration, Findings, Judgement, at_hand, calibration_for, consult, percent, weigh
from core.errors import InputError
from core.graph import Edge
from core.jobs import Job, start_job
from core.llm import Model, ModelChoice, first_requests, is_offered, open_model
from core.progress import Watcher
from core.projects import Project
from core.wording import arrow

from ..common import background, session, text
from ..model import consent, model_picker

_USUAL_LABEL = "What the language model says"


def ready_model() -> Model | None:
    """The chosen model, unless it is still to be downloaded. Nothing is loaded."""
    try:
        return open_model(model_picker.choice())
    except InputError:
        return None


def _jobs() -> dict[str, Job]:
    return st.session_state.setdefault(session.key("direction-asked"), {})


def _question(findings: Findings) -> str:
    """The same for both orders of the pair."""
    pair, chosen = findings.pair, model_picker.choice()
    return repr((sorted((pair.x.name, pair.y.name)), pair.context, chosen.name, chosen.api_base))


def judged(project: Project, pair: Edge, context: str, method: str) -> tuple[Judgement, Calibration]:
    """From the data, and from what the model has said so far. The model is not asked."""
    table, knowledge, model = project.table, project.knowledge, ready_model()
    calibration, compute = calibration_for(model), partial(background.computed, subject=background.AFRESH)
    found = _with_answer(compute("Scoring the pair", work=lambda: at_hand(table, *pair, knowledge, model, context)))
    return compute("Weighing the two directions", work=lambda: weigh(found, calibration, method)), calibration


def _with_answer(findings: Findings) -> Findings:
    """With what the model has said in this tab, its reason included."""
    job = _jobs().get(_question(findings))
    if not job or not isinstance(asked := job.result, Findings):
        return findings
    opinion = asked.opinion if asked.pair.x.name == findings.pair.x.name else asked.opinion.swapped()
    return replace(asked, pair=findings.pair, scores=findings.scores, opinion=opinion)


def panel(findings: Findings) -> None:
    question, chosen = _question(findings), model_picker.choice()
    job = _jobs().get(question)
    text.label({"none": "What the names say", "light": "What the light adviser says"}.get(chosen.name, _USUAL_LABEL))
    if job and not job.wait(0):
        background.progress(job, "cancel-asking")
        return
    if job and job.error:
        text.callout("The model could not be asked", job.error, "bad")
    if findings.opinion.answers:
        _opinion(findings)
    elif findings.opinion.note:
        text.paragraph(findings.opinion.note, muted=True)
    elif chosen.name == "none":
        text.paragraph("No model is chosen. What the names mean often tells more than the rows do.", muted=True)
        if is_offered(ModelChoice("light")):
            text.paragraph(f"The light adviser can read them at once. {model_picker.LIGHT_IS}", muted=True)
    elif chosen.is_light:
        text.paragraph(f"{model_picker.LIGHT_IS} It is not on this machine yet.", muted=True)
    elif not (job and job.error):
        text.paragraph("It reads the names, your knowledge and the context. It never sees a row.", muted=True)

    def ask(model: Model | None) -> None:
        if model:
            asked = _question(findings)  # the model may have been chosen by this click
            _jobs()[asked] = start_job(f"direction {asked}", lambda job: consult(findings, model, job))

    with st.container(horizontal=True):
        if chosen.name == "none":
            model_picker.offer_light(ask, "Ask the light adviser", primary=True)
        elif not findings.reason and not findings.opinion.note and not findings.opinion.ranked:
            label = "Ask for its reason" if findings.opinion.answers else "Ask the model"
            if st.button(label, type="primary", icon=":material/forum:"):
                model_picker.with_model(ask, preview=_preview(findings))
        model_picker.picker(disabled=False)


def _preview(findings: Findings) -> consent.PromptPreview:
    return consent.PromptPreview(
        "direction",
        lambda model: first_requests(lambda asked: consult(findings, asked, Watcher()), model),
        "the names of the two variables, the context and what your knowledge says of them",
        "Later prompts swap the two options, ask how sure it is and why, or ask the same of other pairs that you pick.",
    )


def _opinion(findings: Findings) -> None:
    opinion, names = findings.opinion, (findings.pair.x.name, findings.pair.y.name)
    if opinion.log_odds:
        title = f"{findings.model} leans to {arrow(*names[:: 1 if opinion.log_odds > 0 else -1])}"
    else:
        title = f"{findings.model} leans neither way"
    text.callout(title, findings.reason, "model")
    if opinion.ranked:
        share = f"From the names and descriptions alone, it gives {arrow(*names)} {percent(opinion.answers[0])}."
        text.paragraph(f"{share} {model_picker.LIGHT_IS}", muted=True)
        return
    first, second = map(percent, opinion.answers)
    basis = "By its own stated confidence" if opinion.stated else "By its log-probabilities"
    text.paragraph(f"{basis}, {arrow(*names)} gets {first} when listed first and {second} when listed second.", True)
