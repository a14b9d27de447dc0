"""Saved projects, the expert's review of a graph, and the registry of running jobs."""

from ._answers import SavedAnswer
from ._answers_asked import answering, start_answer, take_second_table
from ._database import Conflict
from ._edge_facts import EdgeFacts, all_edge_facts, edge_facts
from ._importing import ImportedGraph, foreign_graph, import_graph, respelled, unknown_names
from ._intake import (
    add_knowledge,
    choose,
    project_from_example,
    project_from_file,
    project_from_recording,
    read_again,
    replace_table,
)
from ._jobs import Job, limit_jobs, running_job, start_job
from ._library import (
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
from ._placing import placed
from ._project import Project, Step
from ._queue import Doubt, doubts, neighbour
from ._review import Decision, Review
from ._rule_edits import merged_rules, split_forbidden, with_forbidden, with_tier, with_tier_earlier
from ._running import start_run, take_candidate, take_iteration
from ._runs import Run, RunStatus
from ._shuffling import Shuffling
from ._versions import Version, contrast, lineage, move_between, restore_step, take_version, versions

__all__ = [
    "MAX_PROJECT_MEGABYTES",
    "SUFFIX",
    "Conflict",
    "Decision",
    "Doubt",
    "EdgeFacts",
    "Entry",
    "ImportedGraph",
    "Job",
    "Project",
    "Review",
    "Run",
    "RunStatus",
    "SavedAnswer",
    "Shuffling",
    "Step",
    "Version",
    "add_knowledge",
    "all_edge_facts",
    "answering",
    "choose",
    "contrast",
    "create_project",
    "delete_project",
    "doubts",
    "edge_facts",
    "foreign_graph",
    "import_graph",
    "import_project",
    "limit_jobs",
    "lineage",
    "list_projects",
    "merged_rules",
    "move_between",
    "neighbour",
    "open_project",
    "placed",
    "project_from_example",
    "project_from_file",
    "project_from_recording",
    "read_again",
    "replace_table",
    "respelled",
    "restore_step",
    "running_job",
    "split_forbidden",
    "start_answer",
    "start_job",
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
