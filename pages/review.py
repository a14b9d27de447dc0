"""Decide on each edge, with the data answering every edit."""

import streamlit as st

from components.common import session
from components.review import state, toolbar, views
from core.paths import ASSETS

project = session.open_project_page("Review", "Decide on each edge. The data answer every edit.")
st.html(ASSETS / "styles" / "review.css")

view, status = toolbar.show(project, list(views.VIEWS))
views.stop_without_time(project)
with status:
    tested = state.current(project)
views.show(view, tested)
