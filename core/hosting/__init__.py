"""Serving a team: whether the app is hosted, and for whom the current work is done."""

from ._user import acting_as, is_hosted, user

__all__ = ["acting_as", "is_hosted", "user"]
