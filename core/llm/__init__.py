"""One interface over litellm and the built-in model, with repair of unusable answers and a log of every call."""

from ._cache import uncached
from ._choice import BUILT_IN, ModelChoice, open_model, save_choice, saved_choice
from ._consultation import Call, Consultation, UnusableAnswer, UnusableModel
from ._model import Message, Model, Reply, Request
from ._prompts import fenced, prompt, quoted

__all__ = [
    "BUILT_IN",
    "Call",
    "Consultation",
    "Message",
    "Model",
    "ModelChoice",
    "Reply",
    "Request",
    "UnusableAnswer",
    "UnusableModel",
    "fenced",
    "open_model",
    "prompt",
    "quoted",
    "save_choice",
    "saved_choice",
    "uncached",
]
