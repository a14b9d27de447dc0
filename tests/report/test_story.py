from core.discovery import Method, Settings
from core.projects import start_run
from core.report import closing_sentence, sentence_of
from tests.report.cases import CHAIN, mended_chain, project_of, run_through


def story(project):
    run, iterations = project.runs.all()[-1], project.runs.iterations(1)
    return [sentence_of(run, iterations, iteration.number) for iteration in iterations]


def test_each_sentence_says_what_changed_and_what_the_tests_found():
    project = mended_chain()
    first, second, third = story(project)
    assert first.startswith("The model proposes three edges, but ") and first.endswith("are left unexplained.")
    assert second.startswith("An edge is turned round to revenue → orders and the edge carts → orders is added, ")
    assert third == "An edge is turned round to orders → revenue, and now no relation in the data is left unexplained."
    closing = closing_sentence(project.runs.iterations(1)[-1])
    assert closing == "The run keeps iteration 3: a graph of four edges that the data do not contradict."


def test_many_changes_are_counted_and_none_is_said():
    project = project_of("chain")
    run_through(project, "ads -> revenue", CHAIN, CHAIN)
    _, second, third = story(project)
    assert second.startswith("Four edges are added and one is removed, ")
    assert third == "The graph stays as it is while confidence rises from 50% to 90%, and the tests find nothing amiss."


def test_a_run_without_a_model_credits_none_and_an_untestable_graph_is_not_praised():
    project = project_of("confounded")
    project.set_settings(Settings(Method.PC, permutations=0))
    assert start_run(project, None).wait(120)
    assert story(project) == ["The data alone suggest three edges, but these data cannot test the graph."]
