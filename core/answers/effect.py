"""The effect of one variable on another: identify it on the graph, estimate it, and say how fragile it is."""

from dataclasses import dataclass, replace

import numpy as np

from ..data import Kind
from ..errors import InputError
from ..graph import Estimand, estimands
from ..wording import counted, listed
from .context import QueryContext
from .estimators import Inestimable, Response, adjusted, front_door, two_stage_least_squares
from .questions import EffectQuestion
from .results import Answer, Chart, Dose, EffectEstimate, Sensitivity, Value
from .scales import Outcome, Scale

_DOSES = 21
_FEW_ROWS = 15


@dataclass(frozen=True)
class Contrast:
    """What is compared: two values of the cause, or, without them, each row's own value with one a little higher."""

    cause: Scale
    outcome: Outcome
    ends: tuple[float, float] | None
    units: float = 1.0
    """Two levels that are numbers give an effect per unit when divided by this."""

    @property
    def per_unit(self) -> bool:
        return self.ends is None or self.units != 1

    @property
    def move(self) -> str:
        if self.ends is None or self.per_unit:
            return f"one more {'day' if self.cause.kind is Kind.DATE else 'unit'} of {self.cause.name}"
        start, end = (self.cause.written(code, 6) for code in self.ends)
        return f"moving {self.cause.name} from {start} to {end}"

    @property
    def measure(self) -> str:
        return f"Change in {self.outcome.measure}" + f" per unit of {self.cause.name}" * self.per_unit

    def of(self, response: Response, label: str) -> Value:
        x = response.causes
        if self.ends is None:
            step = 0.5 if self.cause.kind is Kind.COUNT else x.std() / 10
            # No row is pushed outside the observed range, where a curve is a guess.
            low, high = np.maximum(x - step, x.min()), np.minimum(x + step, x.max())
            return response.summary(label, (response.under(high) - response.under(low)) / (high - low)[:, None])
        return response.summary(label, (response.at(self.ends[1]) - response.at(self.ends[0])) / self.units)


def contrast_of(context: QueryContext, asked: EffectQuestion) -> Contrast:
    cause, outcome = context.varying(asked.cause), context.outcome(asked.outcome, asked.level)
    if cause.name == outcome.name:
        raise InputError(f"{cause.name} is both the cause and the outcome. Choose two different variables.")
    if asked.start is not None and asked.end is not None:
        return Contrast(cause, outcome, (cause.code(asked.start), cause.code(asked.end)))
    if asked.start is not None or asked.end is not None:
        raise InputError(f"Give both values of {cause.name}, from and to, or neither.")
    if not cause.levels:
        return Contrast(cause, outcome, None)
    units = 1.0 if cause.numerals is None else float(cause.numerals[-1] - cause.numerals[0])
    return Contrast(cause, outcome, (0.0, len(cause.levels) - 1.0), units)


def respond(context: QueryContext, contrast: Contrast, offered: tuple[Estimand, ...]) -> tuple[Estimand, Response]:
    """By the first route that these rows can take."""
    cause, outcome = contrast.cause, contrast.outcome
    failure = Inestimable(
        f"something unmeasured confounds {cause.name} and {outcome.name}, and no measured variable can stand in for it"
    )
    for estimand in offered:
        try:
            if estimand.method == "backdoor":
                response = adjusted(context, cause, outcome, estimand.adjusted_for)
            else:
                response = (front_door if estimand.method == "frontdoor" else two_stage_least_squares)(
                    context, cause, outcome, estimand
                )
            for code in contrast.ends if cause.levels and contrast.ends else ():
                if not (response.causes == code).any():
                    raise Inestimable(f"too few usable rows have {cause.name} {cause.written(code)}")
            return estimand, response
        except Inestimable as error:
            failure = error
    raise failure


def effect(context: QueryContext, asked: EffectQuestion) -> Answer:
    contrast = contrast_of(context, asked)
    cause, outcome, offered = contrast.cause, contrast.outcome, estimands(context.graph, asked.cause, asked.outcome)
    start, end = map(cause.setting, contrast.ends) if contrast.ends and not contrast.per_unit else (None, None)
    context.watcher.status("Estimating the effect", 0.1)
    naive = _naive(context, contrast)
    found = EffectEstimate(cause.name, outcome.name, start, end, None, None, outcome_level=outcome.level, naive=naive)
    question, beside = f"What is the effect of {contrast.move} on {outcome.label}?", (naive,) if naive else ()
    answer = Answer(asked, question, "", Chart.INTERVALS, contrast.measure, rows=context.table.rows)
    if offered == (Estimand("no_path"),):
        headline = f"None, according to the graph: no path leads from {cause.name} to {outcome.name}."
        if naive and not naive.low <= 0 <= naive.high:
            headline += " The two do move together, but not because the first moves the second."
        found = replace(found, estimate=0.0, interval=(0.0, 0.0), method="no_path")
        return replace(answer, headline=headline, values=(Value("Causal effect", 0, 0, 0), *beside), effect=found)
    try:
        estimand, response = respond(context, contrast, offered)
    except Inestimable as why:
        remedy = f"Measure what confounds the two, or run an experiment on {cause.name}."
        return replace(
            answer,
            headline=f"The effect cannot be identified: {why}.",
            chart=Chart.NONE,
            caveats=(remedy,),
            effect=replace(found, method="not_identified"),
        )

    context.watcher.status("Tracing the dose and response", 0.7)
    value = contrast.of(response, "Causal effect")
    value = replace(value, note=f"Adjusted for {listed(estimand.adjusted_for)}" if estimand.adjusted_for else "")
    found = replace(
        found,
        estimate=value.value,
        interval=(value.low, value.high),
        adjusted_for=estimand.adjusted_for,
        method=estimand.method,
        through=estimand.through,
        linear=response.linear,
        curve=_curve(contrast, response),
        sensitivity=_sensitivity(value, response, contrast) if estimand.method == "backdoor" else None,
    )
    caveats = (*_notes(context, contrast, response, asked), *response.notes, *outcome.notes)
    return replace(
        answer,
        headline=_headline(contrast, value, naive),
        values=(value, *beside),
        caveats=(*caveats, *([found.sensitivity.sentence] if found.sensitivity else [])),
        effect=found,
        rows=response.rows,
        fits=response.fits,
    )


def _naive(context: QueryContext, contrast: Contrast) -> Value | None:
    cause, outcome = contrast.cause, contrast.outcome
    try:
        response = (
            adjusted(context, cause, outcome, ()) if contrast.ends else two_stage_least_squares(context, cause, outcome)
        )
    except Inestimable:
        return None
    return replace(contrast.of(response, "Plain association"), note="Adjusted for nothing")


def _curve(contrast: Contrast, response: Response) -> tuple[Dose, ...]:
    codes = np.unique(response.causes)
    if not contrast.cause.levels and len(codes) > _DOSES:
        low, high = np.quantile(response.causes, (0.01, 0.99))
        low, high = (low, high) if high > low else codes[[0, -1]]
        codes = np.linspace(min((low, *(contrast.ends or ()))), max((high, *(contrast.ends or ()))), _DOSES)
    limits = (0, 1) if contrast.outcome.level else (-np.inf, np.inf)
    values = ((code, response.summary("", response.at(code))) for code in codes)
    return tuple(
        Dose(contrast.cause.setting(c), *np.clip((v.value, v.low, v.high), *limits).tolist()) for c, v in values
    )


def _sensitivity(value: Value, response: Response, contrast: Contrast) -> Sensitivity | None:
    """The robustness value of Cinelli and Hazlett (2020), from the estimate's own standard error."""
    if value.low <= 0 <= value.high:
        return None
    error = max((value.high - value.value) / response.quantile, 1e-9 * abs(value.value))
    strengths = (np.abs(value.value) / error - np.array([0, response.quantile])) / np.sqrt(max(response.freedom, 1))
    to_zero, to_doubt = (2 / (1 + np.sqrt(1 + 4 / strengths**2))).tolist()
    sentence = (
        f"To explain this away, a hidden confounder would have to account for {_percent(to_zero)} of the remaining "
        f"variation in both {contrast.cause.name} and {contrast.outcome.name}; {_percent(to_doubt)} would bring the "
        "interval to zero."
    )
    return Sensitivity(to_zero, to_doubt, sentence)


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.01 else "under 1%"


def _notes(context: QueryContext, contrast: Contrast, response: Response, asked: EffectQuestion) -> list[str]:
    cause, seen, notes = contrast.cause, contrast.cause.cells(context.table), []
    low, high = np.nanmin(seen), np.nanmax(seen)
    for code in contrast.ends or ():
        if not low <= code <= high:
            notes.append(
                f"{cause.written(code, 6)} is outside the observed range of {cause.name} ({cause.written(low)} to "
                f"{cause.written(high)}). The data say nothing about it, and the interval does not allow for that."
            )
        elif cause.levels and (count := int((seen == code).sum())) < _FEW_ROWS:
            notes.append(f"Only {counted(count, 'row has', 'rows have')} {cause.name} {cause.written(code)}.")
    if len(cause.levels) > 2 and asked.start is None:
        notes.append(f"{cause.name} has {len(cause.levels)} levels. This compares the last with the first.")
    if contrast.ends is None and not response.linear:
        notes.append("The effect may differ from row to row. This is its average, each row starting from where it is.")
    if response.rows < context.table.rows:
        notes.append(
            f"This rests on {response.rows:,} of the {context.table.rows:,} rows, with no missing cell in them."
        )
    return notes


def _headline(contrast: Contrast, value: Value, naive: Value | None) -> str:
    outcome, move = contrast.outcome, contrast.move
    interval = outcome.interval(value.low, value.high)
    if value.low <= 0 <= value.high:
        return f"No clear effect: {move} changes {outcome.label} by {outcome.amount(value.value, True)} ({interval})."
    verb, amount = "raises" if value.value > 0 else "lowers", outcome.amount(abs(value.value))
    sentence = f"{move[0].upper()}{move[1:]} {verb} {outcome.label} by {amount} ({interval})."
    if naive and naive.value * value.value < 0 and not naive.low <= 0 <= naive.high:
        sentence += f" The plain association points the other way ({outcome.amount(naive.value, True)})."
    return sentence
