"""Text from a PDF or OCR."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.documents.edits import apply
from engine.segment.pipeline import alignment
from tests.documents.support import file, opened, pdf_file, run, word_file

WRAPPED = """Opening Hours
The library on the corner of the square is open to every-
one from nine until ﬁve, and it keeps a small but well-
chosen stock of maps. Readers may ask for:
- a map of the town or of the coast to the north of it, which
  costs nothing
- a guide

1. Sign the book at the desk when you come in and when you go.
2. Be quiet.
"""
UNWRAPPED = """Opening Hours
The library on the corner of the square is open to everyone from nine until five, and it keeps a small but \
well-chosen stock of maps. Readers may ask for:
- a map of the town or of the coast to the north of it, which costs nothing
- a guide

1. Sign the book at the desk when you come in and when you go.
2. Be quiet.
"""


def repaired(engine, text, method="search"):
    return engine.segment(text, repair=True, sentences=False, method=method).text


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_lines_are_joined_and_structure_stays(engine, newline):
    assert repaired(engine, WRAPPED.replace("\n", newline)) == UNWRAPPED.replace("\n", newline)


def test_without_repair_nothing_is_removed(engine):
    result = engine.segment(WRAPPED, method="search")
    assert (result.text, result.repairable) == (WRAPPED, True)
    assert not engine.segment(UNWRAPPED, method="search").repairable


@pytest.mark.parametrize(
    ("damaged", "right"),
    [
        ("The gov ernment made a state ment.", "The government made a statement."),
        ("Come to the o f f i c e today , please.", "Come to the office today, please."),
        ("A N N U A L  R E P O R T", "ANNUAL  REPORT"),
        ("We saw both pre-\nand post-war homes.", "We saw both pre- and post-war homes."),
        ("It is an ex-\nrailway with a soft\u00ad\nware arm.", "It is an ex-railway with a software arm."),
        (
            "See the page at https://example.org/a-\nlong/path today.",
            "See the page at https://example.org/a-long/path today.",
        ),
        ("The e ff ort was di ffi cult for a fl at roof.", "The effort was difficult for a flat roof."),
        (
            "Mu¨ller and Ib´a˜nez met at a cafe´, as it´s late.",
            "Müller and Ibáñez met at a café, as it´s late.",
        ),
        (
            "It ran in the years 1939-\n1945 as an Anglo-\nFrench line.",
            "It ran in the years 1939-1945 as an Anglo-French line.",
        ),
        (
            "It was sent tothe office with a PostBox label, as PostBox asks.",
            "It was sent to the office with a PostBox label, as PostBox asks.",
        ),
        ('"It is late,"he said.Nobody moved.', '"It is late," he said. Nobody moved.'),
    ],
)
def test_words_are_mended(engine, damaged, right):
    assert repaired(engine, damaged) == right


@pytest.mark.parametrize("method", ["search", "best"])
@pytest.mark.parametrize(
    "text",
    [
        "It may be a round table, and every one of us can not go in to see it for a while.",
        "Choose a b c or x y z, as J K Rowling and Kim Jong Il did not.",
        "The woods are dark tonight,\nAnd no one walks the lane\nBut me and my old dog.",
        "We put FireWatch and eLedger on the smartcards, a must-have, as UKIF and Clearswift advise.",
        "The libcurl build logs backtraces when the dimethylbenzene sensor fails.",
        "It was sold in 1887² for 5 fl oz of H₂O and a hi fi.",
        "Ann Lee\n12 Mill Road\nLeeds",
        "name    size    colour of it\nbox     large   red or green",
    ],
)
def test_sound_text_is_left_alone(engine, text, method):
    assert repaired(engine, text, method) == text


def test_a_pdf_is_repaired_unless_told_not_to(engine):
    source = file("a.pdf", pdf_file(["The members of the com-", "mittee met tothe north."]))
    result = engine.segment_file(source, method="search")
    assert (result.file.name, result.text) == ("a.txt", "The members of the committee met to the north.\n")
    assert "com-\nmittee" in engine.segment_file(source, method="search", repair=False).text


def test_a_word_file_is_mended_across_its_runs(engine):
    source = word_file(run("The ﬁrst gov ") + run("ernment wentto", "<w:b/>") + run(" work."))
    result = engine.segment_file(file("a.docx", source), method="search", repair=True)
    assert opened("a.docx", result.file.data).prose == "The first government went to work."


@given(st.text("aAßﬁİ -\n.\u00ad"), st.text("aAsSfi -\n.,"))
def test_any_two_texts_align(old, new):
    assert apply(old, alignment(old, new)) == new
