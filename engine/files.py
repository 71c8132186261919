"""Files as they travel between a user and the engine."""

import codecs

from pydantic import BaseModel, ConfigDict

from engine.errors import InputError

MB = 1 << 20
MAX_SAMPLE_BYTES = 32 * MB
"""How much of a file shows its encoding: all of any upload."""
UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
CODE_PAGES = ("cp1252", "cp1251")
"""What Notepad and Excel call ANSI, in Western and in Cyrillic Windows."""
_REFUSED = (
    *("cp1250", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp1258", "cp874", "mac-roman"),
    *("iso8859-2", "koi8-r", "cp932", "euc-jp", "cp949", "gb18030", "big5"),
)
"""Candidates too, or else a file in one of them would pass for one of ours."""


class File(BaseModel):
    """A named file in memory. In JSON, `data` is base64."""

    model_config = ConfigDict(frozen=True, val_json_bytes="base64", ser_json_bytes="base64", defer_build=True)

    name: str
    data: bytes

    @property
    def suffix(self) -> str:
        """The name's ending in lower case, with its dot."""
        _, dot, ending = self.name.rpartition(".")
        return f".{ending.lower()}" if dot else ""

    def text(self) -> str:
        """The file as an editor shows it, without a byte-order mark. Line ends are left as they are."""
        return decode(self.data, self.name, encoding_of(self.data, self.name))


def encoding_of(data: bytes, name: str) -> str:
    """chardet's best guess, if it is an encoding that we take."""
    import chardet

    candidates = ("ascii", *UNICODE, *CODE_PAGES, *_REFUSED)
    found = chardet.detect(data, max_bytes=MAX_SAMPLE_BYTES, include_encodings=candidates)["encoding"]
    guess = codecs.lookup(found or "utf-8").name.replace("ascii", "utf-8")
    if guess in UNICODE:
        return guess
    # chardet takes about half of the UTF-8 files that have one stray byte for Windows-1252.
    as_utf8 = data.decode(errors="replace")
    stray = as_utf8.count("\ufffd")
    if stray and 2 * (len(as_utf8) - len(as_utf8.encode("ascii", "ignore")) - stray) >= stray:
        line = as_utf8.count("\n", 0, as_utf8.index("\ufffd")) + 1
        raise InputError(
            f"{name} is UTF-8, but line {line} has a character that is not. Retype or remove it."
        )
    for code_page in CODE_PAGES:  # Code pages share many letters, and then the guess makes no difference.
        if data.decode(code_page, "replace") == data.decode(guess, "replace"):
            return code_page
    raise InputError(
        f"{name} is not UTF-8 text; it looks like {found}. Save it again with the encoding set to UTF-8."
    )


def decode(data: bytes, name: str, encoding: str = "utf-8-sig") -> str:
    """Bytes whose encoding is known, as that of JSON and of Python source is."""
    try:
        return codecs.decode(data, encoding)
    except UnicodeDecodeError as error:
        raise not_utf8(name) from error


def not_utf8(name: str) -> InputError:
    return InputError(f"{name} is not UTF-8 text. Save it again with the encoding set to UTF-8.")
