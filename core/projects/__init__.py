"""Saved projects, and the expert's review of a graph."""

from .answer_job import answering, start_answer, take_second_table
from .answers import SavedAnswer
from .board_edits import BoardEditor, board_to_show
from .checking import LastEdit, ReviewChecker
from .database import Conflict
from .edge_marks import direction_probability, direction_sentence, edge_marks, is_ruled
from .edge_record import own_edge_record
from .edge_summary import EdgeFacts, all_edge_facts, edge_facts
from .graph_versions import Version, lineage, link_differences, move_between, restore_step, take_version, versions
from .importing import ImportedGraph, foreign_graph, import_graph, respelled, unknown_names
from .intake import (
    add_knowledge,
    choose,
    project_from_example,
    project_from_file,
    project_from_recording,
    read_again,
    replace_table,
)
from .library import (
    MAX_PROJECT_MEGABYTES,
    SUFFIX,
    Entry,
    create_project,
    delete_project,
    import_project,
    list_projects,
    open_project,
    temporary_copy,
)
from .order_board import BoardStage, OrderBoard
from .order_changes import OrderSummary, Shift, order_shifts, order_summary
from .order_job import fresh_order, proposing, start_proposal
from .placing import placed
from .project import Project, Step
from .review import Decision, Review
from .review_queue import Doubt, doubts, neighbour
from .rule_edits import merged_rules, split_forbidden, with_forbidden, with_tier, with_tier_earlier
from .run_job import following_up, start_run, take_candidate, take_iteration
from .runs import Run, RunStatus
from .tables import shared_profile

__all__ = [
    "MAX_PROJECT_MEGABYTES",
    "SUFFIX",
    "BoardEditor",
    "BoardStage",
    "Conflict",
    "Decision",
    "Doubt",
    "EdgeFacts",
    "Entry",
    "ImportedGraph",
    "LastEdit",
    "OrderBoard",
    "OrderSummary",
    "Project",
    "Review",
    "ReviewChecker",
    "Run",
    "RunStatus",
    "SavedAnswer",
    "Shift",
    "Step",
    "Version",
    "add_knowledge",
    "all_edge_facts",
    "answering",
    "board_to_show",
    "choose",
    "create_project",
    "delete_project",
    "direction_probability",
    "direction_sentence",
    "doubts",
    "edge_facts",
    "edge_marks",
    "following_up",
    "foreign_graph",
    "fresh_order",
    "import_graph",
    "import_project",
    "is_ruled",
    "lineage",
    "link_differences",
    "list_projects",
    "merged_rules",
    "move_between",
    "neighbour",
    "open_project",
    "order_shifts",
    "order_summary",
    "own_edge_record",
    "placed",
    "project_from_example",
    "project_from_file",
    "project_from_recording",
    "proposing",
    "read_again",
    "replace_table",
    "respelled",
    "restore_step",
    "shared_profile",
    "split_forbidden",
    "start_answer",
    "start_proposal",
    "start_run",
    "take_candidate",
    "take_iteration",
    "take_second_table",
    "take_version",
    "temporary_copy",
    "unknown_names",
    "versions",
    "with_forbidden",
    "with_tier",
    "with_tier_earlier",
]
