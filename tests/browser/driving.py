"""Starting the real app, and using its canvas as a person would: with the mouse, where a thing is drawn."""

import contextlib
import http.client
import json
import os
import socket
import subprocess
import sys
import time

from tests.support import ROOT


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Server:
    def __init__(self, home, launcher=(sys.executable, "-m", "causalfusion"), cwd=ROOT, flags=(), **environment):
        self.home, self._launcher, self._cwd, self._environment = home, launcher, cwd, environment
        self.flags, self.port = flags, free_port()
        self.url = f"http://127.0.0.1:{self.port}"

    def start(self):
        self.home.mkdir(parents=True, exist_ok=True)
        with (self.home / "server.log").open("ab") as log:
            self.process = subprocess.Popen(
                [*self._launcher, "app", "--no-browser", "--port", str(self.port), *map(str, self.flags)],
                cwd=self._cwd,
                env={**os.environ, **self._environment, "CAUSALFUSION_HOME": str(self.home)},
                stdout=log,
                stderr=log,
            )
        for _ in range(900):
            assert self.process.poll() is None, self.log
            # The port opens before the app is imported, so wait for an answer and not only for a connection.
            with contextlib.suppress(ConnectionError):
                self.status("/_stcore/health")
                return self
            time.sleep(0.1)
        self.kill()
        raise AssertionError(f"The app did not start:\n{self.log}")

    def status(self, path, host="localhost"):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=300)) as connection:
            connection.request("GET", path, headers={"Host": host})
            return connection.getresponse().status

    def kill(self):
        self.process.kill()
        self.process.wait()

    @property
    def log(self):
        return (self.home / "server.log").read_text(encoding="utf-8", errors="replace")

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()


class Canvas:
    def __init__(self, page, nth=0):
        self.page, self.frame = page, page.locator(".frame").nth(nth)

    def wait_until(self, condition, seconds=60):
        """Wait for ``condition(links)``, where links maps (cause, effect) to what is drawn for it."""
        deadline = time.monotonic() + seconds
        while (links := self.links()) is None or not condition(links):
            assert time.monotonic() < deadline, links
            self.page.wait_for_timeout(50)
        return links

    def links(self):
        drawn = self.frame.evaluate("frame => frame.canvas?.scene && !frame.canvas.gliding && frame.canvas.scene.links")
        return {tuple(link["edge"]): link for link in reversed(drawn)} if isinstance(drawn, list) else None

    def node_at(self, name):
        return self._on_page(f"canvas.network.getPosition({json.dumps(name)})")

    def click_edge(self, cause, effect):
        self.wait_until(lambda links: (cause, effect) in links)
        # Of several points along the edge, take one where nothing else is in the way.
        point = f"""(() => {{
            const wanted = JSON.stringify({json.dumps([cause, effect])});
            const [id] = [...canvas.links].find(([, link]) => JSON.stringify(link.edge) === wanted);
            return [0.5, 0.4, 0.6, 0.3, 0.7].map((share) => canvas.pointOn(id, share)).find((point) => {{
                const at = canvas.network.canvasToDOM(point);
                return canvas.linkAt(at) === id && canvas.network.getNodeAt(at) === undefined;
            }});
        }})()"""
        self.page.mouse.click(*self._on_page(point))

    def decide(self, cause, effect, button):
        self.click_edge(cause, effect)
        self.frame.get_by_role("button", name=button, exact=True).click()

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=8)
        self.page.mouse.up()

    def _on_page(self, point):
        self.wait_until(lambda links: True)
        self.frame.scroll_into_view_if_needed()
        return self.frame.evaluate(f"""({{canvas}}) => {{
            const at = canvas.network.canvasToDOM({point}), box = canvas.stage.getBoundingClientRect();
            return [box.x + at.x, box.y + at.y];
        }}""")


def sign_in(page, name, password):
    """Fill in the password form that the page is showing."""
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").click()


def settle(page):
    """Wait until the page has heard of every canvas event and has finished running."""
    page.wait_for_function("""() => {
        const app = document.querySelector("[data-testid=stApp]");
        const frames = [...app.querySelectorAll("div")].map((host) => host.shadowRoot?.querySelector(".frame"));
        return app.dataset.testScriptState === "notRunning" && !frames.some((f) => f?.canvas?.outbox.events.length);
    }""")


def eventually(page, condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        page.wait_for_timeout(100)
