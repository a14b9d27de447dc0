"""The folder that holds ``app.py`` and ``core``: this package once installed, its parent in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
ROOT = _PACKAGE if (_PACKAGE / "app.py").exists() else _PACKAGE.parent
