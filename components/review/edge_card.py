"""One edge: what speaks for and against it, and the buttons that decide it and lead on through the queue."""

from collections.abc import Iterator

import streamlit as st

from core.graph import Edge, unordered
from core.projects import Decision, EdgeFacts, neighbour
from core.wording import arrow, counted

from ..common import text
from ..direction import card as direction_card
from ..graph import edits
from . import dependence_plot
from .state import Desk, callback, key

DECISIONS = {
    Decision.UNDECIDED: "Undecided",
    Decision.ACCEPTED: "✓ Accepted",
    Decision.WRONG_DIRECTION: "✕ Not this direction",
    Decision.NO_LINK: "✕ No direct link",
}
_MOVE_ON = ("accept", "orient", "orient_back", "reject", "unlink", "delete")


def show(desk: Desk) -> None:
    if desk.hidden_pair:
        _hidden_cause(desk, desk.hidden_pair)
        return
    if not (facts := desk.facts):
        _nothing_to_decide(desk)
        return
    doubt = next((doubt for doubt in desk.queue if doubt.edge == facts.edge), None)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        if doubt:
            text.label(f"{desk.queue.index(doubt) + 1} of {len(desk.queue)} to decide, most doubtful first")
        else:
            text.label(DECISIONS[facts.decision])
        _queue_buttons(desk, facts.edge, in_queue=doubt is not None)
    with st.container(key="card-title"):
        text.paragraph(arrow(*facts.edge) if facts.directed else " — ".join(facts.edge), strong=True)
    with st.container(horizontal=True, gap="xsmall", key="card-actions"):
        for action, label, shortcut in _offers(facts):
            st.button(
                label,
                key=key(action, facts.edge),
                type="primary" if action == "accept" and facts.present else "secondary",
                shortcut=desk.tab.shortcut(shortcut),
                size="medium",
                on_click=_decide,
                args=(desk, action, facts.edge),
            )
    with st.container(gap="xsmall"):  # containers keep the plot and the note in their places from edge to edge
        if doubt and doubt.reason:
            text.callout("", doubt.reason, "warn")
        text.bullets(_evidence(desk, facts))
        if (evidence := desk.review.evidence_for(facts.edge)) and evidence.quote:
            text.callout("From your knowledge", f"“{' '.join(evidence.quote.split())}”")
        if facts.present:
            direction_card.show(desk.project, facts.edge)
    with st.container(gap="xsmall"):
        if facts.test and facts.test.needed is not None:
            dependence_plot.show(desk.project.falsifier.dependence(*facts.edge, facts.test.given), "edge-plot")
    _note(desk, facts)
    _analysis(desk, facts)


def _offers(facts: EdgeFacts) -> Iterator[tuple[str, str, str]]:
    """Each as (action, label, shortcut)."""
    undecided = facts.decision is Decision.UNDECIDED
    if facts.present and not facts.directed:
        yield "orient", text.literal(arrow(*facts.edge)), "1"
        yield "orient_back", text.literal(arrow(*facts.edge[::-1])), "2"
    elif facts.present:
        if undecided:
            yield "accept", "Accept", "A"
        yield "reverse", "Reverse", "V"
        yield "reject", "Not this direction", "X"
    elif facts.decision is Decision.WRONG_DIRECTION:
        yield "reverse", "Put it in the other way", "V"
    if facts.decision is not Decision.NO_LINK:
        yield "unlink", "No direct link", "N"
    if facts.present:
        yield "delete", "Delete", "D"
    if not undecided:
        yield "undecide", "Withdraw decision", "W"


def _decide(desk: Desk, action: str, edge: Edge) -> None:
    _save_note(desk, edge)
    if edits.apply(desk.project, action, edge):
        queued = any(doubt.edge == edge for doubt in desk.queue)
        desk.tab.look_at(neighbour(desk.queue, edge) if queued and action in _MOVE_ON else edge)


def _queue_buttons(desk: Desk, edge: Edge, in_queue: bool) -> None:
    def go(target: Edge | None) -> None:
        _save_note(desk, edge)
        desk.tab.look_at(target)

    onward = "Skip" if in_queue else f"Next of {len(desk.queue)} undecided"
    for label, step, shortcut in (("Back", -1, "B"), (onward, 1, "S"))[not in_queue :]:
        if target := neighbour(desk.queue, edge, step):
            name = key(f"queue{step}", edge)
            st.button(
                label,
                name,
                on_click=go,
                args=(target,),
                type="tertiary",
                shortcut=desk.tab.shortcut(shortcut),
                size="small",
            )


def _evidence(desk: Desk, facts: EdgeFacts) -> Iterator[str]:
    if not facts.present:
        yield "It is out of the graph, and every later run keeps it out."
        if violation := desk.violations.get(unordered(*facts.edge)):
            yield f"The data still show a relation: {violation.sentence}"
        return
    yield from filter(None, (facts.relation, facts.need))
    if facts.proposer:
        yield facts.reason if facts.proposer == "You" else f"Proposed by {facts.proposer.lower()}. {facts.reason}"
    if facts.unoriented and facts.directed:
        yield "Independence tests cannot tell which way it points."
    evidence = desk.review.evidence_for(facts.edge)
    if evidence and evidence.model_direction is not None:
        yield f"The language model gave this direction {evidence.model_direction:.0%}, uncalibrated."
    if evidence and evidence.stability is not None:
        yield f"It came back, pointing this way, in {evidence.stability:.0%} of random halves of the rows."


def _note(desk: Desk, facts: EdgeFacts) -> None:
    st.text_area(
        "Your note",
        facts.note,
        key=_note_key(desk, facts.edge),
        max_chars=2000,
        height=68,
        placeholder="Why you decided so. The language model reads it in the next run.",
        on_change=_save_note,
        args=(desk, facts.edge),
    )


def _note_key(desk: Desk, edge: Edge) -> str:
    """It changes with the saved note, so the field follows an undo but keeps what is being typed."""
    return key("note", sorted(edge), desk.review.note(edge))


def _save_note(desk: Desk, edge: Edge) -> None:
    """The buttons call this too, since a click can cut short the run that leaving the field began."""
    note = st.session_state.get(_note_key(desk, edge))
    if note is not None and note.strip() != desk.review.note(edge):
        edits.change(desk.project, "Wrote a note on {} and {}".format(*edge), lambda now: now.with_note(edge, note))


def _analysis(desk: Desk, facts: EdgeFacts) -> None:
    if not (desk.review.origin and facts.present):
        return
    run, number = desk.review.origin
    more = st.expander("The reasoning behind this graph", type="compact", key="analysis-more", on_change="rerun")
    if not more.open:
        return
    with more:
        for iteration in desk.project.runs.iterations(run)[number - 1 : number]:
            if facts.edge not in (*iteration.graph.edges, *iteration.graph.undirected):
                text.paragraph("This edge came later, so what follows is not about it.", muted=True)
            if iteration.analysis:
                text.callout("The language model's analysis, in its own words", iteration.analysis, "model")
            text.bullets(iteration.steps, f"What run {run} did in iteration {number}")


def _hidden_cause(desk: Desk, pair: Edge) -> None:
    text.label("Hidden common cause")
    with st.container(key="card-title"):
        text.paragraph(" ↔ ".join(pair), strong=True)
    text.paragraph("Something that is not measured affects both, so the graph expects the two to be related.")
    arguments = (desk.project, "unconfound", pair)
    st.button("Remove", key("unconfound", pair), size="medium", on_click=callback(edits.apply, *arguments))


def _nothing_to_decide(desk: Desk) -> None:
    if edges := desk.review.graph.edges:
        text.callout(
            "Every edge is decided",
            f"You have accepted {counted(len(edges), 'edge')}. Download the graph, or run again: every method obeys.",
            "model",
        )
    else:
        text.callout(
            "There are no edges yet",
            "Press Draw edge and drag from a cause to its effect, start from a file, or let a run propose a graph.",
            "model",
        )
    st.page_link("pages/discover.py", label="Go to Discover", icon=":material/arrow_forward:")
