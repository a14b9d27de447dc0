"""The folder that holds ``app.py`` and ``core``: this package once installed, its parent in a checkout."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

_PACKAGE = Path(__file__).resolve().parent
INSTALLED = (_PACKAGE / "app.py").exists()
ROOT = _PACKAGE if INSTALLED else _PACKAGE.parent


def make_core_importable() -> None:
    """The commands and the app import ``core`` under that name."""
    if INSTALLED:
        sys.meta_path.insert(0, _CoreAlias())
    elif str(ROOT) not in sys.path:
        sys.path.insert(0, str(ROOT))


class _CoreAlias:
    """Gives the modules of ``causalfusion.core`` a second name. Pickles use the first, which any worker can import."""

    def find_spec(self: Any, name: str, *_: object) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name.partition(".")[0] == "core" else None

    def create_module(self, alias: ModuleSpec) -> ModuleType:
        module = import_module(f"causalfusion.{alias.name}")
        alias.loader_state = module.__spec__
        return module

    def exec_module(self, module: Any) -> None:
        module.__spec__ = module.__spec__.loader_state  # importing has put the alias in its place
