"""Open the app in a browser, or serve it to a team."""

import argparse
import errno
import json
import os
import socket
import sys

from .._root import ROOT
from . import bounded, progress
from .access_flags import EVERY_ADDRESS, add_access_flags, host_name, policy_from

_FIRST_PORT = 8501


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--port", type=bounded(int, 1, 65535), metavar="N", help="default: the first free from 8501")
    add("--host", type=host_name, default="127.0.0.1", metavar="H", help="the address to listen on (default 127.0.0.1)")
    add("--no-browser", action="store_true", help="print the address without opening it")
    add("--jobs", type=bounded(int, 1, 256), metavar="N", help="how many jobs work at once (default 4); others wait")
    add_access_flags(parser)


def run(arguments: argparse.Namespace) -> None:
    from core.hosting import IDENTITY_HEADERS, is_loopback

    host, policy = arguments.host, policy_from(arguments)
    port = _free_port(host, arguments.port)
    policy.apply()
    if arguments.jobs:
        from core.jobs import limit_jobs

        limit_jobs(arguments.jobs)

    from streamlit.web.cli import main as streamlit

    shown = socket.gethostname() if host in EVERY_ADDRESS else f"[{host}]" if ":" in host else host
    progress(f"CausalFusion is at http://{shown}:{port}  (Ctrl+C stops it)")
    if not is_loopback(host):
        progress("Plain HTTP can be read on the network. Put a proxy with HTTPS in front of the app.")
    # Flags outrank any Streamlit settings of the user's, so the promises on privacy hold in every folder.
    options = {
        "server.address": host,
        "server.port": port,
        "server.headless": arguments.no_browser or policy.hosted or not _has_screen(),
        "server.allowedHosts": "*",  # the app's gate checks them, for every request and not only the websocket
        "server.trustedUserHeaders": json.dumps({name: name for name in IDENTITY_HEADERS}),
        "browser.serverAddress": host,
        "browser.gatherUsageStats": False,
        "logger.hideWelcomeMessage": True,
    }
    if arguments.oidc:
        options["secrets.files"] = arguments.oidc.resolve()
    flags = [f"--{name}={value}" for name, value in options.items()]
    streamlit(["run", str(ROOT / "app.py"), *flags], standalone_mode=False)


def _has_screen() -> bool:
    return not sys.platform.startswith("linux") or bool({"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & os.environ.keys())


def _free_port(host: str, wanted: int | None) -> int:
    from core.errors import InputError

    for port in [wanted] if wanted else range(_FIRST_PORT, _FIRST_PORT + 100):
        try:
            socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
            return port
        except OSError as error:
            if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                raise InputError(f"{host} is not an address of this machine. Choose another with --host.") from error
    raise InputError(f"Port {wanted or _FIRST_PORT} of {host} is in use or not allowed. Choose another with --port.")
