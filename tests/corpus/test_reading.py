import csv
import io
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import InputError
from engine.corpus import reading
from engine.corpus.reading import Findings, Reader, Selection
from tests.documents.support import file, pdf_file, run, word_file, zipped


def read(*sources, **options):
    """In this process, which is quicker than the sandbox."""
    *blocks, _ = reading.read(Selection(sources, 1, **options))
    return "\n".join(blocks).split("\n")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_text_and_tables_as_notepad_and_excel_save_them(encoding):
    line = "Zoë said it’s a “cheap” café – and it is."
    assert read(file("a.txt", f"{line}\r\n".encode(encoding))) == [line]
    for name in ("a.csv", "a.txt"):
        assert read(file(name, f"id\ttext\r\n1\t{line}\r\n".encode(encoding))) == [line]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", "---\ntitle: x\n---\n# One\n\n```\ncode\n```\n\n![a](b.png)**Two** [words](c/d.html)`e`\n"),
        ("a.html", "<script>code</script><h1>One</h1><p><b>Two</b>\n words<pre>code</pre>"),
        (
            "a.srt",
            "1\n0:00:01,000 --> 0:00:02,000\n<i>One</i>\n\n2\n0:00:09,000 --> 0:00:10,000\nTwo\nwords\n",
        ),
        ("a.docx", word_file(run("One"), footnote=run("Two words"))),
        ("a.pdf", pdf_file(["One"], ["", "", "Two words"])),
    ],
    ids=lambda value: value if str(value).startswith("a.") else "",
)
def test_only_a_documents_prose_is_learned(name, content):
    assert read(file(name, content)) == ["One", "Two words"]
    assert read(file("a.zip", zipped({name: content, "scan.pdf": pdf_file([])}))) == ["One", "Two words"]


@pytest.mark.parametrize("content", ["año\ndos", "\ufeffaño\r\ndos\r\n", "año\rdos\r"])
def test_text_files(content):
    assert read(file("a.txt", content)) == ["año", "dos"]


def test_a_stray_nul_is_no_reason_to_refuse():
    assert read(file("a.txt", "one stray\0 byte")) == ["one stray\0 byte"]


def test_a_very_long_line_is_cut_between_words(monkeypatch):
    monkeypatch.setattr(reading, "BLOCK", 16)
    blocks = read(file("a.txt", "seven letters " * 50))
    assert max(map(len, blocks)) < 64
    assert " ".join(blocks).split() == ["seven", "letters"] * 50


@pytest.mark.parametrize(
    "content",
    [
        'text,label\n"Hot, dry",sun\nWet,rain\n',
        "\ufeffLabel;TEXT\r\nsun;Hot, dry\r\n;\r\n\r\nrain;Wet\r\n",
        'Weather notes,,\n,,\nid, Text , Category\n1, "Hot, dry", sun\n2, Wet, rain\n',
        "sep=;\ntext;label;\nHot, dry;Sun ;\ntext;label;\nWet;rain\n",
        "Text\n\ntext\tlabel\nHot, dry\tsun\nWet\train",
    ],
)
def test_tables_as_people_save_them(content):
    assert read(file("a.CSV", content)) == ["Hot, dry", "Wet"]
    assert read(file("a.csv", content), label="SUN") == ["Hot, dry"]


def test_a_table_of_one_column_needs_no_quotes():
    assert read(file("a.csv", "text\nHot, dry; still\nA comment, text, and more")) == [
        "Hot, dry; still",
        "A comment, text, and more",
    ]


def test_named_columns():
    table = file("a.csv", "Wer,Satz\nich,Hallo\ndu,Tag")
    assert read(table, column="satz", label_column="wer", label="du") == ["Tag"]


@given(st.lists(st.text('ab ,;"\t\n', min_size=1).map("x{}x".format), min_size=1), st.sampled_from(",;\t|"))
def test_whatever_a_csv_writer_wrote_is_read_back(cells, delimiter):
    table = io.StringIO()
    csv.writer(table, delimiter=delimiter).writerows([("id", "text"), *enumerate(cells)])
    assert "\n".join(read(file("a.csv", table.getvalue()))) == "\n".join(cells)


@given(st.sampled_from(["a.csv", "a.json", "a.zip", "a.txt"]), st.binary() | st.text('text,;"\n\0[]{}:'))
def test_any_bytes_give_text_or_a_clear_refusal(name, content):
    with suppress(InputError):
        assert all(isinstance(line, str) for line in read(file(name, content)))


@given(st.integers(0, 130), st.integers(0, 255))
def test_a_damaged_zip_is_refused_or_read_right(place, value):
    data = bytearray(zipped({"a.txt": "one two three four five six"}))
    data[place] = value
    with suppress(InputError):
        assert read(file("a.zip", bytes(data))) == ["one two three four five six"]


def test_folders_and_zips_skip_clutter_and_label_by_folder(tmp_path):
    members = {"b/1.txt": "bee", "a/1.md": "ay", "a/x.jpg": "?", ".git/HEAD": "?", "__MACOSX/a/1.md": "?"}
    for name, content in members.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    for source in (tmp_path, file("a.zip", zipped(members))):
        reader = Reader(Selection([source], 1))
        assert list(reader) == ["ay\nbee"]
        assert reader.findings.skipped == ["a/x.jpg"]
        assert read(source, label="b") == ["bee"]


def test_sampling_repeats():
    source = file("a.txt", "\n".join(map(str, range(1000))))
    first, second = (list(Reader(Selection([source], 1), sample=0.25)) for _ in range(2))
    assert 200 < len(first[0].split()) < 300
    assert first == second
    with pytest.raises(InputError, match="`sample`"):
        Reader(Selection([source], 1), sample=0)


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.txt", bytes(range(256)) * 2, {}, "a.txt is not UTF-8"),
        ("a.xlsx", "PK", {}, "kind that cannot be read"),
        ("a.pdf", pdf_file([]), {}, "scan"),
        ("a.csv", "x,y\n1,2", {}, "no column headed “text”"),
        ("a.csv", "text,text\n1,2", {}, "two columns"),
        ("a.csv", "text,label\nok,a\nHot, dry,sun", {}, "Line 3 of a.csv has more cells"),
        ("a.csv", 'text,label\n"open,a\nb,c', {}, "row at line 2"),
        ("a.csv", "text,label\nok,sun", {"label": "snow"}, "Use one of: sun"),
        ("a.csv", "text,id\nok,1", {"label": "snow"}, "label_column"),
        ("a.json", '{"messages": [', {}, "not a whole Telegram export"),
        ("a.json", '{"other": 1}', {}, "not a whole Telegram export"),
        ("a.json", '{"messages": [{"role": "user", "content": "Hi"}]}', {}, "not a whole Telegram export"),
        ("a.zip", "text", {}, "not a zip"),
        ("a.zip", zipped({"a.jpg": ""}), {}, "nothing to read"),
        ("a.zip", zipped({"a.txt": " " * 600_000, "b.txt": " " * 600_000}), {}, "more than 1 MB"),
        ("a.zip", zipped({"a.txt": "a"}, zipfile.ZIP_BZIP2), {}, "unusual compression"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(name, content, options, message):
    with pytest.raises(InputError, match=message):
        read(file(name, content), **options)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.txt: No such file"):
        read(tmp_path / "absent.txt")


def test_half_an_emoji_and_a_name_in_no_encoding_cross_the_sandbox(tmp_path):
    message = r'{"type": "message", "from": "Ann \ud83d", "text": "see you \ud83d"}'
    (tmp_path / "result.json").write_text(f'{{"messages": [{message}]}}')
    (tmp_path / "sn\udcf6.txt").write_text("snow")
    (tmp_path / "sn\udcf6.jpg").touch()
    reader = Reader(Selection([tmp_path], 1))
    assert list(reader) == ["see you ?\nsnow"]
    assert reader.findings == Findings([r"sn\udcf6.jpg"], {"Ann ?": 3})
