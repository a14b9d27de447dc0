"""Choosing the language model."""

from dataclasses import replace

import streamlit as st

from core.errors import InputError
from core.llm import ModelChoice, save_choice, saved_choice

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
        st.form_submit_button("Use this model", type="primary", on_click=session.attempt, args=(_choose_typed,))


def _choose_typed() -> None:
    name, address, key = (st.session_state[f"model-{field}"].strip() for field in ("name", "address", "key"))
    if not name:
        raise InputError("The model has no name. Type one, such as openai/gpt-4o or ollama/llama3.2.")
    _choose(name, address)
    st.session_state[_CHOICE] = replace(choice(), api_key=key)


def _choose(name: str, address: str = "") -> None:
    st.session_state[_CHOICE] = ModelChoice(name, address)
    save_choice(choice())
