"""The verse of a Project Gutenberg book, without its front matter, titles, notes and licence."""

import re

_END = re.compile(r"^\s*(End of the Project Gutenberg|\*\*\* ?END OF|FOOTNOTES$|SOME RECENT POETRY$)", re.M)
_START = re.compile(r"^\*\*\* ?START OF.*$", re.M)
_SECTION_BREAK = re.compile(r"\n{3,}")
_MARKUP = re.compile(r"\[Illustration[^\]]*\]|\[\d+\]|_")
_OPENING_CAPITALS = re.compile(r"^(\W*(?:[AIO] )?)([A-Z][A-Z']+)\b")
_SUBTITLE = re.compile(r"\(_.*_\)|_?Circa \d+_?")
_FRONT_MATTER = re.compile(
    r"CONTENTS|Produced by|By Robert Frost|ROBERT FROST|HENRY HOLT|WHO LEAST|VERMONT AND"
)
_PAGE_NUMBER = re.compile(r" {3,}\d+$", re.M)


def poems(book: str) -> list[str]:
    """Each poem's lines, with a blank line between stanzas."""
    body = _START.split(book, maxsplit=1)[-1]
    if end := _END.search(body):
        body = body[: end.start()]
    found = []
    for section in _SECTION_BREAK.split(re.sub(r" +$", "", body, flags=re.M)):
        if _FRONT_MATTER.search(section) or _PAGE_NUMBER.search(section):
            continue
        lines = [_MARKUP.sub("", line).strip() for line in section.split("\n") if not _is_heading(line)]
        if poem := re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip():
            found.append(_OPENING_CAPITALS.sub(_in_sentence_case, poem))
    return found


def _is_heading(line: str) -> bool:
    """Verse is indented, and has small letters."""
    if not line:
        return False
    return not line.startswith(" ") or line == line.upper() or bool(_SUBTITLE.fullmatch(line.strip()))


def _in_sentence_case(opening: re.Match[str]) -> str:
    before, word = opening.groups()
    return before + (word.lower() if before.endswith(" ") else word.capitalize())
