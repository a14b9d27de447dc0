"""Getting a local model's weights ready: downloaded once, quantised once, then cached."""

import hashlib
import json
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import filelock
import psutil

from ...errors import InputError, ModelError
from ...paths import home
from ...progress import Watcher
from ...saving import writing_in
from .process import Worker, WorkerFailed

_FILES = ["*.json", "*.safetensors", "*.jinja"]
_GB = 1e9
_QUANTISE_FROM = 1.5 * _GB
"""Smaller models run as they are: they gain little speed, and lose accuracy."""
_CACHING_MEMORY = 1.6
"""Writing the quantised copy holds all the weights at once; this is the free memory it needs, per byte of them."""
_RUNNING_MEMORY = 1.2
"""Per byte of the weights that are loaded: the least with which a model can run at all."""
_QUANTISED_SHARE = 0.3


@dataclass(frozen=True)
class Weights:
    folder: Path
    quantise_on_load: bool = False

    def refuse_short_memory(self, label: str) -> None:
        """Loading with too little would end in a long freeze, or in the system killing some program."""
        size = sum(file.stat().st_size for file in self.folder.iterdir() if file.suffix in (".safetensors", ".uqff"))
        needed = _RUNNING_MEMORY * size * (_QUANTISED_SHARE if self.quantise_on_load else 1)
        if (free := psutil.virtual_memory().available) < needed:
            raise ModelError(
                f"{label} needs at least {needed / _GB:.1f} GB of free memory, and {free / _GB:.1f} GB is free. "
                "Close other programs and run again, or choose another model."
            )


def _is_hub_name(source: str) -> bool:
    return bool(re.fullmatch(r"\w[\w.-]*(/[\w.-]+)?", source)) and not Path(source).is_dir()


def _is_whole(folder: Path) -> bool:
    """An interrupted download leaves a folder that lacks some files."""
    needed = {"config.json", "tokenizer.json", "tokenizer_config.json"}
    try:
        needed.update(json.loads((folder / "model.safetensors.index.json").read_bytes())["weight_map"].values())
    except (OSError, ValueError, KeyError):
        needed.add("model.safetensors")
    return all((folder / name).is_file() for name in needed)


def _original(source: str) -> Path | None:
    """The folder of the unquantised weights, if they are on this machine."""
    if _is_hub_name(source):
        from huggingface_hub import try_to_load_from_cache

        try:
            config = try_to_load_from_cache(source, "config.json")
        except ValueError:
            raise InputError(f"'{source}' is not a model's name. Write it as owner/model, or name a folder.") from None
        return Path(config).parent if isinstance(config, str) and _is_whole(Path(config).parent) else None
    if not _is_whole(Path(source).expanduser()):
        raise InputError(f"{source} holds no model. Name a folder with config.json, a tokenizer and safetensors files.")
    return Path(source).expanduser().resolve()


def fingerprint(source: str) -> str:
    """Changes when a folder's weights are replaced."""
    if _is_hub_name(source):
        return source
    files = sorted(Path(source).expanduser().resolve().glob("*.safetensors"))
    return repr([(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files])


def _quantised(source: str) -> Path:
    digest = hashlib.sha256(fingerprint(source).encode()).hexdigest()[:12]
    return home("models") / f"{Path(source).name}-q4k-{digest}"


def is_present(source: str) -> bool:
    return _quantised(source).is_dir() or _original(source) is not None


def prepare(source: str, label: str, watcher: Watcher) -> Weights:
    """Download and quantise, as far as that has not been done."""
    target = _quantised(source)
    with _alone(target.with_name(target.name + ".lock"), label, watcher):
        if target.is_dir():
            return Weights(target)
        folder = _original(source) or _download(source, label, watcher)
        size = sum(file.stat().st_size for file in folder.glob("*.safetensors"))
        if size < _QUANTISE_FROM:
            return Weights(folder)
        if psutil.virtual_memory().available > _CACHING_MEMORY * size and _quantise(folder, target, label, watcher):
            return Weights(target)
        return Weights(folder, quantise_on_load=True)


@contextmanager
def _alone(path: Path, label: str, watcher: Watcher) -> Iterator[None]:
    lock = filelock.FileLock(path)
    with writing_in(path.parent):
        while not lock.is_locked:
            try:
                lock.acquire(timeout=0.3)
            except filelock.Timeout:
                watcher.status(f"Waiting for another program that is preparing {label}")
                watcher.checkpoint()
    try:
        yield
    finally:
        lock.release()


def download(source: str, label: str, watcher: Watcher, files: Sequence[str], revision: str | None = None) -> Path:
    """Fetch files into the Hugging Face cache, in a process that Cancel can end. Returns their folder."""

    def report(event: dict[str, float]) -> None:
        amount = f"{event['done'] / _GB:.2f} of {event['total'] / _GB:.2f} GB"
        watcher.status(f"Downloading {label}: {amount}", min(1.0, event["done"] / event["total"]))

    watcher.status(f"Downloading {label}")
    worker = Worker(do="download", name=source, files=files, revision=revision)
    try:
        return Path(worker.result(watcher, report))
    except WorkerFailed as cause:
        raise ModelError(
            f"{source} could not be downloaded ({cause}). Check its name, the connection and the free disk space, "
            "then run again."
        ) from None
    finally:
        worker.stop()


def _download(source: str, label: str, watcher: Watcher) -> Path:
    folder = download(source, label, watcher, _FILES)
    if not _is_whole(folder):
        raise ModelError(f"{source} has no safetensors weights or no tokenizer. Choose another model.")
    return folder


def _quantise(folder: Path, target: Path, label: str, watcher: Watcher) -> bool:
    """Whether the quantised copy was made. It appears whole or not at all."""
    watcher.status(f"Compressing {label} for this machine. This happens once and takes a few minutes")
    partial = target.with_name(target.name + ".partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir()
    worker = Worker(do="quantise", folder=str(folder), target=str(partial))
    try:
        worker.result(watcher)
        worker.stop()
        for template in folder.glob("*.jinja"):
            shutil.copyfile(template, partial / template.name)
        partial.rename(target)
    except (WorkerFailed, OSError):
        return False
    finally:
        worker.stop()
        shutil.rmtree(partial, ignore_errors=True)
    return True
