"""What runs a job's chunks, and the way to do it on this machine's cores."""

from collections.abc import Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from itertools import islice
from typing import Protocol

from xlabsa.engines.devices import usable_cores
from xlabsa.pipeline.chunks import Chunk, FinishedChunk
from xlabsa.pipeline.plan import Plan
from xlabsa.pipeline.processing import process_chunk
from xlabsa.pipeline.stages import Aligner, Loaded, Stages

# Projection waits on Python well before this. Further chunks in flight would only take memory.
_MOST_PROJECTING_THREADS = 8


class Runner(Protocol):
    loaded: Loaded
    aligner: Aligner | None  # Where one is loaded in this process.

    def run(self, chunks: Iterable[Chunk]) -> Generator[FinishedChunk, None, None]:
        """Yields each chunk as it finishes, in any order."""


class ThreadRunner:
    def __init__(self, plan: Plan, stages: Stages) -> None:
        self._plan = plan
        self._stages = stages
        self.loaded = stages.loaded
        self.aligner = stages.aligner

    def run(self, chunks: Iterable[Chunk]) -> Generator[FinishedChunk, None, None]:
        # The spare thread does its Python work while the engines have all the cores.
        threads = usable_cores() + 1
        if self._stages.translator is None:
            threads = min(threads, _MOST_PROJECTING_THREADS)
        pool = ThreadPoolExecutor(threads, thread_name_prefix="xlabsa")
        waiting = iter(chunks)
        running: set[Future[FinishedChunk]] = set()
        with ExitStack() as stack:
            stack.enter_context(self._stages.running())
            # After Ctrl-C or an error, nobody should wait for work that will not be kept.
            stack.callback(pool.shutdown, wait=False, cancel_futures=True)
            while True:
                for chunk in islice(waiting, 2 * threads - len(running)):
                    running.add(pool.submit(process_chunk, self._plan, self._stages, chunk))
                if not running:
                    return
                finished, running = wait(running, return_when=FIRST_COMPLETED)
                for future in finished:
                    yield future.result()
