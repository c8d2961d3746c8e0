"""Calls a function in a fresh interpreter.

torch and CTranslate2 each bring an OpenMP runtime, and two in one process can abort it. Unlike
multiprocessing, this never imports the user's main script again, so scripts need no guard.
"""

import logging
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from logging.handlers import QueueHandler
from typing import IO, Any, ParamSpec, TypeVar, cast

from xlabsa.errors import ModelError, XlabsaError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

log = logging.getLogger("xlabsa")


def run_isolated(
    function: Callable[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Result:
    """The result of a module-level `function`, run in a subprocess.

    What it logs on the "xlabsa" logger is logged here, and its XlabsaErrors are raised here. Any
    other failure becomes a ModelError. What it prints is dropped.
    """
    command = [sys.executable, "-P", "-m", __name__]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    with tempfile.TemporaryFile() as call, tempfile.TemporaryFile() as printed:
        pickle.dump((function, args, kwargs), call)
        call.seek(0)
        with subprocess.Popen(
            command, stdin=call, stdout=subprocess.PIPE, stderr=printed, env=environment
        ) as child:
            try:
                with suppress(EOFError):
                    return cast(Result, _await_result(cast(IO[bytes], child.stdout)))
                child.wait()
            finally:
                # Its work is over, and torch takes a second to shut down by itself.
                child.kill()
        printed.seek(0)
        last_words = printed.read().decode(errors="replace").strip().rpartition("\n")[2]
    cause = "it was killed, perhaps for lack of memory" if child.returncode == -9 else last_words
    raise ModelError(f"A worker process ended with status {child.returncode}: {cause}")


def _await_result(messages: IO[bytes]) -> object:
    while isinstance(message := pickle.load(messages), logging.LogRecord):
        log.log(message.levelno, "%s", message.getMessage())
    if isinstance(message, XlabsaError):
        raise message
    return message


class _Messages:
    """The child's end of the pipe, with the one method of a queue that logging needs."""

    def __init__(self) -> None:
        self._pipe = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)

    def put_nowait(self, message: Any) -> None:
        self._pipe.write(pickle.dumps(message))
        self._pipe.flush()


def _serve() -> None:
    messages = _Messages()
    log.addHandler(QueueHandler(cast(Any, messages)))
    log.setLevel(logging.INFO)
    try:
        function, args, kwargs = pickle.load(sys.stdin.buffer)
        messages.put_nowait(function(*args, **kwargs))
    except XlabsaError as error:
        messages.put_nowait(error)
    except Exception as error:
        messages.put_nowait(ModelError(f"{type(error).__name__}: {error}"))


if __name__ == "__main__":
    _serve()
