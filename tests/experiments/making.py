"""What the tests of experiments share."""

import itertools

from core.discovery import Method, Settings, Task
from core.experiments import Plan, Study, Subject, create_experiment, results_of, run_experiment
from core.graph import Graph, Rules
from tests.discovery.runs import CHAIN, case
from tests.scripted import ScriptedModel

TRUE = list(itertools.pairwise(CHAIN))


def named(name, script):
    model = ScriptedModel(script)
    model.name = name
    return model


def planned(studies, methods, models=(), runs=3, temperature=0.7, rules=None, **settings):
    plan = Plan(
        tuple(map(Study, studies.split())),
        tuple(map(Method, methods.split())),
        tuple(model.name for model in models),
        runs,
        temperature,
        settings=Settings(permutations=0, **settings),
    )
    subject = Subject("Chain", Task(case("chain"), rules=rules or Rules()), Graph(edges=tuple(TRUE)))
    return create_experiment(subject, plan)


def measured(studies, methods, models=(), **options):
    experiment = planned(studies, methods, models, **options)
    run_experiment(experiment, models)
    return results_of(experiment)
