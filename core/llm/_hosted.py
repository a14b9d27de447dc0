"""Any model that litellm can reach."""

import os
import queue
import re
import threading
import time
from functools import cache
from typing import Any

from ..errors import ModelError
from ..progress import Watcher
from ._model import OnText, Reply, Request, letter_shares, next_event

_ATTEMPTS = 3
_FIRST_PAUSE = 1.0
_LONGEST_PAUSE = 60.0
_SILENCE_SECONDS = 180.0
_LONGEST_REPLY = 200_000
_OLLAMA_CONTEXT = 16_384  # without num_ctx, Ollama silently cuts a prompt at 4,000 tokens
_OPTIONAL = ("logprobs", "top_logprobs", "temperature", "seed", "stream_options")
# These take a key as an argument. Others, such as Bedrock and Vertex, find credentials by themselves.
_TYPED_ADDRESS_PROVIDERS = ("openai", "anthropic", "azure", "gemini", "ollama_chat", "hosted_vllm", "lm_studio")


@cache
def _litellm() -> Any:
    # Unless these are set first, the import fetches a price list and reads any .env file.
    os.environ.update(LITELLM_OFFLINE_MODE="true", LITELLM_LOCAL_MODEL_COST_MAP="True", LITELLM_MODE="PRODUCTION")
    os.environ.setdefault("LITELLM_LOG", "CRITICAL")
    import litellm

    litellm.suppress_debug_info = True
    litellm.telemetry = False
    return litellm


class HostedModel:
    concurrency = 4
    terse = False

    def __init__(self, name: str, api_base: str = "", api_key: str = "", trust_address: bool = False) -> None:
        self.name = name
        self._route = re.sub(r"^ollama/", "ollama_chat/", name)
        self._api_base = api_base
        self._api_key = api_key
        self._trust_address = trust_address
        self._rejected: set[str] = set()

    def identity(self) -> str:
        return f"{self._route} at {self._api_base}"

    def knowledge_characters(self) -> int:
        """About a third of the model's context, where litellm's own list gives it."""
        listed = _litellm().model_cost
        entry = listed.get(self._route) or listed.get(self._route.partition("/")[2]) or {}
        tokens = _OLLAMA_CONTEXT if self._route.startswith("ollama") else entry.get("max_input_tokens") or 12_000
        return min(60_000, int(tokens))

    def complete(self, request: Request, watcher: Watcher, on_text: OnText) -> Reply:
        attempt = 1
        while True:
            arguments = self._arguments(request)
            try:
                return self._receive(arguments, request, watcher, on_text)
            except _CallFailed as failed:
                error = failed.error
            status = getattr(error, "status_code", None)
            if status in (400, 403, 422) and (named := [n for n in _OPTIONAL if n in arguments and n in str(error)]):
                self._rejected.update(named, ["logprobs", "top_logprobs"] if "logprobs" in str(error) else [])
                continue
            transient = status is None or status in (408, 409, 429) or status >= 500
            if not transient or attempt == _ATTEMPTS:
                raise ModelError(self._explain(error, status)) from None  # the original may quote a key
            pause = min(_retry_after(error) or _FIRST_PAUSE * attempt, _LONGEST_PAUSE)
            watcher.status(f"{self.name} did not answer. Trying again in {pause:.0f} s")
            next_event(queue.Queue(), watcher, pause)
            attempt += 1

    def _provider(self) -> tuple[str, str]:
        try:
            name, provider = _litellm().get_llm_provider(self._route)[:2]
        except Exception:
            if self._api_base:
                return self._route, "openai"  # a bare name at an address: the usual compatible server
            raise ModelError(
                f"litellm knows no provider for '{self.name}'. Write provider/model, as in openai/gpt-4o, or use local."
            ) from None
        return name, provider

    def _credentials(self, provider: str) -> dict[str, str]:
        if not self._api_base:
            return {"api_key": self._api_key} if self._api_key else {}
        if not self._trust_address and provider not in _TYPED_ADDRESS_PROVIDERS:
            raise ModelError(
                f"{provider} models cannot be given an address here. Clear the address, or write openai/MODEL "
                "for a compatible server."
            )
        # litellm sends the environment's key to any address unless it is given another, and "" does not count.
        from_environment = os.environ.get(f"{provider.upper()}_API_KEY", "") if self._trust_address else ""
        if self._trust_address and provider not in _TYPED_ADDRESS_PROVIDERS and not self._api_key:
            return {"api_base": self._api_base}
        return {"api_base": self._api_base, "api_key": self._api_key or from_environment or "no-key"}

    def _arguments(self, request: Request) -> dict[str, Any]:
        name, provider = self._provider()
        wanted: dict[str, Any] = {"temperature": request.temperature, "seed": request.seed}
        if request.letters:
            wanted |= {"logprobs": True, "top_logprobs": 5}
        else:
            wanted |= {"stream_options": {"include_usage": True}}
        supported = _litellm().get_supported_openai_params(model=name, custom_llm_provider=provider) or ()
        return {
            "model": f"{provider}/{name}",
            "messages": [{"role": message.role, "content": message.content} for message in request.messages],
            "stream": not request.letters,
            "timeout": _SILENCE_SECONDS,
            "max_retries": 0,  # retries happen in `complete` alone
            **self._credentials(provider),
            **({"num_ctx": _OLLAMA_CONTEXT} if provider == "ollama_chat" else {}),
            **{key: value for key, value in wanted.items() if key in supported and key not in self._rejected},
        }

    def _receive(self, arguments: dict[str, Any], request: Request, watcher: Watcher, on_text: OnText) -> Reply:
        """Make the call in a thread of its own, so that Cancel need not wait for the network."""
        events: queue.Queue[str | Reply | Exception] = queue.Queue()
        abandoned = threading.Event()

        def call() -> None:
            try:
                events.put(_call(arguments, request.letters, events.put, abandoned))
            except Exception as error:
                events.put(error)

        threading.Thread(target=call, daemon=True).start()
        try:
            while isinstance(event := next_event(events, watcher, _SILENCE_SECONDS + 5), str):
                on_text(event)
        finally:
            abandoned.set()
        if not isinstance(event, Reply):
            raise _CallFailed(event or TimeoutError("no answer in time"))
        return event

    def _explain(self, error: Exception, status: int | None) -> str:
        if "ContextWindow" in type(error).__name__:
            cause, remedy = "found the prompt too long", "Use fewer variables or less knowledge."
        elif status in (401, 403) or re.search(r"api[_ ]key", str(error), re.IGNORECASE):
            cause, remedy = (
                "needs a valid key",
                "Enter it beside the model's name, or set the provider's environment variable.",
            )
        elif status == 404:
            cause, remedy = "was not found", "Check the model's name and address."
        elif status == 429:
            cause, remedy = "is over its rate limit or quota", "Wait, then run again."
        elif status is not None and 400 <= status < 500 and status != 408:
            cause, remedy = "refused the request", "Check the model's name, or try another model."
        else:
            cause, remedy = "could not be reached", "Check the address and that the service is running."
        detail = re.sub(
            r"^(litellm\.\w+: |\w+Error: |\w+Exception - )+", "", " ".join(self._redact(str(error)).split())
        )
        return f"{self.name} {cause} ({detail[:200]}). {remedy}"

    def _redact(self, text: str) -> str:
        secrets = [value for name, value in os.environ.items() if re.search("KEY|TOKEN|SECRET", name) and value[7:]]
        for secret in filter(None, [self._api_key, *secrets]):
            text = text.replace(secret, "[key]")
        return text


class _CallFailed(Exception):
    def __init__(self, error: Exception) -> None:
        self.error = error


def _retry_after(error: Exception) -> float:
    try:
        return max(0.0, float((getattr(error, "litellm_response_headers", None) or {}).get("retry-after", 0)))
    except ValueError:
        return 0.0


def _call(arguments: dict[str, Any], letters: str, on_text: OnText, abandoned: threading.Event) -> Reply:
    response = _litellm().completion(**arguments)
    text, finish, usage, probabilities = "", None, None, None
    if arguments["stream"]:
        deadline = time.monotonic() + 10 * _SILENCE_SECONDS
        for chunk in response:
            usage = getattr(chunk, "usage", None) or usage
            for choice in chunk.choices[:1]:  # the usage chunk has none
                text += choice.delta.content or ""
                finish = choice.finish_reason or finish
            on_text(text)
            if abandoned.is_set() or len(text) > _LONGEST_REPLY or time.monotonic() > deadline:
                finish = "length"
                break
    else:
        choice, usage = response.choices[0], getattr(response, "usage", None)
        text, finish = choice.message.content or "", choice.finish_reason
        tokens = getattr(getattr(choice, "logprobs", None), "content", None)
        # In "A causes B" or a longer answer, the first token is not the choice.
        if tokens and text.strip(" \n.)") in set(letters):
            first = [(option.token, option.logprob) for option in tokens[0].top_logprobs or tokens[:1]]
            shares, willing = letter_shares(first, letters)
            probabilities = shares if willing else None
    return Reply(
        text,
        truncated=finish == "length",
        probabilities=probabilities,
        prompt_tokens=getattr(usage, "prompt_tokens", 0) or 0,
        reply_tokens=getattr(usage, "completion_tokens", 0) or 0,
        sampling=", ".join(f"{name} {arguments[name]}" for name in ("temperature", "seed") if name in arguments),
    )
