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


def test_an_intel_mac_is_told_so_before_anything_is_made(tmp_path):
    shutil.copy(ROOT / "run.py", tmp_path)
    pretend = "import platform, runpy, sys; sys.platform, platform.machine = 'darwin', lambda: 'x86_64'"
    ran = python("-c", f"{pretend}; runpy.run_path('run.py', run_name='__main__')", cwd=tmp_path)
    assert ran.returncode == 1 and ran.stderr.startswith("CausalFusion cannot be set up on an Intel Mac")
    assert not (tmp_path / ".venv").exists()


def test_an_old_python_can_read_run_py():
    assert ast.parse((ROOT / "run.py").read_text(encoding="utf-8"), feature_version=(3, 6)).body


@pytest.mark.slow
def test_the_fast_tier_leaves_out_browsers_and_real_models_and_nothing_leaves_them_out_unasked():
    files = ["tests/browser/test_report.py", "tests/llm/test_local.py", "tests/test_sheets.py"]

    def collected(*flags):
        lines = python("-m", "pytest", "--collect-only", "-q", *flags, *files, cwd=ROOT).stdout.splitlines()
        return {line.partition("::")[0] for line in lines if "::" in line}

    assert collected("--fast") == {"tests/test_sheets.py"}
    assert collected() == set(files)


def test_every_dependency_is_pinned_within_its_range():
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    assert pins and all([specifier.operator for specifier in pin.specifier] == ["=="] for pin in pins)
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
