import hashlib
import os
import random

import pytest
from wikis import web_server

from glossator import InputError, UsageError
from glossator.readers.wiki.download import download_dump

ROOT = "/other/mediawiki_content_current/testwiki/"
NAMES = ["testwiki-2026-10-01-p1p9.xml.bz2", "testwiki-2026-10-01-p10p19.xml.bz2"]
FILES = {name: random.Random(name).randbytes(5000) for name in NAMES}


class Mirror:
    """November's dump is still being written; October's is complete."""

    def __init__(self, most=None, has_ranges=True, listed="{}"):
        self.most, self.has_ranges, self.listed = most, has_ranges, listed
        self.files = dict(FILES)
        self.starts = []

    def __call__(self, request):
        path = request.path.removeprefix(ROOT)
        name = path.removeprefix("2026-10-01/xml/bzip2/")
        if path == "":
            return 200, {}, b'<a href="2026-10-01/">x</a> <a href="2026-11-01/">x</a>'
        if name == "SHA256SUMS":
            sums = {self.listed.format(n): hashlib.sha256(FILES[n]).hexdigest() for n in NAMES}
            return 200, {}, "".join(f"{digest}  {n}\n" for n, digest in sums.items()).encode()
        if name not in self.files:
            return 404, {}, b""
        start = int(request.headers["Range"][6:-1]) if self.has_ranges else 0
        self.starts.append(start)
        rest = self.files[name][start:]
        status = 416 if not rest else 206 if self.has_ranges else 200
        return status, {"Content-Length": len(rest)}, rest[: self.most]

    def download(self, folder, wiki="testwiki", **options):
        with web_server(self) as address:
            paths = download_dump(wiki, folder, mirror=address, **options)
        return {path.name: path.read_bytes() for path in paths}


def test_the_newest_complete_dump_is_fetched_once(tmp_path, capsys):
    mirror = Mirror()
    assert mirror.download(tmp_path, progress=True) == mirror.download(tmp_path) == FILES
    assert mirror.starts == [0, 0]
    assert f"{NAMES[0]}: 100%" in capsys.readouterr().err


def test_a_connection_that_keeps_breaking_is_resumed(tmp_path):
    mirror = Mirror(most=2000)
    assert mirror.download(tmp_path) == FILES
    assert mirror.starts == [0, 2000, 4000] * 2


@pytest.mark.parametrize(("kept", "has_ranges"), [(1234, True), (5000, True), (1234, False)])
def test_a_second_run_finishes_the_first_runs_file(tmp_path, kept, has_ranges):
    (tmp_path / f"{NAMES[0]}.part").write_bytes(FILES[NAMES[0]][:kept])
    mirror = Mirror(has_ranges=has_ranges)
    assert mirror.download(tmp_path) == FILES
    assert mirror.starts[0] == (kept if has_ranges else 0)


def test_a_server_that_sends_nothing_is_given_up_on(tmp_path):
    with pytest.raises(InputError, match="connection failed"):
        Mirror(most=0).download(tmp_path)


def test_a_file_with_a_wrong_checksum_is_not_kept(tmp_path):
    mirror = Mirror()
    mirror.files[NAMES[1]] = b"x" * 5000
    with pytest.raises(InputError, match=r"p10p19\.xml\.bz2: does not match its SHA-256"):
        mirror.download(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == NAMES[:1]


def test_files_stay_in_their_folder_whatever_the_list_calls_them(tmp_path):
    assert Mirror(listed="../{}").download(tmp_path / "dumps") == FILES
    assert [path.name for path in tmp_path.iterdir()] == ["dumps"]


def test_unknown_wikis_and_dates_are_explained(tmp_path):
    with pytest.raises(InputError, match=r"no complete dump\. A wiki goes by its database name"):
        Mirror().download(tmp_path, "english")
    with pytest.raises(InputError, match="no complete dump of 2026-11-01"):
        Mirror().download(tmp_path, date="2026-11-01")
    with pytest.raises(UsageError, match="database name"):
        Mirror().download(tmp_path, "en.wikipedia.org")


def test_wikimedia_is_not_asked_without_a_contact(tmp_path, monkeypatch):
    monkeypatch.setattr("glossator.readers.wiki.download.request", None)
    with pytest.raises(UsageError, match="contact"):
        download_dump("testwiki", tmp_path)


def test_a_busy_mirror_is_waited_for_and_told_who_asks(tmp_path, monkeypatch):
    waits, agents, mirror = [], set(), Mirror()
    monkeypatch.setattr("time.sleep", waits.append)
    refusals = [(429, {"Retry-After": 7}, b""), (500, {}, b""), (429, {}, b"")]

    def answer(request):
        agents.add(request.headers["User-Agent"].partition(" ")[2])
        return refusals.pop() if refusals else mirror(request)

    with web_server(answer) as address:
        assert len(download_dump("testwiki", tmp_path, mirror=address, contact="a@b.example")) == 2
    assert (waits, agents) == ([5, 10, 7], {"(a@b.example)"})


def test_a_mirrors_secrets_are_sent_and_not_shown(tmp_path):
    asked = []

    def answer(request):
        asked.append((request.path, request.headers["Authorization"]))
        return 404, {}, b""

    with web_server(answer) as address, pytest.raises(InputError) as caught:
        download_dump("testwiki", tmp_path, mirror=address.replace("//", "//a:b@") + "?token=T")
    assert asked == [(f"{ROOT}?token=T", "Basic YTpi")]
    assert caught.value.source == address + ROOT.rstrip("/")


def test_a_file_is_flushed_through_a_handle_that_can_write(tmp_path, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda handle: os.write(handle, b""))  # as Windows demands
    assert Mirror().download(tmp_path) == FILES
