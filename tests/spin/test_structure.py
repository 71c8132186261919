"""Documents as editors and site generators write them. `@@` marks the only words that may change."""

import io
import zipfile

import pytest

from tests.spin.test_files import check, parts, spun

TRACKED = 'w:id="1" w:author="Editor"'
STYLES = (
    '<w:styles><w:style w:type="paragraph" w:styleId="Zitat"><w:name w:val="Quote"/></w:style></w:styles>'
)


@pytest.mark.parametrize(
    "template",
    [
        "We :purchased: it, and we @@ it.",
        "It is ``a `purchased` thing``, and we @@ it.",
        "::: purchased\nWe @@ it.\n:::",
        "!!! purchased\n    We @@ it.",
        'See <a href="x">what we purchased</a> or <kbd>we purchased it</kbd>, as we @@ it.',
        "{% highlight sh %}\nwe purchased it\n\nwe purchased it\n{% endhighlight %}\n\nWe @@ it.",
        "See [we purchased it][] and [what we purchased][1].\n\n[1]: /x\n\n[^a]: Then we @@ it.",
    ],
)
def test_markdown(plain, template):
    check(plain, "post.md", template)


@pytest.mark.parametrize(
    "template",
    [
        '<meta charset="iso-8859-1"><p>We @@ it at the caf&eacute;.',
        "<datalist><option>we purchased it</datalist><p>We @@ it.",
        '<html lang="de"><p><i lang="fr">We purchased it</i>, and <i lang="en-GB">we @@ it</i>.',
    ],
)
def test_html(plain, template):
    check(plain, "page.html", template)


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def control(kind, text):
    return f"<w:sdt><w:sdtPr>{kind}</w:sdtPr><w:sdtContent>{run(text)}</w:sdtContent></w:sdt>"


def field(step):
    return f'<w:r><w:fldChar w:fldCharType="{step}"/></w:r>'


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
}


def word_file(paragraph):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("word/document.xml", f"<w:document><w:p>{paragraph}</w:p></w:document>")
        archive.writestr("word/styles.xml", STYLES)
        for part in ("header1", "footnotes"):
            archive.writestr(f"word/{part}.xml", f"<w:p>{KEPT}</w:p>")
    return data.getvalue()


@pytest.mark.parametrize("name", PARAGRAPHS)
def test_word(plain, name):
    before, after = (word_file(PARAGRAPHS[name].replace("@@", word)) for word in ("purchased", "bought"))
    assert parts(spun(plain, "report.docx", before)) == parts(after)
