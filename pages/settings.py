"""Which language model to use, how to reach it, and what it may cost."""

import streamlit as st

from components.common import session
from components.settings import connecting, privacy, spending
from core.hosting import is_hosted

session.open_page("Settings", "Choose the model that advises on your graphs, test it, and limit its cost.")
connecting.in_use()

if is_hosted():
    connecting.offered()
else:
    connecting.own_machine()

for column, part in zip(st.columns(3, border=True), (spending.budget, spending.used, privacy.show), strict=True):
    with column:
        part()
