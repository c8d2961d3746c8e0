"""Joins a Ray cluster, or starts one that talks to nothing beyond this machine's loopback."""

import logging
import os
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from typing import Any
from unittest.mock import patch
from urllib.parse import urlsplit

from xlabsa.engines.devices import usable_cores
from xlabsa.errors import InputError

_CONNECT_SECONDS = 10
# Chunks are small, and what does not fit spills to disk. Ray would take a third of all memory.
_OBJECT_STORE_BYTES = 256 << 20


def check_ray(address: str) -> None:
    if not (find_spec("ray") and find_spec("pyarrow")):
        raise InputError("--ray needs Ray. Install it with: pip install 'xlabsa[ray]'")
    if address != "local":
        _host_and_port(address)


@contextmanager
def connected(address: str) -> Iterator[None]:
    """A connection that the calling program has already made is used as it is, and left open."""
    with ExitStack() as stack:
        stack.enter_context(patch.dict(os.environ, RAY_USAGE_STATS_ENABLED="0"))
        os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")
        import ray

        if not ray.is_initialized():
            # Otherwise a new Ray finds its address by connecting a socket to a public one, and
            # listens on every interface. A driver that joins a cluster takes its node's address.
            os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
            stack.enter_context(patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False))
            stack.callback(ray.shutdown)
            if address == "local":
                _start_local(ray)
            else:
                _join(ray, address)
        yield


def _start_local(ray: Any) -> None:
    # With the dashboard and usage statistics both off, Ray still starts its API server, which
    # asks three clouds' metadata services where it is running. No option stops that.
    with patch("ray._private.node.Node.start_api_server"):
        ray.init(
            "local",
            num_cpus=usable_cores(),
            resources={"TPU": 0},  # Looking for TPUs asks a metadata service too.
            object_store_memory=_OBJECT_STORE_BYTES,
            include_dashboard=False,
            log_to_driver=False,
            logging_level=logging.ERROR,
        )


def _join(ray: Any, address: str) -> None:
    try:
        # Ray itself would go on trying for minutes.
        socket.create_connection(_host_and_port(address), _CONNECT_SECONDS).close()
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except (OSError, RuntimeError) as error:
        raise InputError(f"Cannot join the Ray cluster at {address}: {error}") from error


def _host_and_port(address: str) -> tuple[str, int]:
    try:
        parts = urlsplit(f"//{address}")
        if parts.hostname and parts.port and parts.netloc == address:
            return parts.hostname, parts.port
    except ValueError:
        pass
    raise InputError(
        f"--ray is {address!r}. Give `local`, or the HOST:PORT that `ray start --head` printed, "
        "and run xlabsa on a machine of that cluster."
    )
