"""Documents read in this process, which is quicker than the sandbox, and small files to read."""

import io
import re
import zipfile

from engine import File
from engine.documents import edits, formats
from engine.documents.document import FileDocument
from engine.documents.edits import Change


def file(name, content):
    return File(name=name, data=content.encode() if isinstance(content, str) else content)


def opened(name, content):
    source = file(name, content)
    return FileDocument(source, formats.read(source))


def swapped(name, content):
    """The file with "bought" for each "purchased" that a word swap may touch."""
    document = opened(name, content)
    changes = [
        Change(*found.span(), found[0], "bought")
        for found in re.finditer("purchased", document.prose)
        if not any(start < found.end() and found.start() < end for start, end in document.protect)
        and not any(found.start() < seam < found.end() for seam in document.seams)
    ]
    return document.save(changes).data


def check(name, template):
    """`@@` marks where "purchased" must change. Every other byte must stay."""
    assert swapped(name, template.replace("@@", "purchased")).decode() == template.replace("@@", "bought")


def rewritten(name, content, new, **options):
    document = opened(name, content)
    return document.save(edits.difference(document.prose, new), **options).data


def zipped(members, compression=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def parts(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def field(step):
    return f'<w:r><w:fldChar w:fldCharType="{step}"/></w:r>'


STYLES = """<w:styles>
<w:style w:styleId="Zitat"><w:name w:val="Quote"/></w:style>
<w:style w:styleId="Epigraph"><w:name w:val="Epigraph"/><w:basedOn w:val="Zitat"/></w:style>
<w:style w:styleId="Answer"><w:name w:val="Answer"/><w:rPr><w:vanish/></w:rPr></w:style>
</w:styles>"""


def word_file(paragraph, footnote=""):
    return zipped(
        {
            "word/document.xml": f"<w:document><w:p>{paragraph}</w:p></w:document>",
            "word/styles.xml": STYLES,
            "word/header1.xml": f"<w:p>{run('We purchased it.')}</w:p>",
            "word/footnotes.xml": f"<w:footnotes><w:p>{footnote}</w:p></w:footnotes>",
        }
    )


def odt_file(body):
    styles = """<office:automatic-styles>
    <style:style style:name="P1" style:parent-style-name="Quotations"/>
    <style:style style:name="T2"><style:text-properties text:display="none"/></style:style>
    </office:automatic-styles>"""
    content = f"<office:document-content>{styles}<office:body>{body}</office:body></office:document-content>"
    return zipped({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content})


def epub_file(*chapters, **others):
    numbers = range(len(chapters))
    items = "".join(
        f'<item id="c{n}" href="text/ch%20{n}.xhtml" media-type="application/xhtml+xml"/>' for n in numbers
    )
    spine = "".join(f'<itemref idref="c{n}"/>' for n in numbers)
    page = '<html><head><title>We purchased it</title><script src="a"/></head><body>{}</body></html>'
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="book/content.opf"/></container>',
            "book/content.opf": f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>",
            **{f"book/text/ch {n}.xhtml": page.format(chapters[n]) for n in reversed(numbers)},
            **{f"META-INF/{name}.xml": text for name, text in others.items()},
        }
    )


def pdf_file(*pages, entries=""):
    """Each page is a list of lines, in which an empty one leaves a gap, or else its own operators."""
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"]
    for lines in pages:
        content = "BT /F1 11 Tf 14 TL 72 760 Td " + " ".join(f"({line}) '" for line in lines) + " ET"
        content = lines if isinstance(lines, str) else content
        objects.append(f"<</Length {len(content)}>>stream\n{content}\nendstream")
        resources = "/MediaBox[0 0 595 842]/Resources<</Font<</F1 3 0 R>>>>"
        objects.append(f"<</Type/Page/Parent 2 0 R{entries}{resources}/Contents {len(objects)} 0 R>>")
    kids = " ".join(f"{number} 0 R" for number in range(5, len(objects) + 1, 2))
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()
