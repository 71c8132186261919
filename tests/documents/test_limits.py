"""Damaged, hostile and oversized files."""

import threading
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.core.errors import BusyError
from bot.core.scheduling.lanes import MAX_BRIEF_SECONDS
from engine import InputError, Work
from engine.documents import edits, sandbox
from engine.documents.edits import Change
from engine.documents.opening import open_document
from engine.errors import CancelledError, TooLargeError
from engine.rpc.calls import RemoteError
from tests.documents.support import epub_file, field, file, odt_file, opened, pdf_file, run, word_file, zipped


def misbehave(how: str) -> Iterator[int]:
    sandbox.BASE_SECONDS = 0 if how == "time" else 60
    sandbox.allow("a.txt", 0)
    yield len(bytearray(1 << 30)) if how == "memory" else 1
    while how != "bug":
        pass
    raise KeyError("the user's words")


@pytest.mark.parametrize("how", ["time", "memory"])
def test_a_parser_is_stopped_at_its_limits(how):
    with pytest.raises(TooLargeError, match=f"a.txt takes too much {how}"):
        list(sandbox.stream(misbehave, how))


def test_a_cancelled_parser_is_killed():
    before = set(psutil.Process().children())
    with Work() as work:
        results = sandbox.stream(misbehave, "forever")
        assert next(results) == 1
        threading.Timer(0.1, setattr, (work, "cancelled", True)).start()
        with pytest.raises(CancelledError):
            next(results)
    assert set(psutil.Process().children()) <= before


@pytest.mark.parametrize("method", ["chat_authors", "segment_file"])
def test_even_a_small_file_waits_for_a_lane(engine, method):
    def queue(_, seconds, batched):
        raise BusyError if seconds > MAX_BRIEF_SECONDS else AssertionError

    with Work() as work:
        work.queue = queue
        with pytest.raises(BusyError):
            getattr(engine, method)(file("a.txt", "Hello."))


def test_a_parsers_bug_is_reported_without_the_users_words():
    with pytest.raises(RemoteError, match=r"in misbehave(?s:.*)KeyError$"):
        list(sandbox.stream(misbehave, "bug"))


def test_a_file_is_reworded_through_the_sandbox(engine):
    spun = engine.spin_file(
        file("a.md", "Perhaps we **purchased** a big house.\n"), seed=0, method="neural", rate=1
    )
    assert spun.changes
    assert spun.versions[0].file.data.decode() == edits.apply(spun.original, spun.changes)
    assert spun.text.count("**") == 2


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.txt", b"word " * 70_000, "limit is 300,000"),
        ("a.html", bytes(6 << 20), "bytes"),
        ("a.xls", b"", "one of"),
    ],
    ids=["prose", "bytes", "kind"],
)
def test_limits_are_named(name, data, message):
    with pytest.raises(InputError, match=message):
        open_document(file(name, data))


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.docx", b"not a zip", "not a Word document"),
        ("a.docx", zipped({"notes.txt": "hello"}), "not a Word document"),
        ("a.docx", zipped({"word/document.xml": '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'}), "damaged"),
        ("a.docx", zipped({"word/document.xml": bytes(17 << 20)}), "unpacks to more"),
        ("a.odt", word_file(""), "not an OpenDocument"),
        ("a.epub", epub_file("x", encryption='<a><b URI="book/text/ch%200.xhtml"/></a>'), "copy-protected"),
        ("a.pdf", b"%PDF", "damaged"),
        ("a.pdf", pdf_file([]), "scan"),
        ("a.rtf", b"hello", "not Rich Text"),
        ("a.srt", b"hello", "no lines of times"),
        ("a.csv", b'id,text\n1,"open\n2,b', "Line 2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_are_explained(name, data, message):
    with pytest.raises(InputError, match=message):
        opened(name, data)


TEXT = [
    "<p>",
    "</p>",
    "<b>",
    "</b>",
    "<i>",
    "<br>",
    "<a",
    "<!--",
    "-->",
    "<![",
    "<?",
    "<script>",
    "</",
    "&amp;",
    "&#",
    "&",
    "<",
    ">",
    '"',
    "\r",
    "\n",
    "\n\n",
    "é",
    "🙂",
    "```",
    "`",
    "#",
    "|",
    "---",
    " ",
    "\t",
    ";\n",
    "**",
    "_",
    "[",
    "](x)",
    "![",
    "\\",
    "- ",
    "0:0:1.0 --> 0:0:2.0\n",
    "text",
    " we met ",
    "big",
    "{\\rtf1",
    "\\u-1",
    "\\'e9",
    "}",
]
INNER = [run("we met "), run("big", "<w:b/>"), "<w:r><w:br/></w:r>", "<w:p/>", "<text:s/>", "we met "]
INNER += map(field, ("begin", "separate", "end"))
NAMES = [
    "w:p",
    "w:r",
    "w:t",
    "w:rPr",
    "w:sdt",
    "w:sdtContent",
    "w:hyperlink",
    "w:ins",
    "w:del",
    "text:p",
    "text:span",
]
XML = st.recursive(
    st.sampled_from(INNER),
    lambda inner: st.builds(
        "<{0}>{1}</{0}>{2}".format, st.sampled_from(NAMES), st.lists(inner).map("".join), inner
    ),
    max_leaves=10,
)


def edit_and_save(name, source, choose):
    with suppress(InputError):
        document = opened(name, source)
        assert document.save([]).data == file(name, source).data or name == "a.rtf"
        edges = sorted(choose.draw(st.lists(st.integers(0, len(document.prose)), max_size=6, unique=True)))
        changes = [
            Change(
                start, end, document.prose[start:end], choose.draw(st.sampled_from(["", "big", " we, met "]))
            )
            for start, end in zip(edges[::2], edges[1::2], strict=False)
        ]
        located = document.locate_all(changes)
        assert all(document.original[each.start : each.end] == each.old for each in located)
        assert all(first.end <= second.start for first, second in pairwise(located))
        return document.save(changes, tracked=document.can_track and len(edges) % 2).data


@settings(max_examples=250)
@given(
    st.sampled_from(["html", "md", "csv", "srt", "rtf"]),
    st.lists(st.sampled_from(TEXT)).map("".join),
    st.data(),
)
def test_any_text_is_refused_or_changed_only_where_it_says(ending, source, choose):
    edit_and_save(f"a.{ending}", source, choose)


@settings(max_examples=100)
@given(st.booleans(), XML, st.data())
def test_any_xml_stays_well_formed(is_word, body, choose):
    name, source = ("a.docx", word_file(body)) if is_word else ("a.odt", odt_file(f"<text:p>{body}</text:p>"))
    assert opened(name, edit_and_save(name, source, choose)) is not None
