"""How long work tells its caller what it is doing, and learns that it should stop."""


class Watcher:
    """Ignores everything. A command or a background job overrides what it needs."""

    def status(self, message: str, fraction: float | None = None) -> None:
        """What is being done now, and how much of that step is done if that is known."""

    def writing(self, text: str) -> None:
        """All that the model has written so far of the analysis in hand."""

    def checkpoint(self) -> None:
        """Called several times a second. Raises `Cancelled` to stop the work."""
