"""Showing text as text. Streamlit renders Markdown in labels and messages, so users' words go through here."""

import re
from collections.abc import Iterable
from html import escape
from typing import Literal

import streamlit as st

from core.graph import in_steps

Tone = Literal["neutral", "good", "bad", "warn", "model"]

_JOINER = "\u2060"
STEP = "time-step"
"""The key in the session's state."""


def step() -> str:
    """The period that the open project counts delays in."""
    return st.session_state.get(STEP, "period")


def timed(text: str) -> str:
    """With its delays in the open project's step: "2 weeks later". The functions below do this themselves."""
    return in_steps(text, step()) if " period" in text else text


def _shown(text: str) -> str:
    return escape(timed(text))


def literal(text: str) -> str:
    """For a label, tooltip, toast or option that Streamlit reads as Markdown."""
    # Backslashes stop Markdown itself. Links, icons and arrows are found later, in the plain text, so split those.
    split = re.sub(r"(:(?=\S)|@|www(?=\.)|[-<>~](?=[-=>]))", rf"\1{_JOINER}", " ".join(timed(text).split()))
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", split)


def chart_text(text: str) -> str:
    """For a Plotly title, label or hover text, which would render some tags, formulas and templates."""
    return escape(timed(text), quote=False).replace("$", "&#36;").replace("%{", "%&#123;")


def paragraph(text: str, muted: bool = False, strong: bool = False) -> None:
    st.html(f'<p class="cf-text{" cf-muted" * muted}{" cf-strong" * strong}">{_shown(text)}</p>')


def bullets(items: Iterable[str], title: str = "", muted: bool = False) -> None:
    """A list under a small heading; nothing at all if it is empty."""
    if rows := "".join(f"<li>{_shown(item)}</li>" for item in items):
        heading = f'<p class="cf-label">{_shown(title)}</p>' if title else ""
        st.html(f'{heading}<ul class="cf-list{" cf-muted" * muted}">{rows}</ul>')


def label(text: str) -> None:
    """A small heading."""
    st.html(f'<p class="cf-label">{_shown(text)}</p>')


def callout(title: str, body: str = "", tone: Tone = "neutral", writing: bool = False) -> None:
    heading = f"<strong>{_shown(title)}</strong>" if title else ""
    text = f'<p class="cf-text">{_shown(body)}</p>' if body or writing else ""
    st.html(f'<div class="cf-callout cf-{tone}{" cf-writing" * writing}" role="status">{heading}{text}</div>')


def figures(values: Iterable[tuple[str, str]]) -> None:
    """A row of (value, what it is)."""
    cells = "".join(
        f'<div><b>{_shown(value)}</b><span class="cf-muted">{_shown(name)}</span></div>' for value, name in values
    )
    st.html(f'<div class="cf-figures">{cells}</div>')


def header(title: str, purpose: str, project: str = "") -> None:
    """What the page is for, and which project is open."""
    name = f'<span class="cf-project cf-strong">{_shown(project)}</span>' if project else ""
    st.html(
        f'<div class="cf-header"><h1>{_shown(title)}</h1><span class="cf-muted">{_shown(purpose)}</span>{name}</div>'
    )


def heading(title: str, aside: str) -> None:
    """Of a large part of a page."""
    st.html(f'<div class="cf-header"><h2>{_shown(title)}</h2><span class="cf-muted">{_shown(aside)}</span></div>')


def progress(message: str, fraction: float | None, aside: str = "") -> None:
    """A bar that fills, or that only shimmers where the amount of work is unknown."""
    bar = '<i class="cf-unknown"></i>' if fraction is None else f'<i style="width: {fraction:.0%}"></i>'
    words = f'<span>{_shown(message)}</span><span class="cf-muted">{_shown(aside)}</span>'
    st.html(f'<div class="cf-progress" role="status"><p>{words}</p><div>{bar}</div></div>')
