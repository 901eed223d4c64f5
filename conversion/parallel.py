"""Other processes: one for a task, or one on each core for a stream. None outlives its parent."""

import atexit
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
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from itertools import chain, islice
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

BATCH_SIZE = 200
FEW_TREES = 50  # stay in the processor's caches from one step to the next
_BATCHES_WORTH_A_POOL = 8
_MOST_WORKERS = 8
_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # Python's 700 has a tenth of a conversion spent collecting
_LARGER_THAN_A_BATCH = 2**22  # bytes
# Forking would copy the locks of other threads and the open database connection.
_SPAWN = multiprocessing.get_context("spawn")
_PR_SET_PDEATHSIG = 1
_shared_pool = ContextVar["list[_Worker] | None"]("shared pool", default=None)
_workers_function: Callable[[Any], Any]


def batched(items: Iterable[Item], size: int = BATCH_SIZE) -> Iterator[list[Item]]:
    stream = iter(items)
    while batch := list(islice(stream, size)):
        yield batch


def map_batches(function: Callable[[Item], Result], batches: Iterable[Item]) -> Iterator[Result]:
    """Like map(), in bounded memory. `function` must pickle, and need no database."""
    stream = iter(batches)
    first = deque(islice(stream, _BATCHES_WORTH_A_POOL))
    small = len(first) < _BATCHES_WORTH_A_POOL
    stream = chain((first.popleft() for _ in range(len(first))), stream)
    if small or _workers() == 1:
        yield from map(function, stream)
        return
    task = object(), bytearray(pickle.dumps(function))
    with _pool() as pool:
        yield from _mapped(lambda batch: min(pool, key=_Worker.load).submit(*task, batch), stream)


def map_threads(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """The same for a function that spends its time in a library, outside the interpreter's lock."""
    with ThreadPoolExecutor(_workers()) as pool:
        yield from _mapped(lambda item: pool.submit(function, item), items)


@contextmanager
def same_workers() -> Iterator[None]:
    """Within it, each `map_batches` finds the last one's processes, loaded and with warm caches."""
    with _pool() as pool:
        token = _shared_pool.set(pool)
        try:
            yield
        finally:
            _shared_pool.reset(token)


class _Worker:
    """One process, which starts with its first batch. It is sent a task's function only once."""

    def __init__(self) -> None:
        self._process: ProcessPoolExecutor | None = None
        self._task: object = None
        self._batches: list[Future[Any]] = []

    def load(self) -> int:
        self._batches = [batch for batch in self._batches if not batch.done()]
        return len(self._batches)

    def submit(self, task: object, function: bytearray, batch: object) -> Future[Any]:
        self._process = self._process or ProcessPoolExecutor(1, _SPAWN, _start_worker)
        new, self._task = None if task is self._task else function, task
        self._batches.append(self._process.submit(_work, new, batch))
        return self._batches[-1]

    def stop(self) -> None:
        if self._process:
            self._process.shutdown(cancel_futures=True)


@contextmanager
def _pool() -> Iterator[list[_Worker]]:
    if shared := _shared_pool.get():
        yield shared
        return
    pool = [_Worker() for _ in range(_workers())]
    with ExitStack() as stack:
        for worker in pool:
            stack.callback(worker.stop)
        yield pool


def _workers() -> int:
    return min(os.cpu_count() or 1, _MOST_WORKERS)


def _mapped(submit: Callable[[Item], Future[Result]], items: Iterable[Item]) -> Iterator[Result]:
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            with _ctrl_c_put_off():
                pending.append(submit(item))
            if len(pending) > 2 * _workers():
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()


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


def collect_less_often() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


def release_memory() -> None:
    """glibc keeps what a thread has freed for that thread, where no later work can use it."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def start_process(function: Callable[..., object], *arguments: object) -> BaseProcess:
    """The calling thread must outlive the process: on Linux, its end kills the process."""
    process = _SPAWN.Process(target=_run, args=(function, *arguments))
    process.start()
    return process


def _start_worker() -> None:
    _follow_parent()
    # Once glibc has freed a large block, it keeps a batch's memory for the next one.
    bytes(_LARGER_THAN_A_BATCH)
    collect_less_often()
    atexit.register(os._exit, 0)  # the parent waits, and taking Python apart is slow


def _work(function: bytearray | None, batch: Any) -> Any:
    """The function stays, so what it holds, such as rules, keeps its caches."""
    global _workers_function
    if function:
        _workers_function = pickle.loads(function)
        function.clear()  # it may hold a large model, as may the one before
        release_memory()
        if not gc.get_freeze_count():
            gc.freeze()  # or each full collection walks all the code that is loaded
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
