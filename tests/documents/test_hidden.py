"""What the page shows is what is read."""

from pathlib import Path

import pytest

from engine import InputError
from tests.documents.support import epub_file, field, odt_file, opened, parts, run, swapped, word_file, zipped

SAMPLES = Path(__file__).parent / "samples"


@pytest.mark.parametrize("name", ["letter.rtf", "letter.docx", "letter.odt"])
def test_a_letter_from_libreoffice(name):
    document = opened(name, (SAMPLES / name).read_bytes())
    assert document.prose.startswith("We shall sign the lease. The café opened in 1902³ in Łódź.\n\nThe rent")
    assert "is “fair” — да." in document.prose
    assert "It is due in May." in document.prose or "Footnotes" in document.note
    assert "Hidden" in document.note
    assert "deleted" in document.note


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (r"a \v b \v0 c \deleted d \plain e", "a c e"),
        (r"a {\mvf b }{\mvt c}", "a c"),
        (r"a{\v\par}b{\deleted\chftn{\footnote\plain c}}", "ab"),
        (r"a{\super\chftn}{\footnote\chftn  b} c{\super\chftn{\*\footnote\chftn  d}}", "a¹ c²\n\n¹ b\n\n² d"),
        (r"{\header a}{\*\atnid b}{\*\annotation c}{\*\unknown d}{\xe e}f", "f"),
        (r'{\field{\*\fldinst HYPERLINK "x"}{\fldrslt a}} b', "a b"),
        (r"{\pict\bin3 }{}}a", "a"),
        (r"a{\shp{\*\shpinst{\sp{\sn x}{\sv 1}}{\shptxt b}}{\shprslt b}}", "a\n\nb"),
        (r"{\info{\upr{\title ?}{\*\ud{\title \u261?}}}}{\upr{?}{\*\ud{\u261?}}}", "ą"),
        (r"\uc2\u233\'65\'65 a{\uc0\u233 b}\u233??", "é aébé"),
        (r"{\fonttbl{\f1\fcharset204 A;}{\f2\fcharset128 B;}}\'e9{\f1\'e4\'e0}{\f2\'82\'a0}", "éдаあ"),
        ("\\ansicpg1250 \\'b9 wo\r\nrd\\\nb\\line c", "ą word\n\nb\nc"),
        (r"a\cell b\cell\row 1{\super st} \{x\} well\_known ex\-tra", "a\tb\n\n1st {x} well-known extra"),
    ],
)
def test_rich_text(body, text):
    assert opened("a.rtf", rf"{{\rtf1\ansi {body}}}").prose == f"{text}\n"


def test_rich_text_that_was_cut_short_is_refused():
    with pytest.raises(InputError, match="damaged"):
        opened("a.rtf", r"{\rtf1 We shall")


CONDITION = f"{field('begin')}{field('begin')}{field('separate')}{run('x')}{field('end')}{field('separate')}"


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.html", "<p hidden>x<p>a <del>x </del>b"),
        ("a.html", '<ul><li style="color:red; display: none"><p>x<li>a b</ul>'),
        ("a.html", '<p>a <span style="visibility:hidden">x</span>&shy;b'),
        (
            "a.odt",
            odt_file(
                '<text:section text:display="none"><text:p>x</text:p></text:section><text:p>a b</text:p>'
            ),
        ),
        (
            "a.odt",
            odt_file('<text:p>x<text:hidden-paragraph text:is-hidden="true"/></text:p><text:p>a b</text:p>'),
        ),
        (
            "a.odt",
            odt_file('<text:p>a <text:hidden-text text:is-hidden="true">x</text:hidden-text>b</text:p>'),
        ),
        (
            "a.odt",
            odt_file('<text:p>a <text:hidden-text text:is-hidden="false">b</text:hidden-text></text:p>'),
        ),
        ("a.docx", word_file(f"{run('a ')}<w:r><w:rPr><w:vanish/></w:rPr><w:br/></w:r>{run('b')}")),
        ("a.docx", word_file(f"{run('a ')}{CONDITION}{run('b')}{field('end')}")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_hidden_text_is_not_read(name, source):
    assert opened(name, source).prose == "a b"


def test_a_footnote_mark_is_no_digit_of_a_year():
    assert opened("a.html", "In 1887<sup>2</sup>, on the 1<sup>st</sup>").prose == "In 1887², on the 1st"


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig", "cp1252"])
def test_a_book_in_another_encoding(encoding):
    def book(word):
        members = parts(epub_file(f"<p>We {word} it at the café, and it’s here.</p>"))
        return zipped({name: data.decode().encode(encoding) for name, data in members.items()})

    assert parts(swapped("a.epub", book("purchased"))) == parts(book("bought"))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("It’s a café.\nIt costs ".encode() + b"\xa35.", "is UTF-8, but line 2"),
        ("He didn’t say what it would cost, so I guessed ".encode() + b"\xa35.", "is UTF-8, but line 1"),
        ("Wieczorem pójdę z tobą nad rzekę, żeby łowić ryby.".encode("cp1250"), "looks like Windows-1250"),
        ("Καλημέρα σας, τι κάνετε σήμερα".encode("cp1253"), "looks like Windows-1253"),
        ("今日はいい天気ですね。散歩に行きましょう".encode("shift_jis"), "not UTF-8"),
    ],
)
def test_text_is_never_garbled(data, message):
    with pytest.raises(InputError, match=message):
        opened("a.txt", data)


@pytest.mark.parametrize("text", ["café", "It costs £5.", "“Hello” — she said…", "José paid 5 €"])
def test_a_few_words_in_the_western_code_page(text):
    assert opened("a.txt", text.encode("cp1252")).prose == text
