"""A page that waits for a job keeps its last view, and still answers a click."""

import sys

from playwright.sync_api import expect

from core.projects import project_from_file
from tests.browser.driving import Canvas, Server
from tests.support import CASES, graph_of

NEVER_TESTS_THREE_EDGES = """
import threading
from causalfusion._cli import main
from core.falsification import Falsifier

check = Falsifier.check
Falsifier.check = lambda self, graph: threading.Event().wait() if len(graph.edges) == 3 else check(self, graph)
main()
"""


def test_an_edit_can_be_undone_while_it_is_still_being_tested(page, home):
    project = project_from_file("chain.csv", (CASES / "chain.csv").read_bytes())
    chain = graph_of("ads -> visits -> carts -> orders -> revenue")
    project.edit("Took the chain", lambda review: review.with_graph(chain))
    with Server(home, (sys.executable, "-c", NEVER_TESTS_THREE_EDGES)) as server:
        page.goto(f"{server.url}/review?project={project.id}")
        (canvas := Canvas(page)).decide("visits", "carts", "Delete")
        expect(page.get_by_text("Testing the graph")).to_be_visible()
        expect(canvas.frame).to_be_visible()
        page.get_by_role("button", name="Undo").click()
        expect(page.get_by_text("Testing the graph")).to_be_hidden()
        canvas.wait_until(lambda links: ("visits", "carts") in links)
        assert project.review.graph == chain
