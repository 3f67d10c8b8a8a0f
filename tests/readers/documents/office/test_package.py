from zipfile import ZIP_DEFLATED, ZipFile

import pytest

import glossator
from glossator.readers.documents.office import package

each_format = pytest.mark.parametrize("name", ["a.docx", "a.pptx", "a.xlsx", "a.epub"])


def write_zip(path, size=10):
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        archive.writestr("part.xml", b" " * size)
    return path


@each_format
def test_a_zip_past_the_limit_is_refused(name, tmp_path, monkeypatch):
    monkeypatch.setattr(package, "MOST_UNPACKED_BYTES", 2**20)
    with pytest.raises(glossator.InputError, match="limit of 1 MB when unpacked"):
        glossator.read(write_zip(tmp_path / name, 2**20 + 1))


@each_format
@pytest.mark.parametrize("kept", [40, None], ids=["cut short", "another zip"])
def test_a_damaged_file_is_refused(name, kept, tmp_path):
    path = write_zip(tmp_path / name)
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(glossator.InputError, match=f"{name}: is damaged"):
        glossator.read(path)


@pytest.mark.parametrize("name", ["a.docx", "a.pptx", "a.xlsx"])
def test_a_file_with_a_password_is_refused(name, tmp_path):
    (tmp_path / name).write_bytes(b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"))
    with pytest.raises(glossator.InputError, match="is encrypted"):
        glossator.read(tmp_path / name)


def test_html_under_an_office_name_is_read_and_a_lock_file_is_passed_over(tmp_path):
    (tmp_path / "export.xls").write_text("<html><table><tr><th>A<th>B<tr><td>1<td>2</table>")
    (tmp_path / "~$open.docx").write_bytes(b"\x05owner")
    (document,) = glossator.read_all(tmp_path)
    assert document.tables[0].rows == (("A", "B"), ("1", "2"))
