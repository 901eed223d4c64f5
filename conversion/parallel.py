"""Other processes: one for a task, or one on each core for a stream. None outlives its parent."""

import ctypes
import gc
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from itertools import chain, islice
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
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
    if sys.platform != "win32":
        resource_tracker.ensure_running()  # or the first worker does, which undoes _signals_put_off
    task = object(), bytearray(pickle.dumps(function))
    with _pool() as pool:
        yield from _mapped(lambda batch: min(pool, key=_Worker.load).submit(*task, batch), stream)


def map_threads(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """The same for a function that spends its time in a library, outside the interpreter's lock."""
    pool = ThreadPoolExecutor(_workers())
    try:
        yield from _mapped(lambda item: pool.submit(function, item), items)
    finally:
        pool.shutdown(cancel_futures=True)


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
    """One process, which starts with its first batch. It is sent a task's function only once.

    A ProcessPoolExecutor waits for ever if its process is killed in the middle of an answer. A pipe
    of its own just ends, so a worker can be killed at any time.
    """

    def __init__(self) -> None:
        self._pipe, self._far_end = _SPAWN.Pipe()
        self._process = _SPAWN.Process(target=_serve, args=[self._far_end], daemon=True)
        self._sender, self._receiver = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._task: object = None
        self._answers: list[Future[Any]] = []

    def load(self) -> int:
        self._answers = [answer for answer in self._answers if not answer.done()]
        return len(self._answers)

    def submit(self, task: object, function: bytearray, batch: object) -> Future[Any]:
        """The future must not be cancelled, or the next one would get its answer."""
        if not self._process.pid:
            self._process.start()
            self._far_end.close()
        new, self._task = None if task is self._task else function, task
        sent = self._sender.submit(self._pipe.send, (new, batch))
        self._answers.append(self._receiver.submit(self._answer, sent))
        return self._answers[-1]

    def stop(self) -> None:
        with self._pipe, self._far_end, self._sender, self._receiver:
            if self._process.pid:
                self._process.kill()
                self._process.join()

    def _answer(self, sent: Future[None]) -> Any:
        try:
            sent.result()
            result, error = self._pipe.recv()
        except (EOFError, OSError):
            raise ChildProcessError(
                "a worker process was killed; memory may have run out"
            ) from None
        if error:
            raise error
        return result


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
    for item in items:
        with _signals_put_off():
            pending.append(submit(item))
        if len(pending) > 2 * _workers():
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


@contextmanager
def _signals_put_off() -> Iterator[None]:
    """No worker is left half started. It inherits this, so Ctrl-C spares it while Python loads."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGTERM])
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


def _serve(pipe: Connection) -> None:
    """The function stays, so what it holds, such as rules, keeps its caches."""
    _follow_parent()
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM])
    # Once glibc has freed a large block, it keeps a batch's memory for the next one.
    bytes(_LARGER_THAN_A_BATCH)
    collect_less_often()
    with suppress(EOFError, OSError):  # the parent has ended
        while True:
            new, batch = pipe.recv()
            try:
                if new:
                    function = pickle.loads(new)
                    new.clear()  # it may hold a large model, as may the function before
                    _settle_memory()
                pipe.send((function(batch), None))
            except Exception as error:
                error.add_note(f"In a worker process:\n{traceback.format_exc()}")
                pipe.send((None, error))
            del batch


def _settle_memory() -> None:
    release_memory()
    if not gc.get_freeze_count():
        gc.freeze()  # or each full collection walks all the code that is loaded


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
