"""Estimate the effect of one variable on another."""

import argparse
from dataclasses import asdict
from typing import Any

from . import Output
from .answering import add_question_arguments, answered, output, written
from .table_flags import table_from


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_question_arguments(parser)
    parser.add_argument("--cause", required=True, metavar="X", type=str.strip, help="the variable that is changed")
    parser.add_argument("--from", dest="start", metavar="A", help="a value or level of X; without it, per unit of X")
    parser.add_argument("--to", dest="end", metavar="B", help="the value or level that X is moved to")
    parser.add_argument("--doubt", action="store_true", help="also estimate it with each edge turned or taken out")


def run(arguments: argparse.Namespace) -> Output:
    from core.answers import DoubtQuestion, EffectQuestion, number

    table = table_from(arguments)
    question = EffectQuestion(
        arguments.cause, arguments.outcome, arguments.start, arguments.end, arguments.outcome_level
    )
    answer, notes = answered(arguments, question, table)
    effect = answer.effect
    assert effect
    data: dict[str, Any] = {
        "effect": effect.estimate,
        "interval": effect.interval,
        "adjusted_for": effect.adjusted_for,
        "method": effect.method,
        "through": effect.through,
        "from": effect.start,
        "to": effect.end,
        "outcome_level": effect.outcome_level or None,
        "naive": effect.naive and effect.naive.value,
        "curve": [asdict(dose) for dose in effect.curve],
        "sensitivity": effect.sensitivity and asdict(effect.sensitivity),
    }
    more = []
    if effect.estimate is None and effect.naive:
        more.append(f"The plain association, which is no effect, is {number(effect.naive.value, signed=True)}.")
    if arguments.doubt:
        doubt, _ = answered(arguments, DoubtQuestion(question), table)
        data["doubt"] = {"estimates": [asdict(value) for value in doubt.values], "review": doubt.edge_to_review}
        more.append(f"\nDoes the doubt about the graph matter? {written(doubt)}")
    return output(answer, notes, data, "\n".join(more))
