"""Whatever the edits, another reader finds the same structure in the saved file, and the edited text."""

import csv
import io
import re
from html import unescape
from xml.etree import ElementTree

import docx
import lxml.html
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from engine.documents.edits import Change, difference
from tests.documents.support import epub_file, file, odt_file, opened, parts, run, zipped

W = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
OTHERS = 'w:author="Editor" w:date="2020-01-01T00:00:00Z"'


def phrases(*words):
    return st.lists(st.sampled_from(words), min_size=1, max_size=4).map(" ".join)


OLD = phrases("we", "met", "big", "café", "town", "it,")
NEW = phrases(
    "we", "met", "big", "łódź", "it,", "R&D", "<b>", '"so"', "*a*", "x_y", "a|b", "[c]", "well-known"
)
BLOCKS = st.lists(st.lists(st.tuples(st.integers(0, 4), OLD), min_size=1, max_size=3), min_size=1, max_size=3)


def written(blocks, wrappers, space=" "):
    return [
        space.join(wrappers[kind % len(wrappers)].format(words) for kind, words in each) for each in blocks
    ]


def blank_word_file():
    data = io.BytesIO()
    docx.Document().save(data)
    return parts(data.getvalue())


WORD_PARTS = blank_word_file()


def word_document(blocks):
    hyphen = "<w:r><w:t>x</w:t><w:noBreakHyphen/><w:t>{}</w:t></w:r>"
    inserted = f'<w:ins w:id="1" {OTHERS}>{run("{}")}</w:ins>'
    wrappers = [run("{}"), run("{}", "<w:b/>"), f"<w:hyperlink>{run('{}')}</w:hyperlink>", hyphen, inserted]
    body = "".join(f"<w:p>{each}</w:p>" for each in written(blocks, wrappers, run(" ")))
    ids = iter(range(100))
    body = re.sub('w:id="1"', lambda _: f'w:id="{next(ids)}"', body)
    document = f'<w:document xmlns:w="{W}"><w:body>{body}</w:body></w:document>'
    return zipped(WORD_PARTS | {"word/document.xml": document}, compression=0)


def word_text(element):
    return "-" if element.tag.endswith("Hyphen") else element.text or ""


def word_paragraphs(data, rejected=False):
    body = docx.Document(io.BytesIO(data)).element.body
    ids = body.xpath(".//w:ins/@w:id | .//w:del/@w:id")
    assert len(ids) == len(set(ids))
    assert not body.xpath(".//w:r/text() | .//w:ins//w:ins | .//w:del//w:t")
    gone = "w:ins[@w:author='Frostline']" if rejected else "w:del"
    shown = f"(.//w:t | .//w:delText | .//w:noBreakHyphen)[not(ancestor::{gone})]"
    return ["".join(map(word_text, paragraph.xpath(shown))) for paragraph in body.xpath("w:p")]


def open_document(blocks):
    wrappers = ["{}", '<text:span text:style-name="T1">{}</text:span>', "<text:a>{}</text:a>", "{}<text:x/>"]
    return odt_file("".join(f"<text:p>{each}</text:p>" for each in written(blocks, wrappers)))


def open_paragraphs(data):
    root = ElementTree.fromstring(re.sub(rb"(?:office|text|style):", b"", parts(data)["content.xml"]))
    return ["".join(paragraph.itertext()) for paragraph in root.iter("p")]


def page(blocks):
    wrappers = ["{}", "<b>{}</b>", '<a href="x"><i>{}</i></a>', '{}<img src="x"/> &amp;', "{}<br/>we"]
    return "".join(f"<p>{each}</p>" for each in written(blocks, wrappers))


def page_paragraphs(text):
    paragraphs = lxml.html.document_fromstring(text.replace("<br/>", "\n")).body
    assert {each.tag for each in paragraphs} == {"p"}
    return [each.text_content() for each in paragraphs]


def chapter_paragraphs(data):
    root = ElementTree.fromstring(parts(data)["book/text/ch 0.xhtml"].replace(b"<br/>", b"\n"))
    return ["".join(paragraph.itertext()) for paragraph in root.iter("p")]


def table(blocks):
    rows = [(number, text, "=A1") for number, text in enumerate(written(blocks, ["{}", '"{}"', "{}\nwe"]))]
    output = io.StringIO()
    csv.writer(output).writerows([("id", "text", "sum"), *rows])
    return output.getvalue()


def cells(data):
    rows = list(csv.reader(io.StringIO(data.decode()), strict=True))[1:]
    assert [[row[0], *row[2:]] for row in rows] == [[str(number), "=A1"] for number in range(len(rows))]
    return [row[1] for row in rows]


def film(blocks, head=""):
    """Each block is a paragraph: cues of one or two lines, and then a pause."""
    wrappers = ["{}", "<i>{}</i>", "{}\nwe"]
    return head + "".join(
        f"00:0{minute}:0{second}.000 --> 00:0{minute}:0{second}.900\n{cue}\n\n"
        for minute, block in enumerate(blocks)
        for second, cue in enumerate(written([[each] for each in block], wrappers))
    )


def cues(data):
    """As a player reads them: a blank line ends a cue."""
    minutes = {}
    for cue in data.decode().removeprefix("WEBVTT\n\n").removesuffix("\n\n").split("\n\n"):
        timing, *lines = cue.split("\n")
        lines = [unescape(re.sub("</?i>", "", line)) for line in lines]
        assert "-->" in timing
        assert lines
        assert all(map(str.strip, lines))
        minutes.setdefault(timing[:5], []).extend(line for line in lines if line != "…")
    return [" ".join(lines) for lines in minutes.values()]


FORMATS = {
    "a.txt": (lambda blocks: "\n\n".join(written(blocks, ["{}"])), lambda data: data.decode().split("\n\n")),
    "a.md": (
        lambda blocks: "\n\n".join(written(blocks, ["{}", "**{}**", "[{}](x)", "{}\nwe"])),
        lambda data: page_paragraphs(MarkdownIt().render(data.decode())),
    ),
    "a.html": (page, lambda data: page_paragraphs(data.decode())),
    "a.epub": (lambda blocks: epub_file(page(blocks)), chapter_paragraphs),
    "a.docx": (word_document, word_paragraphs),
    "a.odt": (open_document, open_paragraphs),
    "a.csv": (table, cells),
    "a.srt": (film, cues),
    "a.vtt": (lambda blocks: film(blocks, "WEBVTT\n\n"), cues),
}


def words(paragraphs):
    return [re.findall(r"\w+|\S", paragraph) for paragraph in paragraphs]


@pytest.mark.parametrize("name", FORMATS)
@settings(max_examples=40)
@given(BLOCKS, st.data())
def test_any_edits_keep_the_structure_and_give_the_edited_text(name, blocks, choose):
    write, read = FORMATS[name]
    source = file(name, write(blocks)).data
    document = opened(name, source)
    changes, expected = [], []
    for old in re.finditer(r"(?s)\S.*?(?=\n\n|\Z)", document.prose):
        kept = old[0].split()
        first, last = sorted(choose.draw(st.integers(0, len(kept))) for _ in range(2))
        middle = choose.draw(NEW | st.just("") | st.just(" ".join(kept[:first][::-1])))
        new = " ".join([*kept[:first], *middle.split(), *kept[last:]]) or "we"
        whole = [Change(*old.span(), old[0], new)]
        changes += whole if choose.draw(st.booleans()) else difference(old[0], new, old.start())
        expected.append(new)
    assert words(read(document.save(changes).data)) == words(expected)
    if document.can_track:
        tracked = document.save(changes, tracked=True).data
        assert words(read(tracked)) == words(expected)
        assert read(tracked, rejected=True) == read(source)


def test_a_moved_clause_is_one_insertion():
    source = word_document([[(0, "we met in town"), (1, "last week"), (0, "when it was late,")]])
    document = opened("a.docx", source)
    changes = [Change(0, 0, "", "last week when it was late, "), Change(14, 42, document.prose[14:], "")]
    body = parts(document.save(changes, tracked=True).data)["word/document.xml"]
    assert (body.count(b"<w:ins "), body.count(b"<w:del ")) == (1, 1)


def test_an_emptied_cue_takes_a_word_from_the_next():
    document = opened("a.srt", film([[(0, "we met in order"), (0, "to"), (1, "see the town")]]))
    saved = document.save(difference(document.prose, "we met and saw the town")).data.decode()
    lines = re.sub("</?i>", "", saved).split("\n")[1::3]
    assert " ".join(lines) == "we met and saw the town"
    assert all(lines)


ROLLING = """WEBVTT

00:00.000 --> 00:02.990
so<00:00.250><c> we</c><00:00.500><c> {0}</c>

00:02.990 --> 00:03.000
so we {0}

00:03.000 --> 00:05.000
so we {0}
no

00:06.000 --> 00:07.000
no

00:07.000 --> 00:08.000
no
"""


def test_a_rolling_caption_is_read_once_and_each_showing_changes():
    document = opened("a.vtt", ROLLING.format("purchased"))
    assert document.prose == "so we purchased no no no"
    assert document.save([Change(6, 15, "purchased", "bought")]).data.decode() == ROLLING.format("bought")


@pytest.mark.parametrize("cell", ["=a", "+SUM(A1:A9) + b", "-price * count", "@SUM(A1) b", "+A1:B2", "- (a)"])
def test_a_formula_is_not_read(cell):
    assert opened("a.csv", f"id,text\n1,{cell}\n2,@ann it's - so\n3,+1 from me").prose == (
        "@ann it's - so\n\n+1 from me"
    )


@pytest.mark.parametrize("cell", ["so =A1", '"so =A1"'])
def test_no_edit_makes_a_formula(cell):
    document = opened("a.csv", f"id,text\n1,{cell}\n")
    assert document.save([Change(0, 3, "so ", "")]).data == b'id,text\n1,"\'=A1"\n'
