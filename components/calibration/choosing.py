"""Choosing what to look at: the labelled pairs, the variant, the bins and the reliability weights."""

from dataclasses import dataclass

import streamlit as st

from core import direction
from core.direction import FULL_ENSEMBLE, VARIANTS, Evaluation, ReliabilityWeights, ScoreSet
from core.errors import InputError

from ..common import session, text
from ..direction.asking import ready_model
from . import making

_SET, _VARIANT = "calibration-set", "calibration-variant"
_WEIGHTS = {"accuracy": "Accuracy (α)", "consistency": "Consistency (β)", "calibration": "Calibration (γ)"}


@dataclass(frozen=True)
class View:
    scores: ScoreSet
    variant: str
    weights: ReliabilityWeights
    bins: int

    @property
    def subject(self) -> str:
        return f"{self.scores.digest}-{self.variant}-{self.bins}-{self.weights}"

    @property
    def evaluation(self) -> Evaluation:
        return direction.evaluate(self.scores, self.variant, self.weights)


def title_of(variant: str) -> str:
    return VARIANTS[variant].title


def bar() -> View:
    if fresh := making.take_result():
        st.session_state[_SET] = fresh.digest
    saved, in_use = direction.saved_scores(), direction.calibration_for(ready_model()).scores
    sets = {scores.digest: scores for scores in (in_use, *direction.shipped_sets(), *saved, *making.made())}
    if st.session_state.get(_SET) not in sets:
        st.session_state[_SET] = in_use.digest
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", key="calibration-bar"):
        chosen = st.selectbox("Labelled pairs", list(sets), 0, lambda key: _name(sets[key]), _SET, width=310)
        scores = sets[chosen]
        variants = direction.variants_for(scores)
        if st.session_state.get(_VARIANT) not in variants:
            st.session_state[_VARIANT] = FULL_ENSEMBLE
        variant = st.selectbox("Variant", variants, format_func=title_of, key=_VARIANT, width=240)
        with st.popover("Bins and weights", icon=":material/tune:"):
            bins = st.slider("Bins, from 0 to 100%", 4, 40, 10, 2, key="calibration-bins")
            weights = _weights()
        making.button(scores)
        _standing(scores, scores in saved, scores == in_use)
    making.status()
    return View(scores, variant, weights, bins)


def _name(scores: ScoreSet) -> str:
    return f"{scores.title}; {scores.model if scores.has_votes else 'data only'}"


def _weights() -> ReliabilityWeights:
    text.paragraph("How the paper's ensemble judges a source's reliability. These change this page only.", muted=True)
    usual = ReliabilityWeights()
    chosen = {
        field: st.slider(label, 0.0, 1.0, getattr(usual, field), 0.05, key=f"calibration-{field}")
        for field, label in _WEIGHTS.items()
    }
    try:
        return ReliabilityWeights(**chosen)
    except InputError as error:
        text.callout("The paper's weights are shown", str(error), "warn")
        return usual


def _standing(scores: ScoreSet, saved: bool, in_use: bool) -> None:
    if saved:
        hint = "It is saved, and in use with its model. Without it, the shipped calibration is used."
        st.button("Stop using it", help=hint, on_click=_forget, args=(scores,))
    elif scores not in direction.shipped_sets():
        st.button("Use this calibration", type="primary", on_click=session.act, args=(direction.save_scores, scores))
    if in_use:
        st.badge("In use", icon=":material/check:", color="green")


def _forget(scores: ScoreSet) -> None:
    making.made().append(scores)  # it stays in this tab's list, so the click can be taken back
    session.attempt(direction.forget_scores, scores)
