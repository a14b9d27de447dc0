"""What the benchmarks of a hosted app share: a server with sign-in, and users who each have a project and a browser."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from playwright.sync_api import Page, sync_playwright

from benchmarks.edit_latency import driving
from benchmarks.falsification_systems import system
from core.data import table_from_frame
from core.graph import Graph
from core.hosting import Accounts, acting_as
from core.projects import create_project

_PASSWORD = "only for this benchmark"


class User:
    """Their variables bear their name, so anything of another user's would show."""

    def __init__(self, number: int, home: Path, variables: int, rows: int) -> None:
        self.name, self.random = f"user{number}", np.random.default_rng(number)
        self.id, self.errors = Accounts(home).add(self.name, _PASSWORD).id, list[str]()
        table, graph = system(self.random, variables, rows)
        prefix = f"{self.name}_"
        truth = Graph(tuple(prefix + n for n in graph.nodes), tuple((prefix + a, prefix + b) for a, b in graph.edges))
        with acting_as(self.id):
            self.project = create_project(self.name, table_from_frame(table.frame.add_prefix(prefix)), b"")
            self.project.edit("Took the true graph", lambda review: review.with_graph(truth))

    @contextmanager
    def reviewing(self, url: str) -> Iterator[Page]:
        """Signed in, on the Review page."""
        with sync_playwright() as playwright:
            path = os.environ.get("CAUSALFUSION_BROWSER") or shutil.which("chromium")
            browser = playwright.chromium.launch(executable_path=path)
            page = browser.new_page(viewport={"width": 1440, "height": 900}, reduced_motion="reduce")
            page.set_default_timeout(180_000)
            page.on("pageerror", lambda error: self.errors.append(str(error)))
            page.goto(f"{url}/review?project={self.project.id}")
            driving.sign_in(page, self.name, _PASSWORD)
            driving.Canvas(page).wait_until(bool, 180)
            yield page


@contextmanager
def hosted(users: int, variables: int, rows: int) -> Iterator[tuple[Any, list[User]]]:
    with tempfile.TemporaryDirectory() as home:
        os.environ["CAUSALFUSION_HOME"] = home
        team = [User(number, Path(home), variables, rows) for number in range(1, users + 1)]
        with driving.Server(Path(home), flags=["--passwords"]) as server:
            yield server, team
            errors = [error for user in team for error in user.errors]
            print(f"\nErrors: {len(errors)} in the browsers, {server.log.count('Traceback')} in the server's log.")
            if errors or "Traceback" in server.log:
                raise SystemExit("\n".join([*errors, server.log]))
