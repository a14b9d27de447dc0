import os
from unittest import mock

import pytest


@pytest.fixture(autouse=True)
def own_environment(home):
    """A policy is applied to the environment, and must not outlast its test."""
    with mock.patch.dict(os.environ):
        yield
