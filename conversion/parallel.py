"""Other processes: one for a task, or one on each core for a stream. None outlives its parent."""

import ctypes
import gc
import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import chain, islice
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

BATCH_SIZE = 200
_BATCHES_WORTH_A_POOL = 8
_MOST_WORKERS = 8
_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # Python's 700 has a tenth of a conversion spent collecting
_LARGER_THAN_A_BATCH = 2**22  # bytes
# Forking would copy the locks of other threads and the open database connection.
_SPAWN = multiprocessing.get_context("spawn")
_PR_SET_PDEATHSIG = 1
_workers_function: Callable[[Any], Any]


def batched(items: Iterable[Item], size: int = BATCH_SIZE) -> Iterator[list[Item]]:
    stream = iter(items)
    while batch := list(islice(stream, size)):
        yield batch


def map_batches(function: Callable[[Item], Result], batches: Iterable[Item]) -> Iterator[Result]:
    """Like map(), in bounded memory. `function` must pickle, and need no database."""
    stream = iter(batches)
    first = deque(islice(stream, _BATCHES_WORTH_A_POOL))
    workers = _workers()
    small = len(first) < _BATCHES_WORTH_A_POOL
    stream = chain((first.popleft() for _ in range(len(first))), stream)
    if small or workers == 1:
        yield from map(function, stream)
        return
    pool = ProcessPoolExecutor(workers, _SPAWN, _start_worker, (bytearray(pickle.dumps(function)),))
    yield from _mapped(pool, _work, stream)


def map_threads(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """The same for a function that spends its time in a library, outside the interpreter's lock."""
    return _mapped(ThreadPoolExecutor(_workers()), function, items)


def _workers() -> int:
    return min(os.cpu_count() or 1, _MOST_WORKERS)


def _mapped(
    pool: Executor, function: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Result]:
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            with _ctrl_c_put_off():
                pending.append(pool.submit(function, item))
            if len(pending) > 2 * _workers():
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _ctrl_c_put_off() -> Iterator[None]:
    """A worker started meanwhile inherits this, so it prints no traceback while Python loads."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def release_memory() -> None:
    """glibc keeps what a thread has freed for that thread, where no later work can use it."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def start_process(function: Callable[..., object], *arguments: object) -> BaseProcess:
    """The calling thread must outlive the process: on Linux, its end kills the process."""
    process = _SPAWN.Process(target=_run, args=(function, *arguments))
    process.start()
    return process


def _start_worker(pickled: bytearray) -> None:
    """The function arrives once, so what it holds, such as rules, keeps its caches."""
    global _workers_function
    _follow_parent()
    _workers_function = pickle.loads(pickled)
    pickled.clear()  # it may hold a large model
    # Once glibc has freed a large block, it keeps a batch's memory for the next one.
    bytes(_LARGER_THAN_A_BATCH)
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


def _work(batch: Any) -> Any:
    return _workers_function(batch)


def _run(function: Callable[..., object], *arguments: object) -> None:
    _follow_parent()
    function(*arguments)


def _follow_parent() -> None:
    """Leaves Ctrl-C to the parent, and ends with it even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    assert parent

    def end_with_parent() -> None:
        parent.join()
        os._exit(1)

    if sys.platform == "linux":
        # The kernel can end a process even while a library holds the interpreter, as UDPipe does.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
        if not parent.is_alive():
            os._exit(1)
    else:
        threading.Thread(target=end_with_parent, daemon=True).start()
