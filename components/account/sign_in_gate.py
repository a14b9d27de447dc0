"""The gate that every request passes before Streamlit sees it: it refuses foreign names and says who is calling.

Streamlit runs an app's code in two kinds of thread. Deferred downloads inherit the context of the tab's connection,
which the gate sets. Scripts, callbacks and fragments inherit nothing, so the gate also writes the user into headers,
which Streamlit keeps with the session and `sign_in` reads.
"""

import json
import re
from contextlib import suppress
from functools import partial
from urllib.parse import quote, urlsplit

from starlette.requests import HTTPConnection, Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose
from streamlit.proto.AuthRedirect_pb2 import AuthRedirect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg, ForwardMsgMetadata

from core.errors import InputError
from core.hosting import IDENTITY_HEADERS, Account, SignIn, acting_as, is_loopback, oidc_account, policy
from core.paths import own
from core.saving import save_file

from . import sign_in_form

_PAGE = re.compile(r"/[a-z]*")
_OPEN = re.compile(
    r"/(static/.+|favicon\.\w+|manifest\.json|auth/log(in|out)|oauth2callback|([a-z]+/)?_stcore/(health|host-config|stream))"
)
"""What it takes to show the way in. Downloads, uploads and all else need a user."""
_REFUSED = 1008
"""The code with which a websocket is closed."""
_RELOAD = ForwardMsg(auth_redirect=AuthRedirect(url=""), metadata=ForwardMsgMetadata()).SerializeToString()
"""Has a tab load its address again, and so show the way in. A mere close would leave the old page standing."""


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self._app, self._policy = app, policy()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            answer = self._app if scope["type"] == "lifespan" else await self._answer(scope, receive)
        except InputError as error:
            answer = PlainTextResponse(str(error), 403) if scope["type"] == "http" else WebSocketClose(_REFUSED)
        await answer(scope, receive, send)

    async def _answer(self, scope: Scope, receive: Receive) -> ASGIApp:
        connection, sign_in = HTTPConnection(scope), self._policy.sign_in
        self._refuse_foreign(connection)
        account, is_page = self._account(connection), scope["type"] == "http" and _PAGE.fullmatch(scope["path"])
        if sign_in is SignIn.PASSWORD and is_page and (not account or scope["method"] == "POST"):
            return await sign_in_form.answer(Request(scope, receive))
        if sign_in and not (account or is_page or _OPEN.fullmatch(scope["path"])):
            raise InputError("Sign in first.")
        return partial(self._serve, account)

    async def _serve(self, account: Account | None, scope: Scope, receive: Receive, send: Send) -> None:
        async def receive_while_signed_in() -> Message:
            """A tab stays connected for days, so the sign-in is checked again at each click."""
            message = await receive()
            if account and message["type"] == "websocket.receive":
                now = self._account(HTTPConnection(scope))
                if not now or now.id != account.id:
                    await send({"type": "websocket.send", "bytes": _RELOAD})
                    await send({"type": "websocket.close", "code": _REFUSED})
                    return {"type": "websocket.disconnect", "code": _REFUSED}
            return message

        with acting_as(account.id if account else ""):
            if account and scope["type"] == "websocket":
                _label_folder(account)
            await self._app(_identified(scope, account), receive_while_signed_in, send)

    def _refuse_foreign(self, connection: HTTPConnection) -> None:
        host, origin = connection.headers.get("host", ""), connection.headers.get("origin")
        listener, _ = connection.scope.get("server") or ("", 0)
        if not self._policy.hosted and not is_loopback(listener.removeprefix("::ffff:")):
            raise InputError("This app serves its own machine alone. To share it, start it with 'causalfusion app'.")
        if not self._policy.answers_to(host):
            raise InputError("This app does not answer to that name. Its operator can add it with --allow-host.")
        if origin and connection.scope.get("method") not in ("GET", "HEAD") and _site(origin) != host.lower():
            raise InputError("That request came from another site. A proxy must pass the Host header on unchanged.")

    def _account(self, connection: HTTPConnection) -> Account | None:
        if self._policy.sign_in is SignIn.PASSWORD:
            return sign_in_form.logins().account(connection.cookies.get(sign_in_form.COOKIE, ""))
        if self._policy.sign_in is SignIn.OIDC:
            return oidc_account(_provider_claims(connection.cookies))
        return None


def _label_folder(account: Account) -> None:
    """Tells the operator whose folder it is."""
    with suppress(InputError, OSError):
        if not (label := own() / "name.txt").exists():
            save_file(label, account.name.encode())


def _site(origin: str) -> str:
    try:
        return urlsplit(origin).netloc.lower()
    except ValueError:
        return ""


def _identified(scope: Scope, account: Account | None) -> Scope:
    """With the user in the headers, in place of any that the caller sent."""
    names = [name.encode() for name in IDENTITY_HEADERS]
    headers = [(name, value) for name, value in scope["headers"] if name.lower() not in names]
    if account:
        headers += zip(names, (account.id.encode(), quote(account.name).encode()), strict=True)
    return {**scope, "headers": headers}


def _provider_claims(cookies: dict[str, str]) -> dict[str, object]:
    """What ``st.login`` signed and left in a cookie. Streamlit offers no public way to read it outside a script."""
    from streamlit.auth_util import get_cookie_with_chunks, get_signing_secret
    from streamlit.web.server.starlette.starlette_app_utils import decode_signed_value
    from streamlit.web.server.starlette.starlette_server_config import USER_COOKIE_NAME

    def decoded(name: str) -> bytes | None:
        return decode_signed_value(get_signing_secret(), name, cookies[name]) if name in cookies else None

    return dict(json.loads(get_cookie_with_chunks(decoded, USER_COOKIE_NAME) or "{}"))
