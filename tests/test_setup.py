"""`run.py`, the pinned requirements, and the command's start."""

import ast
import shutil
import socket
import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support import ROOT, command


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


def test_the_help_and_the_import_load_only_the_standard_library():
    script = """if True:
        import contextlib, sys
        before = set(sys.modules)
        from causalfusion._cli import COMMANDS, main
        for command in ([], *([name] for name in COMMANDS)):
            with contextlib.suppress(SystemExit):
                main([*command, "--help"])
        print({name.partition(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)
    """
    assert python("-c", script, cwd=ROOT).stdout.endswith("{'causalfusion'}\n")


def test_the_app_refuses_a_port_in_use():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ran = command("app", "--port", taken.getsockname()[1])
    assert ran.code == 2 and "--port" in ran.err
