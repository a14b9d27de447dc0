"""Time an edit on the Review page, from the click to the repaint, in a real browser.

    python -m benchmarks.edit_latency [--variables 20] [--rows 5000] [--edits 12]

The clock runs in the browser. It starts at the click on an edge's menu and stops at the frame after the canvas, the
verdict and the account of the edit have all changed. Edits come once in a burst, and once with pauses long enough
for the shuffled-graph benchmark to be at work behind each of them.
"""

import argparse
import importlib
import os
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, sync_playwright

from benchmarks.falsification_systems import system
from core.falsification import Falsifier
from core.graph import CycleError, Edge, Graph
from core.projects import Project, create_project

# By name, which keeps the type checker out of the tests' unannotated helpers.
driving = importlib.import_module("tests.browser.driving")

_BUTTONS = ("Delete", "Reverse", "No direct link")
_PAUSES = {"In a burst": 0.3, "With the shuffled graphs at work": 4.0}
_STOPWATCH = """(frame) => {
    const account = () => document.querySelector(".st-key-last-edit").textContent;
    const links = () => JSON.stringify(frame.canvas.scene.links.map((link) => [link.edge, link.style]));
    const banner = () => document.querySelector(".st-key-review-side .cf-callout").closest("[data-stale]");
    const before = [account(), links()], nextFrame = () => new Promise(requestAnimationFrame);
    const changed = () => account() !== before[0] && links() !== before[1];
    const when = async (done) => {
        do await nextFrame(); while (!done());
        await nextFrame();
        return performance.now();
    };
    window.stopwatch = new Promise((resolve) => addEventListener("click", async ({timeStamp}) => {
        const answered = await when(() => changed() && banner().dataset.stale !== "true");
        const app = document.querySelector("[data-testid=stApp]");
        const finished = await when(() => app.dataset.testScriptState === "notRunning");
        resolve([(answered - timeStamp) / 1000, (finished - timeStamp) / 1000]);
    }, {once: true, capture: true}));
}"""


def fresh_edits(project: Project, random: np.random.Generator) -> Iterator[tuple[Edge, str]]:
    """Changes to the true graph, each to another edge, so that every one needs new tests."""
    edges = project.review.graph.edges
    for turn, place in enumerate(random.permutation(len(edges))):
        edge, action = edges[place], _BUTTONS[turn % len(_BUTTONS)]
        yield edge, action if action != "Reverse" or _can_turn(project.review.graph, edge) else "Delete"


def _can_turn(graph: Graph, edge: Edge) -> bool:
    try:
        graph.with_edge(*edge[::-1])
    except CycleError:
        return False
    return True


def timed_edit(page: Page, edge: Edge, action: str, pause: float, ready: Callable[[], object] = tuple) -> list[float]:
    """Seconds until the repaint, and until the page has finished. ``ready`` is called just before the click."""
    canvas = driving.Canvas(page)
    canvas.click_edge(*edge)
    driving.settle(page)
    page.wait_for_timeout(1000 * pause)
    canvas.frame.evaluate(_STOPWATCH)
    ready()
    canvas.frame.get_by_role("button", name=action, exact=True).click()
    return page.evaluate("window.stopwatch")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name, default in (("variables", 20), ("rows", 5000), ("edits", 12)):
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    random = np.random.default_rng(0)
    table, graph = system(random, options.variables, options.rows)

    checks = []
    for _ in range(3):
        started = time.perf_counter()
        Falsifier(table).check(graph)
        checks.append(time.perf_counter() - started)
    first = statistics.median(checks)
    print(f"{options.variables} variables, {options.rows:,} rows. A first check, with no page, takes {first:.2f} s.\n")
    print("| Edits | Click to repaint, median | Slowest | Median / first check | With the card's plot, median |")
    print("| --- | --- | --- | --- | --- |")

    with tempfile.TemporaryDirectory() as home, driving.Server(Path(home)) as server, sync_playwright() as playwright:
        os.environ["CAUSALFUSION_HOME"] = home
        path = os.environ.get("CAUSALFUSION_BROWSER") or shutil.which("chromium")
        page = playwright.chromium.launch(executable_path=path).new_page(viewport={"width": 1440, "height": 900})
        page.set_default_timeout(120_000)
        project = create_project("Latency", table, b"")
        project.edit("Took the true graph", lambda review: review.with_graph(graph))
        page.goto(f"{server.url}/review?project={project.id}")
        edits = fresh_edits(project, random)
        for name, pause in _PAUSES.items():
            times = [timed_edit(page, *edit, pause) for _, edit in zip(range(options.edits), edits, strict=False)]
            if times:
                answered, finished = np.array(times).T
                print(
                    f"| {name} ({len(times)}) | {np.median(answered):.2f} s | {answered.max():.2f} s "
                    f"| {np.median(answered) / first:.1f} | {np.median(finished):.2f} s |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
