"""The best graphs of a run side by side, with the links on which they disagree."""

import pandas as pd
import streamlit as st

from core.discovery import disagreements
from core.graph import edge_words
from core.projects import Project, Run, take_candidate

from ..common import background, session, text


def show(project: Project, run: Run) -> None:
    if not run.result or len(graphs := run.result.candidates) < 2:
        return
    panel = st.expander(f"The {len(graphs)} best graphs", icon=":material/alt_route:", key="best", on_change="rerun")
    if not panel.open:
        return
    origins = [f"iteration {number}" for number in run.result.best] + ["close rival"] * len(graphs)
    titles = [f"{place}: {origin}" for place, origin in zip(range(1, len(graphs) + 1), origins, strict=False)]
    rows = {
        text.timed(" and ".join(each.pair)): [
            text.timed(edge_words(edge)) if edge else "No link" for edge in each.edges
        ]
        for each in disagreements(graphs)
    }
    falsifier = project.falsifier
    reports = background.computed("Testing the graphs", (falsifier, graphs), lambda: [*map(falsifier.check, graphs)])
    rows["Against the data"] = [report.verdict.value.capitalize() for report in reports]
    with panel:
        text.paragraph("They agree on every other link. These are the ones most worth an expert's look.", muted=True)
        st.dataframe(pd.DataFrame.from_dict(rows, orient="index", columns=titles))
        with st.container(horizontal=True):
            for place in range(len(graphs)):
                arguments = (take_candidate, project, run, place)
                st.button(f"Use graph {place + 1}", on_click=session.act, args=arguments)
