"""Runs chunks on Ray Data. Only the driver reads or writes a file."""

import logging
import os
from collections.abc import Callable, Generator, Iterable
from typing import Any, TypeVar

import msgspec
import pyarrow
import ray
import ray.data
from ray.exceptions import RayError

from xlabsa.errors import InputError, ModelError, XlabsaError
from xlabsa.pipeline.chunks import Chunk, FinishedChunk
from xlabsa.pipeline.plan import Plan
from xlabsa.pipeline.processing import process_chunk
from xlabsa.pipeline.stages import Aligner, Loaded, Stages, load_stages

Result = TypeVar("Result")


class RayRunner:
    """A worker has one core, and a GPU of its own where the cluster has any."""

    aligner: Aligner | None = None

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        available = ray.cluster_resources()
        gpus = 0 if plan.settings.device == "cpu" else int(available.get("GPU", 0))
        if plan.settings.device == "cuda" and not gpus:
            raise InputError("The Ray cluster has no GPU. Use --device cpu, or --device auto.")
        self._workers = gpus or int(available.get("CPU", 0))
        if not self._workers:
            raise InputError("The Ray cluster has no machine that offers a CPU.")
        self._resources: dict[str, Any] = {"num_cpus": 1, "num_gpus": 1 if gpus else 0}
        describe = ray.remote(max_calls=1, **self._resources)(_describe)
        self.loaded: Loaded = _asking_ray(lambda: ray.get(describe.remote(plan)))

    def run(self, chunks: Iterable[Chunk]) -> Generator[FinishedChunk, None, None]:
        blocks: list[Any] = [ray.put(_table(chunk)) for chunk in chunks]
        if not blocks:
            return
        workers = min(self._workers, len(blocks))
        dataset = ray.data.from_arrow_refs(blocks)
        _quieten(dataset.context)
        finished = dataset.map_batches(
            _Worker,
            fn_constructor_args=(self._plan, self.loaded),
            batch_size=None,
            batch_format="pyarrow",
            compute=ray.data.ActorPoolStrategy(min_size=1, max_size=workers, initial_size=workers),
            **self._resources,
        )
        tables = iter(
            finished.iter_batches(batch_size=None, batch_format="pyarrow", prefetch_batches=0)
        )
        while (table := _asking_ray(lambda: next(tables, None))) is not None:
            yield from _rows(table, FinishedChunk)


class _Worker:
    def __init__(self, plan: Plan, expected: Loaded) -> None:
        self._plan = plan
        self._expected = expected
        self._stages: Stages | None = None

    def __call__(self, table: Any) -> Any:
        # Loaded here because Ray reports an error in a constructor only as a dead worker.
        self._stages = stages = self._stages or _load(self._plan)
        if stages.loaded != self._expected:
            raise ModelError(
                "The cluster's machines have different models or versions: "
                f"{stages.loaded} and {self._expected}."
            )
        done = (process_chunk(self._plan, stages, chunk) for chunk in _rows(table, Chunk))
        return _table(*done)


def _load(plan: Plan) -> Stages:
    os.environ["XLABSA_THREADS"] = "1"
    return load_stages(plan)


def _describe(plan: Plan) -> Loaded:
    return _load(plan).loaded


def _table(*values: object) -> Any:
    return pyarrow.table({"chunk": [msgspec.msgpack.encode(value) for value in values]})


def _rows(table: Any, kind: type[Result]) -> list[Result]:
    return [msgspec.msgpack.decode(row, type=kind) for row in table["chunk"].to_pylist()]


def _quieten(context: Any) -> None:
    context.enable_progress_bars = False
    context.print_on_execution_start = False
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)


def _asking_ray(ask: Callable[[], Result]) -> Result:
    """Raises a worker's error as it would be raised here."""
    try:
        return ask()
    except RayError as error:
        cause: BaseException | None = error
        while cause and (isinstance(cause, RayError) or not isinstance(cause, XlabsaError)):
            cause = getattr(cause, "cause", None) or cause.__cause__
        raise cause or XlabsaError(f"Ray could not finish the job: {error}") from None
