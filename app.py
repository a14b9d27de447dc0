"""The list of pages and the theme."""

import streamlit as st
from starlette.middleware import Middleware

from components.account import sign_in
from components.account.sign_in_gate import Gate
from components.common import background, session
from components.graph import canvas
from core.hosting import find_user_with, policy
from core.paths import ASSETS

_PAGES = (
    ("data", "Data", "table"),
    ("discover", "Discover", "hub"),
    ("review", "Review", "rule"),
    ("answers", "Answers", "lightbulb"),
    ("report", "Report", "description"),
    ("present", "Present", "slideshow"),
    ("direction", "Direction", "compare_arrows"),
    ("calibration", "Calibration", "speed"),
    ("experiments", "Experiments", "science"),
    ("projects", "Projects", "folder_open"),
    ("settings", "Settings", "settings"),
)


def main() -> None:
    st.set_page_config("CausalFusion", str(ASSETS / "styles" / "icon.svg"), layout="wide")
    st.logo(str(ASSETS / "styles" / "logo.svg"), size="large")
    st.html(ASSETS / "styles" / "app.css")
    pages = [st.Page(f"pages/{file}.py", title=title, icon=f":material/{icon}:") for file, title, icon in _PAGES]
    if policy().sign_in:
        pages.append(st.Page(sign_in.account_page, title="Account", icon=":material/person:", url_path="account"))
    admitted = sign_in.admitted()
    page = st.navigation(pages, position="top" if admitted else "hidden")
    if not admitted:
        sign_in.way_in()
        return
    background.turn_to(page.url_path)
    with session.page_run():
        page.run()


find_user_with(sign_in.tab_user)
# As an App, the folder `pages` is not mistaken for Streamlit's older automatic navigation on a deep link.
app = st.App(main, routes=canvas.ROUTES, middleware=[Middleware(Gate)])
