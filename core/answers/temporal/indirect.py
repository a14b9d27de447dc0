"""Effects over time past a hidden cause: by an instrument, or through the front door.

Both are made of local projections with the same clusters, so their replicates can be divided and multiplied.
"""

from dataclasses import replace

import numpy as np

from ...stats import constant_within
from ...wording import listed
from ..effects.contrast import Contrast
from ..effects.study import Inestimable
from .paths import Node
from .projections import Path, controls_for, deconvolved, finding_of, projected, responses_to
from .regression import Layout, error, layout_for, regress
from .study import Finding, Study

_TOO_WEAK, _WEAK = 10, 20
_FEWEST_UNITS = 8


def by_instrument(study: Study, instrument: Node) -> Finding:
    """The outcome's response to what is new in the instrument, divided by the cause's (Stock and Watson, 2018)."""
    (cause, outcome), contrast, name = study.pair, study.contrast, instrument[0]
    if len(contrast.cause.levels) > 2:
        raise Inestimable(f"one instrument cannot tell apart the {len(contrast.cause.levels)} levels of {cause}")
    if constant_within(study.values(name), study.timeline.units):
        if study.timeline.unit_count < _FEWEST_UNITS:
            raise Inestimable(f"{name} would be an instrument, but it never changes over time")
        study, layout = replace(study, horizon=0), Layout(study.timeline, False, True)
        held = [node for node in study.route.nodes if node[0] not in (name, *study.pair)]
        controls = study.design(held)
    else:
        layout, (controls, held) = layout_for(study.timeline, study.values(name)), controls_for(study)
    terms, both = study.design([instrument]), np.column_stack([study.y, study.x])
    rows = study.usable(terms, controls, both)
    fit = regress(layout, rows, terms, controls, both[rows], past=True)
    weights = fit.coefficients[0, :, 1]
    of_outcome, of_cause = responses_to(study, layout, terms, controls, both, fit, weights)
    strength = float(min(np.nan_to_num(of_cause[0, 0] / error(of_cause[0])) ** 2 / terms.shape[1], 1e6))
    if strength < _TOO_WEAK:
        raise Inestimable(f"{name} is a weak instrument: what is new in it moves {cause} little (F = {strength:.1f})")
    size = (contrast.ends[1] - contrast.ends[0]) / contrast.units if contrast.ends else 1.0
    effects = size * deconvolved(of_outcome / of_cause[0], of_cause / of_cause[0])
    found = finding_of(study, layout, Path(effects, fit.freedom(weights), fit, held))
    note = (
        f"A hidden common cause rules out adjusting, so {name} serves as an instrument. That holds only if it reaches "
        f"{outcome} through {cause} alone, now and later. It is the effect where it moves {cause}."
    )
    weak = (f"{name} is a weak instrument (F = {strength:.0f}).",) * (strength < _WEAK)
    return replace(found, notes=(note, *found.notes), warnings=(*weak, *found.warnings), strength=strength)


def through_front_door(study: Study) -> Finding:
    """The cause's effect on each mediator, period by period, passed on by that mediator's effect on the outcome."""
    context, contrast, names = study.context, study.contrast, study.route.through
    layout, paths = layout_for(study.timeline, study.x, *map(study.values, names)), []
    for name, first, second in study.route.mediators:
        scale = context.varying(name)
        if len(scale.levels) > 2:
            raise Inestimable(f"over time, the front door cannot pass through the {len(scale.levels)} levels of {name}")
        reaching = replace(contrast, outcome=context.outcome(name, scale.levels[-1] if scale.levels else ""))
        leaving = Contrast(scale, contrast.outcome, (0.0, 1.0) if scale.levels else None)
        legs = (replace(study, contrast=reaching, route=first), replace(study, contrast=leaving, route=second))
        paths.append([projected(leg, layout) for leg in legs])
    every = [path for both in paths for path in both]
    effects = np.zeros_like(min((path.effects for path in every), key=len))
    for lag in range(len(effects)):
        effects[lag] = sum((a.effects[: lag + 1] * b.effects[lag::-1]).sum(axis=0) for a, b in paths)
    held = [node for node in dict.fromkeys(node for path in every for node in path.held) if node != (study.pair[0], 0)]
    found = finding_of(study, layout, replace(min(every, key=lambda path: path.freedom), effects=effects, held=held))
    note = (
        f"A hidden common cause rules out adjusting, so the effect is traced through {listed(names)} (the front "
        "door), by each step's average slope. That holds only if all of it passes that way, out of the hidden "
        "cause's reach."
    )
    return replace(found, notes=(note, *found.notes))
