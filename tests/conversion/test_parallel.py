"""Workers serve one task after another, end with their parent, and leave Ctrl-C to it."""

import ctypes
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path

import psutil
import pytest

from conversion import parallel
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


def interrupt_the_starting_workers():
    """In a process of its own, since the first worker of a process starts in another way."""

    def batches():
        yield from [[1, 2]] * 8
        for worker in multiprocessing.active_children():
            os.kill(worker.pid, signal.SIGINT)
        yield [3, 4]

    parallel._workers = lambda: 2
    print(sum(map_batches(sum, batches())), signal.pthread_sigmask(signal.SIG_BLOCK, []))


def test_a_worker_that_is_still_starting_ignores_ctrl_c():
    done = run_alone("interrupt_the_starting_workers()")
    assert (done.stdout, done.stderr) == ("31 set()\n", "")


def leave_a_task_open():
    global task
    parallel._workers = lambda: 2
    print(next(task := map_batches(abs, range(-20, 0))))


def test_a_task_that_is_left_open_does_not_keep_the_program_from_ending():
    done = run_alone("leave_a_task_open()")
    assert (done.stdout, done.stderr) == ("20\n", "")


def run_alone(call):
    script = f"from tests.conversion.test_parallel import *; {call}"
    root = Path(__file__).parents[2]
    return subprocess.run(
        [sys.executable, "-c", script], cwd=root, capture_output=True, text=True, timeout=60
    )


def die(batch):
    os.kill(os.getpid(), signal.SIGKILL)


def die_amid_the_answer(batch):
    def write_the_length_alone(pipe, data):
        os.write(pipe.fileno(), data[:4])
        die(batch)

    Connection._send = write_the_length_alone
    return batch


@pytest.mark.parametrize("work", [die, die_amid_the_answer])
def test_a_killed_worker_is_a_plain_error(work, two_workers):
    with pytest.raises(ChildProcessError, match="a worker process was killed"):
        list(map_batches(work, range(20)))


def test_an_interruption_does_not_wait_for_the_workers(two_workers, tmp_path):
    def batches():
        yield (started := tmp_path / "started")
        wait_until(started.exists)
        raise KeyboardInterrupt

    others = multiprocessing.active_children()
    with pytest.raises(KeyboardInterrupt):
        list(map_batches(hold_the_interpreter, batches()))
    assert set(multiprocessing.active_children()) <= set(others)


def test_a_workers_error_says_where_it_arose(two_workers):
    with pytest.raises(ZeroDivisionError) as caught:
        list(map_batches(partial(with_process, 1), [1, 0]))
    assert "in with_process" in caught.value.__notes__[0]
