"""Files as they travel between a user and the engine."""

import codecs

from pydantic import BaseModel, ConfigDict

from engine.errors import InputError

MB = 1 << 20
MAX_SAMPLE_BYTES = 32 * MB
"""How much of a file shows its encoding: all of any upload."""
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp1251")
"""What Notepad and Excel write, in Western and in Cyrillic Windows."""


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
        return decode(self.data, self.name, encoding_of(self.data))


def encoding_of(data: bytes) -> str:
    import chardet

    found = chardet.detect(data, max_bytes=MAX_SAMPLE_BYTES, include_encodings=("ascii", *ENCODINGS))
    return (found["encoding"] or "utf-8").replace("ascii", "utf-8")


def decode(data: bytes, name: str, encoding: str = "utf-8-sig") -> str:
    """Bytes whose encoding is known, as that of JSON and of Python source is."""
    try:
        return codecs.decode(data, encoding)
    except UnicodeDecodeError as error:
        raise not_utf8(name) from error


def not_utf8(name: str) -> InputError:
    return InputError(f"{name} is not UTF-8 text. Save it again with the encoding set to UTF-8.")
