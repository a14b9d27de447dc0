"""How long work tells its caller what it is doing, and learns that it should stop."""

from .errors import Cancelled


class Watcher:
    """Ignores everything. A command or a background job overrides what it needs."""

    def status(self, message: str, fraction: float | None = None) -> None:
        """What is being done now, and how much of that step is done if that is known."""

    def writing(self, text: str) -> None:
        """All that the model has written so far of the analysis in hand."""

    def sketch(self, links: tuple[tuple[str, str], ...]) -> None:
        """The pairs that the search has linked so far. Nothing about them has been tested yet."""

    def cancelled(self) -> bool:
        return False

    def checkpoint(self) -> None:
        """Long work calls this several times a second."""
        if self.cancelled():
            raise Cancelled
