#!/usr/bin/env python3
"""Set up `.venv`, then open the app, run the tests or run a command.

    python run.py                 open the app
    python run.py test [ARGS]     run the tests; ARGS go to pytest
    python run.py COMMAND ...     run a command; see `python run.py --help`

This file uses only the standard library, and only syntax that an old Python can read.
"""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

if not (3, 11) <= sys.version_info[:2] <= (3, 13):
    sys.stderr.write(
        f"CausalFusion needs Python 3.11, 3.12 or 3.13, and this is {sys.version_info[0]}.{sys.version_info[1]}. "
        "Install one of those from python.org and start again with it, for example: python3.13 run.py\n"
    )
    sys.exit(2)

_ROOT = Path(__file__).resolve().parent
_VENV = _ROOT / ".venv"
_PYTHON = _VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
_BROWSER_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_BROWSER_SETTING = "CAUSALFUSION_BROWSER"
_IN_PARALLEL = ["--numprocesses=logical", "--maxprocesses=4", "--dist=loadfile", "--no-loadscope-reorder"]


class _SetupError(Exception):
    """Set-up cannot go on; the message names the remedy."""


def _say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def _succeeds(*command: object, quiet: bool = False) -> bool:
    """Run a set-up step. Its output goes to standard error, which leaves standard output to the command's result."""
    output = subprocess.DEVNULL if quiet else sys.stderr
    try:
        return subprocess.call([str(part) for part in command], stdout=output, stderr=output) == 0
    except OSError:
        return False


def _create_environment() -> None:
    created = _VENV / "created.stamp"
    if created.exists() and _PYTHON.exists():
        return
    _say("Creating .venv ...")
    if not _succeeds(sys.executable, "-m", "venv", _VENV):
        raise _SetupError(
            "Could not create .venv. Check that this folder is writable; on Debian or Ubuntu, install python3-venv."
        )
    created.touch()


def _install(requirements: str) -> None:
    """Install a pinned list, unless this very list was installed before."""
    source = _ROOT / requirements
    stamp = _VENV / (requirements + ".stamp")
    digest = hashlib.sha256(source.read_bytes()).hexdigest()
    if stamp.exists() and stamp.read_text() == digest:
        return
    _say(f"Installing {requirements}. This takes a few minutes, once ...")
    if not _succeeds(_PYTHON, "-m", "pip", "install", "--disable-pip-version-check", "--no-deps", "-r", source):
        raise _SetupError(f"Could not install {requirements}; pip's reason is above. Mend it and start again.")
    stamp.write_text(digest)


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
    if arguments[:1] == ["test"]:
        _install("requirements-dev.txt")
        os.environ[_BROWSER_SETTING] = _find_or_install_browser()
        os.chdir(_ROOT)
        return _hand_over(["-m", "pytest", *(arguments[1:] or _IN_PARALLEL)])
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
