"""A worker that was given up for dead, or whose build has ended, may still be making its shard."""

import os
from pathlib import Path

import pytest
from linked import linked

from glossator import Index
from glossator.index.array_folder import WriteError
from glossator.index.build import shards, stages
from glossator.index.build.staging import records_of
from glossator.index.build.workspace import workspace


@pytest.fixture(autouse=True)
def notes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.md").write_text("# Note\n\nA [[boat]].")


def build():
    return set(Index.build("a.md", "index", jobs=1).titles)


def once(monkeypatch, owner, name, afterwards):
    """The next call of the function is followed by another thing."""
    function = getattr(owner, name)

    def followed(*arguments, **named):
        monkeypatch.setattr(owner, name, function)
        result = function(*arguments, **named)
        afterwards(*arguments)
        return result

    monkeypatch.setattr(owner, name, followed)


def test_a_shard_that_another_worker_finished_first_is_taken(monkeypatch):
    once(monkeypatch, shards, "_write_shard", lambda task, _: shards.make_shard(task))
    assert build() == {"Note", "Boat"}


def test_a_shard_is_not_finished_while_a_new_build_clears_it_away(monkeypatch):
    class Halt(BaseException):
        """The new build gets no further than one file before the worker goes on."""

    def halt(*_):
        raise Halt

    def begin_another_build(*_):
        once(monkeypatch, os, "unlink", halt)
        with pytest.raises(Halt), workspace(Path("index")):
            pass

    (folder := Path(".index.building")).mkdir()
    (folder / "earlier").mkdir()
    (folder / "earlier/shard.json").touch()
    task = shards.ShardTask(folder / "late", list(records_of(linked("A [boat]."))), "en", 0)
    once(monkeypatch, shards, "_write_shard", begin_another_build)
    with pytest.raises(WriteError):
        shards.make_shard(task)
    assert not task.folder.exists()


def test_a_build_that_is_stopped_as_it_removes_its_shards_leaves_none_in_part(monkeypatch):
    unlink = os.unlink

    def stop_in_a_shard(name, **named):
        unlink(name, **named)
        if str(name).endswith("words.parquet"):
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        once(patch, stages, "publish", lambda *_: patch.setattr(os, "unlink", stop_in_a_shard))
        build()
    assert build() == {"Note", "Boat"}
    assert not Path(".index.building").exists()
