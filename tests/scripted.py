"""Stand-ins for a language model. A script maps the last message of a prompt to a reply."""

import json
import math
import re
import secrets
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from core.llm import Reply


def in_turn(*replies):
    """A script that gives these replies in order, and the last one ever after."""
    left = list(replies)
    return lambda _: left.pop(0) if left[1:] else left[0]


def whole_graph(edges, confidence=0.9, analysis="These edges follow from the domain."):
    lines = "\n".join(f"({json.dumps(cause)}, {json.dumps(effect)})" for cause, effect in edges)
    return f"ANALYSIS: {analysis}\nREFINED EDGES:\n{lines or 'none'}\nCONFIDENCE: {confidence}"


def believer(order, analysis="The graph fits the domain.", linked=True):
    """A script for `fusion` that believes in a causal order, and that any two variables are linked or are not."""

    def script(text):
        if options := re.search(r"^A\. (.*) causes (.*)$", text, re.MULTILINE):
            first, second = (json.loads(name) if name[0] == '"' else name for name in options.groups())
            names = [name.replace("_", " ") for name in order]
            return "A" if names.index(first.replace("_", " ")) < names.index(second.replace("_", " ")) else "B"
        if "directly affect" in text:
            return "A" if ("A. yes" in text) == linked else "B"
        return analysis

    return script


class ScriptedModel:
    """The script returns a text or a `Reply`, or raises."""

    name, concurrency, terse = "scripted", 1, False

    def __init__(self, script, knowledge_characters=10_000):
        self.script, self.requests = script, []
        self._identity, self._characters = secrets.token_hex(), knowledge_characters

    def identity(self):
        return self._identity

    def knowledge_characters(self):
        return self._characters

    def complete(self, request, watcher, on_text):
        watcher.checkpoint()
        self.requests.append(request)
        reply = self.script(request.messages[-1].content)
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        on_text(reply.text)
        return reply


@dataclass
class Served:
    """A reply of the server that is more than a text."""

    text: str = ""
    status: int = 200
    finish: str = "stop"
    headers: dict = field(default_factory=dict)
    probabilities: dict | None = None
    hold: threading.Event | None = None
    """A stream pauses halfway, and any other reply before it begins, until this is set."""


class ScriptedServer:
    """Speaks OpenAI's chat protocol on loopback. The script returns a text or a `Served`."""

    def __init__(self, script):
        self.script, self.requests, self.keys = script, [], []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.owner = self
        self._server.handle_error = lambda *_: None  # a cancelled client hangs up
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        owner, body = self.server.owner, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        owner.requests.append(body)
        owner.keys.append(self.headers.get("Authorization", ""))
        reply = owner.script(body["messages"][-1]["content"])
        reply = reply if isinstance(reply, Served) else Served(reply)
        streaming = body.get("stream") and reply.status == 200
        if reply.hold and not streaming:
            reply.hold.wait(120)
        self.send_response(reply.status)
        for name, value in {
            "Content-Type": "text/event-stream" if streaming else "application/json",
            **reply.headers,
        }.items():
            self.send_header(name, value)
        self.end_headers()
        if streaming:
            self._stream(reply)
        else:
            self.wfile.write(json.dumps(self._whole(reply)).encode())

    def _envelope(self, kind, choices, usage=True):
        tokens = {"usage": {"prompt_tokens": 11, "completion_tokens": 7, "total_tokens": 18}} if usage else {}
        return {
            "id": "1",
            "object": kind,
            "created": int(time.time()),
            "model": "scripted",
            "choices": choices,
            **tokens,
        }

    def _whole(self, reply):
        if reply.status != 200:
            return {"error": {"message": reply.text, "type": "scripted"}}
        choice = {"index": 0, "message": {"role": "assistant", "content": reply.text}, "finish_reason": reply.finish}
        if reply.probabilities:
            top = [{"token": token, "logprob": math.log(p), "bytes": None} for token, p in reply.probabilities.items()]
            choice["logprobs"] = {"content": [{**top[0], "top_logprobs": top}]}
        return self._envelope("chat.completion", [choice])

    def _stream(self, reply):
        def send(choices):
            self.wfile.write(
                f"data: {json.dumps(self._envelope('chat.completion.chunk', choices, not choices))}\n\n".encode()
            )
            self.wfile.flush()

        words = re.findall(r"\s*\S+", reply.text)
        for place, word in enumerate(words):
            if reply.hold and place == len(words) // 2:
                reply.hold.wait(120)
            send([{"index": 0, "delta": {"role": "assistant", "content": word}, "finish_reason": None}])
        send([{"index": 0, "delta": {}, "finish_reason": reply.finish}])
        send([])
        self.wfile.write(b"data: [DONE]\n\n")

    def log_message(self, *_):
        pass
