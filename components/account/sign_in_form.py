"""The password form. It is plain HTML, so that password managers know it and scripts cannot read its cookie."""

from functools import cache
from urllib.parse import parse_qsl

import anyio
from jinja2 import Template
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from core.errors import InputError
from core.hosting import SESSION_SECONDS, Accounts, Logins
from core.paths import ASSETS, home

COOKIE = "causalfusion_session"
_LONGEST_FORM = 4096
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'self'; "
    "frame-ancestors 'none'",
}
_own_threads = anyio.CapacityLimiter(4)
"""So that a flood of attempts does not hold up the threads that serve files."""


@cache
def logins() -> Logins:
    return Logins(Accounts(home()))


async def answer(request: Request) -> Response:
    """The form stands in for whatever page was asked for, and leads on to that page."""
    if request.method != "POST":
        return _form()
    body = b""
    async for part in request.stream():
        if len(body := body + part) > _LONGEST_FORM:
            return _form(problem="That name or password is too long.")
    sent = dict(parse_qsl(body.decode(errors="replace")))
    name, password, address = sent.get("name", ""), sent.get("password", ""), request.client
    try:
        token = await anyio.to_thread.run_sync(
            logins().begin, name, password, address.host if address else "", limiter=_own_threads
        )
    except InputError as error:
        return _form(name, str(error))
    response = RedirectResponse(request.url.path + (f"?{request.url.query}" if request.url.query else ""), 303)
    secure = request.headers.get("origin", str(request.url)).startswith("https:")
    response.set_cookie(COOKIE, token, SESSION_SECONDS, secure=secure, httponly=True, samesite="lax")
    return response


def _form(name: str = "", problem: str = "") -> HTMLResponse:
    page, logo, icon = (
        (ASSETS / "styles" / file).read_text(encoding="utf-8") for file in ("sign_in.html", "logo.svg", "icon.svg")
    )
    html = Template(page, autoescape=True).render(name=name, problem=problem, logo=logo, icon=icon)
    return HTMLResponse(html, 403 if problem else 200, _HEADERS)
