from pathlib import Path

import pytest

from bot.fronts.cli.paths import check_output, file_named_by
from bot.fronts.local import write_file
from engine import InputError


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a.txt", "b.txt", "my report.docx", "letter.md", "page.html", "script.py", "NOTES"):
        Path(name).write_text("mine")
    Path("blob").write_bytes(b"\0\1")


@pytest.mark.parametrize("words", [["a.txt"], ["my report.docx"], ["my", "report.docx"], ["NOTES"]])
def test_a_file_is_found(words):
    assert file_named_by(words, None) == Path(" ".join(words))


@pytest.mark.parametrize(
    "text",
    [
        "thequickbrownfox",
        "expertsexchange.com",
        "https://example.org/bigdog.html",
        "We met on Monday, and I have since sent you all of it in report.docx",
        "word " * 2000,
    ],
)
def test_text_stays_text(text):
    assert file_named_by([text], None) is None


@pytest.mark.parametrize(
    ("words", "output", "message"),
    [
        (["my big report.docx"], None, "no such file"),
        (["gone.pdf"], None, "no such file"),
        (["a.txt", "b.txt"], None, "one file at a time"),
        (["a.txt", "new.txt"], None, "one file at a time"),
        (["letter.mf"], "a.txt", "no such file"),
        (["leter"], "a.txt", "no such file"),
    ],
)
def test_a_mistyped_name_is_never_taken_for_text(words, output, message):
    with pytest.raises(InputError, match=message):
        file_named_by(words, output and Path(output))


@pytest.mark.parametrize(
    ("output", "ending"),
    [
        ("my report.docx", ".txt"),
        ("page.html", ".txt"),
        ("script.py", ".txt"),
        ("blob", ".txt"),
        ("a.txt", ".docx"),
        ("NOTES", ".png"),
        ("new.docx", ".txt"),
    ],
)
def test_an_answer_never_takes_the_place_of_another_kind(output, ending):
    with pytest.raises(InputError, match="another kind"):
        check_output(Path(output), ending)


@pytest.mark.parametrize(
    ("output", "ending"), [("a.txt", ".md"), ("NOTES", ".txt"), ("page.html", ".htm"), ("new", ".png")]
)
def test_the_same_kind_is_replaced(output, ending):
    check_output(Path(output), ending)
    write_file(Path(output), b"new")
    assert Path(output).read_bytes() == b"new"


def test_replacing_keeps_the_link_and_the_mode():
    Path("a.txt").chmod(0o640)
    Path("link.txt").symlink_to("a.txt")
    write_file(Path("link.txt"), b"new")
    assert (Path("a.txt").read_bytes(), Path("a.txt").stat().st_mode & 0o777) == (b"new", 0o640)
