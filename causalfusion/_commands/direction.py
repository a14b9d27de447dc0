"""direction"""

import argparse

from . import Output


def add_arguments(parser: argparse.ArgumentParser) -> None: ...


def run(arguments: argparse.Namespace) -> Output:
    raise NotImplementedError
