"""What a response from litellm comes to."""

import threading
import time
from typing import Any

from ..model import OnText, Reply, Request, letter_shares, tokens_in
from .failures import CutShort

_LONGEST_REPLY = 200_000
_LONGEST_STREAM_SECONDS = 1800.0
# For these, litellm reports a stream that merely stopped as one that ended well.
_ENDS_UNCHECKED = ("anthropic", "ollama_chat", "gemini", "bedrock")


def read_reply(
    response: Any, arguments: dict[str, Any], request: Request, on_text: OnText, abandoned: threading.Event
) -> Reply:
    text, finish, usage, refused, probabilities = "", None, None, False, None
    if arguments["stream"]:
        deadline = time.monotonic() + _LONGEST_STREAM_SECONDS
        for chunk in response:
            usage = getattr(chunk, "usage", None) or usage
            for choice in chunk.choices[:1]:  # the usage chunk has none
                text += choice.delta.content or ""
                finish, refused = choice.finish_reason or finish, refused or _is_refusal(choice.delta)
            on_text(text)
            if abandoned.is_set() or len(text) > _LONGEST_REPLY or time.monotonic() > deadline:
                finish = "length"
                break
        else:
            if arguments["model"].partition("/")[0] in _ENDS_UNCHECKED and not _was_finished(response):
                raise CutShort
    else:
        choice, usage = response.choices[0], getattr(response, "usage", None)
        text, finish, refused = choice.message.content or "", choice.finish_reason, _is_refusal(choice.message)
        probabilities = _probabilities(choice, text, request.letters)
    return Reply(
        text,
        truncated=finish == "length",
        probabilities=probabilities,
        prompt_tokens=getattr(usage, "prompt_tokens", 0) or request.tokens,
        reply_tokens=getattr(usage, "completion_tokens", 0) or tokens_in(text),
        sampling=", ".join(f"{name} {arguments[name]}" for name in ("temperature", "seed") if name in arguments),
        refused=refused or finish == "content_filter",
    )


def _was_finished(stream: Any) -> bool:
    return bool(stream.received_finish_reason or stream.intermittent_finish_reason)


def _is_refusal(message: Any) -> bool:
    extra = getattr(message, "provider_specific_fields", None) or {}
    return bool(getattr(message, "refusal", None) or extra.get("refusal"))


def _probabilities(choice: Any, text: str, letters: str) -> dict[str, float] | None:
    tokens = getattr(getattr(choice, "logprobs", None), "content", None)
    # In "A causes B" or a longer answer, the first token is not the choice.
    if not tokens or text.strip(" \n.)") not in set(letters):
        return None
    first = [(option.token, option.logprob) for option in tokens[0].top_logprobs or tokens[:1]]
    shares, willing = letter_shares(first, letters)
    return shares if willing else None
