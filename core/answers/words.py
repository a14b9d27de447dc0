"""Numbers as an analyst would write them."""

import math


def number(value: float, signed: bool = False, digits: int = 3) -> str:
    """At least ``digits`` significant digits, with thousands marked and no exponent at everyday sizes."""
    size = abs(value)
    if size == 0:
        return "0"
    if 1e-6 <= size < 1e15:
        text = f"{size:,.{max(0, digits - 1 - math.floor(math.log10(size)))}f}"
        text = text.rstrip("0").rstrip(".") if "." in text else text
    else:
        text = f"{size:.{digits - 1}e}"
    return ("−" if value < 0 else "+" * signed) + text
