"""Models that litellm reaches."""
