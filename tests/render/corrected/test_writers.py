"""Each format comes back with the given changes, and with every other byte as it was."""

import json
import random
import re

import pytest
from lxml import etree

from glossator.explain.repair.changes import Change
from glossator.readers.formats import format_of, read
from glossator.readers.io.sources import Source, find_sources
from glossator.render.corrected.edits import on_same_lines
from glossator.render.corrected.formats import writer_of
from glossator.render.corrected.jsonl import LineWriter, StoredLine

HOSPITAL = {"hospltal": "hospital"}


def changes_in(text, readings):
    found = re.finditer("|".join(map(re.escape, readings)), text)
    return [Change(*match.span(), match[0], readings[match[0]], 0.9) for match in found]


def corrected(name, content, readings):
    source = Source(name, content.encode() if isinstance(content, str) else content)
    writer = writer_of(source, format_of(source))
    changes = changes_in(writer.document.text, readings)
    assert changes
    result = writer.corrected(changes).content
    return result.decode() if isinstance(content, str) else result


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html"])
def test_encoding_and_line_ends_stay(name, encoding):
    text = "Le café près de la fenêtre\r\nest à côté de l'{}.\rVoilà l'été\n"
    before, after = (text.format(word).encode(encoding) for word in ("hopltal", "hôpital"))
    assert corrected(name, before, {"hopltal": "hôpital"}) == after


def test_stray_bytes_stay():
    content = "é ü ö à ß ".encode() + b"\xe2\x80hospltal\xff and \xc3 hospltal\xf0\x9f"
    assert corrected("a.txt", content, HOSPITAL) == content.replace(b"hospltal", b"hospital")


def test_a_letter_that_the_encoding_lacks_is_escaped_or_left_out():
    text = "<meta charset=latin1><p>Le café de Lodz est près de la hospltal."
    readings = HOSPITAL | {"Lodz": "Łodz"}
    plain = text.replace("hospltal", "hospital").encode("cp1252")
    assert corrected("a.txt", text.encode("cp1252"), readings) == plain
    assert corrected("a.html", text.encode("cp1252"), readings) == plain.replace(b"Lo", b"&#321;o")


def test_html_changes_only_what_shows():
    page = """<TITLE>hospltal</TITLE><script>"<p>hospltal"</script><!-- hospltal -->
    <nav>The hospltal</nav><p title='a > hospltal' hidden>The hospltal</p>
    <P class=hospltal>The&nbsp;hosp{0}tal, the <b>hos</b>p&shy;{0}t&#97;l &amp; <a href=hospltal
    >hosp{0}tal</a>. <code>hospltal()</code><pre><code>hospltal</code></pre>
    <table><tfoot><tr><td>hosp{0}tal<td>2</tfoot><tr><th>hosp{0}tal<th>1<tr><td>a<td>3</table>"""
    assert corrected("a.html", page.format("l"), HOSPITAL) == page.format("i")


def test_one_of_two_equal_words_can_change():
    writer = writer_of(Source("a.html", b"<nav>tho</nav><p>tho cat, tho it slept</p>"), "html")
    done = writer.corrected([Change(9, 12, "tho", "though", 1)])
    assert done.content == b"<nav>tho</nav><p>tho cat, though it slept</p>"


def test_html_splits_joins_and_escapes_but_keeps_its_breaks():
    page = "<p>Out ofthe hos\n   pital, to ATT and be<br>yond.</p>"
    readings = {"ofthe": "of the", "hos pital": "hospital", "ATT": "A<T&T", "be yond": "beyond"}
    wanted = "<p>Out of the hospital, to A&lt;T&amp;T and be<br>yond.</p>"
    assert corrected("a.html", page, readings) == wanted


def test_markdown_keeps_code_and_addresses():
    page = """---\ntitle: hospltal\n---\n# The hosp{0}tal\n
A **hosp{0}tal**, _hosp{0}tal_, [hosp{0}tal](hospltal.md "hospltal"), [hosp{0}tal][hospltal],
[hospltal], [[hospltal]], [[hospltal|hosp{0}tal]], <https://hospltal.org>, `hospltal`.[^hospltal]

> a hosp{0}tal \\* <i class="hospltal">hosp{0}tal</i>

    hospltal = 1

```hospltal\nhospltal\n```

[^hospltal]: The hosp{0}tal.

Then | hosp{0}tal\n-|-\n1 | hosp{0}tal

[hospltal]: https://example.org/hospltal
"""
    assert corrected("a.md", page.format("l"), HOSPITAL) == page.format("i")


def test_what_only_looks_like_markup_hides_nothing_in_markdown():
    page = 'Speckles <y like, these <!-- come before the {}, and a ">" after.'
    assert corrected("a.md", page.format("hospltal"), HOSPITAL) == page.format("hospital")


def test_a_reading_is_text_in_markdown():
    assert corrected("a.md", "A star here", {"star": "*b*"}) == r"A \*b\* here"


def test_subtitles_keep_times_tags_and_notes():
    cues = "WEBVTT\r\n\r\nNOTE hospltal\r\n\r\nhospltal\r\n00:01.000 --> 00:02.000 line:0\r\n"
    cues += "<v hospltal>A &amp; <i>{}</i>\r\n"
    assert corrected("a.vtt", cues.format("hospltal"), {"hospltal": "<b>"}) == cues.format(
        "&lt;b&gt;"
    )


def subrip(*cues):
    return "".join(f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{c}\n\n" for n, c in enumerate(cues))


@pytest.mark.parametrize(
    "cues",
    [
        ("the hospltal", "the hospltal\n ", "the hospltal\nis near", "is near"),
        ("<u>the</u> hospltal", "the <u>hospltal</u>"),
    ],
)
def test_a_repeated_caption_is_corrected_every_time(cues):
    assert corrected("a.srt", subrip(*cues), HOSPITAL) == subrip(*cues).replace("plt", "pit")


def test_a_name_heard_as_two_words_is_joined_in_the_first_cue():
    before = subrip("on cooper\nnetties now", "and cooper", "netties again")
    readings = {"cooper netties": "Kubernetes", "cooper\nnetties": "Kubernetes"}
    assert (
        corrected("a.srt", before, readings).split()
        == subrip("on Kubernetes now", "and Kubernetes", "again").split()
    )


def test_a_reading_that_subrip_would_take_for_a_tag_is_left_out():
    assert corrected("a.srt", subrip("tho x"), {"tho": "the", "x": "<b>"}) == subrip("the x")


@pytest.mark.parametrize(
    ("text", "reading", "wanted"),
    [
        ("hos-\npltal", "hospital", "hos-\npital"),
        ("hos¬\npltal", "hos¬\r\npital", "hos¬\npital"),
        ("tbe\nold", "the old", "the\nold"),
        ("ofthe", "of\nthe", "of the"),
    ],
)
def test_lines_stay_as_they_were(text, reading, wanted):
    assert on_same_lines(Change(0, len(text), text, reading, 1), False).reading == wanted


def transcript(*timed):
    text = "".join(word for word, _, _ in timed)
    words = [{"word": word, "start": start, "end": end, "p": 0.5} for word, start, end in timed]
    segment = {"text": text, "tokens": [1, 2], "words": words}
    return json.dumps({"text": text, "segments": [segment], "word_segments": words}, indent=1)


def test_whisper_words_share_their_time():
    before = transcript(
        (" ofit", 0.0, 1.0), (" cooper", 1.0, 2.0), (" netties,", 2.5, 3.0), (" cafe", 3, 4)
    )
    after = transcript(
        (" of", 0.0, 0.4), (" it", 0.6, 1.0), (" Kubernetes,", 1.0, 3.0), (" café", 3, 4)
    )
    readings = {"ofit": "of it", "cooper netties": "Kubernetes", "cafe": "café"}
    assert corrected("a.json", before, readings) == after


def test_whisper_cpps_tokens_follow_their_segment():
    def written(*tokens):
        segment = {"text": "".join(tokens), "tokens": [{"text": t} for t in ("[_BEG_]", *tokens)]}
        return json.dumps({"transcription": [segment]})

    readings = {"hos pltal": "hospital"}
    assert corrected("a.json", written(" a", " hos", " plt", "al"), readings) == written(
        " a", " hos", "pit", "al"
    )


def test_a_line_keeps_its_layout_and_its_offsets_follow():
    line = '\ufeff{{ "n":1.50, "meta":{{"text":"tbe"}},"text" : "\\ud83d\\ude00\\/ {}", '
    line += '"links":[[{}, {}, "Tbe"]],"spans":[ [0,1.0], [{},{}] ]}}\r\n'
    writer = LineWriter("a", StoredLine(line.format("ofthe\\ntbe cat", 9, 12, 5, 8), "utf-8"))
    done = writer.corrected(changes_in(writer.document.text, {"ofthe": "of the", "tbe": '"the"'}))
    assert done.content.decode() == line.format('of the\\n\\"the\\" cat', 10, 15, 6, 9)


def alto(*lines):
    block = "".join(f"<a:TextLine>{line}</a:TextLine>" for line in lines)
    return f'<a:alto xmlns:a="x"><!-- <a:String/> --><a:TextBlock>{block}</a:TextBlock></a:alto>'


def string(name, text, left, width, inner=""):
    tag = (
        f'<a:String ID="{name}" HPOS="{left}" VPOS="5" WIDTH="{width}" HEIGHT="9" CONTENT="{text}"'
    )
    return f"{tag}>{inner}</a:String>" if inner else f"{tag}/>"


def was(text):
    return f"<a:ALTERNATIVE>{text}</a:ALTERNATIVE>"


def test_alto_boxes_follow_splits_and_joins():
    before = [
        string("s", "ofthe", 0, 60),
        string("s_2", "hos", 70, 30),
        string("t", "pltal", 105, 45),
    ]
    split = string("s", "of", 0, 20, was("ofthe")) + '<a:SP HPOS="20" VPOS="5" WIDTH="10"/>'
    after = [
        split + string("s_3", "the", 30, 30),
        string("s_2", "hospital", 70, 80, was("hos pltal")),
    ]
    readings = {"ofthe": "of the", "hos pltal": "hospital"}
    assert corrected("a.xml", alto("<a:SP/>".join(before)), readings) == alto("<a:SP/>".join(after))


def test_alto_without_spaces_gets_none_and_hebrew_runs_leftwards():
    after = string("s", "אב", 30, 20, was("אבגד")) + string("s_2", "גד", 0, 20)
    assert corrected("a.xml", alto(string("s", "אבגד", 0, 50)), {"אבגד": "אב גד"}) == alto(after)


def test_alto_keeps_its_hyphens_and_the_order_of_a_strings_children():
    first = '<a:String CONTENT="hos" SUBS_TYPE="HypPart1" SUBS_CONTENT="hosp{}tal"/><a:HYP/>'
    second = "<a:String CONTENT='p{0}tal' SUBS_TYPE='HypPart2' SUBS_CONTENT='hosp{0}tal'{1}>"
    second += "<a:Shape/>{2}" + was("petal") + "</a:String>"
    before = alto(first.format("li"), second.format("li", " CC='000000'", ""))
    after = alto(first.format("i"), second.format("i", "", was("plital")))
    assert corrected("a.xml", before, {"hos-\nplital": "hospital"}) == after


def test_a_word_that_the_reading_order_names_is_not_joined_away():
    line = string("s", "hos", 0, 9) + "<a:SP/>" + string("t", "pital", 20, 9) + "<a:SP/>"
    before = alto(line).replace(
        "<!--", '<a:ReadingOrder><a:ElementRef REF="t"/></a:ReadingOrder><!--'
    )
    assert corrected("a.xml", before, {"hos pital": "hospital"}) == before


def test_xml_keeps_its_declared_encoding():
    before = f'<?xml version="1.0" encoding="ISO-8859-1"?>{alto(string("s", "été", 0, 9))}'
    after = before.replace(string("s", "été", 0, 9), string("s", "&#339;té", 0, 9, was("été")))
    assert corrected("a.xml", before.encode("latin-1"), {"été": "œté"}) == after.encode("latin-1")


def equiv(text, index=None):
    numbered = "" if index is None else f' index="{index}"'
    return f"<TextEquiv{numbered}><Unicode>{text}</Unicode></TextEquiv>"


def both(new, old):
    return equiv(new, 1) + equiv(old, 2)


def part(kind, name, left, right, inner):
    outline = f'<Coords points="{left},0 {right},0 {right},9 {left},9"/>'
    return f'<{kind} id="{name}">{outline}{inner}</{kind}>'


def page(inner, year=2019):
    namespace = f"http://schema.primaresearch.org/PAGE/gts/pagecontent/{year}-07-15"
    return f'<PcGts xmlns="{namespace}"><Page><TextRegion>{inner}</TextRegion></Page></PcGts>'


def test_page_words_lines_and_regions_agree_and_keep_the_old_reading():
    words = part("Word", "v", 0, 60, equiv("ofthe"))
    words += part("Word", "w", 70, 90, equiv("oat", 4) + equiv("cst", 3))
    before = page(f"<TextLine>{words}{equiv('ofthe cst')}</TextLine>{equiv(' ofthe  cst')}")
    words = part("Word", "v", 0, 20, both("of", "ofthe")) + part(
        "Word", "v_2", 30, 60, equiv("the")
    )
    words += part("Word", "w", 70, 90, equiv("cat", 3) + equiv("oat", 5) + equiv("cst", 4))
    line = f"<TextLine>{words}{both('of the cat', 'ofthe cst')}</TextLine>"
    after = page(line + both(" of the  cat", " ofthe  cst"))
    assert corrected("a.xml", before, {"ofthe": "of the", "cst": "cat"}) == after


def test_glyphs_tell_where_a_word_splits():
    first, second = part("Glyph", "g", 0, 5, equiv("I")), part("Glyph", "h", 50, 90, equiv("a"))
    before = part("Word", "w", 0, 90, first + second + equiv("Ia"))
    after = part("Word", "w", 0, 5, first + both("I", "Ia"))
    after += part("Word", "w_2", 50, 90, second + equiv("a"))
    line = page("<TextLine>{}</TextLine>")
    assert corrected("a.xml", line.format(before), {"Ia": "I a"}) == line.format(after)


def test_page_of_2013_allows_one_reading_and_its_tags_follow():
    line = '<TextLine custom="place {{offset:{}; length:4;}}"{}>{}</TextLine>'
    before = line.format(6, "", equiv("ofthe Rome"))
    after = line.format(7, ' comments="was: ofthe Rome"', equiv("of the Rome"))
    assert corrected("a.xml", page(before, 2013), {"ofthe": "of the"}) == page(after, 2013)


def hocr(*words):
    spans = (
        f"<span class='ocrx_word' id='{name}' title='bbox {left} 0 {right} 9; x_wconf 9'>"
        f"{text}</span>"
        for name, left, right, text in words
    )
    return f"<div class='ocr_page'><span class='ocr_line'>{' '.join(spans)}</span></div>"


def test_hocr_boxes_follow_splits_and_joins():
    rival = "<ins>{}</ins><del>tbe</del>"
    before = [("a", 0, 60, "<em>ofthe</em>"), ("b", 70, 90, "ho"), ("c", 95, 99, "s&shy;")]
    after = [("a", 0, 20, "<em>of</em>"), ("a_2", 30, 60, "<em>the</em>"), ("b", 70, 99, "hos-")]
    readings = {"ofthe": "of the", "ho s": "hos", "tbe": "the"}
    got = corrected("a.hocr", hocr(("r", 0, 1, rival.format("tbe")), *before), readings)
    assert got == hocr(("r", 0, 1, rival.format("the")), *after)


def random_changes(text, seed):
    rng, changes = random.Random(seed), []
    for match in re.finditer(r"([^\W\d_])([^\W\d_]+)( [^\W\d_]+)?", text):
        head, tail, other = match.groups("")
        readings = f"{head} {tail}{other}", f"é{tail}{other}", f"{head}rn{tail}{other.strip()}"
        if rng.random() < 0.3:
            changes.append(Change(*match.span(), match[0], rng.choice(readings), 1))
    return changes


def test_every_real_sample_takes_every_change(shared):
    samples = shared / "data/words/samples"
    for source in find_sources([samples / "ocr", samples / "speech"]):
        writer = writer_of(source, kind := format_of(source))
        assert writer.corrected([]).content == source.read_bytes()
        changes = random_changes(text := writer.document.text, 0)
        content, written = writer.corrected(changes)
        assert written == changes != []
        for start, end, _, reading, _ in reversed(changes):
            text = text[:start] + reading + text[end:]
        assert read(content).text.split() == text.split()
        if kind in ("alto", "page_xml"):
            names = etree.fromstring(content).xpath("//@ID | //@id")
            assert len(names) == len(set(names))


def test_tokens_that_cut_a_character_keep_their_bytes():
    content = b"""{"transcription": [{"text": " F\xc3\xa4hre hospltal", "tokens": [
        {"text": " F\xc3"}, {"text": "\xa4hre"}, {"text": " hospltal"}]}]}"""
    assert corrected("a.json", content, HOSPITAL) == content.replace(b"pltal", b"pital")


def test_a_line_that_rolls_through_three_cues_changes_in_each():
    cues = ["a", "a\nhospltal", "a\nhospltal\nb", "hospltal\nb\nc", "b\nc\nd"]
    text = "".join(f"{n}\n0:0:{n},0 --> 0:0:{n + 1},0\n{cue}\n\n" for n, cue in enumerate(cues))
    assert corrected("a.srt", text, HOSPITAL) == text.replace("pltal", "pital")
