"""Testing the graph under review as it is edited, and saying what each edit did."""

from dataclasses import dataclass

from ..falsification import DEFAULT_PERMUTATIONS, Change, Falsifier, Report, compare
from ..graph import Difference, Positions, difference
from ..jobs import Job, Lane, LatestJob
from .graph_versions import move_between
from .placing import placed
from .project import Project
from .review import Review


@dataclass(frozen=True)
class LastEdit:
    description: str
    edges: Difference
    tests: Change


@dataclass(frozen=True)
class CheckedStep:
    falsifier: Falsifier
    step: int
    review: Review
    report: Report
    positions: Positions
    last_edit: LastEdit | None
    """What led here from the step that was shown before."""


class ReviewChecker:
    """One tab's tests. The permutation test follows once the graph has rested, and gives way to the next edit."""

    def __init__(self, rest: float = 3.0) -> None:
        self._checks, self._permutations = LatestJob(Lane.PAGE), LatestJob(Lane.SPARE, rest)
        self._shown: CheckedStep | None = None

    def check(self, project: Project) -> Job:
        """The job's result is a `CheckedStep`. It saves nothing."""
        falsifier, step, review, saved = project.falsifier, project.step, project.review, project.positions
        earlier = self._shown if self._shown and self._shown.falsifier is falsifier else None
        known = earlier.report if earlier and earlier.review.graph == review.graph else None
        if not known:
            self._permutations.drop()

        def work(_: Job) -> CheckedStep:
            report, last_edit = known or falsifier.check(review.graph), earlier.last_edit if earlier else None
            if earlier and earlier.step != step:
                description = move_between(project.history, earlier.step, step)
                edges = difference(earlier.review.graph, review.graph)
                last_edit = LastEdit(description, edges, compare(earlier.report, report))
            return CheckedStep(falsifier, step, review, report, placed(review.graph, saved), last_edit)

        return self._checks.on((falsifier, step, review, saved), work)

    def shown(self, checked: CheckedStep) -> Job | None:
        """Note that the user sees this step. Returns its permutation test's job, unless that would take hours."""
        self._shown, falsifier, graph = checked, checked.falsifier, checked.review.graph
        if falsifier.settings.test == "dowhy":
            return None
        return self._permutations.on(
            (falsifier, graph), lambda job: falsifier.benchmark(graph, DEFAULT_PERMUTATIONS, job.cancelled)
        )
