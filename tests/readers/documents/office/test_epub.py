from io import BytesIO
from zipfile import ZipFile

import pytest

import glossator

CONTAINER = '<container><rootfiles><rootfile full-path="book/all.opf"/></rootfiles></container>'
PACKAGE = """<package xmlns:dc="dc"><metadata><dc:title>Ferries</dc:title>
<dc:language>en</dc:language></metadata><manifest>
<item id="b" href="text/the%20fares.xhtml" media-type="application/xhtml+xml"/>
<item id="a" href="text/one.xhtml" media-type="application/xhtml+xml"/>
</manifest><spine><itemref idref="a"/><itemref idref="b"/></spine></package>"""
CHAPTERS = {
    "one": '<h1>Routes</h1><p id="t">See <a href="the%20fares.xhtml#t">the list</a> for these.</p>',
    "the fares": """<h1>Fares</h1><table id="t"><caption>By route</caption>
        <tr><th>Route</th><th/></tr><tr><td>North</td><td>4.50</td></tr></table>""",
}


def book(encrypted=None):
    with ZipFile(file := BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/epub+zip")
        archive.writestr("META-INF/container.xml", CONTAINER)
        archive.writestr("book/all.opf", PACKAGE)
        for name, body in CHAPTERS.items():
            page = f"<html><head><title/></head><body>{body}</body></html>"
            archive.writestr(f"book/text/{name}.xhtml", page)
        if encrypted:
            listing = f'<encryption><CipherReference URI="{encrypted}"/></encryption>'
            archive.writestr("META-INF/encryption.xml", listing)
    return file.getvalue()


def test_chapters_are_read_in_order_and_links_between_them_hold():
    document = glossator.read(book(encrypted="book/font.otf"))
    (table,), (passage,) = document.tables, document.passages
    assert (document.title, document.language) == ("Ferries", "en")
    assert (table.caption, table.rows) == ("By route", (("Route", ""), ("North", "4.50")))
    assert passage.end < table.start
    assert table.linked_from == (passage.start,)


def test_a_book_with_drm_is_refused():
    with pytest.raises(glossator.InputError, match="DRM"):
        glossator.read(book(encrypted="book/text/one.xhtml"))
