import os
import subprocess
import sys
from functools import partial
from itertools import count, islice

import psutil
import pytest
from crawls import wait_until

from glossator import InputError, UsageError
from glossator.errors import WorkerLostError
from glossator.workers import Workers


@pytest.fixture(scope="module")
def workers():
    with Workers(2) as pool:
        yield pool


@pytest.mark.parametrize(("jobs", "items"), [(1, 50), (2, 2)])
def test_one_job_or_little_work_stays_in_this_process(jobs, items):
    with Workers(jobs) as workers:
        assert set(workers.map(lambda _: os.getpid(), range(items))) == {os.getpid()}


def test_results_come_in_order_from_other_processes(workers):
    squares, pids = zip(*workers.map(lambda n: (n * n, os.getpid()), range(40)), strict=True)
    assert list(squares) == [n * n for n in range(40)]
    assert os.getpid() not in pids


def test_only_a_few_items_are_drawn_ahead(workers):
    items = count()
    assert list(islice(workers.map(abs, items), 5)) == [0, 1, 2, 3, 4]
    assert next(items) <= 5 + 6


def test_an_error_arrives_as_it_was_raised(workers):
    def refuse(name):
        raise InputError(name, "is bad")

    with pytest.raises(InputError, match="a: is bad"):
        list(workers.map(refuse, "abc"))


def test_a_death_costs_only_its_item(workers):
    results = workers.map(lambda n: os._exit(1) if n == 2 else n, range(5), lambda n: f"lost {n}")
    assert list(results) == [0, 1, "lost 2", 3, 4]


def test_an_item_gets_a_second_try_but_no_third(workers, tmp_path):
    def die_once(flag, n):
        if n == 1 and not flag.exists():
            flag.touch()
            os._exit(1)
        return n

    assert list(workers.map(partial(die_once, tmp_path / "died"), range(3))) == [0, 1, 2]
    with pytest.raises(WorkerLostError):
        list(workers.map(lambda n: os._exit(1) if n == 2 else n, range(3)))


def test_a_script_needs_no_main_guard_and_leaves_no_orphan(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import os, time\nfrom glossator.workers import Workers\n"
        "print(*Workers(1, isolate=True).map(lambda _: os.getpid(), [0]), flush=True)\n"
        "time.sleep(600)"
    )
    with subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        parent.kill()

    def is_gone():
        try:
            return worker.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert wait_until(is_gone)


def test_no_jobs_is_a_wrong_call():
    with pytest.raises(UsageError):
        Workers(0)
