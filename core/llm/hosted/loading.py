"""Loading litellm, late and offline."""

import os
import threading
import warnings
from functools import cache
from typing import Any

_THINKING_TAG, _MASKED_TAG = "think>", "think\0>"
_importing = threading.Lock()


def library() -> Any:
    with _importing:
        return _imported()


@cache
def _imported() -> Any:
    # Unless these are set first, the import fetches a price list and reads any .env file.
    os.environ.update(LITELLM_OFFLINE_MODE="true", LITELLM_LOCAL_MODEL_COST_MAP="True", LITELLM_MODE="PRODUCTION")
    os.environ.setdefault("LITELLM_LOG", "CRITICAL")
    warnings.filterwarnings("ignore", message=".*`ReadOnly` qualifier")  # on litellm's own types, mid-call
    import litellm
    from litellm.llms.ollama.chat.transformation import OllamaChatCompletionResponseIterator

    litellm.suppress_debug_info = True
    litellm.telemetry = False
    _keep_thinking_tags(OllamaChatCompletionResponseIterator)
    return litellm


def _keep_thinking_tags(parser: Any) -> None:
    """litellm's parser of Ollama's streams drops ``<think>`` and passes the reasoning on as the answer. Mend it."""
    parse = parser.chunk_parser

    def chunk_parser(self: Any, chunk: dict[str, Any]) -> Any:
        if content := (chunk.get("message") or {}).get("content"):
            chunk["message"]["content"] = content.replace(_THINKING_TAG, _MASKED_TAG)
        parsed = parse(self, chunk)
        if (delta := parsed.choices[0].delta).content:
            delta.content = delta.content.replace(_MASKED_TAG, _THINKING_TAG)
        return parsed

    parser.chunk_parser = chunk_parser
