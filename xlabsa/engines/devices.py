"""Where models run: how many cores this process may use, and whether a GPU really works."""

import logging
import math
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args

from xlabsa.engines.allocator import reuse_freed_memory
from xlabsa.errors import InputError

Device = Literal["auto", "cpu", "cuda"]
Engine = TypeVar("Engine")

log = logging.getLogger("xlabsa")

_CPU_QUOTA = Path("/sys/fs/cgroup/cpu.max")
_CPU_INFO = Path("/proc/cpuinfo")


def usable_cores() -> int:
    """XLABSA_THREADS, or else the cores that affinity and a container's quota leave us."""
    if setting := os.environ.get("XLABSA_THREADS", "").strip():
        if not setting.isdecimal() or int(setting) < 1:
            raise InputError(f"XLABSA_THREADS is {setting!r}. Set it to a number from 1 up.")
        return int(setting)
    affinity = getattr(os, "sched_getaffinity", None)
    cores = len(affinity(0)) if affinity else os.cpu_count() or 1
    return min(cores, _container_cores() or cores)


def _container_cores() -> int | None:
    try:
        quota, period = map(int, _CPU_QUOTA.read_text().split())
    except (OSError, ValueError):  # No container, or the quota is "max".
        return None
    return math.ceil(quota / period)


def check_device(device: str) -> None:
    """Refuses a device that cannot be had, before any model is downloaded."""
    if device not in get_args(Device):
        raise InputError(f"Unknown device {device!r}. Choose auto, cpu or cuda.")
    if device == "cuda" and not _has_gpu():
        raise InputError("No CUDA GPU was found. Use --device cpu, or --device auto.")


def load_on(device: str, load: Callable[..., Engine], try_out: Callable[[Engine], Any]) -> Engine:
    """A CTranslate2 engine on the chosen device; its `.device` says which that was.

    `load` takes CTranslate2's device options as keywords. On a GPU, `try_out` must run one small
    input through the engine: missing CUDA libraries only show at the first multiplication.
    """
    check_device(device)
    if device != "cpu" and _has_gpu():
        try:
            engine = load(device="cuda", compute_type="auto", inter_threads=1)
            try_out(engine)
            return engine
        except (RuntimeError, ValueError) as error:
            if device == "cuda":
                raise InputError(f"The GPU cannot be used: {error}. Use --device cpu.") from error
            log.info("Using the CPU, because the GPU cannot be used: %s", error)
    _use_widest_kernels()
    cores = usable_cores()
    reuse_freed_memory(cores)
    # A thread for each worker is the fastest split, and keeps sums in one order on any machine.
    return load(device="cpu", compute_type="int8", inter_threads=cores, intra_threads=1)


@cache
def _use_widest_kernels() -> None:
    """CTranslate2 leaves its AVX-512 kernels off unless asked. They save about a tenth."""
    with suppress(OSError):
        if "avx512_vnni" in _CPU_INFO.read_text():
            os.environ.setdefault("CT2_FORCE_CPU_ISA", "AVX512")


def _has_gpu() -> bool:
    import ctranslate2

    return bool(ctranslate2.get_cuda_device_count())
