"""Where the data disagree with the expert's rules."""

from ..falsification import Report
from ..graph import Rules, delayed_arrow
from ..wording import arrow, listed


def disputed_rules(rules: Rules, report: Report) -> list[str]:
    """A sentence for each disagreement. The rule stands."""
    notes = []
    unneeded = [arrow(*edge) for edge in report.unnecessary_edges if edge in rules.required]
    unneeded += [delayed_arrow(*edge) for edge in report.unnecessary_lagged if edge in rules.required_lagged]
    if unneeded:
        notes.append(f"The data do not need {listed(unneeded)}, which a rule requires.")
    graph = report.graph
    for x, y in (pair for pair in report.violated_pairs if {*pair} <= {*graph.nodes}):
        if not rules.allows(x, y) and not rules.allows(y, x):
            notes.append(f"The rules allow no edge between {x} and {y}, but the data show a dependence between them.")
        for child in sorted(set(graph.children(x)) & set(graph.children(y))):
            for reason in filter(None, (rules.why_not(child, parent) for parent in (x, y))):
                notes.append(
                    f"Because {reason}, the graph makes {x} and {y} separate causes of {child} (a collider), "
                    "and the data contradict that."
                )
    return notes[:6]
