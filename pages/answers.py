"""Put questions to the graph under review."""

import streamlit as st

from components import session
from components.answers import desk
from core.paths import ASSETS

project = session.open_project_page("Answers", "Why did a figure move, and what would change it?")
st.html(ASSETS / "styles" / "answers.css")

desk.require_graph(project)
topic = desk.choose_topic()
asking, answer = st.columns((3, 8), gap="medium")
with asking:
    desk.form(project, topic)
    desk.earlier(project, topic)
with answer:
    desk.result(project, topic)
