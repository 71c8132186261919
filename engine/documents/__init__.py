"""Finding the prose in a file, and writing changes back so that all else stays as it was.

opening      `open_document`: a file in, a `Document` out
sandbox      the child process in which every file is parsed, under limits on time and memory
formats/     one reader for each format
layout       what a reader finds: prose, and where each piece of it stands in the source
document     what a job works on: prose in, changes out, and the saved file
edits        changes by offsets, and the ways to find and show them
formatting   which format new words take, when an edit crosses or moves a bold phrase or a link
splicing     changes to the prose as changes to the markup
lines        keeping a word on every line of a subtitle
reflow       joining hard-wrapped lines, as a PDF has them
"""

FORMATS = (
    *(".txt", ".text", ".md", ".markdown", ".html", ".htm", ".csv", ".tsv"),
    *(".docx", ".odt", ".rtf", ".epub", ".pdf", ".srt", ".vtt"),
)
