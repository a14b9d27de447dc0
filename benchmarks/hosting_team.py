"""Time edits by several signed-in users, each in a browser and a project of their own, alone and all at once.

    python -m benchmarks.hosting_team [--users 5] [--variables 15] [--rows 2000] [--edits 4]

An edit is two clicks: one selects an edge, and one changes it, after 1 to 4 seconds of thought. The second is timed as
in `edit_latency`. The browsers run on the server's cores, which a real team's would not.
"""

import argparse
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import numpy as np
from playwright.sync_api import Page

from benchmarks.edit_latency import driving, fresh_edits, timed_edit
from benchmarks.hosting_users import User, hosted
from core.hosting import acting_as
from core.projects import list_projects

_ALONE, _TOGETHER, _SAME_INSTANT = _WAYS = ("One at a time", "All at work", "All clicking at the same instant")


def _work(user: User, url: str, count: int, everyone: threading.Barrier, turn: threading.Lock) -> list[list[float]]:
    """The seconds of each edit, for each way of working."""
    try:
        with user.reviewing(url) as page:
            edits, times = fresh_edits(user.project, user.random), []
            timed_edit(page, *next(edits), 0)  # the first loads the charts
            for way in _WAYS:
                everyone.wait()
                ready = everyone.wait if way == _SAME_INSTANT else tuple
                with turn if way == _ALONE else nullcontext():
                    pauses = user.random.uniform(1, 4, count)
                    times.append([timed_edit(page, *next(edits), pause, ready)[0] for pause in pauses])
            everyone.wait()
            user.errors += _mixed_up(user, page, 1 + len(_WAYS) * count)
            return times
    except Exception:
        everyone.abort()
        raise


def _mixed_up(user: User, page: Page, edits: int) -> list[str]:
    links = driving.Canvas(page).wait_until(bool)
    drawn = {edge for edge, link in links.items() if link["style"] not in ("violation", "rejected")}
    steps = [step.description for step in user.project.history]
    with acting_as(user.id):
        listed = [entry.name for entry in list_projects()]
    faults = {
        "the canvas differs from the saved graph": drawn != set(user.project.review.graph.edges),
        "an edit was lost or made twice": len(steps) - steps.index("Took the true graph") - 1 != edits,
        "another user's names show": set(re.findall(r"user\d+", page.inner_text("body") + str(steps))) != {user.name},
        "another user's project is listed": listed != [user.name],
        "the page shows a fault": page.get_by_test_id("stException").count(),
    }
    return [f"{user.name}: {fault}" for fault, found in faults.items() if found]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name, default in (("users", 5), ("variables", 15), ("rows", 2000), ("edits", 4)):
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    everyone, turn = threading.Barrier(options.users), threading.Lock()
    with (
        hosted(options.users, options.variables, options.rows) as (server, team),
        ThreadPoolExecutor(len(team)) as pool,
    ):
        if min(len(user.project.review.graph.edges) for user in team) <= len(_WAYS) * options.edits:
            parser.error("each edit needs an edge of its own: choose fewer edits or more variables")
        working = [pool.submit(_work, user, server.url, options.edits, everyone, turn) for user in team]
        for done in sorted(working, key=lambda done: isinstance(done.exception(), threading.BrokenBarrierError)):
            done.result()  # the failure that broke the barrier comes first
        times = np.hstack([done.result() for done in working])
        print(f"{options.users} users, each with {options.variables} variables and {options.rows:,} rows.\n")
        print("| Edits | Click to repaint, median | Slowest | Median / alone |\n| --- | --- | --- | --- |")
        for way, seconds in zip(_WAYS, times, strict=True):
            median, alone = np.median(seconds), np.median(times[0])
            print(f"| {way} ({len(seconds)}) | {median:.2f} s | {seconds.max():.2f} s | {median / alone:.1f} |")


if __name__ == "__main__":
    main()
