"""The relations that the graph fails to explain, largest first."""

import streamlit as st

from core.falsification import MarkovTest, Verdict
from core.wording import counted, listed

from ..common import text
from . import dependence_plot
from .state import FIXES, ReviewState, key


def show(state: ReviewState) -> None:
    if test := state.violation:
        ranked, name = list(state.violations), key("violation", list(state.violations))
        st.session_state[name] = ranked.index(test.pair)

        def chosen() -> None:
            state.tab.violation = ranked[st.session_state[name]]

        def described(place: int) -> str:
            pair = ranked[place]
            return f"{text.literal(' and '.join(pair))} :gray[· {state.violations[pair].effect:.2f}]"

        text.label(f"{counted(len(ranked), 'unexplained relation')}, strongest first (0 to 1)")
        with st.container(height=122 if len(ranked) > 4 else "content", border=False):
            options = range(len(ranked))
            st.radio(
                "Violation", options, format_func=described, key=name, on_change=chosen, label_visibility="collapsed"
            )
        text.paragraph(test.sentence, strong=True)
        dependence_plot.show(state.project.falsifier, (test.x, test.y), test.given, "violation-plot")
        st.button("See what would mend it", size="medium", on_click=setattr, args=(state.tab, "panel", FIXES))
        with st.expander("In statistical terms", type="compact"):
            text.paragraph(
                f"{_claim(test)} The test gives p = {test.p_value:.2g}, or {test.p_adjusted:.2g} "
                f"after correction for the number of tests, with an effect of {test.effect:.2f} "
                f"on {counted(test.rows, 'row')}."
            )
    elif state.report.verdict is Verdict.CONSISTENT:
        text.paragraph("No violations: the data show no relation that this graph fails to explain.")
        text.paragraph("That does not prove it. Other graphs can fit the same data as well.", muted=True)
    else:
        text.paragraph("No violations, because nothing could be tested.")
    text.bullets(state.report.notes, "Bear in mind", muted=True)


def _claim(test: MarkovTest) -> str:
    given = f" given {listed(test.given)}" if test.given else ""
    return f"The graph claims that {test.x} is independent of {test.y}{given}."
