"""How badly a graph fails, and where."""

import networkx as nx
import pandas as pd
import pytest

import causalfusion
from core.falsification import Severity
from core.falsification.severity import failure_of
from tests.support import CASES, command


def failure(tested, **effects):
    return failure_of({tuple(pair): effect for pair, effect in effects.items()}, tested)


@pytest.mark.parametrize(
    ("tested", "effects", "severity"),
    [
        (1, {"ab": 0.15}, Severity.SLIGHT),
        (40, {"ab": 0.2, "cd": 0.12}, Severity.SLIGHT),
        (40, {"ab": 0.35}, Severity.MODERATE),
        (4, {"ab": 0.2, "cd": 0.12, "ad": 0.11}, Severity.MODERATE),
        (4, {"ab": 0.35, "cd": 0.12, "ad": 0.11}, Severity.SEVERE),
        (400, {"ab": 0.6}, Severity.SEVERE),
    ],
)
def test_severity_grows_with_the_share_of_failing_pairs_and_with_their_strength(tested, effects, severity):
    assert failure(tested, **effects).severity is severity


def test_the_centre_is_named_only_if_it_holds_most_of_the_failures():
    centred = failure(30, ab=0.4, ac=0.3, ad=0.2, ef=0.2)
    assert centred.centre == ("a",)
    assert centred.sentence.endswith("between a and b, is moderate (0.40). 3 of the 4 involve a.")
    scattered = failure(30, ab=0.4, ac=0.3, de=0.2, fg=0.2, hi=0.2)
    assert scattered.centre == ()
    assert scattered.sentence.endswith("spread over the graph.")


def test_check_gives_the_severity_beside_the_verdict():
    def checked(graph, *flags):
        return command("check", CASES / "chain.csv", CASES / f"{graph}.graph.csv", "--permutations", 0, *flags)

    empty, true = checked("chain_empty", "--json").json, checked("chain", "--json").json
    assert (empty["verdict"], empty["severity"], empty["failure"]["pairs"]) == ("contradicted", "severe", 10)
    assert empty["failure"]["detail"] in checked("chain_empty").out
    assert (true["severity"], true["failure"]) == (None, None)


def test_discover_gives_it_too():
    call = "discover", CASES / "chain.csv", "--method", "pc", "--forbid", "ads", "visits", "--forbid", "visits", "ads"
    found = command(*call, "--json").json
    assert "ads" in found["failure"]["centre"]
    assert f"The misfit is {found['severity']}." in command(*call).out


def test_the_api_names_the_centre_by_the_frames_own_labels():
    frame = pd.read_csv(CASES / "chain.csv")[["ads", "visits"]].set_axis([0, 1], axis=1)
    found = causalfusion.check(frame, nx.empty_graph(2, nx.DiGraph)).graph
    assert (found["severity"], found["failure"]["centre"]) == ("severe", (0, 1))
