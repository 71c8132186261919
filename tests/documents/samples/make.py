"""Writes the files in this folder from model-written text, with LibreOffice and pdfTeX.

apt-get install libreoffice-writer texlive-latex-base fonts-liberation
python -m tests.documents.samples.make
"""

import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

HERE = Path(__file__).parent

STORY = [
    "The ferry stopped running in the autumn, when the difficult crossing had become too costly for the "
    "company, and the islanders were left to make their own arrangements with the owners of fishing boats.",
    "A committee was formed within the week. It met in the schoolroom, wrote to every official whom it could "
    "think of, and collected enough money to hire a surveyor, who came over on a calm day in November and "
    "walked the whole length of the pier with a hammer and a notebook.",
    "His report was shorter than anyone had feared. The timbers were sound, the steps needed new bolts, and "
    "the channel could be cleared in a fortnight if the weather held and the county would lend its dredger.",
    "Work began after the spring tides, and by midsummer a smaller boat was making two crossings a day. It "
    "carries twelve passengers, the post and a few crates, and it has so far paid for its own fuel.",
]

_OFFICE = """<?xml version="1.0" encoding="UTF-8"?>
<office:document xmlns:office="{0}office:1.0" xmlns:text="{0}text:1.0" xmlns:style="{0}style:1.0"
 xmlns:fo="{0}xsl-fo-compatible:1.0" xmlns:table="{0}table:1.0" xmlns:dc="http://purl.org/dc/elements/1.1/"
 office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.text">
<office:automatic-styles>
<style:style style:name="Hidden" style:family="text"><style:text-properties text:display="none"/>
</style:style><style:style style:name="Up" style:family="text">
<style:text-properties style:text-position="super 58%"/></style:style>
<style:style style:name="Page" style:family="paragraph"><style:paragraph-properties fo:break-before="page"/>
</style:style><style:page-layout style:name="Small"><style:page-layout-properties fo:page-width="12cm"
 fo:page-height="9cm" fo:margin="0.8cm"/><style:header-style><style:header-footer-properties
 fo:margin-bottom="0.5cm"/></style:header-style><style:footer-style><style:header-footer-properties
 fo:margin-top="0.5cm"/></style:footer-style></style:page-layout></office:automatic-styles>
<office:master-styles>{margins}</office:master-styles>
<office:body><office:text>{body}</office:text></office:body></office:document>"""

LETTER = """<text:tracked-changes><text:changed-region text:id="c"><text:deletion><office:change-info>
<dc:creator>Editor</dc:creator><dc:date>2020-01-01T00:00:00</dc:date></office:change-info>
<text:p>never </text:p></text:deletion></text:changed-region></text:tracked-changes>
<text:p>We shall <text:change text:change-id="c"/>sign the lease.<text:span text:style-name="Hidden"> Offer
 half.</text:span> The café opened in 1902<text:span text:style-name="Up">3</text:span> in Łódź.</text:p>
<text:p>The rent<text:note text:note-class="footnote"><text:note-citation>1</text:note-citation>
<text:note-body><text:p>It is due in May.</text:p></text:note-body></text:note> is “fair” — да.</text:p>"""
MARGINS = """<style:master-page style:name="Standard" style:page-layout-name="Small">
<style:header><text:p>Harbour notes</text:p></style:header><style:footer><text:p>Pier Trust, 2 Quay Road
</text:p><text:p>Page <text:page-number/> of <text:page-count/></text:p></style:footer></style:master-page>"""
BILLS = "".join(
    f'<text:p text:style-name="Page">Receipt {number}</text:p><text:p/><text:p>Thank you.</text:p>'
    f"{'<text:p/>' * 44}<text:p>Total paid: {number}0 pounds</text:p>"
    for number in (1, 2, 3)
)

_PROSE = "\n\n".join(STORY)
_SMALL = r"\pdfpagewidth=12cm \pdfpageheight=8cm \hoffset=-2.5cm \voffset=-2.5cm \oddsidemargin=1cm "
_SMALL += r"\topmargin=0.5cm \textwidth=10cm \textheight=4.2cm \headsep=0.6cm "
TEX = {
    "accents": (
        r"\pagestyle{empty}",
        r"\'Emile met Se\~nora M\"uller at the caf\'e, na\"\i ve as a gar\c con, in 1887$^2$ over H$_2$O.",
    ),
    "book": (
        _SMALL + r"\pagestyle{myheadings}\markright{Harbour notes}",
        _PROSE.replace("week.", r"week.\footnote{Some say that it took two.}"),
    ),
    "columns": (r"\twocolumn \textheight=5cm \pagestyle{empty}", _PROSE),
}


def _office(folder, name, endings, body, margins=""):
    source = _OFFICE.format("urn:oasis:names:tc:opendocument:xmlns:", body=body, margins=margins)
    (folder / f"{name}.fodt").write_text(source)
    for ending in endings:
        command = ["soffice", f"-env:UserInstallation={folder.as_uri()}", "--convert-to", ending]
        subprocess.run([*command, "--outdir", HERE, folder / f"{name}.fodt"], check=True)


def main():
    with TemporaryDirectory() as name:
        folder = Path(name)
        _office(folder, "letter", ["rtf", "docx", "odt"], LETTER)
        _office(folder, "receipts", ["pdf"], BILLS)
        _office(folder, "report", ["pdf"], "".join(f"<text:p>{each}</text:p>" for each in STORY * 2), MARGINS)
        for job, (preamble, body) in TEX.items():
            source = rf"\documentclass{{article}}{preamble}\begin{{document}}{body}\end{{document}}"
            (folder / f"{job}.tex").write_text(source)
            subprocess.run(["pdflatex", "-interaction=batchmode", job], cwd=folder, check=True)
            shutil.copy(folder / f"{job}.pdf", HERE)


if __name__ == "__main__":
    main()
