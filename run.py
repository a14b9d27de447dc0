#!/usr/bin/env python3
"""Set up `.venv`, then open the app, run the tests or run a command.

    python run.py                 open the app
    python run.py test [ARGS]     run the tests; ARGS go to pytest
    python run.py test --fast     run all but the slow ones
    python run.py COMMAND ...     run a command; see `python run.py --help`

This file uses only the standard library, and only syntax that an old Python can read.
"""

import hashlib
import json
import os
import platform
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

if not (3, 11) <= sys.version_info[:2] <= (3, 13):
    sys.stderr.write(
        f"CausalFusion needs Python 3.11, 3.12 or 3.13, and this is {sys.version_info[0]}.{sys.version_info[1]}. "
        "Install one of those from python.org and start again with it, for example: python3.13 run.py\n"
    )
    sys.exit(2)

_ROOT = Path(__file__).resolve().parent
_VENV = _ROOT / ".venv"
_PYTHON = _VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
_UV = _PYTHON.with_name("uv.exe" if os.name == "nt" else "uv")
_UV_PIN = "uv==0.13.15"
_UNCOMPILED = _VENV / "uncompiled.stamp"
_PIP_INSTALL = [_PYTHON, "-m", "pip", "install", "--disable-pip-version-check", "--no-deps"]
_BROWSER_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_BROWSER_SETTING = "CAUSALFUSION_BROWSER"
_IN_PARALLEL = ["--numprocesses=logical", "--maxprocesses=4", "--dist=loadfile", "--no-loadscope-reorder"]

# Only pip's own parser knows how its files, sections, variables and aliases combine. `pip config list` does not combine
# them, and prints nothing if the user has made pip quiet.
_PRINT_PIP_SETTINGS = """
import json
from pip._internal.commands import create_command
install = create_command("install")
settings = vars(install.parse_args([])[0])
print(json.dumps({k: v for k, v in settings.items() if v and v != install.parser.defaults.get(k)}, default=str))
"""
_UV_INDEXES = ("UV_DEFAULT_INDEX", "UV_INDEX_URL", "UV_INDEX", "UV_EXTRA_INDEX_URL")
# Two names for one setting: where the user has set either, ours gives way.
_UV_SYNONYMS = (
    {"UV_DEFAULT_INDEX", "UV_INDEX_URL"},
    {"UV_INDEX", "UV_EXTRA_INDEX_URL"},
    {"UV_SYSTEM_CERTS", "UV_NATIVE_TLS"},
    {"UV_HTTP_TIMEOUT", "UV_REQUEST_TIMEOUT"},
)


class _SetupError(Exception):
    """Set-up cannot go on; the message names the remedy."""


def _say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def _succeeds(*command: object, quiet: bool = False, **options: Any) -> bool:
    """Run a set-up step. Its output goes to standard error, which leaves standard output to the command's result."""
    output = subprocess.DEVNULL if quiet else sys.stderr
    try:
        return subprocess.call([str(part) for part in command], stdout=output, stderr=output, **options) == 0
    except OSError:
        return False


def _refuse_intel_mac() -> None:
    if sys.platform == "darwin" and platform.machine() == "x86_64":
        raise _SetupError(
            "CausalFusion cannot be set up on an Intel Mac: the versions of numba, llvmlite and cryptography that it "
            "needs have no build for one. Use Linux, Windows or a Mac with Apple silicon. If this Mac has Apple "
            "silicon, this Python is an Intel build: install one from python.org and start again with it."
        )


def _create_environment() -> None:
    created = _VENV / "created.stamp"
    if created.exists() and _PYTHON.exists():
        return
    _refuse_intel_mac()
    _say("Creating .venv ...")
    if not _succeeds(sys.executable, "-m", "venv", _VENV):
        raise _SetupError(
            "Could not create .venv. Check that this folder is writable; on Debian or Ubuntu, install python3-venv."
        )
    created.touch()


def _fetch_uv() -> bool:
    stamp = _VENV / "uv.stamp"
    if _UV.exists() and stamp.exists() and stamp.read_text() == _UV_PIN:
        return True
    _say("Fetching the installer uv ...")
    if not _succeeds(*_PIP_INSTALL, "--quiet", "--only-binary=:all:", _UV_PIN):
        return False
    stamp.write_text(_UV_PIN)
    return True


def _pip_settings() -> dict[str, Any]:
    """Every option of `pip install` that the user has set. It may hold credentials, so it is never shown."""
    return json.loads(subprocess.check_output([str(_PYTHON), "-c", _PRINT_PIP_SETTINGS], stderr=subprocess.DEVNULL))


def _refuse_malformed_addresses(pip: dict[str, Any]) -> None:
    """Pip and uv mask the password in an address, but print the whole of an address that they cannot parse."""
    own = " ".join(os.environ.get(name, "") for name in _UV_INDEXES).split()
    for address in (pip.get("index_url", ""), *pip.get("extra_index_urls", []), *pip.get("find_links", []), *own):
        try:
            _ = urlsplit(address[max(0, address.find("//")) :]).port
        except ValueError:
            raise _SetupError(
                "An index address in your pip or uv settings is not a valid URL. Check its port, and write any "
                "/, ? or # in its password as %2F, %3F or %23."
            ) from None


def _is_url(place: str) -> bool:
    return "://" in place or place.startswith("file:")


def _url(place: str) -> str:
    """A folder or an address without the commas and spaces at which uv splits its lists."""
    url = place if _is_url(place) else Path(place).expanduser().resolve().as_uri()
    return url.replace(",", "%2C").replace(" ", "%20")


def _uv_environment(pip: dict[str, Any]) -> dict[str, str]:
    """Pip's settings in uv's terms. They travel as variables, because other users can read a command line."""
    # Pip passes over a folder of links that does not exist, and uv would stop at it.
    links = [place for place in pip.get("find_links", []) if _is_url(place) or Path(place).expanduser().exists()]
    carried = {
        "UV_DEFAULT_INDEX": _url(pip["index_url"]) if "index_url" in pip else "",
        "UV_INDEX": " ".join(map(_url, pip.get("extra_index_urls", []))),
        "UV_FIND_LINKS": ",".join(map(_url, links)),
        "UV_INDEX_STRATEGY": "unsafe-best-match",  # uv's name for pip's rule: consider every index
        "UV_INSECURE_HOST": " ".join(pip.get("trusted_hosts", [])),
        "UV_HTTP_TIMEOUT": str(max(1, round(pip["timeout"]))) if "timeout" in pip else "",
        "UV_SYSTEM_CERTS": "true",
        "SSL_CLIENT_CERT": pip.get("client_cert", ""),
    }
    authorities = pip.get("cert") or os.environ.get("REQUESTS_CA_BUNDLE") or os.environ.get("CURL_CA_BUNDLE")
    if authorities:
        carried["SSL_CERT_DIR" if Path(authorities).is_dir() else "SSL_CERT_FILE"] = authorities
    for name in ("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"):
        carried[name] = pip.get("proxy", "")

    own = {name for name, value in os.environ.items() if name.startswith("UV_") and value}
    taken = own.union(*(names for names in _UV_SYNONYMS if names & own))
    return {**os.environ, **{name: value for name, value in carried.items() if value and name not in taken}}


def _install_with_uv(source: Path) -> str:
    """Why uv did not install the list, or "" if it did."""
    try:
        pip = _pip_settings()
    except (subprocess.CalledProcessError, OSError, ValueError):
        return "pip's settings could not be read for uv"
    _refuse_malformed_addresses(pip)
    if not _fetch_uv():
        return "uv could not be fetched"
    _say(f"Installing {source.name}, once ...")
    _UNCOMPILED.touch()
    flags = ["--no-index"] if pip.get("no_index") and not any(map(os.environ.get, _UV_INDEXES)) else []
    command = [_UV, "pip", "install", "--python", _PYTHON, "--no-deps", *flags, "-r", source]
    return "" if _succeeds(*command, env=_uv_environment(pip)) else "uv failed"


def _install(requirements: str) -> None:
    """Install a pinned list, unless this very list was installed before."""
    source = _ROOT / requirements
    stamp = _VENV / (requirements + ".stamp")
    digest = hashlib.sha256(source.read_bytes()).hexdigest()
    if stamp.exists() and stamp.read_text() == digest:
        return
    _refuse_intel_mac()
    started, obstacle = time.monotonic(), _install_with_uv(source)
    if obstacle:
        _say(f"Installing {requirements} with pip, because {obstacle}. This takes a few minutes, once ...")
        if not _succeeds(*_PIP_INSTALL, "-r", source):
            raise _SetupError(f"Could not install {requirements}; pip's reason is above. Mend it and start again.")
    stamp.write_text(digest)
    _say(f"Installed {requirements} in {time.monotonic() - started:.0f} s.")


def _allow_late_compiling() -> None:
    """Unlike pip, uv leaves a library to be compiled at its first import. Keep the result, and hide the warnings."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONWARNINGS"] = ",".join(filter(None, ["ignore::SyntaxWarning", os.environ.get("PYTHONWARNINGS")]))


def _compile_app() -> None:
    """Compile what the pages import, a small part of all that uv installed, so that the first page need not."""
    if _UNCOMPILED.exists():
        _say("Preparing the app, once ...")
        _succeeds(_PYTHON, "-c", "import app", quiet=True, cwd=_ROOT)
        _UNCOMPILED.unlink(missing_ok=True)


def _system_browser() -> str:
    return next(filter(None, map(shutil.which, _BROWSER_NAMES)), "")


def _playwright_has_browser() -> bool:
    probe = "from playwright.sync_api import sync_playwright as s\nwith s() as p: p.chromium.launch().close()"
    return _succeeds(_PYTHON, "-c", probe, quiet=True)


def _find_or_install_browser() -> str:
    """The path of a Chromium for the tests, or "" where Playwright has its own."""
    found = os.environ.get(_BROWSER_SETTING) or _system_browser()
    if found or _playwright_has_browser():
        return found
    _say("Installing Playwright's Chromium for the browser tests ...")
    if _succeeds(_PYTHON, "-m", "playwright", "install", "chromium") and _playwright_has_browser():
        return ""
    if shutil.which("apt-get"):
        _say("That did not work. Installing the system's Chromium ...")
        apt = ["apt-get"] if os.geteuid() == 0 else ["sudo", "apt-get"]
        _succeeds(*apt, "update", "-qq")
        _succeeds(*apt, "install", "-y", "-qq", "chromium")
    found = _system_browser()
    if not found:
        raise _SetupError(
            f"The tests need a browser. Install Chromium or Chrome, or put its path in {_BROWSER_SETTING}."
        )
    return found


def _hand_over(arguments: list[str]) -> int:
    """Become the environment's Python, so that signals and the exit code need no forwarding."""
    command = [str(_PYTHON), *arguments]
    if os.name != "nt":
        os.execv(command[0], command)
    return subprocess.call(command)


def _main(arguments: list[str]) -> int:
    _create_environment()
    _install("requirements.txt")
    _allow_late_compiling()
    if arguments[:1] == ["test"]:
        _install("requirements-dev.txt")
        if "--fast" not in arguments:
            os.environ[_BROWSER_SETTING] = _find_or_install_browser()
        os.chdir(_ROOT)
        parallel = _IN_PARALLEL if arguments[1:] in ([], ["--fast"]) else []
        return _hand_over(["-m", "pytest", *parallel, *arguments[1:]])
    if arguments[:1] in ([], ["app"]):
        _compile_app()
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(_ROOT), os.environ.get("PYTHONPATH")]))
    return _hand_over(["-P", "-m", "causalfusion", *(arguments or ["app"])])


if __name__ == "__main__":
    try:
        sys.exit(_main(sys.argv[1:]))
    except _SetupError as problem:
        _say(str(problem))
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
