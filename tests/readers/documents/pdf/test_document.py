"""Whole PDFs, through the engine."""

import pytest

import glossator
from glossator.readers.onnx_runtime import quiet_onnx_runtime

PROSE = (
    "The ferries sail from the old harbour on every day of the year, and in summer they call at "
    "each of the islands. Their fares are set in spring by the harbour board, which meets in the "
    "town hall and hears the views of all who live on the islands before it decides. "
)
HEADER = ("Route", "Fare", "Seats", "Minutes")
ROWS = [
    (f"Island {name}", f"{n + 4}.50", f"{60 + 7 * n}", f"{25 + 3 * n}")
    for n, name in enumerate("ABCDEFGH")
]


@pytest.fixture
def file():
    quiet_onnx_runtime("pdf")
    import pymupdf

    return pymupdf.open()


def draw_table(page, top, rows, turned=False):
    def point(x, y):
        return (y, page.rect.height - x) if turned else (x, y)

    rotate = 90 * turned
    page.insert_text(point(72, top - 8), "Table 1. Fares by route", fontsize=9, rotate=rotate)
    for number, row in enumerate([HEADER, *rows]):
        for column, text in enumerate(row):
            at = point(76 + 110 * column, top + 13 + 18 * number)
            page.insert_text(at, text, fontsize=9, rotate=rotate)
    for y in (top, top + 18, top + 18 * (len(rows) + 1)):
        page.draw_line(point(72, y), point(520, y))


def test_a_table_has_its_caption_page_and_box_and_words_have_theirs(file):
    page = file.new_page()
    page.insert_text((72, 120), "Ferries of the islands", fontsize=22)
    page.insert_textbox((72, 150, 520, 300), PROSE + "Table 1 gives them.", fontsize=11)
    page = file.new_page()
    page.insert_textbox((72, 100, 520, 250), PROSE + "The hospltal is near.", fontsize=11)
    draw_table(page, 260, ROWS)
    document = glossator.read(file.tobytes())
    (gloss,) = glossator.explain_tables(document)
    table = gloss.table
    assert (table.title, table.caption) == ("Ferries of the islands", "Table 1. Fares by route")
    assert (table.rows, table.header_rows, table.page) == ((HEADER, *ROWS), 1, 2)
    assert table.box == pytest.approx((76, 266, 438, 419), abs=3)
    assert (gloss.passages[0].text, gloss.passages[0].page) == (PROSE + "Table 1 gives them.", 1)
    (word,) = (w for w in document.words if document.text[w.start : w.end] == "hospltal")
    assert word.page == 2
    assert word.box == pytest.approx(tuple(page.search_for("hospltal")[0]), abs=4)


def test_a_table_set_sideways_is_read_and_its_box_is_on_the_page_as_shown(file):
    draw_table(file.new_page(), 100, ROWS, turned=True)
    (table,) = glossator.read(file.tobytes()).tables
    assert (table.caption, table.rows) == ("Table 1. Fares by route", (HEADER, *ROWS))
    assert table.box == pytest.approx((106, 404, 259, 766), abs=3)


def test_a_head_that_is_set_sideways_is_kept(file):
    page = file.new_page()
    draw_table(page, 100, [("Island", "1", "2", "3"), *ROWS])
    page.insert_text((200, 152), "Peak", fontsize=6, rotate=90)
    assert "Peak" in glossator.read(file.tobytes()).tables[0].text


def scan_of(file):
    picture = file.new_page().get_pixmap(dpi=10)
    file[-1].insert_image(file[-1].rect, pixmap=picture)
    return file[-1]


def test_the_unseen_text_of_a_searchable_scan_is_read(file):
    scan_of(file).insert_textbox((72, 150, 520, 300), PROSE, fontsize=11, render_mode=3)
    assert glossator.read(file.tobytes()).text == PROSE.strip()


@pytest.mark.parametrize("has_cover", [False, True])
def test_a_scan_is_refused(file, has_cover):
    if has_cover:
        file.new_page().insert_text((72, 300), "From the library's collection")
    for _ in range(4):
        scan_of(file)
    with pytest.raises(glossator.InputError, match=r"is a scan.*OCR"):
        glossator.read(file.tobytes())


def test_a_scanned_page_among_others_is_counted(file, tmp_path):
    file.new_page().insert_textbox((72, 150, 520, 300), PROSE)
    scan_of(file)
    assert glossator.read(file.tobytes()).scanned_pages == (2,)
    summary = glossator.batch.run(glossator.batch.Read(), file.tobytes(), tmp_path / "a.jsonl")
    assert summary.passed_over == {"scanned page that needs OCR": 1}


def test_only_a_password_that_is_needed_to_read_refuses_the_file(file):
    file.new_page().insert_textbox((72, 150, 520, 300), PROSE)
    aes = 5
    assert glossator.read(file.tobytes(encryption=aes, owner_pw="a")).text == PROSE.strip()
    with pytest.raises(glossator.InputError, match="is encrypted"):
        glossator.read(file.tobytes(encryption=aes, owner_pw="a", user_pw="b"))


@pytest.mark.parametrize("share", [0.01, 0.8])
def test_a_file_that_was_cut_short_is_refused_quietly(file, share, capfd):
    for _ in range(3):
        file.new_page().insert_textbox((72, 150, 520, 300), PROSE)
    content = file.tobytes()
    with pytest.raises(glossator.InputError, match="is damaged"):
        glossator.read(content[: int(share * len(content))])
    assert capfd.readouterr() == ("", "")
