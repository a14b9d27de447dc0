"""The list of pages and the theme."""

import streamlit as st

from components import canvas, session
from core.paths import ASSETS

_PAGES = (
    ("data", "Data", "table"),
    ("discover", "Discover", "hub"),
    ("review", "Review", "rule"),
    ("direction", "Direction", "compare_arrows"),
    ("calibration", "Calibration", "speed"),
    ("projects", "Projects", "folder_open"),
)


def main() -> None:
    st.set_page_config("CausalFusion", str(ASSETS / "styles" / "icon.svg"), layout="wide")
    st.logo(str(ASSETS / "styles" / "logo.svg"), size="large")
    st.html(ASSETS / "styles" / "app.css")
    pages = [st.Page(f"pages/{file}.py", title=title, icon=f":material/{icon}:") for file, title, icon in _PAGES]
    page = st.navigation(pages, position="top")
    with session.page_run():
        page.run()


# As an App, the folder `pages` is not mistaken for Streamlit's older automatic navigation on a deep link.
app = st.App(main, routes=canvas.ROUTES)
