"""What the commands that can use a language model share."""

import argparse
import time
from dataclasses import replace
from typing import TYPE_CHECKING

from . import progress

if TYPE_CHECKING:
    from core.llm import Model
    from core.progress import Watcher

_QUIET_SECONDS = 5


def add_model_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        metavar="M",
        help="none, local (downloads the built-in model), local:NAME_OR_FOLDER or a litellm name; "
        "default: the one last chosen in the app, else none",
    )
    parser.add_argument("--api-base", default="", metavar="URL", help="the address of the model's server")


def open_chosen_model(arguments: argparse.Namespace) -> "Model | None":
    """Naming a local model is consent to download it; a saved choice is not."""
    from core.llm import ModelChoice, open_model, saved_choice

    named = arguments.model is not None
    choice = ModelChoice(arguments.model.strip()) if named else saved_choice()
    if arguments.api_base:
        choice = replace(choice, api_base=arguments.api_base, trust_address=True)
    return open_model(choice, may_download=named)


def console() -> "Watcher":
    """Reports each step on standard error, and a long step's progress now and then."""
    from core.progress import Watcher

    class Console(Watcher):
        shown_at = 0.0

        def status(self, message: str, fraction: float | None = None) -> None:
            if not fraction or time.monotonic() - self.shown_at > _QUIET_SECONDS:
                self.shown_at = time.monotonic()
                progress(message)

    return Console()
