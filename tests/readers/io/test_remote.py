import zipfile

import fsspec
import pytest
from fsspec.implementations.memory import MemoryFileSystem

from glossator import InputError, read, read_all
from glossator.readers.io.sources import find_sources


class Hosted(MemoryFileSystem):
    """Like FTP's, it needs a host and a password, and lists bare paths."""

    protocol = "hosted"

    def __init__(self, host, password, **_):
        super().__init__()
        if (host, password) != ("h", "pw"):
            raise OSError(f"refused hosted://ann:{password}@{host}/")

    @classmethod
    def _strip_protocol(cls, path):
        return fsspec.utils.infer_storage_options(path)["path"].rstrip("/")

    @staticmethod
    def _get_kwargs_from_urls(path):
        options = fsspec.utils.infer_storage_options(path)
        return {"host": options["host"], "password": options.get("password")}


@pytest.fixture
def host(monkeypatch):
    fsspec.register_implementation("hosted", Hosted, clobber=True)
    monkeypatch.setattr(Hosted, "store", {})
    for name in ("a.txt", "sub/b.txt", ".c.txt"):
        Hosted("h", "pw").pipe(f"/site/{name}", name.encode())


@pytest.mark.parametrize(
    ("path", "names"),
    [
        ("site", ["a.txt", "sub/b.txt"]),
        ("site/", ["a.txt", "sub/b.txt"]),
        ("site/*/*.txt", ["sub/b.txt"]),
        ("site/a.txt", ["a.txt"]),
    ],
)
def test_a_listed_file_keeps_its_host_and_hides_the_password(host, path, names):
    found = [(d.source, d.text) for d in read_all(f"hosted://ann:pw@h/{path}")]
    assert found == [(f"hosted://ann@h/site/{name}", name) for name in names]


def test_a_refusal_hides_the_password(host):
    with pytest.raises(InputError, match="refused") as caught:
        read("hosted://ann:SECRET@h/site")
    assert "SECRET" not in str(caught.value)


@pytest.mark.parametrize("inside", ["", "*/*.md", "sub", "sub/a.md"])
def test_a_chain_is_kept(tmp_path, inside):
    with zipfile.ZipFile(path := tmp_path / "z.zip", "w") as bundle:
        bundle.writestr("sub/a.md", "# Boats")
    (source,) = find_sources([f"zip://{inside}::{path}"])
    assert (source.name, source.suffix) == (f"zip://sub/a.md::{path}", ".md")
    assert read(source).title == "Boats" and source.fingerprint()
