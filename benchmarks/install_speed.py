"""The first start with empty caches, against a git revision's: python -m benchmarks.install_speed [REVISION]

Each side is a fresh copy of the project, and is timed to the end of a first command, so that bytecode compiled late
counts too. With --app it is timed to the end of the first page instead, which needs the tests' browser.
"""

import argparse
import io
import os
import shutil
import socket
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

_ROOT = Path(__file__).resolve().parent.parent
_COMMAND = ("check", "tests/cases/chain.csv", "tests/cases/chain.graph.csv")


def copy_revision(revision: str, folder: Path) -> None:
    archive = subprocess.check_output(["git", "archive", revision], cwd=_ROOT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")


def copy_checkout(folder: Path) -> None:
    for name in subprocess.check_output(["git", "ls-files", "-z"], cwd=_ROOT, text=True).split("\0"):
        if (_ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(_ROOT / name, folder / name)


def start(folder: Path, *arguments: str) -> subprocess.Popen[bytes]:
    """Start the copy's run.py, with caches of its own."""
    own = {name: str(folder / f".{name.lower()}") for name in ("PIP_CACHE_DIR", "UV_CACHE_DIR", "CAUSALFUSION_HOME")}
    with (folder / "log").open("wb") as log:
        command = [sys.executable, "run.py", *arguments]
        return subprocess.Popen(command, cwd=folder, env=os.environ | own, stdout=log, stderr=log)


def failure(folder: Path) -> SystemExit:
    return SystemExit(f"run.py failed:\n{(folder / 'log').read_text(errors='replace')}")


def time_command(folder: Path) -> float:
    started = time.perf_counter()
    if start(folder, *_COMMAND).wait():
        raise failure(folder)
    return time.perf_counter() - started


def time_app(folder: Path) -> tuple[float, float]:
    """Seconds until the first page is drawn: from the start, and from when a browser would be opened."""
    from playwright.sync_api import sync_playwright

    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with sync_playwright() as playwright:
        path = os.environ.get("CAUSALFUSION_BROWSER") or shutil.which("chromium")
        page = playwright.chromium.launch(executable_path=path).new_page()
        started, app = time.perf_counter(), start(folder, "app", "--no-browser", "--port", str(port))
        try:
            while not is_open(port):
                if app.poll() is not None:
                    raise failure(folder)
                time.sleep(0.05)
            opened = time.perf_counter()
            page.goto(f"http://127.0.0.1:{port}", timeout=0)
            page.get_by_role("button", name="Watch a recorded run").first.wait_for(timeout=300_000)
            return time.perf_counter() - started, time.perf_counter() - opened
        finally:
            app.kill()
            app.wait()


def is_open(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def measure(folder: Path, app: bool) -> dict[str, float]:
    if app:
        return dict(zip(("Set-up and the first page", "The first page alone"), time_app(folder), strict=True))
    return {"Set-up and the first command": time_command(folder), "The same command again": time_command(folder)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("revision", nargs="?", default="b8dc1c7")
    parser.add_argument("--app", action="store_true", help="time the first page in place of a command")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        now, then = Path(scratch, "checkout"), Path(scratch, "revision")
        copy_checkout(now)
        copy_revision(arguments.revision, then)
        # The checkout goes first, so that a cache on the way to the index can only favour the revision.
        ours, theirs = measure(now, arguments.app), measure(then, arguments.app)
    for what, seconds in ours.items():
        print(f"{what}: {seconds:.1f} s against {theirs[what]:.1f} s ({seconds / theirs[what]:.2f} of the time)")


if __name__ == "__main__":
    main()
