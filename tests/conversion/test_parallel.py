"""Workers serve one task after another, end with their parent, and leave Ctrl-C to it."""

import ctypes
import multiprocessing
import os
import signal
import sys
import time
from contextlib import suppress
from functools import partial

import psutil
import pytest

from conversion.evaluation.baseline.tasks import run_tasks
from conversion.parallel import map_batches, same_workers, start_process
from conversion.progress import SILENT


def hold_the_interpreter(started):
    started.touch()
    ctypes.PyDLL(None).sleep(600)  # a call into C that keeps the GIL, as UDPipe's training does


def train(started):
    run_tasks([partial(hold_the_interpreter, started)], 1, "", SILENT)


def work_in_a_pool(started):
    list(map_batches(hold_the_interpreter, [started] * 20))


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, the call into C must end first")
@pytest.mark.parametrize("work", [train, work_in_a_pool])
def test_a_killed_job_leaves_no_process(work, tmp_path):
    job = start_process(work, started := tmp_path / "started")
    wait_until(started.exists)
    children = psutil.Process(job.pid).children(recursive=True)
    job.kill()
    job.join()
    try:
        assert children
        wait_until(lambda: all(map(has_ended, children)))
    finally:
        for child in children:
            with suppress(psutil.NoSuchProcess):
                child.kill()


@pytest.fixture
def two_workers(monkeypatch):
    monkeypatch.setattr("conversion.parallel._BATCHES_WORTH_A_POOL", 1)
    monkeypatch.setattr("conversion.parallel._workers", lambda: 2)


def with_process(factor, number):
    return factor / number, os.getpid()


def test_the_same_workers_serve_tasks_that_take_turns_or_follow_one_that_failed(two_workers):
    numbers = range(1, 30)
    with same_workers():
        with pytest.raises(ZeroDivisionError):
            list(map_batches(partial(with_process, 1), range(-5, 20)))
        tasks = [map_batches(partial(with_process, factor), numbers) for factor in (2, 3)]
        turns = list(zip(*tasks, strict=True))
    assert [(a, b) for (a, _), (b, _) in turns] == [(2 / n, 3 / n) for n in numbers]
    processes = {process for turn in turns for _, process in turn}
    assert len(processes - {os.getpid()}) == 2
    assert not any(map(psutil.pid_exists, processes))


def test_a_worker_that_is_still_starting_ignores_ctrl_c(two_workers):
    others = set(multiprocessing.active_children())

    def batches():
        yield [1, 2]
        (worker,) = set(multiprocessing.active_children()) - others
        os.kill(worker.pid, signal.SIGINT)
        yield [3, 4]

    assert list(map_batches(sum, batches())) == [3, 7]
    assert signal.SIGINT not in signal.pthread_sigmask(signal.SIG_BLOCK, [])
