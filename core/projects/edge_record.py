"""How the edge probabilities of a user's runs have fared against the user's own decisions and true graphs."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
from scipy.special import logit

from ..direction import Predictions
from ..errors import InputError
from ..graph import Edge, unordered
from .library import list_projects, open_project
from .project import Project
from .review import Review


def own_edge_record() -> Predictions:
    """Over all of the user's projects. Each log-odds is for the direction that turned out right."""
    log_odds: list[float] = []
    for entry in list_projects():
        with suppress(InputError):  # a damaged project is reported on the Projects page
            log_odds += _judged(open_project(entry.id))
    return Predictions.of_the_truth(np.array(log_odds))


def _judged(project: Project) -> Iterator[float]:
    """A pair counts once, with the last probability that it was given before a rule settled it."""
    review, truth, stated = project.review, project.truth, dict[Edge, tuple[Edge, float]]()
    for run in project.runs.all():
        for number in run.result.best[:1] if run.result else ():
            evidence = [item for item in project.runs.iterations(run.number)[number - 1].evidence if not item.lag]
            stated |= {unordered(*e.edge): (e.edge, e.direction) for e in evidence if e.calibrated and e.direction}
    known = {(name, later) for name in truth.nodes for later in truth.descendants(name)} if truth else set()
    for edge, probability in stated.values():
        if sign := (edge in known) - (edge[::-1] in known) or _decided(review, edge):
            yield sign * float(logit(probability))


def _decided(review: Review, edge: Edge) -> int:
    """1 if the rules now allow this direction alone, -1 if only the opposite, and otherwise 0."""
    return review.rules.allows(*edge) - review.rules.allows(*edge[::-1])
