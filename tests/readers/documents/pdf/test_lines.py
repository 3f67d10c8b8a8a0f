from glossator.readers.documents.pdf.layout import Sheet
from glossator.readers.documents.pdf.lines import monospaced_fonts, read_line


def printed(text, font, narrow=""):
    """A line as PyMuPDF lists it."""
    characters, left = [], 0
    for letter in text:
        right = left + (3 if letter in narrow else 6)
        characters.append({"c": letter, "bbox": (left, 0, right, 10)})
        left = right
    span = {"font": font, "size": 10, "flags": 0, "origin": (0, 8), "chars": characters}
    return {"dir": (1, 0), "spans": [span]}


def test_a_font_is_monospaced_by_the_widths_of_enough_letters():
    words = "sailing to the harbour"
    lines = [printed(words, "Code"), printed(words, "Prose", "il"), printed("bob 1200", "Figures")]
    assert monospaced_fonts(lines) == {"Code"}


def test_the_ligatures_and_dashes_of_a_bitmap_font_are_read():
    line = printed("de\x1cned 0\x151", "F25")
    assert read_line(line, Sheet(1, 600, 800), set()).text == "defined 0–1"


def test_an_indent_code_is_a_space():
    line = printed("3.3 \x07Outcomes", "Myriad")
    assert read_line(line, Sheet(1, 600, 800), set()).text == "3.3 Outcomes"
