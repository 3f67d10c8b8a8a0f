"""The OCR and speech formats."""

import json

import pytest

from glossator import InputError
from glossator.readers.formats import read
from glossator.readers.io.sources import Source
from glossator.readers.ocr import alto, hocr, page_xml
from glossator.readers.speech import subtitles, whisper


def parse(reader, text):
    return reader.parse(Source("input", text.encode()))


def words(document, *facts):
    return [
        (document.text[word.start : word.end], *(getattr(word, fact) for fact in facts))
        for word in document.words
    ]


def test_alto_keeps_hyphens_boxes_and_both_kinds_of_confidence():
    document = parse(
        alto,
        """<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#"><Page><TextBlock LANG="dan">
        <TextLine><String CONTENT="A" WC="0.5" HPOS="1" VPOS="2" WIDTH="3" HEIGHT="4.5"/><SP/>
          <String CONTENT="photo" CC="0 0 9 0 0"/><HYP CONTENT="&#173;"/></TextLine>
        <TextLine><String CONTENT="graph" SUBS_TYPE="HypPart2" WC="nan"/></TextLine></TextBlock>
        </Page><Page><TextBlock><TextLine><String CONTENT=""/><String CONTENT="End"/></TextLine>
        </TextBlock></Page></alto>""",
    )
    assert (document.text, document.language) == ("A photo-\ngraph\n\nEnd", "da")
    assert words(document, "confidence", "box", "page") == [
        ("A", 0.5, (1, 2, 4, 6.5), 1),
        ("photo-", 0.8, None, 1),
        ("graph", None, None, 1),
        ("End", None, None, 2),
    ]


def test_hocr_by_word_by_letter_and_by_line():
    document = parse(
        hocr,
        """<?xml version="1.0" encoding="UTF-8"?><html><head><title/></head><body>
        <div class="ocr_page"><div class="ocr_header"/><p class="ocr_par" lang="deu">
        <span class="ocr_line">
          <span class="ocrx_word" title="bbox 1 2 3 4 ; x_wconf 42"><ins>Ä</ins><del>A</del></span>
          <span class='ocrx_word'><em>photo</em>&shy;</span></span>
        <span class="ocr_caption"><span class="ocrx_word" title="x_confs 90 70">
          <span class="ocrx_cinfo">g</span>
          <span class="ocrx_cinfo" id="lstm_choices_1"><span class="ocrx_cinfo">q</span></span>
          <span class="ocrx_cinfo">r</span></span></span></p></div>
        <div class="ocr_page"><span class="ocr_line" title="bbox 5 6 7 8">The end</span></div>""",
    )
    assert (document.text, document.language) == ("Ä photo-\ngr\n\nThe end", "de")
    assert words(document, "confidence", "box", "page") == [
        ("Ä", 0.42, (1, 2, 3, 4), 1),
        ("photo-", None, None, 1),
        ("gr", 0.7, None, 1),
        ("The end", None, (5, 6, 7, 8), 2),
    ]


def reading(text, attributes=""):
    return f"<TextEquiv {attributes}><Unicode>{text}</Unicode></TextEquiv>"


def test_page_xml_follows_the_reading_order_and_the_preferred_reading():
    choices = reading("0ne", 'index="2"') + reading("One", 'index="1" conf="0.9"')
    document = parse(
        page_xml,
        f"""<PcGts><Page primaryLanguage="German"><ReadingOrder><OrderedGroup>
        <RegionRefIndexed index="10" regionRef="b"/><RegionRefIndexed index="9" regionRef="a"/>
        </OrderedGroup></ReadingOrder>
        <TextRegion id="c">{reading("Unlisted")}</TextRegion>
        <TextRegion id="b"><TextLine><Word>{reading("Tw0")}</Word>{reading("Two")}</TextLine>
        </TextRegion><TextRegion id="a"><TextLine>
          <Word><Coords points="5,2 9,3 1,8"/>{choices}</Word><Word>{reading("word")}</Word>
          {reading("One word")}</TextLine>{reading("One word")}</TextRegion></Page></PcGts>""",
    )
    assert (document.text, document.language) == ("One word\n\nTwo\n\nUnlisted", "de")
    assert words(document, "confidence", "box")[0] == ("One", 0.9, (1, 2, 9, 8))


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "text",
    [
        "1\n00:00:01,500 --> 00:00:02,000\n{\\an8}<i>Rock &\nroll</i>\n\n\n"
        "2\n1:00:00,0 --> 1:00:01,25\n1969",
        "1\n00:00:01,500 --> 00:00:02,000 X1:4\nRock & roll\n"
        "2\n01:00:00,000 --> 01:00:01,250\n1969\n\n",
        "WEBVTT\n\nSTYLE\n::cue {}\n\n00:01.500 --> 00:02.000 line:0\n"
        "<v Ann>Rock &amp; <00:01.700>roll"
        "\n\nNOTE unspoken\n\nlast cue\n01:00:00.000 --> 01:00:01.250\n<c.red>1969</c>\n",
    ],
)
def test_subtitles_give_each_cue_its_time(text, line_end):
    document = parse(subtitles, text.replace("\n", line_end))
    assert words(document, "time") == [("Rock & roll", (1.5, 2)), ("1969", (3600, 3601.25))]


def test_rolling_captions_are_not_read_twice():
    cues = ["go <c>ahead</c>", "go ahead\n ", "go ahead\nover", "over\n "]
    text = "".join(f"00:0{n}.000 --> 00:0{n + 1}.000\n{cue}\n\n" for n, cue in enumerate(cues))
    document = parse(subtitles, f"WEBVTT\nKind: captions\nLanguage: en\n\n{text}")
    assert (document.text, document.language) == ("go ahead\nover", "en")


@pytest.mark.parametrize(
    ("word", "confidence"), [("word", "probability"), ("text", "confidence"), ("word", "score")]
)
def test_whisper_words_keep_their_times(word, confidence):
    timed = [{word: f" {text}", "start": 1, "end": 2, confidence: 0.5} for text in ("Go", "go")]
    segments = [{"text": " Go, go!", "words": timed}, {"text": " Over.", "start": 3, "end": 4}]
    document = parse(whisper, json.dumps({"segments": segments, "language": "english"}))
    assert (document.text, document.language) == ("Go, go!\nOver.", "en")
    assert words(document, "confidence", "time") == [
        ("Go", 0.5, (1, 2)),
        ("go", 0.5, (1, 2)),
        ("Over.", None, (3, 4)),
    ]


@pytest.mark.parametrize(
    "fields",
    [
        {"text": "Over", "words": [{"word": "Over", "start": 1.5, "end": 2}]},
        {"transcription": [{"text": " Over", "offsets": {"from": 1500, "to": 2000}}]},
    ],
)
def test_the_whisper_api_and_whisper_cpp(fields):
    assert words(parse(whisper, json.dumps(fields)), "time") == [("Over", (1.5, 2))]


@pytest.mark.parametrize(
    ("reader", "text", "cause"),
    [
        (whisper, '{"segments": [1]}', "not a Whisper transcript"),
        (whisper, '{"segments": [', "not valid JSON"),
        (whisper, '{"text": "\\ud800"}', "not valid JSON"),
        (subtitles, "Just prose.", "has no subtitles"),
        (hocr, "<p>Just prose.</p>", "not hOCR"),
        (hocr, "<div class=ocr_page>" + "<b>" * 3000, "limit"),
        (alto, "<alto><Page>", "cut short"),
    ],
)
def test_a_file_of_another_kind_is_named_with_the_cause(reader, text, cause):
    with pytest.raises(InputError, match=cause):
        parse(reader, text)


def test_every_real_sample_is_recognised_and_its_words_cover_its_text(shared):
    samples = shared / "data/words/samples"
    for path in [*samples.glob("ocr/*"), *samples.glob("speech/*")]:
        document = read(path)
        covered = "".join(text for (text,) in words(document))
        assert "".join(covered.split()) == "".join(document.text.split()) != ""
        assert all(word.box or word.time for word in document.words)


def alto_page(blocks, order=""):
    return parse(alto, f"<alto>{order}<Layout><Page>{blocks}</Page></Layout></alto>")


def block(name, attributes=""):
    line = f'<TextLine><String CONTENT="{name}"/></TextLine>'
    return f'<TextBlock ID="{name}" {attributes}>{line}</TextBlock>'


def alto_line(*parts):
    return alto_page(f"<TextBlock><TextLine>{''.join(parts)}</TextLine></TextBlock>").text


def boxed(text, left):
    return f'<String CONTENT="{text}" HPOS="{left}" VPOS="0" WIDTH="40" HEIGHT="20"/>'


def test_alto_follows_its_reading_order_or_else_idnext():
    order = '<ReadingOrder><OrderedGroup><ElementRef REF="c"/><ElementRef REF="group"/>'
    blocks = f'{block("d")}<ComposedBlock ID="group">{block("a")}{block("b")}</ComposedBlock>'
    document = alto_page(blocks + block("c"), f"{order}</OrderedGroup></ReadingOrder>")
    assert document.text == "c\n\na\n\nb\n\nd"
    chain = block("b") + block("a", 'IDNEXT="b"') + block("c", 'IDNEXT="c"')
    assert alto_page(chain).text.split() == ["a", "b", "c"]


def test_alto_takes_the_first_of_the_readings_at_one_place():
    assert alto_line(boxed("de", 0), boxed("do", 0), '<HYP CONTENT="-"/>') == "de-"


def test_alto_strings_are_one_word_unless_a_space_or_a_gap_parts_them():
    north = '<SP/><String CONTENT="north"/>'
    assert alto_line('<String CONTENT="Harb"/><String CONTENT="our"/>', north) == "Harbour north"
    assert alto_line(boxed("Harb", 0), boxed("our", 41), north) == "Harbour north"
    assert alto_line(boxed("A", 0), boxed("week", 50), north) == "A week north"
    assert alto_line('<String CONTENT="no"/><String CONTENT="spaces"/>') == "no spaces"


def test_page_lines_follow_their_index():
    lines = "".join(f'<TextLine index="{n}">{reading(n)}</TextLine>' for n in (10, 9))
    assert (
        parse(page_xml, f"<PcGts><Page><TextRegion>{lines}</TextRegion></Page></PcGts>").text
        == "9\n10"
    )


@pytest.mark.parametrize(("system", "confidence"), [("kraken", 0.5), ("tesseract", 0.005)])
def test_kraken_counts_confidence_from_0_to_1(system, confidence):
    word = '<span class="ocrx_word" title="x_confs 0.9 0.5">sea</span>'
    markup = f'<meta name="ocr-system" content="{system}"/><div class="ocr_page">{word}</div>'
    assert words(parse(hocr, markup), "confidence") == [("sea", confidence)]


def test_tesseracts_choices_at_each_time_step_are_not_text():
    step = "<span id='symbol_1_1'><span class='ocrx_cinfo' id='timestep_1_1'>o</span></span>"
    assert (
        parse(hocr, f"<p class='ocr_page'><span class='ocrx_word'>at\n{step}</span>").text == "at"
    )


def subrip(*cues):
    return "".join(f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{c}\n\n" for n, c in enumerate(cues))


@pytest.mark.parametrize(
    ("cues", "text"),
    [
        ((" \nthe ferry", "the ferry\n ", "the ferry\nsails", "sails\n "), "the ferry\nsails"),
        (("<u>the</u> ferry", "the ferry", "the <u>ferry</u>"), "the ferry"),
        (("[SPEAKER_00]: the ferry",), "the ferry"),
        (("No.", "No.", "No."), "No.\nNo.\nNo."),
        (("Who?", "Me.", "Me.\nYes.", "Go.", "Now."), "Who?\nMe.\nMe. Yes.\nGo.\nNow."),
    ],
)
def test_subrip_is_read_as_often_as_it_was_spoken(cues, text):
    assert parse(subtitles, subrip(*cues)).text == text


def piece(text, start, **fields):
    return {"offsets": {"from": start, "to": start + 500}, "text": text} | fields


def test_whisper_cpps_tokens_make_words():
    tokens = [piece("[_BEG_]", 0, p=1), piece(" calm", 0, p=0.9)]
    tokens += [piece(" har", 500, p=0.2), piece("bour", 1000, p=0.8)]
    content = json.dumps({"transcription": [piece(" calm harbour", 0, tokens=tokens)]})
    assert words(parse(whisper, content), "confidence", "time") == [
        ("calm", 0.9, (0, 0.5)),
        ("harbour", 0.2, (0.5, 1.5)),
    ]


@pytest.mark.parametrize(
    ("pieces", "text"), [((" calm", " har", "bour", "."), "calm\nharbour."), ("船川", "船\n川")]
)
def test_whisper_cpps_segments_may_end_inside_a_word(pieces, text):
    content = json.dumps({"transcription": [piece(text, 0) for text in pieces]})
    assert parse(whisper, content).text == text


def test_a_translation_is_english():
    fields = {"params": {"translate": True}, "result": {"language": "de"}}
    assert parse(whisper, json.dumps(fields | {"transcription": []})).language == "en"


def test_whisperx_leaves_a_number_without_times():
    timed = [{"word": "Gate", "start": 0, "end": 1, "score": 0.9}, {"word": "12"}]
    fields = {"segments": [{"text": " Gate 12", "words": timed}], "word_segments": timed}
    assert words(parse(whisper, json.dumps(fields)), "time") == [("Gate", (0, 1)), ("12", None)]


@pytest.mark.parametrize("text", ["Die Fähre fährt über den Fluß", "Паром идёт через реку"])
def test_half_a_character_spoils_no_other(text):
    transcript = {"transcription": [piece(text, 0), piece("@", 500)]}
    files = {whisper: json.dumps(transcript, ensure_ascii=False), subtitles: subrip(text, "@")}
    for reader, content in files.items():
        document = reader.parse(Source("input", content.encode().replace(b"@", b"\xc3")))
        assert document.text == f"{text}\n\ufffd"


@pytest.mark.parametrize("height", [2, 3, 4])
def test_captions_may_roll_through_several_lines(height):
    lines = ["one", "two", "no", "three", "no", "four", "five"]
    cues = ["\n".join(lines[max(0, n - height) : n]) for n in range(1, len(lines) + 1)]
    text = "".join(f"{n}\n0:0:{n},0 --> 0:0:{n + 1},0\n{cue}\n\n" for n, cue in enumerate(cues))
    assert parse(subtitles, text).text == "\n".join(lines)


def test_tokens_that_cut_a_character_leave_the_text_whole():
    content = b"""{"transcription": [{"text": " Die F\xc3\xa4hre", "tokens": [
        {"text": " Die", "p": 0.9},
        {"text": " F\xc3", "p": 0.2}, {"text": "\xa4hre", "p": 0.5}]}]}"""
    document = whisper.parse(Source("a.json", content))
    assert words(document, "confidence") == [("Die", 0.9), ("Fähre", 0.2)]
