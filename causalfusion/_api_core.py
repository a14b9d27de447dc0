"""The API's one import of ``core``.

Installed, the API loads it as ``causalfusion.core``: it claims no other name, since the user may have a ``core`` of
their own. In a checkout the two packages stand side by side.
"""

from typing import TYPE_CHECKING

from ._root import INSTALLED

if TYPE_CHECKING or not INSTALLED:
    from core import answers, data, discovery, errors, falsification, llm, wording
    from core import graph as graphs
else:
    from .core import answers, data, discovery, errors, falsification, llm, wording
    from .core import graph as graphs

__all__ = ["answers", "data", "discovery", "errors", "falsification", "graphs", "llm", "wording"]
