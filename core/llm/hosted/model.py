"""Any model that litellm can reach. Every retry happens here."""

import queue
import re
import threading
import time
from dataclasses import replace
from typing import Any

from ...errors import ModelError
from ...progress import Watcher
from ..model import OnText, Reply, Request, next_event
from ..redaction import without_keys
from ..settings.choice import ModelChoice
from ..spending import ledger
from ..spending.prices import context_tokens
from .credentials import credentials
from .failures import TOO_LONG, diagnose
from .loading import library
from .response import read_reply

_ATTEMPTS = 3
_FIRST_PAUSE = 1.0
_LONGEST_PAUSE = 60.0
_SILENCE_SECONDS = 180.0
_OLLAMA_CONTEXT = 16_384  # without num_ctx, Ollama silently cuts a prompt at 4,000 tokens
_OPTIONAL = ("logprobs", "top_logprobs", "temperature", "seed", "stream_options")


class HostedModel:
    concurrency = 4
    terse = False

    def __init__(self, choice: ModelChoice, attempts: int = _ATTEMPTS, patience: float | None = None) -> None:
        """``patience`` is how many seconds of silence count as a failure."""
        self.name, self.choice = choice.name, choice
        self._route = re.sub(r"^ollama/", "ollama_chat/", choice.name)
        self._attempts, self._patience = attempts, patience or _SILENCE_SECONDS
        self._rejected: set[str] = set()

    def identity(self) -> str:
        return f"{self._route} at {self.choice.api_base}"

    def knowledge_characters(self) -> int:
        """About a third of the model's context, where litellm's own list gives it."""
        tokens = _OLLAMA_CONTEXT if self.choice.provider == "ollama" else context_tokens(self._route) or 12_000
        return min(60_000, int(tokens))

    def complete(self, request: Request, watcher: Watcher, on_text: OnText) -> Reply:
        if self.choice.provider == "ollama" and request.tokens > _OLLAMA_CONTEXT:  # it would be cut without a word
            raise ModelError(TOO_LONG.message(self.name))
        attempt = 1
        while True:
            arguments, started = self._arguments(request), time.monotonic()
            outcome = self._receive(arguments, request, watcher, lambda text: on_text(self._clean(text)))
            if isinstance(outcome, Reply):
                price = self.choice.price
                cost = price.of(outcome.prompt_tokens, outcome.reply_tokens) if price else None
                reply = replace(outcome, text=self._clean(outcome.text), cost=cost)
                ledger.record(self, request, reply, time.monotonic() - started)
                return reply
            if self._drop_rejected(outcome, arguments):
                continue
            # The library's error may quote a key, so it is neither raised nor chained.
            failure = diagnose(outcome, self.choice, self._patience)
            if not failure.transient or attempt == self._attempts or failure.retry_after > _LONGEST_PAUSE:
                raise ModelError(failure.message(self.name))
            pause, attempt = failure.retry_after or _FIRST_PAUSE * attempt, attempt + 1
            watcher.status(
                f"{self.name} {failure.cause}. Trying again in {pause:.0f} s (attempt {attempt} of {self._attempts})"
            )
            next_event(queue.Queue(), watcher, pause)

    def _clean(self, text: str) -> str:
        return without_keys(text, self.choice.api_key)

    def _drop_rejected(self, error: Exception, arguments: dict[str, Any]) -> bool:
        """Whether the error names an optional parameter that was sent. It is not sent again."""
        named = [name for name in _OPTIONAL if name in arguments and name in str(error)]
        if getattr(error, "status_code", None) not in (400, 403, 422) or not named:
            return False
        self._rejected.update(named, ["logprobs", "top_logprobs"] if "logprobs" in str(error) else [])
        return True

    def _provider(self) -> tuple[str, str]:
        if self.choice.provider == "ollama":
            # Unless the model is listed, litellm asks Ollama's default address about it, whichever was given.
            entry = {
                "litellm_provider": "ollama",
                "mode": "chat",
                "input_cost_per_token": 0,
                "output_cost_per_token": 0,
            }
            library().model_cost.setdefault(self._route, entry)
        try:
            name, provider = library().get_llm_provider(self._route)[:2]
        except Exception:
            if self.choice.api_base:
                return self._route, "openai"  # a bare name at an address: the usual compatible server
            raise ModelError(
                f"litellm knows no provider for '{self.name}'. Write provider/model, as in openai/gpt-4o, or use local."
            ) from None
        return name, provider

    def _arguments(self, request: Request) -> dict[str, Any]:
        name, provider = self._provider()
        wanted: dict[str, Any] = {"temperature": request.temperature, "seed": request.seed}
        if request.letters:
            wanted |= {"logprobs": True, "top_logprobs": 5}
        else:
            wanted |= {"stream_options": {"include_usage": True}}
        supported = library().get_supported_openai_params(model=name, custom_llm_provider=provider) or ()
        supported = (*supported, "stream_options")  # where a provider lacks it, litellm itself acts on it
        special = {
            "num_ctx": provider == "ollama_chat" and _OLLAMA_CONTEXT,
            "aws_region_name": self.choice.region,
            "api_version": self.choice.api_version,
        }
        return {
            "model": f"{provider}/{name}",
            "messages": [{"role": message.role, "content": message.content} for message in request.messages],
            "stream": not request.letters,
            "timeout": self._patience,
            "max_retries": 0,
            **credentials(self.choice, provider),
            **{key: value for key, value in special.items() if value},
            **{key: value for key, value in wanted.items() if key in supported and key not in self._rejected},
        }

    def _receive(
        self, arguments: dict[str, Any], request: Request, watcher: Watcher, on_text: OnText
    ) -> Reply | Exception:
        """Make the call in a thread of its own, so that Cancel need not wait for the network."""
        events: queue.Queue[str | Reply | Exception] = queue.Queue()
        abandoned = threading.Event()

        def work() -> None:
            try:
                events.put(read_reply(library().completion(**arguments), arguments, request, events.put, abandoned))
            except Exception as error:
                events.put(error)

        threading.Thread(target=work, daemon=True).start()
        try:
            while isinstance(event := next_event(events, watcher, self._patience + 30), str):
                on_text(event)
        finally:
            abandoned.set()
        return TimeoutError() if event is None else event
