"""Who is using this tab, the way in for someone who has not signed in, and the Account page."""

import time
from urllib.parse import unquote

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from core.errors import InputError
from core.hosting import IDENTITY_HEADERS, SignIn, oidc_account, policy

from ..common import session, text
from .sign_in_form import COOKIE, logins

_ID, _NAME = IDENTITY_HEADERS
_CHANGED, _LEFT = "password-changed", "signed-out"


def tab_user() -> str:
    """The id that the gate gave this tab's connection; empty in a thread that serves no tab."""
    return str(st.user.get(_ID) or "") if get_script_run_ctx(suppress_warning=True) else ""


def admitted() -> bool:
    """Whether this tab may see the app."""
    return not policy().sign_in or bool(tab_user() and not st.session_state.get(_LEFT))


def way_in() -> None:
    with st.container(horizontal_alignment="center"), st.container(key="welcome", width=520):
        if policy().sign_in is SignIn.PASSWORD:
            st.subheader("You are signed out")
            text.paragraph("Your work is saved, and what you started goes on.", muted=True)
            st.html('<a class="cf-button" href="">Sign in</a>')
        elif st.user.get("is_logged_in") and not oidc_account({**st.user.to_dict(), "iat": time.time()}):
            st.subheader("This account is not let in")
            who = st.user.get("email") or "That account"
            text.paragraph(
                f"{who} is not a verified address on this app's list. Ask the person who runs it.", muted=True
            )
            st.button("Use another account", type="primary", on_click=st.logout)
        else:
            st.subheader("Sign in to your projects")
            text.paragraph("Use your organisation's account. Other users cannot see your work.", muted=True)
            st.button("Sign in", type="primary", icon=":material/login:", on_click=st.login)


def account_page() -> None:
    session.open_page("Account", "Your projects, runs, keys and calibrations are hidden from other users.")
    with st.container(horizontal=True, vertical_alignment="center", border=True, width=520):
        text.paragraph(f"Signed in as {_name()}", strong=True)
        st.button("Sign out", icon=":material/logout:", on_click=_sign_out)
    if policy().sign_in is SignIn.PASSWORD:
        with st.form("password", clear_on_submit=True, width=520):
            text.label("Change your password")
            st.text_input("Present password", type="password", key="password-present", autocomplete="current-password")
            st.text_input("New password", type="password", key="password-new", placeholder="10 characters or more")
            st.text_input("The new one again", type="password", key="password-again")
            st.form_submit_button("Change the password", on_click=session.act, args=(_change_password,))
            if st.session_state.pop(_CHANGED, False):
                text.callout("", "Changed. You are signed out everywhere else.", "good")


def _name() -> str:
    return unquote(str(st.user.get(_NAME)))


def _sign_out() -> None:
    st.session_state.clear()
    st.session_state[_LEFT] = True
    st.query_params.clear()
    if policy().sign_in is SignIn.OIDC:
        st.logout()
    else:
        logins().end(st.context.cookies.get(COOKIE, ""))


def _change_password() -> None:
    present, new, again = (st.session_state[f"password-{which}"] for which in ("present", "new", "again"))
    if new != again:
        raise InputError("The two new passwords differ. Type them again.")
    logins().change_password(st.context.cookies.get(COOKIE, ""), present, new)
    st.session_state[_CHANGED] = True
