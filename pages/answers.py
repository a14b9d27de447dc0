"""Put questions to the graph under review."""

import streamlit as st

from components.answers import questions
from components.common import session
from core.paths import ASSETS

project = session.open_project_page("Answers", "Why did a figure move, and what would change it?")
st.html(ASSETS / "styles" / "answers.css")

if questions.starting(project):
    questions.start_form(project)
    st.stop()
topic = questions.choose_topic()
asking, answer = st.columns((3, 8), gap="medium")
with asking:
    questions.form(project, topic)
    questions.earlier(project, topic)
with answer:
    questions.result(project, topic)
