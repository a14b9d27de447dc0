import pandas as pd
import pytest

from core.data import Kind, Knowledge, ReadOptions, RowFilter
from core.errors import InputError
from core.examples import EXAMPLES, load_example
from core.projects import add_knowledge, choose, project_from_example, project_from_file, read_again, replace_table
from tests.support import CASES

CHAIN = pd.read_csv(CASES / "chain.csv")


def csv(frame):
    return frame.to_csv(index=False).encode()


@pytest.fixture
def project():
    project = project_from_file("chain.csv", csv(CHAIN))
    project.edit("Decided", lambda r: r.accept(("ads", "visits")).accept(("visits", "carts")).reject(("orders", "ads")))
    return project


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.key)
def test_an_example_becomes_a_credited_project(example):
    project, loaded = project_from_example(example), load_example(example.key)
    assert set(project.review.variables) == set(loaded.table.names).difference(loaded.table.reading.options.roles)
    assert [column.kind for column in project.table.columns] == [column.kind for column in loaded.table.columns]
    assert (project.table.notes[0], project.truth) == (example.credit, loaded.truth)


def test_a_newer_export_keeps_the_graph_and_decisions_and_reports_the_columns(project):
    before = project.review
    newer = CHAIN.drop(columns="visits").assign(refunds=CHAIN.ads**2, orders=CHAIN.orders > 0)[:200]
    said = " ".join(replace_table(project, "newer.csv", csv(newer)))
    for words in ("200 rows", "New: refunds", "No longer there: visits", "is now binary", "visits as not measured"):
        assert words in said
    assert (project.review.graph.edges, project.review.rules) == (before.graph.edges, before.rules)
    assert project.falsifier.check(project.review.graph).graph.latent == ("visits",)

    replace_table(project, "chain.csv", csv(CHAIN))
    assert project.review == before


def test_a_newer_export_is_read_with_the_choices_that_still_apply(project):
    filters = (RowFilter.parse("ads > 0"), RowFilter.parse("revenue > 0"))
    read_again(project, ReadOptions(kinds={"revenue": Kind.CONTINUOUS}, filters=filters))
    said = replace_table(project, "newer.csv", csv(CHAIN.drop(columns="revenue")))
    assert project.table.rows == (CHAIN.ads > 0).sum()
    assert "The filter 'revenue is above 0' no longer applies." in said


@pytest.mark.parametrize(
    "upload",
    [
        lambda project: replace_table(project, "empty.csv", b""),
        lambda project: replace_table(project, "other.csv", csv(CHAIN.add_prefix("other_"))),
        lambda project: read_again(project, ReadOptions(filters=(RowFilter.parse("ads > 1000"),))),
        lambda project: add_knowledge(project, [("fine.md", b"Fine."), ("broken.pdf", b"%PDF-1.4 broken")]),
    ],
)
def test_a_failed_upload_leaves_the_project_as_it_was(project, upload):
    before = project.path.read_bytes()
    with pytest.raises(InputError):
        upload(project)
    assert project.path.read_bytes() == before


def test_files_are_added_after_typed_knowledge_and_only_once(project):
    project.set_knowledge(Knowledge("Typed."))
    for _ in range(2):
        add_knowledge(project, [("notes.md", b"- ads: money spent")])
    assert (project.knowledge.text, project.knowledge.sources) == ("Typed.\n\n- ads: money spent", ("notes.md",))


def test_a_variable_that_is_left_out_and_taken_back_keeps_its_decisions(project):
    choose(project, ["visits", "carts"])
    assert project.task.rules.required == project.review.graph.edges == (("visits", "carts"),)
    choose(project, ["ads", "visits"])
    assert project.review.graph.edges == (("ads", "visits"),)


def test_a_wide_table_starts_with_no_variables_and_a_constant_cannot_be_chosen():
    wide = pd.DataFrame({f"c{n}": CHAIN.ads.sample(50, random_state=n).to_numpy() for n in range(120)}).assign(same=1)
    project = project_from_file("wide.csv", csv(wide))
    assert project.review.variables == ()
    for names, words in ((["c0", "same"], "cannot be analysed"), (wide.columns[:101], "Choose fewer")):
        with pytest.raises(InputError, match=words):
            choose(project, names)
