"""What can go wrong in getting a local model ready. The downloader is real; the hub is a stand-in on loopback."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import psutil
import pytest

from core.llm import ModelChoice, open_model
from core.llm.local import weights as weights_module
from core.progress import Watcher
from core.projects import create_project, start_run
from tests.discovery.runs import CHAIN, case

FILES = {"config.json": b"{}", "tokenizer.json": b"{}", "tokenizer_config.json": b"{}"}
FILES["model.safetensors"] = b"no weights" * 10_000
COMMIT = "1" * 40


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        name = self.path.rpartition("/")[2]
        if "/tree/" in self.path:
            entries = [{"type": "file", "path": path, "size": len(FILES[path]), "oid": COMMIT} for path in FILES]
            content = json.dumps(entries).encode()
        elif "/api/" in self.path:
            siblings = [{"rfilename": path} for path in FILES]
            content = json.dumps({"id": "stand-in/model", "sha": COMMIT, "siblings": siblings}).encode()
        else:
            content = FILES[name]
        self.send_response(200)
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", hashlib.sha1(content).hexdigest())
        broken = self.server.broken and self.command == "GET" and name == "model.safetensors"
        if not broken:
            self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        return content[: len(content) // 2] if broken else content

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as served:
        served.broken = True
        threading.Thread(target=served.serve_forever, args=(0.05,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{served.server_port}")
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
        monkeypatch.delenv("HF_HUB_CACHE", raising=False)
        yield served
        served.shutdown()


@pytest.fixture
def folder(tmp_path):
    for name, content in FILES.items():
        (tmp_path / name).write_bytes(content)
    return tmp_path


def failure_of(source):
    """The error of a run, whose draft from the data must have been kept."""
    project = create_project("Shop", case("chain").select(CHAIN[:3]), b"")
    assert start_run(project, open_model(ModelChoice(f"local:{source}"), may_download=True)).wait(180)
    assert len(project.runs.iterations(1)[0].graph.edges) == 2
    return project.runs.all()[0].error


def test_a_broken_download_is_explained_and_the_next_one_is_whole(hub):
    assert "stand-in/model could not be downloaded" in failure_of("stand-in/model")
    hub.broken = False
    weights = weights_module.prepare("stand-in/model", "model", Watcher())
    assert (weights.folder / "model.safetensors").read_bytes() == FILES["model.safetensors"]


def test_short_memory_is_explained_before_anything_is_loaded(folder, monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=50_000))
    assert "of free memory" in failure_of(folder)


def test_damaged_files_are_named(folder):
    error = failure_of(folder)
    assert "could not be loaded" in error and str(folder) in error
