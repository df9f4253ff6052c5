"""Long arrays worked in blocks that fit the processor's cache, on all cores."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

BLOCK = 32_768
ALONE = 200_000


def in_blocks(count: int, work: Callable[[slice], None], size: int = BLOCK, alone: int = ALONE) -> None:
    """Call `work` on slices that cover `range(count)`. Each call must write only to its own slice.

    Up to a count of `alone`, starting threads would cost more than they save.
    """
    slices = [slice(start, min(start + size, count)) for start in range(0, count, size)]
    if count <= alone:
        for block in slices:
            work(block)
        return
    # Past a few threads, the interpreter lock between numpy calls is all that more of them would wait for.
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
        list(pool.map(work, slices))
