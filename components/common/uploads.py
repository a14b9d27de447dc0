"""An upload field that hands its files over and empties itself."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from . import session

Files = list[tuple[str, bytes]]


def uploader(label: str, key: str, take: Callable[[Files], object], megabytes: int = 200, **options: Any) -> None:
    """``take`` runs as a callback. Any suffix is let through, since files are recognised by their content."""
    count = f"{key}-count"
    widget = f"{key}-{st.session_state.get(count, 0)}"

    def arrived() -> None:
        value = st.session_state[widget]
        files = value if isinstance(value, list) else [value] if value else []
        if files:
            st.session_state[count] = st.session_state.get(count, 0) + 1
            session.attempt(take, [(file.name, file.getvalue()) for file in files])

    with st.container(key=key):
        st.file_uploader(label, key=widget, on_change=arrived, max_upload_size=megabytes, **options)
