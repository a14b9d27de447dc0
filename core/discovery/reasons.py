"""Why an edge is there, and why it points as it does, in the product's words."""

from .records import CLEAR, Source, Statement

_FOUND = {
    Source.DATA: "The data show a direct link.",
    Source.TESTS: "It was added to mend a violation.",
    Source.KNOWLEDGE: "The knowledge states this link, and the data do not object.",
}
FOR_IT, AGAINST_IT = 0.6, 0.4
"""A vote between these is no opinion."""


def reason(source: Source, way: str) -> str:
    return f"{_FOUND[source]} {way}"


def as_stated(statement: Statement, agrees: bool) -> str:
    reader = "As the model reads it, the" if statement.read_by_model else "The"
    if agrees:
        return f"{reader} knowledge gives this direction."
    return f"{reader} knowledge gives the opposite direction, but the other evidence clearly outweighs it."


def as_weighed(overall: float, by_data: float, vote: float | None, trusted: bool) -> str:
    for_it, against_it = vote is not None and vote >= FOR_IT, vote is not None and vote <= AGAINST_IT
    if by_data >= CLEAR:
        if against_it:
            return "They favour this direction clearly enough to outweigh the model, which prefers the opposite."
        return "They favour this direction" + (", and the model agrees." if for_it else ".")
    data = "They lean the other way" if by_data <= 1 - CLEAR else "They cannot tell its direction"
    if for_it and trusted:
        return f"{data}; the model chose this one."
    if overall >= CLEAR or (against_it and trusted):
        model = ", and the model prefers the opposite" if against_it else ""
        return f"{data}{model}; it points this way to fit the neighbouring edges."
    return f"{data}, so the direction shown is a guess."
