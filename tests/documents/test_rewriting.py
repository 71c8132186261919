"""Edits that cross, move and remove formatting."""

import io
import re
from xml.etree import ElementTree

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import InputError
from engine.documents import edits
from engine.documents.edits import Change
from engine.documents.formatting import carry
from tests.documents.support import field, opened, parts, rewritten, run, word_file

CASES = [
    ("We met **last week** in town.", "Last week we met in town.", "**Last week** we met in town."),
    (
        "See [the notes](a.html) if you are stuck.",
        "If you are stuck, see the notes.",
        "If you are stuck, see [the notes](a.html).",
    ),
    ("It is a **very big** house.", "It is a huge house.", "It is a **huge** house."),
    ("It is **very big** indeed.", "It is very indeed.", "It is **very** indeed."),
    ("It is **very** big.", "It is big.", "It is big."),
    ("We **bought** homes.", "We acquired houses.", "We **acquired** houses."),
    ("**Note** the time.", "Please note, the time.", "**Please note**, the time."),
    ("Take **the red one** now.", "Take the big red one, now.", "Take **the big red one**, now."),
]


def as_html(markdown):
    return re.sub(
        r"\[(.*?)\]\((.*?)\)", r'<a href="\2">\1</a>', re.sub(r"\*\*(.*?)\*\*", r"<b>\1</b>", markdown)
    )


@pytest.mark.parametrize(("source", "new", "expected"), CASES)
def test_formatting_follows_its_words(source, new, expected):
    assert rewritten("a.md", source, new).decode() == expected
    page = rewritten("a.html", as_html(source), new).decode()
    assert page.replace(" </b>", "</b> ").split() == as_html(expected).split()


def test_new_text_stays_text():
    assert (
        rewritten("a.html", "<p>Tom and I</p>", "Tom & <I> ’").decode()
        == "<p>Tom &amp; &lt;I&gt; &#8217;</p>"
    )
    assert rewritten("a.csv", 'id,text\n1,a 5" nail fell\n', 'a 5" nail, fell').decode() == (
        'id,text\n1,"a 5"" nail, fell"\n'
    )


def test_a_rewrite_across_cues_keeps_their_times():
    film = "1\n0:0:1,0 --> 0:0:2,0\n{}\n\n2\n0:0:2,0 --> 0:0:3,0\n{}\n"
    result = rewritten("a.srt", film.format("we purchased", "<i>houses</i> there"), "we bought homes there")
    assert result.decode() == film.format("we bought", "<i>homes</i> there")


def test_marks_follow_their_words():
    old, new = "We met last week in town.", "Last week we met in the town."
    carried = carry(old, edits.difference(old, new), [(7, 16), (17, 24)])
    assert [[new[start:end] for start, end in spans] for spans in carried] == [["Last week"], ["in the town"]]


def report():
    document = docx.Document()
    paragraph = document.add_paragraph("Tom & I m")
    paragraph.add_run("et ")
    paragraph.add_run("last week").bold = True
    paragraph.add_run(" in town.")
    data = io.BytesIO()
    document.save(data)
    return data.getvalue()


def test_word_opens_a_moved_phrase_and_keeps_its_other_parts():
    source, new = report(), "Last week, Tom & I spoke in town."
    data = rewritten("a.docx", source, new)
    (paragraph,) = docx.Document(io.BytesIO(data)).paragraphs
    assert paragraph.text == new
    assert [each.text for each in paragraph.runs if each.bold] == ["Last week"]
    assert [name for name, part in parts(data).items() if part != parts(source)[name]] == [
        "word/document.xml"
    ]


def test_tracked_changes_can_be_accepted_or_rejected():
    source, new = report(), "Last week, Tom & I spoke in town."
    data = rewritten("a.docx", source, new, tracked=True)
    body = parts(data)["word/document.xml"].decode()
    assert opened("a.docx", data).prose == new
    rejected = ElementTree.fromstring(re.sub(r"<w:ins .*?</w:ins>", "", body))
    assert "".join(rejected.itertext()).strip() == "Tom & I met last week in town."
    ids = re.findall(r'<w:(?:ins|del) w:id="(\d+)"', body)
    assert len(ids) == len(set(ids)) > 2
    with pytest.raises(InputError, match=r"Only a \.docx"):
        rewritten("a.md", "a", "b", tracked=True)


def test_a_citation_moves_with_its_field():
    code = "<w:r><w:instrText>CITE 7</w:instrText></w:r>"
    citation = f"{field('begin')}{code}{field('separate')}{run('Lee')}{field('end')}"
    source = word_file(run("It was shown last year by ") + citation)
    body = parts(rewritten("a.docx", source, "Lee showed it last year"))["word/document.xml"].decode()
    assert body.startswith(f"<w:document><w:p>{citation}")
    assert body.count("fldChar ") == 3


WORDS = st.lists(st.sampled_from(["we", "met", "big", "é", "town", "it,"]), min_size=1, max_size=4).map(
    " ".join
)
PHRASES = st.lists(st.tuples(st.integers(0, 3), WORDS), min_size=1, max_size=5)
WRAPPERS = {
    "a.md": ["{}", "**{}**", "[{}](x)", "{}\nend"],
    "a.html": ["{}", "<b>{}</b>", "<a href=x><i>{}</i></a>", "{}<img src=x> &amp;<br>"],
    "a.docx": [
        run("{}"),
        run("{}", "<w:b/>"),
        f"<w:hyperlink>{run('{}')}</w:hyperlink>",
        f"<w:x/>{run('{}')}",
    ],
}


@settings(max_examples=150)
@given(
    st.sampled_from(list(WRAPPERS)),
    PHRASES,
    st.lists(WORDS, min_size=1, max_size=4).map(" ".join),
    st.booleans(),
)
def test_any_rewrite_reads_back_as_it_was_asked_for(name, phrases, new, whole):
    written = [WRAPPERS[name][kind].format(words) for kind, words in phrases]
    source = word_file(run(" ").join(written)) if name == "a.docx" else " ".join(written)
    document = opened(name, source)
    changes = (
        [Change(0, len(document.prose), document.prose, new)]
        if whole
        else edits.difference(document.prose, new)
    )
    assert edits.apply(document.prose, changes) == new
    assert all(document.original[each.start : each.end] == each.old for each in document.locate_all(changes))
    saved = document.save(changes, tracked=document.can_track and whole).data
    assert re.findall(r"\w+|\S", opened(name, saved).prose) == re.findall(r"\w+|\S", new)
    assert name != "a.html" or saved.count(b"<img") == source.count("<img")
