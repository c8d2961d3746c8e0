"""Tunes glibc's allocator for the engines. With any other C library, this does nothing."""

import ctypes
import platform
from functools import cache

_FAST_BINS, _TRIM_THRESHOLD, _TOP_PAD, _MMAP_THRESHOLD, _MOST_HEAPS = 1, -1, -2, -3, -8


@cache
def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def reuse_freed_memory(cores: int) -> None:
    if not (glibc := _glibc()):
        return
    # Otherwise an engine's buffers are handed back after each step, and faulted in again.
    for option, megabytes in (_TRIM_THRESHOLD, 64), (_TOP_PAD, 16), (_MMAP_THRESHOLD, 32):
        glibc.mallopt(option, megabytes << 20)
    # A heap for each thread would grow to the largest batch that the thread ever met.
    glibc.mallopt(_MOST_HEAPS, max(cores // 2, 1))
    # Aligned buffers leave slivers, which keep freed neighbours apart while they sit in fast bins.
    glibc.mallopt(_FAST_BINS, 0)


def release_freed_memory() -> None:
    """Gaps between long-lived objects would otherwise add up over a long job."""
    if glibc := _glibc():
        glibc.malloc_trim(0)
