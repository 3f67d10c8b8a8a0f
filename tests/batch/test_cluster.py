import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from crawls import Moody, parquet_rows, wait_until, write_crawl
from servers import cluster as cluster

from glossator import Index
from glossator.batch import Links, plan, run
from glossator.workers import Workers


@pytest.fixture(autouse=True)
def elsewhere(cluster, monkeypatch, tmp_path):
    """The workers started in another folder, so relative paths must not reach them."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(plan, "_SMALL_BYTES", 0)


def test_workers_share_an_index(cluster, tmp_path):
    texts = {"Boat": "A boat floats on the river.", "Boot": "A boot is laced on the foot."}
    lines = [{"text": text, "links": [[2, 6, title]]} for title, text in texts.items()] * 5
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, lines)))
    job = Links(Index.build(["a.jsonl"], "a.index", scheduler=cluster.scheduler_address))
    run(job, "a.jsonl", "there.jsonl", scheduler=cluster.scheduler_address)
    assert run(job, "a.jsonl", "here.jsonl").found == {"link": 10}
    assert (tmp_path / "there.jsonl").read_text() == (tmp_path / "here.jsonl").read_text()


def test_a_run_that_is_stopped_ends_its_own_tasks_and_no_others(cluster, tmp_path):
    """They would write their rows into the folder of the next run, whatever its settings."""

    def stall(name):
        (tmp_path / f"{name}.{os.getpid()}").touch()
        return wait_until((tmp_path / "go").exists)

    def process_of(name):
        (note,) = wait_until(lambda: list(tmp_path.glob(f"{name}.*")))
        return int(note.suffix[1:])

    def interrupted():
        yield "stopped"
        process_of("stopped")
        raise KeyboardInterrupt

    address = cluster.scheduler_address
    with Workers(scheduler=address) as others, ThreadPoolExecutor() as threads:
        other = threads.submit(list, others.map(stall, ["other"]))
        try:
            spared = process_of("other")
            with pytest.raises(KeyboardInterrupt), Workers(scheduler=address) as workers:
                list(workers.map(stall, interrupted()))
            assert not psutil.pid_exists(process_of("stopped"))
        finally:
            (tmp_path / "go").touch()
        assert (other.result(), process_of("other")) == ([True], spared)
        assert list(others.map(abs, range(6))) == list(range(6))


def test_killing_a_dask_worker_midway_loses_and_repeats_no_row(cluster, tmp_path):
    for number in range(8):
        names = [f"A{number}", "Stall" if number == 3 else f"B{number}", f"C{number}"]
        write_crawl(tmp_path / f"in/{number}.warc.gz", names)
    job = Moody(signals=str(tmp_path))
    with ThreadPoolExecutor() as threads:
        running = threads.submit(
            run, job, "in", "out", "parquet", scheduler=cluster.scheduler_address
        )
        try:
            (note,) = wait_until(lambda: list(tmp_path.glob("*.pid")))
            assert int(note.stem) in {nanny.pid for nanny in cluster.workers.values()}
            os.kill(int(note.stem), signal.SIGKILL)
            wait_until(lambda: len(list(tmp_path.glob("*.pid"))) == 2)
        finally:
            (tmp_path / "go").touch()
    assert (running.result().documents, running.result().failures) == (24, [])
    run(job, "in", "whole", "parquet", jobs=1)
    assert parquet_rows("out") == parquet_rows("whole")
