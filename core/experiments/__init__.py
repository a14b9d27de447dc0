"""Experiments on the methods themselves: accuracy, reproducibility and reasoning depth."""

from .backend import workers
from .cost_estimate import estimate_experiment, first_prompts
from .depth import FEWEST_MODELS, MEASURES, Correlation
from .plan import METHODS, MOST_RUNS, Plan, Study, can_write
from .result_tables import TABLES, edge_title, for_reading, standing, tables
from .results import Results, results_of, what_varies
from .running import missing_models, run_experiment
from .store import Experiment, create_experiment, list_experiments, open_experiment
from .subject import Subject, example_subject, read_truth

__all__ = [
    "FEWEST_MODELS",
    "MEASURES",
    "METHODS",
    "MOST_RUNS",
    "TABLES",
    "Correlation",
    "Experiment",
    "Plan",
    "Results",
    "Study",
    "Subject",
    "can_write",
    "create_experiment",
    "edge_title",
    "estimate_experiment",
    "example_subject",
    "first_prompts",
    "for_reading",
    "list_experiments",
    "missing_models",
    "open_experiment",
    "read_truth",
    "results_of",
    "run_experiment",
    "standing",
    "tables",
    "what_varies",
    "workers",
]
