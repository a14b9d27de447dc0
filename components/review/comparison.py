"""Any two graphs side by side."""

from functools import partial

import pandas as pd
import streamlit as st

from core.errors import InputError
from core.graph import Graph, read_graph
from core.projects import Project, Version, foreign_graph, link_differences, placed, respelled, take_version, versions
from core.wording import counted

from ..common import background, session, text
from ..graph import canvas, verdict
from ..graph.scene import scene_of
from . import starting
from .state import ReviewState, callback

_HEIGHT = "max(340px, 100vh - 400px)"


def show(state: ReviewState) -> None:
    project, falsifier = state.project, state.project.falsifier
    with st.container(horizontal=True, vertical_alignment="center"):
        summary = st.container()
        with st.popover("Compare with a file", icon=":material/upload:", size="medium"):
            from_file = _uploaded(project)
    now, *others = versions(project)
    offered = {version.key: version for version in (now, *from_file, *others)}
    columns = st.columns(2, gap="medium")
    chosen = []
    for column, side, first in zip(columns, ("Left", "Right"), (0, min(1, len(offered) - 1)), strict=True):
        with column, st.container(horizontal=True, vertical_alignment="center", wrap=False):
            name = session.key(f"compare-{side}-{from_file[0].key if from_file and first else ''}")
            key = st.selectbox(
                f"{side} graph",
                list(offered),
                first,
                format_func=lambda key: offered[key].label,
                key=name,
                label_visibility="collapsed",
            )
            chosen.append(offered[key].load())
            st.button(
                "Review this one",
                key=f"take-{side}",
                disabled=chosen[-1].graph == state.review.graph,
                help="It replaces the graph under review, under your present rules. Undo brings that back.",
                on_click=callback(take_version, project, offered[key]),
            )

    left, right = (review.graph for review in chosen)
    pairs = link_differences(left, right)
    marks = {pair.pair: "differs" if pair.left and pair.right else "only" for pair in pairs}
    known = state.positions if state.review.graph.arrows else placed(max(left, right, key=lambda g: len(g.arrows)))
    positions = placed(Graph((*left.nodes, *right.nodes)), known)
    with summary:
        differing = counted(len(pairs), "pair of variables is", "pairs of variables are")
        apart = ", counting each delay apart" * bool(left.lagged or right.lagged)
        text.paragraph(
            f"{differing} linked differently{apart}." if pairs else "The two have the same links.", strong=True
        )
    for column, side, review in zip(columns, ("left", "right"), chosen, strict=True):
        with column:
            scene = scene_of(review.graph, positions, review=review, evidence=review.evidence, pair_marks=marks)
            canvas.show(scene, session.key(f"{side}-canvas"), height=_HEIGHT)
    for column, side, graph in zip(columns, ("left", "right"), (left, right), strict=True):
        with column:
            check = partial(falsifier.check, graph)
            verdict.banner(background.computed(f"Testing the {side} graph", (falsifier, graph), check))
    if pairs:
        rows = [{"Left graph": pair.left or "No link", "Right graph": pair.right or "No link"} for pair in pairs]
        st.dataframe(pd.DataFrame(rows).map(text.timed), hide_index=True)


def _uploaded(project: Project) -> list[Version]:
    upload = st.file_uploader(starting.FILE_KINDS, key=session.key("compare-file"), max_upload_size=5)
    if not upload:
        return []
    try:
        file = read_graph(upload.getvalue(), upload.name)
        graph = respelled(file.graph, starting.matched_names(project, file, "compare-name"))
        review = foreign_graph(graph, upload.name, project.table)
    except InputError as error:
        text.callout("This file cannot be used", str(error), "bad")
        return []
    text.bullets(file.notes, muted=True)
    return [Version(f"file-{upload.file_id}", f"The file {upload.name}", lambda: review)]
