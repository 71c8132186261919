"""PDFs from LibreOffice and pdfTeX, and pages drawn to order."""

import textwrap

import pytest

from tests.documents.samples.make import HERE, STORY
from tests.documents.support import opened, pdf_file

LINES = textwrap.wrap(" ".join(STORY), 80, break_on_hyphens=False)


def sample(name):
    return opened(name, (HERE / name).read_bytes())


def at(x, y, text, size=11, state=""):
    return f"q {state} BT /F1 {size} Tf {x} {y} Td ({text}) Tj ET Q "


def column(lines, x=72, top=740):
    return [at(x, top - 14 * row, line) for row, line in enumerate(lines)]


def read(*pages, **options):
    return opened("a.pdf", pdf_file(*map("".join, pages), **options))


def test_accents_and_raised_marks():
    text = "Émile met Señora Müller at the café, naïve as a garçon, in 1887² over H₂O.\n"
    assert sample("accents.pdf").prose == text


def test_a_book_loses_its_headers_and_its_footnote_interrupts_nothing():
    document = sample("book.pdf")
    paragraphs = [STORY[0], STORY[1].replace("week.", "week.¹"), "¹ Some say that it took two.", *STORY[2:]]
    assert document.prose == "\n\n".join(paragraphs) + "\n"
    assert "Harbour notes" in document.note


@pytest.mark.parametrize(("name", "copies"), [("columns.pdf", 1), ("report.pdf", 2)])
def test_prose_runs_on_across_columns_and_pages(name, copies):
    assert sample(name).prose.split() == " ".join(STORY * copies).split()


def test_numbered_lines_at_a_pages_ends_are_no_headers():
    document = sample("receipts.pdf")
    receipts = [f"Receipt {number}\n\nThank you.\n\nTotal paid: {number}0 pounds" for number in (1, 2, 3)]
    assert (document.prose, document.note) == ("\n\n".join(receipts) + "\n", "")


@pytest.mark.parametrize(
    ("y", "size", "pattern", "first", "kept"),
    [
        (40, 11, "{}", 1, False),
        (40, 11, "- {} -", 17, False),
        (800, 9, "Harbour notes | {}", 1, False),
        (800, 9, "Harbour notes", 1, False),
        (40, 11, "{}", 1887, True),
        (780, 11, "Question {}", 1, True),
        (780, 11, "{}. Findings", 1, True),
        (780, 11, "Invoice {}", 1041, True),
        (100, 9, "Figure {}", 1, True),
        (780, 18, "Findings", 1, True),
        (400, 11, "Signed for the trust", 1, True),
    ],
)
def test_only_furniture_is_removed(y, size, pattern, first, kept):
    lines = [pattern.format(first + page) for page in range(3)]
    document = read(*([*column(LINES[3 * page :][:3]), at(72, y, lines[page], size)] for page in range(3)))
    assert [line in document.prose for line in lines] == [kept] * 3
    assert bool(document.note) != kept


def test_letters_that_are_alike_keep_their_greeting():
    assert read(*[[at(72, 770, "Dear member,"), *column(LINES)]] * 3).prose.count("Dear member,") == 3


@pytest.mark.parametrize(("x", "step"), [(40, 1), (40, 5), (540, 1)])
def test_line_numbers_are_left_out(x, step):
    lines = textwrap.wrap(" ".join(STORY), 50, break_on_hyphens=False)
    numbers = column([row if row % step == 0 else "" for row in range(1, len(lines) + 1)], x)
    document = read([number + line for number, line in zip(numbers, column(lines), strict=True)])
    assert document.prose.split() == " ".join(STORY).split()
    assert "line numbers" in document.note


def test_a_table_keeps_its_numbers_and_its_rows():
    rows = [[1, "new bolts for the steps", "Paid in May"], [2, "hire of the dredger", "Due in June"]]
    rows += [[3, "paint for the rails", "Paid in June"], [4, "fuel for the boat", "Due in July"]]
    page = [
        at(x, 700 - 14 * row[0], cell) for row in rows for x, cell in zip((72, 100, 300), row, strict=True)
    ]
    assert read(page).prose.split() == " ".join(str(cell) for row in rows for cell in row).split()


@pytest.mark.parametrize("count", [2, 3])
def test_columns_that_are_stored_row_by_row(count):
    lines = textwrap.wrap(" ".join(STORY), 30, break_on_hyphens=False)
    depth = len(lines) // count + 1
    page = [at(40, 780, "A title that is long enough to run across every one of the columns on the page", 14)]
    for row in range(depth):
        page += [at(40 + 180 * place, 750 - 14 * row, line) for place, line in enumerate(lines[row::depth])]
    assert read(page).prose.partition("\n\n")[2].split() == " ".join(STORY).split()


@pytest.mark.parametrize(
    "hidden",
    [
        at(72, 600, "Offer a half.", state="1 g"),
        at(72, 600, "Offer a half.", state="3 Tr"),
        at(72, 600, "Offer a half.") + "60 590 200 30 re f ",
        at(72, 900, "Offer a half."),
        at(72, -50, "Offer a half."),
        at(700, 600, "Offer a half."),
    ],
)
def test_what_cannot_be_seen_is_not_read(hidden):
    document = read([at(72, 700, "We shall sign."), hidden])
    assert (document.prose, document.note) == ("We shall sign.\n", "Hidden text was not read.")


@pytest.mark.parametrize(
    "page",
    [
        "60 590 200 30 re f " + at(72, 600, "We shall sign.", state="1 g"),
        "q 595 0 0 842 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID z EI Q "
        + at(72, 600, "We shall sign.", state="3 Tr"),
        at(72, 600, "We shall sign.", size=3, state="0.8 g"),
    ],
    ids=["white on black", "a scan's text", "small and pale"],
)
def test_what_can_be_seen_is_read(page):
    assert read([page]).prose == "We shall sign.\n"


@pytest.mark.parametrize("turn", ["", "0 1 -1 0 842 0 cm "])
def test_a_page_on_its_side(turn):
    page = [turn, *column(LINES, top=500)]
    assert read(page, entries="/Rotate 90").prose.split() == " ".join(STORY).split()


def test_what_was_typed_into_a_form_is_read():
    value = at(2, 4, "Yes, please")
    look = f"9 0 obj\n<</Subtype/Form/BBox[0 0 200 20]/Resources<</Font<</F1 3 0 R>>>>/Length {len(value)}>>"
    field = "/Annots[<</Subtype/Widget/FT/Tx/Rect[72 600 272 620]/AP<</N 9 0 R>>>>]"
    source = pdf_file(["Will you come?"], entries=field)
    source = source.replace(b"trailer", f"{look}stream\n{value}\nendstream\nendobj\ntrailer".encode())
    assert opened("a.pdf", source).prose == "Will you come?\n\nYes, please\n"
