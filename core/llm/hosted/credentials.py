"""Which key goes to which address."""

import os

from ...errors import ModelError
from ..settings.choice import ModelChoice

# These take a key as an argument. Others, such as Bedrock and Vertex, find credentials by themselves.
_TYPED_ADDRESS_PROVIDERS = ("openai", "anthropic", "azure", "gemini", "ollama_chat", "hosted_vllm", "lm_studio")
# litellm signs in to Azure with this, and sends the token, even when it is given a key.
_AZURE_PASSWORD = "AZURE_PASSWORD"


def credentials(choice: ModelChoice, provider: str) -> dict[str, str]:
    """The address and key, as litellm's arguments."""
    given = {name: value for name, value in (("api_base", choice.api_base), ("api_key", choice.api_key)) if value}
    if not choice.api_base or (choice.trust_address and provider not in _TYPED_ADDRESS_PROVIDERS):
        return given
    # litellm sends the environment's key to any address unless it is given another, and "" does not count.
    if choice.trust_address:
        return {"api_key": os.environ.get(_key_variable(provider), "").strip() or "no-key", **given}
    if provider not in _TYPED_ADDRESS_PROVIDERS:
        raise ModelError(
            f"{provider} models cannot be given an address here. Clear the address, or write openai/MODEL "
            "for a compatible server."
        )
    if provider == "azure" and os.environ.get(_AZURE_PASSWORD):
        raise ModelError(
            f"{_AZURE_PASSWORD} is set in the environment, and its sign-in would go to the typed address. Unset it, or "
            "put the address in AZURE_API_BASE."
        )
    return {"api_key": "no-key", **given}


def _key_variable(provider: str) -> str:
    return f"{provider.removesuffix('_chat').upper()}_API_KEY"
