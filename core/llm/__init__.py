"""One interface over litellm and the built-in model, with repair of unusable answers and a log of every call."""

from ._budget import Budget, BudgetSpent
from ._cache import uncached
from ._choice import BUILT_IN, ModelChoice
from ._connection import TEST_QUESTION, check_connection
from ._consent import agree, agreements, first_requests, has_agreed, withdraw_agreements
from ._consultation import Call, Consultation, UnusableAnswer, UnusableModel
from ._estimate import Estimate, estimate
from ._ledger import usage_so_far
from ._model import Message, Model, Reply, Request
from ._offers import Offer, offers, permitted
from ._opening import open_model
from ._prices import Price, dollars
from ._prompts import fenced, prompt, quoted
from ._providers import PROVIDERS, Provider
from ._saved import choices, forget, save_choice, saved_choice, with_key
from ._tokens import count_tokens
from ._usage import Usage, charge

__all__ = [
    "BUILT_IN",
    "PROVIDERS",
    "TEST_QUESTION",
    "Budget",
    "BudgetSpent",
    "Call",
    "Consultation",
    "Estimate",
    "Message",
    "Model",
    "ModelChoice",
    "Offer",
    "Price",
    "Provider",
    "Reply",
    "Request",
    "UnusableAnswer",
    "UnusableModel",
    "Usage",
    "agree",
    "agreements",
    "charge",
    "check_connection",
    "choices",
    "count_tokens",
    "dollars",
    "estimate",
    "fenced",
    "first_requests",
    "forget",
    "has_agreed",
    "offers",
    "open_model",
    "permitted",
    "prompt",
    "quoted",
    "save_choice",
    "saved_choice",
    "uncached",
    "usage_so_far",
    "with_key",
    "withdraw_agreements",
]
