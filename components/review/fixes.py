"""Single changes that the data favour, each one click away."""

import streamlit as st

from core.falsification import Suggestion, Verdict
from core.graph import at_lag, delayed_arrow, split_edge

from ..common import background, text
from ..graph import edits
from .state import ReviewState, callback, key

_DONE = {"add": "Added", "remove": "Removed", "reverse": "Reversed"}


def show(state: ReviewState) -> None:
    falsifier, graph, rules = state.project.falsifier, state.review.graph, state.review.rules_in_force
    slot = st.empty()  # clears the last graph's suggestions while the new ones are tried
    suggestions, hidden = background.computed(
        "Trying changes",
        (falsifier, graph, rules),
        lambda: (falsifier.suggest(graph, rules), falsifier.hidden_cause(graph, rules)),
    )
    with slot.container():
        if suggestions:
            text.label("Suggested changes, best first")
        elif not hidden:
            text.paragraph("Nothing to suggest: no single change that your rules allow would fit the data better.")
        for suggestion in suggestions:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                clears = suggestion.mended and suggestion.verdict is Verdict.CONSISTENT
                text.paragraph(suggestion.sentence + " No violation would be left." * bool(clears))
                name = key("fix", suggestion.action, at_lag(suggestion.edge, suggestion.lag))
                st.button("Apply", name, size="medium", on_click=_apply, args=(state, suggestion))
        if suggestions:
            text.paragraph(
                "Each was retested on its own. A better fit does not make it true, so it stays undecided.", True
            )
        if hidden:
            text.callout("Perhaps a hidden common cause", hidden.sentence, "warn")
            for test in (test for test in hidden.violations if test.pair == split_edge(test.pair)[:2]):
                with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                    barred = not any(rules.allows(*edge) for edge in (test.pair, test.pair[::-1]))
                    text.paragraph(" ↔ ".join(test.pair) + ", or else the direct link that your rules exclude" * barred)
                    name, arguments = key("confound", test.pair), (state.project, "confound", test.pair)
                    st.button("Mark hidden cause", name, size="medium", on_click=callback(edits.apply, *arguments))


def _apply(state: ReviewState, suggestion: Suggestion) -> None:
    description = f"{_DONE[suggestion.action]} {delayed_arrow(*suggestion.edge, suggestion.lag)}, as suggested"
    if edits.change(state.project, description, lambda review: review.with_suggestion(suggestion)):
        state.tab.edge, state.tab.style = at_lag(suggestion.edge, suggestion.lag), ""
