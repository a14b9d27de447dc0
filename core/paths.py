"""Where the product's own files and the user's saved files are."""

import os
from pathlib import Path

import platformdirs

from .errors import InputError
from .hosting import user

ASSETS = Path(__file__).resolve().parent.parent / "assets"


def home(*parts: str) -> Path:
    """A folder for saved projects or caches, under ``CAUSALFUSION_HOME``. It may not exist until a file is saved."""
    root = os.environ.get("CAUSALFUSION_HOME") or platformdirs.user_data_dir("CausalFusion", appauthor=False)
    return Path(root).expanduser().resolve().joinpath(*parts)


def own(*parts: str) -> Path:
    """Like `home`, for what belongs to one user. On a hosted app each signed-in user has a folder of their own."""
    return home(*(("users", user()) if user() else ()), *parts)


def read_file(path: str | Path, limit: int, what: str) -> bytes:
    """The bytes of a user's file of at most ``limit`` bytes. ``what`` names its role, such as "table"."""
    try:
        with Path(path).open("rb") as file:
            too_large = os.fstat(file.fileno()).st_size > limit
            content = b"" if too_large else file.read(limit + 1)
    except OSError as error:
        raise InputError(f"Cannot read the {what} {path}: {error.strerror}. Check the path.") from error
    if too_large or len(content) > limit:
        raise InputError(f"The {what} {path} is larger than the limit of {limit // 2**20} MB. Use a smaller file.")
    return content
