import gzip
from io import BytesIO

import docx
import pptx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Pt

import glossator

ROWS = (("Route", "Fare", "Fare"), ("North", "4.50", "5.00"), ("South", "6.00", "7.00"))


def fill(table):
    table.cell(0, 1).merge(table.cell(0, 2))
    for row, values in enumerate(ROWS):
        for column, value in enumerate(values[: 3 if row else 2]):
            table.cell(row, column).text = value


def test_a_word_document_gives_its_title_headings_caption_and_spans(tmp_path):
    report = docx.Document()
    report.sections[0].header.paragraphs[0].text = "Running head"
    report.add_paragraph().add_run("Ferries").font.size = Pt(28)
    report.add_heading("Fares", 1)
    paragraph = report.add_paragraph("Table 1 gives the <new> fares.")
    paragraph.add_run(" Unseen.").font.hidden = True
    report.add_paragraph("Table 1. Fares", style="Caption")
    fill(report.add_table(3, 3))
    report.add_paragraph("Source: the harbour.")
    report.save(path := tmp_path / "report.docx")
    document = glossator.read(path)
    (gloss,) = glossator.explain_tables(document)
    table = gloss.table
    assert (table.title, table.headings, table.caption) == ("Ferries", ("Fares",), "Table 1. Fares")
    assert (table.rows, table.footnotes) == (ROWS, ("Source: the harbour.",))
    assert gloss.passages[0].text == "Table 1 gives the <new> fares."
    assert "Running head" not in document.text
    assert glossator.read(path.read_bytes()).text == document.text


def test_a_slide_is_a_page_and_its_notes_are_prose(tmp_path):
    deck = pptx.Presentation()
    slides = [deck.slides.add_slide(deck.slide_layouts[5]) for _ in range(3)]
    for slide, title in zip(slides, ("Ferries", "Draft", "Fares"), strict=True):
        slide.shapes.title.text = title
    slides[1].element.set("show", "0")
    fill(slides[2].shapes.add_table(3, 3, Pt(50), Pt(200), Pt(400), Pt(100)).table)
    slides[2].notes_slide.notes_text_frame.text = "The south costs more."
    deck.save(path := tmp_path / "talk.pptx")
    document = glossator.read(path)
    (table,) = document.tables
    assert (table.title, table.headings, table.page, table.rows) == ("Ferries", ("Fares",), 3, ROWS)
    assert [(p.text, p.page) for p in document.passages] == [("The south costs more.", 3)]
    assert "Draft" not in document.text


def test_comments_are_left_out_and_a_compressed_file_is_named_without_its_endings(tmp_path):
    report = docx.Document()
    report.add_comment(report.add_paragraph("Fares rise.").runs, "Do we admit this?", "Board")
    report.save(file := BytesIO())
    (path := tmp_path / "report.docx.gz").write_bytes(gzip.compress(file.getvalue()))
    document = glossator.read(path)
    assert (document.title, document.text) == ("report", "Fares rise.")


def term(tag, text):
    return f"<m:{tag}><m:r><m:t>{text}</m:t></m:r></m:{tag}>"


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (f"<m:oMath><m:f>{term('num', 1)}{term('den', 6)}</m:f></m:oMath>", "2 1/6"),
        (f"<m:oMath><m:sSup>{term('e', 0)}{term('sup', 'n+1')}</m:sSup></m:oMath>", "20^(n+1)"),
        (f"<m:oMath><m:rad><m:deg/>{term('e', 5)}</m:rad></m:oMath>", "2√5"),
        (f"<m:oMath><m:d>{term('e', 3)}{term('e', 4)}</m:d></m:oMath>", "2(3, 4)"),
        ('<w:r><w:sym w:font="Wingdings" w:char="F0FC"/></w:r>', "2✓"),
        ('<w:r><w:rPr><w:rFonts w:ascii="Wingdings"/></w:rPr><w:t>û</w:t></w:r>', "2✗"),
    ],
)
def test_equations_and_ticks_keep_their_signs(markup, text):
    report = docx.Document()
    report.add_paragraph("2")._p.extend(parse_xml(f"<w:p {nsdecls('w', 'm')}>{markup}</w:p>"))
    report.save(file := BytesIO())
    assert glossator.read(file.getvalue()).text == text


def test_the_title_is_no_chunk_of_its_own():
    report = docx.Document()
    report.add_heading("Ferries", 0)
    report.add_heading("Fares", 1)
    report.add_paragraph("They rise.")
    report.save(file := BytesIO())
    (chunk,) = glossator.chunks(glossator.read(file.getvalue()))
    assert chunk.text == "# Ferries\n\n## Fares\n\nThey rise."


def test_a_numbered_list_goes_on_counting_after_a_paragraph(tmp_path):
    report = docx.Document()
    report.add_paragraph("Cast off", style="List Number")
    report.add_paragraph("Mind the weir.")
    report.add_paragraph("Row home", style="List Number")
    report.save(path := tmp_path / "steps.docx")
    assert glossator.read(path).text == "1. Cast off\n\nMind the weir.\n\n2. Row home"
