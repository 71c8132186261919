"""Documents as editors and site generators write them. `@@` marks the only words that may change."""

import pytest

from tests.documents.support import (
    check,
    epub_file,
    field,
    odt_file,
    opened,
    parts,
    run,
    swapped,
    word_file,
)

TRACKED = 'w:id="1" w:author="Editor"'
POST = """---
title: what we purchased then
---
import Chart from './purchased'
export const purchased = true

# What we @@ it

We **@@** it, `we purchased it`, [we purchased it](http://x.org/purchased "we purchased it") \\* &amp;
![purchased](purchased.png) <https://x.org/purchased> and we @@ it.

    we purchased "it

- We @@ it,
  and _we @@ more_.

~~~sh
we purchased it
~~~

> We purchased it,
and we purchased more.

<div>We purchased it.</div>

| item | note |
|---|---|
| we @@ it | we @@ it |

[ref]: http://x.org 'we purchased it'
"""
PAGE = """<!DOCTYPE html><HTML><style>/* we purchased it */</style><script>if (a<b) we purchased it</script>
<!-- we purchased it --><p title="we purchased it" class=x>Tom &amp; &# &#x I <B>@@</B> it&nbsp;here<br>
<p>If 1 < 2 we <i>@@</i> it and <a href=x>we purchased it</a>.
<p>We <b>pur</b>chased it. <span translate=no>we purchased it</span><pre>we <b>purchased</b> it</pre>
<blockquote><p>we purchased it</blockquote><ul><li>We<li>@@ it</ul>@@ &a"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_keeps_its_encoding_and_line_ends(encoding):
    text = "We purchased a café, and it’s cheap.\r\n\r\n\tThe end"
    assert opened("NOTES.TXT", text.encode(encoding)).prose == text
    assert swapped("NOTES.TXT", text.encode(encoding)) == text.replace("purchased", "bought").encode(encoding)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_post(newline):
    check("post.md", POST.replace("\n", newline))


@pytest.mark.parametrize(
    "template",
    [
        "# We purchased it\n\nSee [above](#we-purchased-it), where we @@ it.\n",
        "We @@ it.\0",
        "We :purchased: it, and we @@ it.",
        "It is ``a `purchased` thing``, and we @@ it.",
        "::: purchased\nWe @@ it.\n:::",
        "!!! purchased\n    We @@ it.",
        'See <a href="x">what we purchased</a> or <kbd>we purchased it</kbd>, as we @@ it.',
        "{% highlight sh %}\nwe purchased it\n\nwe purchased it\n{% endhighlight %}\n\nWe @@ it.",
        "See [purchased][] and [purchased][1].\n\n[purchased]: /y\n[1]: /x\n\n[^a]: Then we @@ it.",
    ],
)
def test_markdown(template):
    check("post.md", template)


@pytest.mark.parametrize(
    "template",
    [
        PAGE,
        '<meta charset="iso-8859-1"><p>We @@ it at the caf&eacute;.',
        "<datalist><option>we purchased it</datalist><p>We @@ it.",
        '<html lang="de"><p><i lang="fr">We purchased it</i>, and <i lang="en-GB">we @@ it</i>.',
    ],
)
def test_html(template):
    check("page.html", template)


def control(kind, text):
    return f"<w:sdt><w:sdtPr>{kind}</w:sdtPr><w:sdtContent>{run(text)}</w:sdtContent></w:sdt>"


KEPT, CHANGED = run(" We purchased it. "), run(" We @@ it. ")
QUOTE = '<w:pPr><w:pStyle w:val="Zitat"/>{}</w:pPr>'
BOX = f"<w:r><w:pict><w:txbxContent><w:p>{KEPT}</w:p></w:txbxContent></w:pict></w:r>"
PARAGRAPHS = {
    "hyperlink": f'<w:hyperlink w:anchor="x">{KEPT}</w:hyperlink>{CHANGED}',
    "field": f"{field('begin')}{field('separate')}{KEPT}{field('end')}{CHANGED}",
    "footnote": f'{run("We @@")}<w:r><w:footnoteReference w:id="2"/></w:r>{run(" it.")}',
    "insertion": f"{run('We ')}<w:ins {TRACKED}>{run('@@')}</w:ins>{run(' it.')}",
    "half an insertion": f"{run('We pur')}<w:ins {TRACKED}>{run('chased it.')}</w:ins>",
    "moved away": f"<w:moveFrom {TRACKED}>{run('“We purchased it.')}</w:moveFrom>{CHANGED}",
    "hidden": run("We purchased it.", "<w:vanish/>") + CHANGED,
    "drop-down": control("<w:dropDownList/>", "We purchased it.") + CHANGED,
    "bound to a property": control('<w:dataBinding w:xpath="/title"/>', "We purchased it.") + CHANGED,
    "plain control": control("<w:text/>", "We @@ it."),
    "text box": BOX + CHANGED,
    "translated style": QUOTE.format("") + BOX + KEPT,
    "restyled": QUOTE.format('<w:pPrChange><w:pPr><w:pStyle w:val="Normal"/></w:pPr></w:pPrChange>') + KEPT,
    "based on a quotation": '<w:pPr><w:pStyle w:val="Epigraph"/></w:pPr>' + KEPT,
    "hidden by its style": run("We purchased it.", '<w:rStyle w:val="Answer"/>') + CHANGED,
    "shown again": run("We @@ it.", '<w:vanish w:val="0"/><w:rStyle w:val="Answer"/>'),
    "code": run("purchased", '<w:rFonts w:ascii="Consolas"/>') + CHANGED,
    "typed throughout": run("We @@ it, and so it went on.", '<w:rFonts w:ascii="Courier New"/>'),
    "a font for other scripts": run("@@", '<w:rFonts w:cs="Courier New"/>') + CHANGED,
    "equation": f"{KEPT}<m:oMath><m:r><m:t>x</m:t></m:r></m:oMath>",
}


@pytest.mark.parametrize("name", PARAGRAPHS)
def test_word(name):
    before, after = (
        word_file(PARAGRAPHS[name].replace("@@", word), run(f"Café {word}."))
        for word in ("purchased", "bought")
    )
    assert parts(swapped("report.docx", before)) == parts(after)


def test_opendocument():
    body = """<text:h>We @@ it</text:h><text:p text:style-name="P1">We purchased it.</text:p>
    <text:p>We<text:s/><text:span text:style-name="T1">@@</text:span> &amp; <text:a>purchased it</text:a>
    <text:span text:style-name="T2">purchased</text:span>
    <text:note><text:note-body><text:p>purchased</text:p></text:note-body></text:note>@@</text:p>"""
    before, after = (odt_file(body.replace("@@", word)) for word in ("purchased", "bought"))
    assert parts(swapped("a.odt", before)) == parts(after)
    assert "Footnotes" in opened("a.odt", before).note


def test_a_book_is_read_in_order_and_written_back():
    before, after = (
        epub_file(f"<p>One {word}.</p>", f"<p>Two {word}.</p>") for word in ("purchased", "bought")
    )
    assert opened("a.epub", before).prose == "One purchased.\n\nTwo purchased."
    assert parts(swapped("a.epub", before)) == parts(after)


@pytest.mark.parametrize(
    "template",
    [
        'status,text\r\npurchased,"We @@ it, and said ""so"""\r\npurchased,We @@ it\r\n',
        "Notes\n\nStatus; Review\npurchased; We @@ it, at last\n",
        'a\tb\npurchased\t"We @@ it\nat last"\n',
        "We @@ it",
    ],
)
def test_tables(template):
    check("a.csv", template)


def test_subtitles_read_as_running_prose():
    film = """WEBVTT

NOTE we purchased it

purchased
00:01.000 --> 00:02.000 align:start
<i>so we
@@</i>

00:02.000 --> 00:03.000
{\\an8}it &amp; left [purchased]
- did you

00:20.000 --> 00:21.000
12
"""
    check("a.vtt", film)
    assert opened("a.vtt", film).prose == "so we @@ it & left [purchased]\n\ndid you\n\n12"


def test_rich_text_comes_back_as_text():
    source = rb"{\rtf1\ansi{\fonttbl{\f0 Arial;}}We {\b purchased} a caf\'e9 \u-10179?\u-8638?\par Yes.}"
    assert swapped("a.rtf", source).decode() == "We bought a café 🙂\n\nYes.\n"
    assert opened("a.rtf", source).save([]).name == "a.txt"
