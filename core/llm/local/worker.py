"""The built-in model's own process, so that its crash or its memory never takes the app along.

Run as a script, with one JSON task as its argument. It imports nothing from the project. Events go to standard
output and requests come from standard input, one JSON object a line.
"""

import json
import os
import queue
import sys
import threading
from pathlib import Path
from typing import Any

_ZERO_WIDTH = "\u200b"
_sending = threading.Lock()


def _send(**event: Any) -> None:
    with _sending:  # a download reports from several threads
        _events.write(json.dumps(event) + "\n")
        _events.flush()


def _listen(requests: "queue.Queue[dict[str, Any]]") -> None:
    for line in sys.stdin:
        requests.put(json.loads(line))
    os._exit(0)  # the app has gone


def _download(task: dict[str, Any]) -> None:
    # mistralrs has a downloader, but it ignores the system's certificates.
    from huggingface_hub import snapshot_download
    from tqdm import tqdm

    class Bytes(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            options.pop("name", None)
            super().__init__(*arguments, **{**options, "disable": False, "mininterval": 0.3})

        def display(self, *_: Any, **__: Any) -> None:
            if self.unit == "B" and self.total:
                _send(done=self.n, total=self.total)

    wanted = {"revision": task["revision"], "allow_patterns": task["files"]}
    _send(result=snapshot_download(task["name"], tqdm_class=Bytes, **wanted))


def _quantise(task: dict[str, Any]) -> None:
    from mistralrs import ModelDType, Runner, Which

    # From 32-bit weights, the default on a processor, writing needs twice the memory and can deadlock.
    source = Which.Plain(task["folder"], dtype=ModelDType.BF16, write_uqff=str(Path(task["target"]) / "model.uqff"))
    Runner(source, in_situ_quant="Q4K", token_source="none")
    _send(result=task["target"])


class _Server:
    def __init__(self, task: dict[str, Any]) -> None:
        from mistralrs import Runner, Which

        folder = Path(task["folder"])
        shards = sorted(map(str, folder.glob("*.uqff")))
        self._runner = Runner(
            Which.Plain(str(folder), from_uqff=shards or None),
            in_situ_quant="Q4K" if task["quantise"] else None,
            token_source="none",
            prefix_cache_n=6,
        )
        tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
        self._markers = [t["content"] for t in tokenizer.get("added_tokens", []) if t["content"].strip()]
        templates = [*folder.glob("*.jinja"), *folder.glob("tokenizer_config.json")]
        # SmolLM3's template writes today's date into the prompt unless told not to, and obeys switches in the text.
        self._override = any(b"/system_override" in file.read_bytes() for file in templates)
        self._markers += ["/think", "/no_think", "/system_override"] if self._override else []

    def _message(self, message: dict[str, str]) -> dict[str, str]:
        content = message["content"]
        for marker in self._markers:  # a user's text must not act as a control token
            content = content.replace(marker, marker[0] + _ZERO_WIDTH + marker[1:])
        if self._override and message["role"] == "system":
            content += "/system_override"
        return {"role": message["role"], "content": content}

    def answer(self, request: dict[str, Any], interrupted: Any) -> dict[str, Any]:
        from mistralrs import ChatCompletionRequest

        letters = request["letters"]
        pattern = f"[{letters}]" if letters else request["pattern"]
        response = self._runner.send_chat_completion_request(
            ChatCompletionRequest(
                messages=[self._message(message) for message in request["messages"]],
                model="default",
                max_tokens=1 if letters else request["max_tokens"],
                temperature=request["temperature"],
                stream=not letters,
                logprobs=bool(letters),
                top_logprobs=10 if letters else None,
                enable_thinking=False,
                **({"grammar_type": "regex", "grammar": pattern} if pattern else {}),
            )
        )
        text, finish, usage, first = "", None, None, []
        if letters:
            choice, usage = response.choices[0], response.usage
            text = choice.message.content or ""
            first = [(top.bytes or "", top.logprob) for top in choice.logprobs.content[0].top_logprobs]
        else:
            for chunk in response:
                text += chunk.choices[0].delta.content or ""
                finish, usage = chunk.choices[0].finish_reason, chunk.usage
                _send(id=request["id"], text=text)
                if interrupted():
                    break
        return {
            "text": text,
            "truncated": finish == "length",
            "first": first,
            "prompt_tokens": usage.prompt_tokens if usage else 0,
            "reply_tokens": usage.completion_tokens if usage else 0,
        }


def _serve(task: dict[str, Any], requests: "queue.Queue[dict[str, Any]]") -> None:
    server = _Server(task)
    _send(result="ready")
    while True:
        request = requests.get()
        if "messages" in request:  # anything else only interrupts the answer in hand
            _send(id=request["id"], result=server.answer(request, lambda: not requests.empty()))


if __name__ == "__main__":
    # Whatever a library prints goes to standard error, clear of the events.
    _events = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)
    _task = json.loads(sys.argv[1])
    _requests: "queue.Queue[dict[str, Any]]" = queue.Queue()
    threading.Thread(target=_listen, args=(_requests,), daemon=True).start()
    try:
        if _task["do"] == "serve":
            _serve(_task, _requests)
        else:
            {"download": _download, "quantise": _quantise}[_task["do"]](_task)
    except BaseException as error:  # a Rust panic is not an Exception
        _send(error=f"{type(error).__name__}: {error}")
    os._exit(0)
