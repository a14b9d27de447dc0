"""Each provider's model, pointed at a scripted server."""

from core.llm import Message, ModelChoice, Request, open_model
from core.progress import Watcher

OPEN = Request((Message("system", "Be brief."), Message("user", "Hello")), seed=7)
CLOSED = Request((Message("user", "A or B?"),), letters="AB")
NAMES = {
    "openai": "openai/gpt-4o",
    "anthropic": "anthropic/claude-sonnet-4-5",
    "ollama": "ollama/scripted",
    "azure": "azure/gpt-4o",
    "gemini": "gemini/gemini-2.5-flash",
    "bedrock": "bedrock/us.anthropic.claude-sonnet-4-6",
}


def choice_of(provider, server, **fields):
    if provider == "bedrock":  # only the operator can give it an address
        fields = {"trust_address": True, "region": "eu-west-1", **fields}
    return ModelChoice(NAMES[provider], server.url if provider == "openai" else server.address, **fields)


def ask(provider, server, request=OPEN, **fields):
    return open_model(choice_of(provider, server, **fields)).complete(request, Watcher(), lambda _: None)
