"""The services that Settings offers, and what each one needs."""

import os
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Provider:
    title: str
    about: str
    prefix: str
    """What litellm puts before a model's name."""
    example: str
    address: Literal["none", "optional", "required"] = "none"
    """Whether Settings asks for one."""
    own_address: str = ""
    address_variables: tuple[str, ...] = ()
    """Environment variables with which litellm replaces `own_address`."""
    key_variable: str = ""

    @property
    def preset_address(self) -> str:
        return next(filter(None, map(os.environ.get, self.address_variables)), "")


PROVIDERS = {
    "ollama": Provider(
        "Ollama",
        "A model that Ollama serves, here or on your network.",
        "ollama/",
        "llama3.2",
        "optional",
        "http://localhost:11434",
        ("OLLAMA_API_BASE",),
    ),
    "openai": Provider(
        "OpenAI",
        "GPT models, with a key from OpenAI.",
        "openai/",
        "gpt-4.1",
        own_address="https://api.openai.com",
        address_variables=("OPENAI_BASE_URL", "OPENAI_API_BASE"),
        key_variable="OPENAI_API_KEY",
    ),
    "anthropic": Provider(
        "Anthropic",
        "Claude models, with a key from Anthropic.",
        "anthropic/",
        "claude-sonnet-4-5",
        "optional",
        "https://api.anthropic.com",
        ("ANTHROPIC_API_BASE", "ANTHROPIC_BASE_URL"),
        "ANTHROPIC_API_KEY",
    ),
    "bedrock": Provider(
        "Amazon Bedrock",
        "Models in your AWS account.",
        "bedrock/",
        "us.anthropic.claude-sonnet-4-6",
        address_variables=("AWS_BEDROCK_RUNTIME_ENDPOINT",),
        key_variable="AWS_BEARER_TOKEN_BEDROCK",
    ),
    "gemini": Provider(
        "Google Gemini",
        "Gemini models, with a key from Google AI Studio.",
        "gemini/",
        "gemini-2.5-flash",
        "optional",
        "https://generativelanguage.googleapis.com",
        ("GEMINI_API_BASE",),
        "GEMINI_API_KEY",
    ),
    "azure": Provider(
        "Azure OpenAI",
        "A deployment in your Azure resource.",
        "azure/",
        "gpt-4.1",
        "required",
        address_variables=("AZURE_API_BASE",),
        key_variable="AZURE_API_KEY",
    ),
    "compatible": Provider(
        "Compatible server",
        "vLLM, LM Studio, a gateway: whatever speaks OpenAI's protocol.",
        "openai/",
        "qwen3-32b",
        "required",
    ),
    "other": Provider(
        "Another provider", "Any other that the litellm library reaches.", "", "mistral/mistral-large-latest"
    ),
}


def provider_of(name: str, address: str) -> str:
    """The key in `PROVIDERS` of a litellm model name."""
    prefix, slash, _ = name.partition("/")
    if address and (prefix == "openai" or not slash):
        return "compatible"
    prefix = prefix.removesuffix("_chat")
    return prefix if slash and prefix in PROVIDERS else "other"
