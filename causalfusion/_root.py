"""The folder that holds ``app.py`` and ``core``: this package once installed, its parent in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
INSTALLED = (_PACKAGE / "app.py").exists()
ROOT = _PACKAGE if INSTALLED else _PACKAGE.parent
