"""What an independence test finds."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class IndependenceResult:
    p_value: float | None
    """None if untestable."""
    effect: float = 0.0
    """The largest correlation between features of the two residuals, from 0 to 1."""
    rows: int = 0
    """The rows that the test used."""
    slope: float | None = None
    """Partial rank correlation; None where a variable has no order."""
    untestable: str = ""
    """The reason, as a sentence, where there is no p-value."""
    sampled: bool = False
    """The rows are a random sample of the complete ones."""
