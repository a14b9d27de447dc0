"""Choosing the language model."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from core.errors import InputError
from core.llm import Model, ModelChoice, open_model, save_choice, saved_choice

from . import session, text

_CHOICE = "model-choice"
_KINDS = {
    "local": ("Built-in model", "SmolLM3-3B runs on this machine; nothing leaves it. A run takes a few minutes."),
    "hosted": ("Hosted model or server", "Any model that litellm reaches: OpenAI, Anthropic, Ollama and others."),
    "none": ("No model", "The data alone propose the graph, in seconds. Your knowledge text is not used."),
}


def choice() -> ModelChoice:
    """This tab's choice. It holds the key, if one was typed, which is never saved."""
    if _CHOICE not in st.session_state:
        st.session_state[_CHOICE] = saved_choice()
    return st.session_state[_CHOICE]


def with_model(action: Callable[[Model | None], object], needed: bool = True) -> None:
    """Call ``action`` with the chosen model, after consent if it must be downloaded. Not for use in a callback."""
    chosen = choice() if needed else ModelChoice()
    try:
        ask = chosen.needs_download
    except InputError:
        ask = False  # opening it gives the same error, where the page shows it
    if ask:
        _consent(chosen, action)
    else:
        _open_and_act(chosen, action, may_download=False)


def _open_and_act(chosen: ModelChoice, action: Callable[[Model | None], object], may_download: bool) -> None:
    session.attempt(lambda: action(open_model(chosen, may_download)))
    st.rerun()


@st.dialog("Download the model?")
def _consent(chosen: ModelChoice, action: Callable[[Model | None], object]) -> None:
    text.paragraph(f"{chosen.weights} is not on this machine yet. It is fetched once from huggingface.co.")
    if chosen.name == "local":
        text.bullets(
            [
                "The download is 6.2 GB, under the Apache 2.0 licence.",
                "It is then compressed to 1.8 GB, once, which takes a few minutes and about 12 GB of memory.",
                "Running it takes about 6 GB of memory.",
            ]
        )
    text.paragraph("None of your data or knowledge leaves this machine.", muted=True)
    with st.container(horizontal=True):
        if st.button("Download and run", type="primary"):
            _open_and_act(chosen, action, may_download=True)
        if st.button("Not now"):
            st.rerun()


def picker(disabled: bool) -> None:
    current = choice()
    kind = "local" if current.weights else "none" if current.name == "none" else "hosted"
    with st.popover(text.literal(current.label), icon=":material/neurology:", disabled=disabled, key="model-popover"):
        picked = st.radio(
            "Language model",
            list(_KINDS),
            index=list(_KINDS).index(kind),
            format_func=lambda option: _KINDS[option][0],
            captions=[caption for _, caption in _KINDS.values()],
            key="model-kind",
            on_change=_kind_changed,
        )
        if picked == "hosted":
            _hosted_form(current if kind == "hosted" else None)


def _kind_changed() -> None:
    if (kind := st.session_state["model-kind"]) != "hosted":
        session.attempt(_choose, kind)


def _hosted_form(current: ModelChoice | None) -> None:
    with st.form("hosted-model", border=False):
        st.text_input("Model name", current.name if current else "", placeholder="openai/gpt-4o", key="model-name")
        st.text_input("Address, if not the provider's own", current.api_base if current else "", key="model-address")
        st.text_input(
            "API key",
            type="password",
            key="model-key",
            autocomplete="off",
            help="Kept for this tab only. With no key and no address, the provider's environment variable is used.",
        )
        text.paragraph("The model is sent variable names, your knowledge and test results. Never rows.", muted=True)
        st.form_submit_button("Use this model", type="primary", on_click=session.act, args=(_choose_typed,))


def _choose_typed() -> None:
    name, address, key = (st.session_state[f"model-{field}"].strip() for field in ("name", "address", "key"))
    if not name:
        raise InputError("The model has no name. Type one, such as openai/gpt-4o or ollama/llama3.2.")
    _choose(name, address)
    st.session_state[_CHOICE] = replace(choice(), api_key=key)


def _choose(name: str, address: str = "") -> None:
    st.session_state[_CHOICE] = ModelChoice(name, address)
    save_choice(choice())
