"""A Dask scheduler and worker that have only the installed wheel."""

import json
import os
import subprocess
import sysconfig
import venv
from contextlib import ExitStack
from pathlib import Path

from distributed import Client

from tests.browser.driving import free_port
from tests.browser.test_wheel import site  # noqa: F401
from tests.support import CASES


def test_a_cluster_needs_only_the_installed_package(site, tmp_path):  # noqa: F811
    venv.create(root := tmp_path / "environment")
    paths = sysconfig.get_paths("venv", {"base": root, "platbase": root})
    (Path(paths["purelib"]) / "installed.pth").write_text(f"{site}\n{sysconfig.get_path('purelib')}\n")
    python, address = Path(paths["scripts"]) / "python", f"tcp://127.0.0.1:{(port := free_port())}"
    options = {"cwd": tmp_path, "env": {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}}
    loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]

    with ExitStack() as stack:
        for role in (["scheduler", "--port", str(port)], ["worker", address, "--nthreads", "2", "--no-nanny"]):
            process = stack.enter_context(subprocess.Popen([python, "-m", "dask", *role, *loopback], **options))
            stack.callback(process.kill)
        client = stack.enter_context(Client(address, timeout=120, set_as_default=False))
        client.wait_for_workers(1, timeout=120)
        client.get_task_stream()

        flags = ["--methods", "pc", "data", "--runs", "2", "--cluster", address, "--json"]
        command = [python, "-m", "causalfusion", "experiment", CASES / "chain.csv", *flags]
        ran = subprocess.run(command, capture_output=True, text=True, timeout=300, **options)
        assert ran.returncode == 0, ran.stderr
        assert json.loads(ran.stdout)["complete"]
        assert sum("run_trial" in str(task["key"]) for task in client.get_task_stream()) == 4
        origins = client.run(eval, "__import__('sys').modules['causalfusion.core'].__file__")
        assert list(origins.values()) == [str(site / "causalfusion" / "core" / "__init__.py")]
