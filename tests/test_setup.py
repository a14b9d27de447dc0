"""`run.py`, the wheel, and the command's start."""

import ast
import os
import shutil
import socket
import subprocess
import sys
import tomllib
import urllib.request

import psutil
import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.browser.driving import Server
from tests.support import CASES, ROOT, command


def python(*arguments, **options):
    return subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True, **options)


@pytest.mark.parametrize("version", [(3, 10, 9), (3, 14, 0)])
def test_another_python_is_told_so_plainly(version):
    ran = python("-c", f"import runpy, sys; sys.version_info = {version}; runpy.run_path('run.py')", cwd=ROOT)
    assert ran.returncode == 2
    assert f"needs Python 3.11, 3.12 or 3.13, and this is 3.{version[1]}" in ran.stderr
    assert "Traceback" not in ran.stderr


def test_an_old_python_can_read_run_py():
    assert ast.parse((ROOT / "run.py").read_text(encoding="utf-8"), feature_version=(3, 6)).body


def test_a_second_start_installs_nothing_until_the_requirements_change(tmp_path):
    shutil.copy(ROOT / "run.py", tmp_path)
    shutil.copytree(ROOT / "causalfusion", tmp_path / "causalfusion")
    starts = []
    for requirements in ("# none\n", "# none\n", "# still none\n"):
        (tmp_path / "requirements.txt").write_text(requirements)
        starts.append(python(tmp_path / "run.py", "--help"))
    assert ["Installing" in start.stderr for start in starts] == [True, False, True]
    assert starts[1].stderr == ""
    # That environment is empty, so the help needs no library.
    assert all(start.stdout.startswith("usage: causalfusion") for start in starts)


def test_every_dependency_is_pinned_within_its_range():
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    assert all([specifier.operator for specifier in pin.specifier] == ["=="] for pin in pins)
    for wanted in map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]):
        versions = [next(iter(pin.specifier)).version for pin in pins if pin.name == canonicalize_name(wanted.name)]
        assert versions and all(version in wanted.specifier for version in versions), wanted


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    target = tmp_path_factory.mktemp("site")
    ran = python("-m", "pip", "install", "--no-deps", "--no-build-isolation", "--no-index", "--target", target, ROOT)
    assert ran.returncode == 0, ran.stderr
    return target


def test_the_wheel_installs_one_package_and_a_command_that_works_from_any_folder(installed, tmp_path):
    assert {path.name for path in installed.iterdir() if path.suffix != ".dist-info"} == {"bin", "causalfusion"}
    ran = subprocess.run(
        [shutil.which("causalfusion", path=installed / "bin"), "discover", CASES / "chain.csv"],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(installed), "PYTHONPROFILEIMPORTTIME": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    assert "The data do not contradict" in ran.stdout, ran.stderr
    assert " core.discovery" in ran.stderr and "causalfusion.core" not in ran.stderr


def test_the_installed_app_listens_on_loopback_alone_and_serves_its_own_scripts(installed, tmp_path):
    launcher = [shutil.which("causalfusion", path=installed / "bin")]
    with Server(tmp_path / "home", launcher, tmp_path, PYTHONPATH=str(installed), STREAMLIT_SERVER_ADDRESS="::") as app:
        sockets = psutil.Process(app.process.pid).net_connections()
        assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
        with urllib.request.urlopen(f"{app.url}/canvas/vis-network.js") as response:
            assert b"vis-network" in response.read()


def test_the_app_refuses_an_address_beyond_loopback_and_a_port_in_use():
    assert "no sign-in" in command("app", "--host", "0.0.0.0").err
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ran = command("app", "--port", taken.getsockname()[1])
    assert ran.code == 2 and "--port" in ran.err
