"""Record a real `fusion` run of each example, for the app to play with no model.

python -m benchmarks.record_examples [KEY ...] [--model M] [--out DIR]
"""

import argparse
import shlex
import sys
from pathlib import Path

from causalfusion._commands.model_flags import console
from core.errors import InputError, ModelError
from core.examples import EXAMPLES, RECORDINGS, Recording, record, save_recording
from core.graph import structural_hamming_distance
from core.llm import ModelChoice, open_model, uncached
from core.wording import did_you_mean


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("keys", nargs="*", metavar="KEY", help="the examples to record (default: all)")
    parser.add_argument("--model", default="local", metavar="M", help="default: local, the built-in model")
    parser.add_argument("--api-base", default="", metavar="URL", help="the address of the model's server")
    parser.add_argument("--out", type=Path, default=RECORDINGS, metavar="DIR", help="default: assets/recordings")
    parser.add_argument("--cached", action="store_true", help="reuse the model's stored answers to closed questions")
    try:
        _record_all(parser.parse_args(argv))
    except (InputError, ModelError, OSError) as error:
        print(error, file=sys.stderr)
        return 3 if isinstance(error, ModelError) else 2
    return 0


def _record_all(arguments: argparse.Namespace) -> None:
    examples = {example.key: example for example in EXAMPLES}
    for key in set(arguments.keys).difference(examples):
        raise InputError(f"There is no example '{key}'. {did_you_mean(key, examples)}")
    choice = ModelChoice(arguments.model, arguments.api_base, trust_address=True)
    if (model := open_model(choice, may_download=True)) is None:
        raise InputError("A recording needs a language model. Name one with --model.")
    arguments.out.mkdir(parents=True, exist_ok=True)
    flags = [] if arguments.model == "local" else ["--model", arguments.model]
    for key in arguments.keys or examples:
        command = shlex.join(["python", "-m", "benchmarks.record_examples", key, *flags])
        recording = record(examples[key], model if arguments.cached else uncached(model), command, console())
        path = save_recording(recording, arguments.out)
        print(f"{path} ({path.stat().st_size // 1024} kB)", *_summary(recording), sep="\n  ", flush=True)


def _summary(recording: Recording) -> list[str]:
    lines, truth = [], recording.given.truth
    for iteration in recording.iterations:
        report = iteration.report
        errors = f", {structural_hamming_distance(iteration.graph, truth)} errors" if truth else ""
        lines.append(
            f"Iteration {iteration.number}: {iteration.graph.edge_count} edges, {len(report.violated_pairs)} violated "
            f"pairs{errors}, {len(iteration.calls)} calls, {iteration.seconds:.0f} s. {iteration.analysis}"
        )
    return [*lines, f"Kept iteration {recording.result.best[0]}. {recording.result.explanation}"]


if __name__ == "__main__":
    sys.exit(main())
