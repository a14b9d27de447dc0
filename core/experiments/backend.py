"""The switch that chooses where joblib makes the runs: here, in processes, or on a Dask cluster."""

import logging
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from joblib import cpu_count, parallel_config

from ..errors import InputError

_CONNECT_SECONDS = 10


@contextmanager
def workers(jobs: int | None = None, cluster: str | None = None) -> Iterator[None]:
    """``cluster`` is ``local`` or a scheduler's address. Only the operator sets it: no page offers it."""
    cluster = os.environ.get("CAUSALFUSION_CLUSTER", "") if cluster is None else cluster
    with ExitStack() as stack:
        if cluster:
            stack.enter_context(parallel_config("dask", client=_client(cluster, jobs or cpu_count(), stack)))
        elif jobs:
            stack.enter_context(parallel_config("loky", n_jobs=jobs))
        yield


def _client(cluster: str, jobs: int, stack: ExitStack) -> Any:
    try:
        from distributed import Client, LocalCluster
    except ImportError:
        raise InputError("A cluster needs Dask. Install CausalFusion with its 'cluster' extra, or use none.") from None
    if cluster == "local":
        cluster = stack.enter_context(
            LocalCluster(
                n_workers=jobs,
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address=None,
                scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},  # its health routes are served regardless
                silence_logs=logging.ERROR,
            )
        ).scheduler_address
    try:
        return stack.enter_context(Client(cluster, timeout=_CONNECT_SECONDS, set_as_default=False))
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at '{cluster}'. Start one, or give its address as tcp://HOST:PORT, or local."
        ) from error
