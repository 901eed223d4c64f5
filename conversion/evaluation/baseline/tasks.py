"""Runs each training in a process of its own.

UDPipe holds the interpreter until it has finished, and prints as it goes. Only from outside can
it be kept quiet, and be stopped when the user cancels; a pool of workers allows neither.
"""

import os
from collections import deque
from collections.abc import Callable, Sequence
from multiprocessing.connection import Connection, Pipe, wait
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

from conversion.parallel import start_process
from conversion.progress import Progress

Result = TypeVar("Result")
_SECONDS_BETWEEN_REPORTS = 0.5


def run_tasks(
    tasks: Sequence[Callable[[], Result]], workers: int, step: str, progress: Progress
) -> list[Result]:
    progress.start(step, len(tasks))
    waiting = deque(enumerate(tasks))
    running: dict[Any, tuple[int, BaseProcess]] = {}  # by the pipe that its result comes from
    results: dict[int, Result] = {}
    try:
        while waiting or running:
            while waiting and len(running) < workers:
                index, task = waiting.popleft()
                receiver, sender = Pipe(duplex=False)
                with sender:
                    running[receiver] = index, start_process(_work, task, sender)
            ready = wait(list(running), _SECONDS_BETWEEN_REPORTS)
            for pipe in ready:
                index, process = running[pipe]
                results[index] = _receive(pipe)
                process.join()
                del running[pipe]
            progress.advance(len(ready))
    finally:
        for _, process in running.values():
            process.kill()
            process.join()
    return [results[index] for index in range(len(tasks))]


def _work(task: Callable[[], object], sender: Connection) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    try:
        sender.send(task())
    except Exception as error:  # the parent raises it, since this process cannot print
        sender.send(error)


def _receive(pipe: Any) -> Any:
    with pipe:
        try:
            result = pipe.recv()
        except EOFError:
            raise RuntimeError("UDPipe stopped without a result, perhaps out of memory") from None
    if isinstance(result, Exception):
        raise result
    return result
