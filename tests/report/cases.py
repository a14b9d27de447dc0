"""Projects to report on."""

from core.answers import ask
from core.data import read_table
from core.discovery import Method, Settings
from core.projects import create_project, start_run
from tests.scripted import ScriptedModel, in_turn, whole_graph
from tests.support import CASES, graph_of

MARKUP = '<img src="http://127.0.0.1:9/x.png"><script>document.title = "run"</script> {{ 7 * 7 }}'
CHAIN = "ads -> visits -> carts -> orders -> revenue"


def project_of(source, graph=None, options=None):
    """``source`` is the name of a case, or a frame."""
    if isinstance(source, str):
        name, content = source, (CASES / f"{source}.csv").read_bytes()
    else:
        name, content = "made", source.to_csv(index=False).encode()
    project = create_project(name, read_table(content, f"{name}.csv", options), content)
    if graph:
        project.edit("Drew", lambda review: review.with_graph(graph_of(graph) if isinstance(graph, str) else graph))
    return project


def answered(project, question):
    project.save_answer(answer := ask(question, project.falsifier, project.review.graph))
    return answer


def run_through(project, *graphs, analysis="These edges follow from the domain."):
    """A run in which the model proposes these graphs in turn, and is sure only of the last."""
    sureness = [0.5] * (len(graphs) - 1) + [0.9]
    edges = [graph_of(graph).edges if isinstance(graph, str) else graph for graph in graphs]
    script = in_turn(*(whole_graph(*pair, analysis) for pair in zip(edges, sureness, strict=True)))
    project.set_settings(Settings(Method.PAPER, max_iterations=len(graphs), permutations=0))
    assert start_run(project, ScriptedModel(script)).wait(120)
    assert project.review.origin
    project.catch_up()


def mended_chain():
    """An edge is missing, then one is added and another turned the wrong way, then all is well."""
    project = project_of("chain")
    run_through(
        project,
        "ads -> visits -> carts; orders -> revenue",
        "ads -> visits -> carts -> orders; revenue -> orders",
        CHAIN,
    )
    return project
