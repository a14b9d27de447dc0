"""The sentence encoder that turns a few English words into a vector: downloaded once, then kept in memory."""

import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from threading import Lock

import numpy as np

from ...errors import ModelError
from ...progress import Watcher
from ..local.weights import download

ENCODER = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 384
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
"""The head was fitted to the vectors of these weights, and means nothing with others."""
_FILES = ("tokenizer.json", "onnx/model.onnx")
_LONGEST, _BATCH = 48, 32
_loading = Lock()


class Encoder:
    def __init__(self, folder: Path) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or it reports its use to Microsoft
        try:
            import onnxruntime
        except ImportError:
            raise ModelError(
                "The light adviser's runtime does not support this computer. Use Ollama or a hosted model."
            ) from None
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / _FILES[0]))
            self._session = onnxruntime.InferenceSession(folder / _FILES[1], options, ["CPUExecutionProvider"])
        except Exception:  # neither library has a base class for its errors
            raise ModelError(
                f"The light adviser's files could not be loaded. Delete {folder.parent.parent}, and run again to "
                "download them afresh."
            ) from None
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_LONGEST)
        self.vocabulary = frozenset(self._tokenizer.get_vocab())

    def embed(self, texts: Sequence[str], watcher: Watcher) -> np.ndarray:
        """A unit vector for each text. Texts of one length go together, so none is padded."""
        tokens = {text: self._tokenizer.encode(text).ids for text in texts}
        vectors: dict[str, np.ndarray] = {}
        for length in set(map(len, tokens.values())):
            alike = [text for text, ids in tokens.items() if len(ids) == length]
            for start in range(0, len(alike), _BATCH):
                watcher.checkpoint()
                batch = alike[start : start + _BATCH]
                ids = np.array([tokens[text] for text in batch], dtype=np.int64)
                inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
                means = self._session.run(None, inputs)[0].mean(axis=1)
                vectors.update(zip(batch, means / np.linalg.norm(means, axis=1, keepdims=True), strict=True))
        return np.array([vectors[text] for text in texts], dtype=np.float32).reshape(-1, DIMENSIONS)


def encoder_folder() -> Path | None:
    """Where its files are, if all of them are on this machine."""
    from huggingface_hub import try_to_load_from_cache

    found = [try_to_load_from_cache(ENCODER, file, revision=_REVISION) for file in _FILES]
    return Path(str(found[0])).parent if all(isinstance(path, str) for path in found) else None


def load_encoder(watcher: Watcher) -> Encoder:
    """Downloads it if need be."""
    while not _loading.acquire(timeout=0.2):
        watcher.checkpoint()
    try:
        return _loaded(encoder_folder() or download(ENCODER, "the light adviser", watcher, _FILES, _REVISION))
    finally:
        _loading.release()


@cache
def _loaded(folder: Path) -> Encoder:
    return Encoder(folder)
