"""Two repairs to how memory is handled with glibc. Elsewhere they do nothing."""

import ctypes
import mmap
import platform
from functools import cache


@cache
def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.system() == "Linux" and platform.libc_ver()[0] == "glibc" else None


def separate_heaps() -> None:
    """Keep Panda3D's allocator and the system's from taking the same memory. Importing `plants` calls it.

    Both grow by `sbrk`, under different locks, so using Panda3D on one thread while any native code runs on
    another can corrupt both. With a page mapped just past the break, `sbrk` fails, and each falls back on `mmap`.
    Waiting until Panda3D is first needed would be too late: by then the host's threads are running.
    """
    if (library := _glibc()) is not None:
        library.sbrk.restype, library.sbrk.argtypes = ctypes.c_size_t, [ctypes.c_ssize_t]
        # A page that neither owns also keeps them from lowering the break, and racing for the room.
        fence = (library.sbrk(mmap.PAGESIZE) // mmap.PAGESIZE + 2) * mmap.PAGESIZE
        flags = mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS  # the address is a hint, so nothing is overwritten
        library.mmap(ctypes.c_void_p(fence), ctypes.c_size_t(mmap.PAGESIZE), 0, flags, -1, ctypes.c_long(0))


def trim_heap() -> None:
    """Return freed memory: software GL leaves megabytes of holes in the heap at each refined picture."""
    if (library := _glibc()) is not None:
        library.malloc_trim(0)
