import codecs
import io
import zipfile

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import File, InputError
from engine.documents import edits
from engine.errors import TooLargeError

# Between one "purchased" and the next, since a word is not brought in twice close together.
PAUSE = "And so it went on. " * 17


def spun(plain, name, source):
    data = source if isinstance(source, bytes) else source.encode()
    return plain.spin_file(File(name=name, data=data), seed=0).versions[0].file.data


def check(plain, name, template):
    """`@@` marks where "purchased" must change. Every other byte must stay."""
    template = template.replace("@@", f"@@ it. {PAUSE}We had")
    assert spun(plain, name, template.replace("@@", "purchased")).decode() == template.replace("@@", "bought")


def test_text_keeps_its_mark_and_line_ends(plain):
    source = codecs.BOM_UTF8 + "We purchased a café.\r\n\r\n\tThe end 🙂".encode()
    assert spun(plain, "NOTES.TXT", source) == source.replace(b"purchased", b"bought")


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_markdown(plain, newline):
    template = """---
title: what we purchased then
---
# What we @@ it

We **@@** it, `we purchased it`, [we purchased it](http://x.org/purchased "we purchased it").

    we purchased "it

- We @@ it

~~~sh
we purchased it
~~~

> We purchased it,
and we purchased more.

| item | note |
|---|---|
| it | we @@ it |

[ref]: http://x.org 'we purchased it'
"""
    check(plain, "post.md", template.replace("\n", newline))


def test_a_heading_that_links_point_at_stays(plain):
    check(plain, "post.md", "# We purchased it\n\nSee [above](#we-purchased-it), where we @@ it.\n")


def test_html(plain):
    check(
        plain,
        "page.html",
        """<!DOCTYPE html><HTML><style>/* we purchased it */</style><script>if (a<b) we purchased it</script>
<!-- we purchased it --><p title="we purchased it" class=x>Tom &amp; &# &#x I <B>@@</B> it&nbsp;here<br>
<p>He said &ldquo;we <i>purchased</i> it&#8221; and <a href=x>we purchased it</a>.
<p>We <b>pur</b>chased it. <span translate=no>we purchased it</span><pre>we <b>purchased</b> it</pre>
<blockquote><p>we purchased it</blockquote><ul><li>We<li>@@ it</ul>""",
    )


MARKUP = '<p>,</p>,<b>,</b>,<a,<!--,-->,<![,<?,<script>,</,&amp;,&#,&,<,>,",\r,\n,é,🙂,```,#,|,---, '
PIECES = [*MARKUP.split(","), " we purchased it ", " a huge ", "purchased"]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES)).map("".join), st.sampled_from(["a.html", "a.md"]))
def test_any_markup_changes_only_where_it_says(plain, source, name):
    try:
        result = plain.spin_file(File(name=name, data=source.encode()), seed=0)
    except InputError as error:
        assert "markup" in str(error)  # noqa: PT017
        return
    assert all(source[change.start : change.end] == change.old for change in result.changes)
    assert result.versions[0].file.data.decode() == edits.apply(source, result.changes)


def saved(document):
    data = io.BytesIO()
    document.save(data)
    return data.getvalue()


def parts(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_docx_keeps_its_runs_styles_and_other_parts(plain):
    document = docx.Document()
    split = document.add_paragraph()
    for text in ("Tom & I pur", "ch", "ased it. "):
        split.add_run(text)
    split.add_run("Perhaps").bold = True
    split.add_run(f" not. {PAUSE}")
    document.add_paragraph("We purchased it.", style="Quote")
    document.add_paragraph().add_run("we purchased it").font.name = "Consolas"
    styled = document.add_paragraph("We pur")
    styled.add_run("chased it.").italic = True
    document.add_table(1, 1).cell(0, 0).text = "They purchased\tit."
    source = saved(document)

    data = spun(plain, "report.docx", source)
    result = docx.Document(io.BytesIO(data))
    first, *others = result.paragraphs
    assert first.text.startswith(("Tom & I bought it. Maybe not.", "Tom & I bought it. Possibly not."))
    assert [run.text for run in first.runs if run.bold] in (["Maybe"], ["Possibly"])
    assert [each.text for each in others] == ["We purchased it.", "we purchased it", "We purchased it."]
    assert result.tables[0].cell(0, 0).text == "They bought\tit."
    before, after = parts(source), parts(data)
    assert list(before) == list(after)
    assert [name for name in before if before[name] != after[name]] == ["word/document.xml"]


def zipped(name, data):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, data)
    return packed.getvalue()


@pytest.mark.parametrize(
    ("name", "data", "error", "message"),
    [
        ("a.docx", b"not a zip", InputError, "not a Word document"),
        ("a.docx", zipped("notes.txt", "hello"), InputError, "not a Word document"),
        ("a.docx", zipped("word/document.xml", bytes(17 << 20)), TooLargeError, "unpacks to more"),
        ("a.txt", b"word " * 70_000, TooLargeError, "limit is 300,000"),
        ("a.txt", "café".encode("latin-1"), InputError, "UTF-8"),
        ("a.pdf", b"%PDF", InputError, "Send one of"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_are_explained(plain, name, data, error, message):
    with pytest.raises(error, match=message):
        spun(plain, name, data)
