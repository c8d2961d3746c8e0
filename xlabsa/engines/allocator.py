"""Tunes glibc's allocator for the engines. With any other C library, this does nothing."""

import ctypes
import platform
from functools import cache

_TRIM_THRESHOLD, _TOP_PAD, _MMAP_THRESHOLD = -1, -2, -3


@cache
def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def keep_freed_memory() -> None:
    """Otherwise an engine's buffers are handed back after each step, and faulted in again."""
    if glibc := _glibc():
        for option, megabytes in (_TRIM_THRESHOLD, 64), (_TOP_PAD, 16), (_MMAP_THRESHOLD, 32):
            glibc.mallopt(option, megabytes << 20)


def release_freed_memory() -> None:
    """Gaps between long-lived objects would otherwise add up over a long job."""
    if glibc := _glibc():
        glibc.malloc_trim(0)
