"""Domain knowledge, as files or typed."""

from dataclasses import replace
from functools import partial

import streamlit as st

from core.data import Knowledge
from core.projects import Project, add_knowledge
from core.wording import listed

from ..common import session, text
from ..common.uploads import uploader

_LONGEST_EDITABLE = 100_000
_HINT = (
    "What does each column mean? What drives what, and what is fixed first?\n\n"
    "- ad_spend: money spent on adverts that day\n\nBudgets are set a month ahead."
)


def show(project: Project) -> None:
    knowledge, key = project.knowledge, session.key("knowledge")

    def typed() -> None:
        saved = session.attempt(project.set_knowledge, replace(knowledge, text=st.session_state[key]))
        st.session_state[f"{key}-unsaved"] = "" if saved else st.session_state[key]

    with st.container(horizontal=True, vertical_alignment="center"):
        text.label("Domain knowledge · optional")
        with st.popover("Clear", type="tertiary", disabled=knowledge == Knowledge()):
            text.paragraph("Remove the text and the descriptions from this project?")
            st.button("Remove them", on_click=session.act, args=(project.set_knowledge, Knowledge()))
    editable = len(knowledge.text) <= _LONGEST_EDITABLE
    st.session_state[key] = knowledge.text[:_LONGEST_EDITABLE]
    st.text_area(
        "Domain knowledge",
        key=key,
        height=270,
        placeholder=_HINT,
        label_visibility="collapsed",
        disabled=not editable,
        on_change=typed,
    )
    if unsaved := st.session_state.get(f"{key}-unsaved"):
        text.label("Your text, which was not saved")
        st.code(unsaved, language=None, wrap_lines=True, height=120)
    label = "Add files: Markdown, text, PDF, Word or a data dictionary"
    uploader(label, "knowledge-upload", partial(add_knowledge, project), 20, accept_multiple_files=True)

    notes = [f"Read from {listed(knowledge.sources)}."] if knowledge.sources else []
    if not editable:
        notes.append(
            f"All {len(knowledge.text):,} characters are kept, and searched for each question to the model. "
            "That is too much to edit here, so only the beginning is shown."
        )
    bare = knowledge.with_labels(project.table).undescribed(project.review.variables)
    if bare and knowledge != Knowledge():
        notes.append(f"No description yet for {listed(bare)}.")
    text.bullets([*notes, *knowledge.notes], muted=True)
