"""The board "What comes first?": its stages, the rules that they make, and where they go."""

import hashlib
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.discovery import CausalOrder, Method, OrderStage, Settings
from core.errors import InputError
from core.experiments import Plan, Study, Subject, create_experiment
from core.graph import Graph, Rules, Tier
from core.projects import (
    BoardEditor,
    OrderBoard,
    Review,
    RunStatus,
    Shift,
    board_to_show,
    choose,
    import_project,
    order_shifts,
    order_summary,
    project_from_file,
    start_proposal,
    start_run,
)
from core.report import gather, report_html
from tests.support import CASES, command


def order_of(text, adviser=""):
    """From text such as ``a b | c``."""
    stages = (OrderStage(tuple(part.split()), f"Because {part.strip()}.") for part in text.split("|"))
    return CausalOrder(tuple(stages), adviser)


def tiers_of(text):
    return tuple(Tier(names) for names in order_of(text).names)


def written(groups):
    return " | ".join(" ".join(sorted(group.variables)) for group in groups)


def confirmed(board):
    return [place for place, stage in enumerate(board.stages) if stage.confirmed]


def set_tiers(project, tiers):
    project.edit("Tiers", lambda review: review.with_rules(replace(review.rules, tiers=tiers)))


PROPOSAL = order_of("ads | visits | carts | orders | revenue", "an adviser")


@pytest.fixture
def project():
    project = project_from_file("chain.csv", (CASES / "chain.csv").read_bytes())
    project.set_settings(Settings(resamples=0, permutations=0))
    return project


@pytest.fixture
def editor(project):
    return BoardEditor(project, PROPOSAL)


def test_a_proposal_keeps_its_adviser_until_a_variable_moves(project, editor):
    editor.mark_outcome("revenue")
    editor.move(["ads"], 0)
    assert project.task.order == CausalOrder() and project.task.outcome == "revenue"
    editor.add_stage(1)
    editor.confirm(0)
    assert project.task.order == PROPOSAL
    editor.move(["carts"], 2)
    order = project.task.order
    assert (written(order.stages), order.adviser) == ("ads | carts visits | orders | revenue", "")
    assert [stage.reason for stage in order.stages] == ["Because ads.", "", "Because orders.", "Because revenue."]


def test_unconfirmed_neighbours_share_a_tier_and_the_tiers_follow_the_board(project, editor):
    editor.confirm(2)
    assert written(project.review.rules.tiers) == "ads visits | carts | orders revenue"
    editor.move(["revenue"], None)
    editor.move(["orders"], 0, new_stage=True)
    assert written(project.review.rules.tiers) == "ads orders visits | carts"
    editor.confirm(3, False)
    assert project.review.rules == Rules()


def test_undo_and_redo_in_review_withdraw_and_restore_a_confirmation(project, editor):
    editor.confirm(1)
    editor.confirm(3)
    for step, expected in ((project.undo, [1]), (project.undo, []), (project.redo, [1]), (project.redo, [1, 3])):
        step()
        assert confirmed(project.board) == expected and project.board.outside_tiers == ()


def test_a_contradiction_is_refused_with_its_reason_and_leaves_no_trace(project, editor):
    project.edit("Accepted", lambda review: review.accept(("visits", "ads")))
    with pytest.raises(InputError, match="visits → ads is required, but ads is in an earlier tier"):
        editor.confirm(0)
    with pytest.raises(InputError, match="is required, but ads has no causes"):
        editor.mark_randomised("ads")
    assert project.board == OrderBoard()


def test_a_variable_is_not_both_randomised_and_computed(project, editor):
    editor.mark_randomised("ads")
    editor.mark_computed("revenue")
    with pytest.raises(InputError, match="ads has no causes"):
        editor.mark_computed("ads")
    with pytest.raises(InputError, match="revenue is marked as computed"):
        editor.mark_randomised("revenue")
    assert (project.task.rules.no_causes, project.task.computed) == (("ads",), ("revenue",))


def test_a_lone_stage_cannot_be_a_rule(project):
    editor = BoardEditor(project)
    editor.move(["ads"], 0)
    with pytest.raises(InputError, match="in another one"):
        editor.confirm(0)


def test_tiers_from_review_bend_the_board_and_outlast_its_confirmations(project, editor):
    editor.take(PROPOSAL)
    set_tiers(project, own := tiers_of("orders | visits"))
    assert written(project.board.stages) == "ads | orders | revenue | visits | carts"
    with pytest.raises(InputError, match="orders is in an earlier tier than visits"):
        editor.move(["visits"], 1)
    with pytest.raises(InputError, match="visits is in a tier"):
        editor.move(["visits"], None)
    editor.confirm(0)
    assert written(project.review.rules.tiers) == "ads | orders revenue | carts visits"
    editor.start_over()
    assert project.review.rules.tiers == own and project.task.order == CausalOrder()


def test_tiers_that_are_whole_stages_show_as_confirmed(project):
    set_tiers(project, tiers_of("ads visits | carts"))
    board = board_to_show(project.board, project.review, CausalOrder())
    assert [written([stage]) for stage in board.stages if stage.confirmed] == ["ads visits", "carts"]
    assert project.task.order == CausalOrder()


def test_a_tiers_options_are_kept_or_the_change_is_refused(project):
    set_tiers(project, (first := Tier(("ads", "visits"), unrelated=True), Tier(("revenue",))))
    editor = BoardEditor(project, order_of("ads visits | carts | orders | revenue"))
    with pytest.raises(InputError, match="options of tier 1"):
        editor.confirm(2)
    editor.confirm(1)
    assert project.review.rules.tiers[0] == first and len(project.review.rules.tiers) == 3


_LEVELS = st.dictionaries(st.sampled_from("abcdef"), st.integers(0, 3))


def grouped(levels):
    return [names for level in range(4) if (names := tuple(name for name in levels if levels[name] == level))]


@given(_LEVELS, _LEVELS, st.integers(0, 8))
def test_confirming_adds_its_promise_to_any_tiers_and_takes_nothing_away(tiers, stages, pick):
    review = Review(Graph(tuple("abcdef")), Rules(tiers=tuple(map(Tier, grouped(tiers)))))
    board = board_to_show(OrderBoard(), review, CausalOrder(tuple(map(OrderStage, grouped(stages)))))
    assert set(review.rules.precedence()) <= set(board.order.pairs()) and set(board.placed) == {*tiers, *stages}
    filled = [place for place, stage in enumerate(board.stages) if stage.variables]
    if len(filled) > 1:
        board = board.with_confirmation(place := filled[pick % len(filled)], True)
        promised = {pair for pair in board.order.pairs() if set(pair) & set(board.stages[place].variables)}
        binding = set(Rules(tiers=board.tiers).precedence())
        assert promised | set(review.rules.precedence()) <= binding <= set(board.order.pairs())
        assert board.fitted_to(review.with_rules(Rules(tiers=board.tiers))) == board


def test_the_board_follows_the_variables(project, editor):
    editor.confirm(1)
    editor.mark_computed("revenue")
    editor.mark_outcome("revenue")
    before = project.board
    choose(project, ["ads", "visits", "orders"])
    task = project.task
    assert (written(task.order.stages), task.computed, task.outcome) == ("ads | visits | orders", (), "")
    assert confirmed(project.board) == [1]
    choose(project, project.table.names)
    assert project.board == before == import_project(project.to_bytes()).board


def test_a_job_saves_the_proposal_afresh_and_keeps_the_rules(project, editor, monkeypatch):
    editor.confirm(0)
    asked, other = [], order_of("ads | visits carts | orders revenue", "another")
    monkeypatch.setattr("core.projects.order_job.propose_order", lambda task, *_: asked.append(task) or other)
    job = start_proposal(project, None)
    assert job.wait(120) and not job.error
    assert asked[0].order == CausalOrder() and project.task.order == other and confirmed(project.board) == [0]


def test_a_proposal_does_not_overwrite_what_the_user_did_meanwhile(project, editor, monkeypatch):
    monkeypatch.setattr("core.projects.order_job.propose_order", lambda *_: editor.move(["ads"], 4) or PROPOSAL)
    job = start_proposal(project, None)
    assert job.wait(120) and "rearranged meanwhile" in job.error and project.task.order.adviser == ""


def test_a_stopped_run_does_not_go_on_under_another_order(project, editor):
    assert start_run(project, None).wait(120)
    stopped = replace(project.runs.all()[0], status=RunStatus.CANCELLED, result=None)
    editor.move(["ads"], 1)
    with pytest.raises(InputError, match="order, rules or model have changed"):
        start_run(project, None, stopped)


def test_without_a_board_a_run_has_the_digest_that_the_first_release_gave_it(project):
    set_tiers(project, tiers_of("ads | visits"))
    assert start_run(project, None).wait(120)
    task = project.task
    given = (project.table.digest, task.table.names, task.knowledge, task.rules, task.expert_notes, "")
    assert project.runs.all()[0].basis == hashlib.sha256(repr((given, project.check_settings)).encode()).hexdigest()


def test_an_experiment_gets_the_users_order_but_no_models_proposal(project, editor):
    def task():
        plan = Plan((Study.REPRODUCIBILITY,), (Method.DATA,))
        return create_experiment(Subject("Chain", project.task), plan).given()[0]

    editor.take(PROPOSAL)
    editor.mark_computed("revenue")
    editor.mark_outcome("orders")
    assert (task().order, task().computed, task().outcome) == (CausalOrder(), ("revenue",), "orders")
    editor.move(["ads"], 1)
    assert task().order == project.task.order != CausalOrder()


def test_the_project_command_and_the_report_show_the_board(project, editor):
    editor.confirm(0)
    editor.mark_outcome("revenue")
    shown = command("project", project.path, "--json").json
    assert shown["stages"] == [list(names) for names in PROPOSAL.names] and shown["outcome"] == "revenue"
    assert "proposed by an adviser:\n  1. ads (confirmed)\n  2. visits\n" in command("project", project.path).out
    page = report_html(gather(project))
    assert all(words in page for words in ("Proposed by an adviser", "Because carts.", "interest: revenue"))


@pytest.mark.parametrize(
    ("after", "shifts"),
    [
        ("a b | c | d", {}),
        ("d | a b | c", {"d": Shift.EARLIER}),
        ("b | c | d a", {"a": Shift.LATER}),
        ("e | a b | c", {"e": Shift.PLACED, "d": Shift.UNPLACED}),
    ],
)
def test_only_the_variables_that_moved_are_said_to_have(after, shifts):
    assert order_shifts(order_of("a b | c | d"), order_of(after)) == shifts


def test_a_long_order_is_cut_short_but_names_what_moved():
    summary = order_summary(order_of("a b c d e f | g"), order_of("a b c d e | f g"), most_names=4)
    assert summary.stages == ((("f", "moved earlier"), ("5 more", "")), (("g", ""),))
    assert summary.moved == "Since the iteration before, f moved earlier."
