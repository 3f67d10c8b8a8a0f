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
