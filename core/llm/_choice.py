"""Which model to use, the saved choice, and opening it."""

import json
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from ..errors import InputError
from ..paths import home, write_file
from ._hosted import HostedModel
from ._local import local_model
from ._model import Model
from ._weights import is_present

BUILT_IN = "HuggingFaceTB/SmolLM3-3B"


@dataclass(frozen=True)
class ModelChoice:
    name: str = "none"
    """``none``, ``local``, ``local:NAME_OR_FOLDER`` or a litellm model name."""
    api_base: str = ""
    api_key: str = field(default="", repr=False)
    """Never saved."""
    trust_address: bool = False
    """Whether a key from the environment may go to `api_base`: true for a flag, false for a page's field."""

    def __post_init__(self) -> None:
        if not self.name.strip() or self.name == "local:":
            raise InputError("The model has no name. Use none, local, local:NAME_OR_FOLDER or a litellm model name.")
        try:
            address = urlsplit(self.api_base)
            valid = address.scheme in ("http", "https") and address.hostname and not address.username
        except ValueError:
            valid = False
        if self.api_base and not valid:
            raise InputError("The model's address must begin with http:// or https:// and hold no password.")

    @property
    def weights(self) -> str:
        """The hub name or folder of a model that runs on this machine; empty for any other."""
        return BUILT_IN if self.name == "local" else self.name[6:] if self.name.startswith("local:") else ""

    @property
    def label(self) -> str:
        if self.weights:
            return self.weights.replace("\\", "/").rstrip("/").rpartition("/")[2]
        return "No model" if self.name == "none" else self.name

    @property
    def needs_download(self) -> bool:
        return bool(self.weights) and not is_present(self.weights)


def open_model(choice: ModelChoice, may_download: bool = False) -> Model | None:
    """The chosen model, or None for ``none``. Nothing is loaded until it is asked something."""
    if choice.name == "none":
        return None
    if not choice.weights:
        return HostedModel(choice.name, choice.api_base, choice.api_key, choice.trust_address)
    if not may_download and choice.needs_download:
        raise InputError(f"{choice.label} is not on this machine yet. Agree to download it, or choose another model.")
    return local_model(choice.weights, choice.label)


def saved_choice() -> ModelChoice:
    """The model last chosen in the app; ``none`` if there is no readable choice."""
    try:
        saved = json.loads((home() / "model.json").read_bytes())
        return ModelChoice(str(saved["name"]), str(saved.get("api_base", "")))
    except (OSError, ValueError, KeyError, TypeError, InputError):
        return ModelChoice()


def save_choice(choice: ModelChoice) -> None:
    write_file(home() / "model.json", json.dumps({"name": choice.name, "api_base": choice.api_base}).encode())
