"""Whether the probabilities on a graph's edges are honest: on edges with a known direction, or on the user's own."""

import streamlit as st

from core.direction import Predictions, best_temperature
from core.discovery import AdviceKind, shipped_calibration
from core.experiments import read_truth
from core.projects import Project, own_edge_record
from core.wording import counted

from ..common import background, charts, text, uploads
from . import figures

_OWN = "own"
_SETS = {
    "real": "Real tables",
    "pairs": "Real pairs of columns",
    "hard": "Simulated tables, made hard",
    "clean": "Simulated businesses",
    "networks": "Categorical networks",
    _OWN: "My decisions and true graphs",
}
_ADVISERS = {None: "No model", AdviceKind.LIGHT: "Light adviser", AdviceKind.PAIRS: "Built-in model"}
_BINS, _FEW, _HEIGHT = 10, 30, 340


def show(project: Project | None) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        family = st.selectbox("Edges from", list(_SETS), format_func=_SETS.__getitem__, width=280, key="edge-set")
        offered = [kind for kind in _ADVISERS if kind is None or kind in shipped_calibration().advisers_on(family)]
        adviser = st.selectbox("With", offered, format_func=_ADVISERS.__getitem__, width=200) if offered[1:] else None
        if family == _OWN and project:
            with st.popover("Add a true graph", icon=":material/upload:"):
                uploads.uploader(
                    "The true graph of the open project",
                    "edge-truth",
                    lambda files: project.set_truth(read_truth(files[0][1], files[0][0], project.table.names)),
                    20,
                )
    if family == _OWN:
        record = background.computed("Reading your projects", background.AFRESH, own_edge_record)
        basis = "Each edge of your runs counts once your rules allow it only one direction, or a true graph gives one."
    else:
        fit = shipped_calibration().out_of_fold
        record = background.computed("Fitting table by table", (family, adviser), lambda: fit(family, adviser))
        basis = (
            "Each edge's probability comes from a fit that did not see its table. A model may have seen public tables."
        )
    if not len(record.truth):
        text.callout("Nothing to score yet", "Run Discover, then accept or reverse some edges on the Review page.")
        return
    _figures(record)
    text.paragraph(
        f"{basis} On the dotted line confidence is honest; a best temperature above 1 means too sure.", muted=True
    )


def _figures(record: Predictions) -> None:
    metrics, count = record.metrics(_BINS), len(record.truth)
    text.figures(
        [
            (f"{record.confidence.mean():.0%}", f"average confidence on {counted(count, 'edge')}"),
            (f"{metrics['accuracy']:.0%}", "right"),
            (f"{metrics['brier']:.3f}", "Brier score (0 is perfect, a coin gets 0.25)"),
        ]
    )
    if count < _FEW:
        text.callout("", f"With only {counted(count, 'edge')}, these figures could easily be far off.", "warn")
    left, right = st.columns(2, border=True)
    with left:
        text.paragraph("Reliability", strong=True)
        charts.show(figures.reliability(record.bins(_BINS), charts.PRIMARY, "edges"), "edge-reliability", _HEIGHT)
    with right:
        text.paragraph("Temperature", strong=True)
        charts.show(figures.temperature_curve(record, best_temperature(record), 1.0), "edge-temperature", _HEIGHT)
