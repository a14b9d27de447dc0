"""Tables to try the product on: simulated systems with a known graph, and a real study."""

from ._catalogue import EXAMPLES, Example, LoadedExample, load_example
from ._system import Noise, System

__all__ = ["EXAMPLES", "Example", "LoadedExample", "Noise", "System", "load_example"]
