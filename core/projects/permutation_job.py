"""The shuffled-graph benchmark of the graph under review. It follows in the background and gives way to edits."""

import logging
import threading

from ..errors import Cancelled, InputError
from ..falsification import Falsifier, PermutationTest
from ..graph import Graph

_log = logging.getLogger("causalfusion")
_one_at_a_time = threading.Lock()
"""A cancelled benchmark takes a while to stop. Without this, a series of edits would pile them up on every core."""


class PermutationJob:
    """Starts once the graph has rested for ``rest`` seconds, so that a burst of edits starts nothing."""

    def __init__(self, falsifier: Falsifier, graph: Graph, permutations: int, rest: float = 3.0) -> None:
        self.subject = (falsifier, graph, permutations)
        self.result: PermutationTest | None = None
        """None until it is done, and afterwards if the graph has no testable claim."""
        self.error = ""
        self._cancelled, self._wanted, self._done = threading.Event(), threading.Event(), threading.Event()
        threading.Thread(target=self._work, args=(rest,), name="shuffled-graphs", daemon=True).start()

    def hurry(self) -> None:
        """Someone is waiting for it: start now."""
        self._wanted.set()

    def cancel(self) -> None:
        self._cancelled.set()
        self._wanted.set()

    def wait(self, seconds: float | None = None) -> bool:
        """Whether it has ended."""
        return self._done.wait(seconds)

    def _work(self, rest: float) -> None:
        falsifier, graph, permutations = self.subject
        self._wanted.wait(rest)
        try:
            with _one_at_a_time:
                if not self._cancelled.is_set():
                    self.result = falsifier.benchmark(graph, permutations, self._cancelled.is_set)
        except Cancelled:
            pass
        except InputError as error:
            self.error = str(error)
        except Exception as error:
            _log.exception("The shuffled-graph benchmark failed")
            self.error = f"It hit a fault in CausalFusion ({type(error).__name__}). The terminal has the details."
        finally:
            self._done.set()
