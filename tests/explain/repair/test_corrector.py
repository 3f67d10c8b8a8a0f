import json
import lzma
import random
import re
from pathlib import Path

import pytest
from rapidfuzz.distance import Levenshtein

from glossator import Document, Span, UsageError
from glossator.document import RecognisedWord
from glossator.explain.repair.corrector import Corrector
from glossator.explain.repair.detection import Detector

LINES = Path(__file__).with_name("corrections.jsonl").read_text("utf-8").splitlines()
CASES = list(map(json.loads, LINES))
SCAN = "Tbe cornmittee rnet iu the rnorning, aud tbey spoke of the hospltal. "


def applied(text, changes):
    for change in reversed(changes):
        assert text[change.start : change.end] == change.text
        text = text[: change.start] + change.reading + text[change.end :]
    return text


def corrected(text, language=None, **options):
    (changes,) = Corrector(**options).changes([Document("test", text, language=language)])
    return applied(text, changes)


def outcome(case):
    options = {name: case[name] for name in ("names", "noise") if name in case}
    return corrected(case["text"], case.get("language"), **options)


def test_at_most_one_reported_line_loses_a_right_word():
    def is_harmed(case):
        right = set(case["text"].split()) & set(case["expected"].split())
        return not right <= set(outcome(case).split())

    assert {case["kind"] for case in CASES if is_harmed(case)} <= {"code_in_prose"}


def test_most_reported_lines_are_put_wholly_right():
    faulty = [case for case in CASES if case["text"] != case["expected"]]
    mended = [outcome(case) in (case["expected"], *case.get("accept", ())) for case in faulty]
    assert sum(mended) >= 0.7 * len(faulty)


@pytest.mark.parametrize(
    "kept",
    [
        "https://exarnple.org/tbe/wrod?x=1", "jonh@exarnple.org", "`tbe wrod`", "ERK5", "1868",
        "\n```\ntbe = cornmittee\n```\n", '<a href="tbe.html" class="wrod">', "/usr/locai/bin",
        "file_name", "--treshold", "rnain()", "BrÃ¼cke",
    ],
)  # fmt: skip
def test_code_addresses_and_markup_stay_amid_damage(kept):
    after = corrected(f"{SCAN}{kept} {SCAN}")
    assert kept in after
    assert after.count("committee met in the morning") == 2


def test_verbatim_spans_stay():
    text = SCAN + "the hospltal"
    document = Document("test", text, verbatim=(Span(len(SCAN), len(text)),))
    after = applied(text, Corrector().changes([document])[0])
    assert after.endswith("hospital. the hospltal")


def test_a_word_broken_at_a_line_s_end_keeps_its_lines():
    assert "the gov-\nernment of" in corrected(SCAN + "It was the gov-\nernrnent of the day.")
    assert "the gov-\nernment of" in corrected(SCAN + "It was the gov-\nernment of the day.")


def test_a_break_whose_line_end_was_lost_is_joined_and_a_compound_is_not():
    text = "Le gar-dien a peut-être fini son tra-vail, dit-il, et le gouver-nement le remercie."
    expected = "Le gardien a peut-être fini son travail, dit-il, et le gouvernement le remercie."
    assert corrected(text, "fr") == expected


def test_an_initial_is_no_speck_though_its_full_stop_is_lost():
    line = "The chair was taken by James M Smith and J Mitchell of the board."
    (changes,) = Corrector(sure=0.01).changes([Document("test", SCAN * 6 + line)])
    assert not [c for c in changes if c.start >= len(SCAN) * 6 and c.reading in line.split()]


def test_specks_in_a_break_go_with_it():
    text = SCAN + "There was a dis-( turbance in the street."
    assert "a disturbance in" in corrected(text, sure=0.2)


def test_a_hyphen_that_shows_as_nothing_is_restored_only_in_a_scan_s_plain_text():
    line = "It was the govern\u00ad\nment of the day."
    assert corrected(SCAN * 3 + line).endswith("the govern-\nment of the day.")
    assert corrected(line) == line
    boxed = Document("test", SCAN * 3 + line, words=(RecognisedWord(0, 3),))
    assert applied(boxed.text, Corrector().changes([boxed])[0]).endswith(line)


def test_short_words_and_numbers_have_misreadings_of_their_own():
    text = SCAN * 2 + "He said that 1 would come on the Ist of May with 1 horse."
    assert corrected(text, sure=0.2).endswith(
        "He said that I would come on the 1st of May with 1 horse."
    )


def test_sure_moves_the_threshold():
    documents = [Document("test", SCAN * 2 + "He spoke to tile men about a bo#t.")]
    bold, usual, shy = (Corrector(sure=p).changes(documents)[0] for p in (0.05, None, 0.999))
    assert set(shy) < set(usual) <= set(bold)
    assert all(change.probability >= 0.999 for change in shy)


def test_listed_names_stay_and_are_offered_in_their_own_case():
    text = SCAN + "Then Hospltal met Mr. McQuarrle."
    assert corrected(text, names=["Hospltal", "McQuarrie"]).endswith("Hospltal met Mr. McQuarrie.")


def test_a_collection_teaches_its_own_confusion():
    # No engine that was fitted on reads "g" as "z".
    lesson = "The villaze zardener brouzht a larze baz of oranzes throuzh the marriaze procession."
    others = "The zovernment chanzed the lanzuaze azain, and the kinz bezan talkinz to the judze."

    def certainty(*documents):
        texts = ("They walked to the bridze.", *documents)
        changes = Corrector(sure=0).changes([Document("test", text) for text in texts])[0]
        return sum(change.probability for change in changes if change.reading == "bridge")

    assert certainty(lesson, others) > max(0.9, certainty())


def test_a_transcript_s_names_are_matched_by_sound_and_a_scan_s_are_not():
    text = "We moved the service to cooper netties last spring."
    timed = (RecognisedWord(0, len(text), time=(0, 3)),)
    documents = [Document("speech", text, words=timed), Document("scan", text)]
    (heard,), read = Corrector(names=["Kubernetes", "Grafana"]).changes(documents)
    assert (heard.text, heard.reading, read) == ("cooper netties", "Kubernetes", [])


def test_the_rest_of_a_name_vouches_for_a_misheard_part():
    text = "our next question comes from anna wisnewsky and the answer is in the press release"
    after = corrected(text, names=["Anna Wisniewski", "Presley"], noise="speech")
    assert after == text.replace("wisnewsky", "Wisniewski")


def test_the_word_job_reads_as_the_corrector_does():
    documents = [Document("test", SCAN + "Theroad to the vil lage was loug aud narrow.")]
    (changes,), (suspects,) = Corrector().changes(documents), Detector().detect(documents)
    read = [(s.start, s.end, *s.readings[0]) for s in suspects if s.reading]
    assert read == [(c.start, c.end, c.reading, c.probability) for c in changes]
    assert len(read) > 8


@pytest.mark.parametrize("options", [{"noise": "radio"}, {"sure": 1.5}, {"names": "Smith"}])
def test_a_wrong_option_is_refused(options):
    with pytest.raises(UsageError, match=next(iter(options))):
        Corrector(**options)


def test_any_text_gives_the_same_ordered_changes_each_time():
    pieces = [*"#?*_\ufffd-'’.\n\r  \u00ad\u0301\u0364¬\ud800\x00😀東ſİßЖ1ab", "l'", "tbe ", "-\n"]
    pieces += ["hospltal", "x" * 60]
    draw = random.Random(0)
    for _ in range(60):
        texts = ["".join(draw.choices(pieces, k=draw.randrange(15))) for _ in range(3)]
        language, noise = draw.choice(("en", "fr", "de", "xx")), draw.choice(("auto", "speech"))
        documents = [Document("test", text, language=language) for text in texts]
        corrector = Corrector(sure=0.01, names=["Hospital", "-"], noise=noise)
        found = corrector.changes(documents)
        assert found == corrector.changes(documents)
        for text, changes in zip(texts, found, strict=True):
            edges = [0, *(edge for change in changes for edge in change[:2]), len(text)]
            assert edges == sorted(edges), ascii(text)
            assert all(0.01 <= change.probability <= 1 and change.reading for change in changes)
            assert applied(text, changes).count("\n") == text.count("\n"), ascii(text)


@pytest.mark.parametrize(("name", "least"), [("overproof-en", 0.37), ("impresso-de", 0.33)])
def test_real_scans_lose_their_errors(shared, name, least):
    with lzma.open(shared / f"data/words/real/ocr-{name}.jsonl.xz") as lines:
        passages = list(map(json.loads, lines))
    found = Corrector().changes(
        [Document(name, p["text"], language=p["language"]) for p in passages]
    )

    def errors(text, truth):
        words = (re.findall(r"\w+", re.sub(r"¬\s*|-\n", "", s).lower()) for s in (text, truth))
        return Levenshtein.distance(*words)

    before = sum(errors(p["text"], p["truth"]) for p in passages)
    after = sum(
        errors(applied(p["text"], own), p["truth"]) for p, own in zip(passages, found, strict=True)
    )
    assert 1 - after / before >= least


def test_a_name_is_mended_in_its_place_all_through_a_long_talk():
    talk = ("we moved it all to cooper netties last year " + "and it went well " * 200) * 3
    mended = corrected(talk, names=["Kubernetes"], noise="speech")
    assert mended == talk.replace("cooper netties", "Kubernetes")


def test_only_a_damaged_collection_gets_guesses_and_a_threshold_rules_them_out():
    def probabilities(text, **options):
        (changes,) = Corrector(**options).changes([Document("test", text, language="en")])
        return sorted(change.probability for change in changes)

    wrecked = "Tbe prisoner was cbnrgrd witb strnling a wntcb, aud a gnld rlng frorn a sbnp. "
    wrecked += "He hnd bren sern at tbe dnnr by a pnlicrman, wbo tnnk bim tn tbe stntinn. "
    guessed, sure = probabilities(SCAN * 4 + wrecked), probabilities(SCAN * 4 + wrecked, sure=0.5)
    assert 0.2 <= guessed[0] < 0.5 <= sure[0]
    assert [p for p in guessed if p >= 0.5] == sure
    assert min(probabilities(wrecked[:60]), default=1) >= 0.5
