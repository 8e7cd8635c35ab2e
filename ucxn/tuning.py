"""Settings for processes that are ours alone: the command line and its workers, never a program that imports us."""

import ctypes
import sys
from contextlib import suppress

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3


def keep_freed_memory() -> None:
    """Stops glibc from returning one chunk's arrays to the system and faulting them in again for the next.

    That costs a fifth of a run.
    """
    if sys.platform == "linux":
        with suppress(AttributeError):  # another C library
            set_option = ctypes.CDLL(None).mallopt
            set_option(M_TRIM_THRESHOLD, 1 << 29)
            set_option(M_MMAP_THRESHOLD, 1 << 25)
