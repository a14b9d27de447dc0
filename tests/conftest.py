import os

import pytest
from hypothesis import settings

if "PYTEST_XDIST_WORKER" in os.environ:  # the workers fill the cores already
    for library in ("OMP", "OPENBLAS", "RAYON"):
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keep every test's projects and caches out of the user's own folder."""
    monkeypatch.setenv("CAUSALFUSION_HOME", str(tmp_path / "home"))
    return tmp_path / "home"
