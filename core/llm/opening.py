"""From a choice to a model that can be asked."""

from ..errors import InputError
from .hosted.model import HostedModel
from .light.model import LightModel
from .local.model import local_model
from .model import Model
from .settings.choice import ModelChoice
from .settings.offers import permitted
from .spending.budget import Budget, Limited


def open_model(choice: ModelChoice, may_download: bool = False) -> Model | None:
    """The chosen model, or None for ``none``. Nothing is loaded until it is asked something.

    The budget counts from here, so open the model once for each run.
    """
    choice = permitted(choice)
    if choice.name == "none":
        return None
    if not may_download and choice.needs_download:
        raise InputError(f"{choice.label} is not on this machine yet. Agree to download it, or choose another model.")
    if choice.is_light:  # it uses no tokens, so no budget applies
        return LightModel()
    model: Model = HostedModel(choice) if choice.is_remote else local_model(choice.weights, choice.label)
    return model if choice.budget == Budget() else Limited(model, choice.budget, choice.price)
