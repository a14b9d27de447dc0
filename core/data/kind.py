"""What a column holds."""

from enum import StrEnum


class Kind(StrEnum):
    CONTINUOUS = "continuous"
    COUNT = "count"
    BINARY = "binary"
    ORDINAL = "ordinal"
    CATEGORICAL = "categorical"
    DATE = "date"
    TEXT = "text"


NUMERIC = (Kind.CONTINUOUS, Kind.COUNT)
LEVELLED = (Kind.BINARY, Kind.ORDINAL, Kind.CATEGORICAL)
