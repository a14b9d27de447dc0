"""Tables to try the product on: simulated systems with a known graph, a real study, and recorded runs on them."""

from .catalogue import EXAMPLES, Example, LoadedExample, load_example
from .recording import (
    RECORDINGS,
    ExampleFiles,
    Recording,
    example_files,
    has_recording,
    load_recording,
    record,
    save_recording,
)
from .series_simulation import Moment, SimulatedSeries
from .simulation import Noise, SimulatedSystem
