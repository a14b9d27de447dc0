"""Open the app in a browser."""

import argparse
import ipaddress
import os
import socket
import sys

from .._root import ROOT
from . import bounded, progress

_FIRST_PORT = 8501


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=bounded(int, 1, 65535), metavar="N", help="default: the first free from 8501")
    parser.add_argument("--host", default="127.0.0.1", metavar="H", help="a loopback address (default 127.0.0.1)")
    parser.add_argument("--no-browser", action="store_true", help="print the address without opening it")


def run(arguments: argparse.Namespace) -> None:
    from core.errors import InputError

    host = arguments.host
    if not _is_loopback(host):
        raise InputError(f"The app has no sign-in, so it does not listen on {host}. Use 127.0.0.1, or an SSH tunnel.")
    ports = [arguments.port] if arguments.port else range(_FIRST_PORT, _FIRST_PORT + 100)
    port = next((port for port in ports if _is_free(host, port)), None)
    if port is None:
        raise InputError(f"Port {ports[0]} of {host} is in use or not allowed. Choose another with --port.")

    from streamlit.web.cli import main as streamlit

    progress(f"CausalFusion is at http://{f'[{host}]' if ':' in host else host}:{port}  (Ctrl+C stops it)")
    # Flags outrank any Streamlit settings of the user's, so the promises on privacy hold in every folder.
    options = {
        "server.address": host,
        "server.port": port,
        "server.headless": arguments.no_browser or not _has_screen(),
        "browser.serverAddress": host,
        "browser.gatherUsageStats": False,
        "logger.hideWelcomeMessage": True,
    }
    flags = [f"--{name}={value}" for name, value in options.items()]
    flags += [f"--server.allowedHosts={name}" for name in ("localhost", host)]
    streamlit(["run", str(ROOT / "app.py"), *flags], standalone_mode=False)


def _has_screen() -> bool:
    return not sys.platform.startswith("linux") or bool({"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & os.environ.keys())


def _is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def _is_free(host: str, port: int) -> bool:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError:
        return False
    return True
