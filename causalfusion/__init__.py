"""CausalFusion: a table and domain knowledge in, a tested causal graph out.

    graph = causalfusion.discover(frame)

The names in ``__all__`` are the Python API. They load on first use, so importing this package is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._api import Effect, InputError, ModelError, check, discover, effect, explain

__all__ = ["Effect", "InputError", "ModelError", "check", "discover", "effect", "explain"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'causalfusion' has no attribute '{name}'")
    return getattr(import_module("._api", __name__), name)


def __dir__() -> list[str]:
    return __all__
