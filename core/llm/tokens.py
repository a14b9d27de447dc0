"""Counting tokens alike for every model."""

from .hosted.loading import library


def count_tokens(text: str) -> int:
    """In cl100k_base, GPT-4's vocabulary, whichever model wrote the text. litellm ships it, so nothing is fetched."""
    return len(library().encode(model="gpt-4", text=text))
