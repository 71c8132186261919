"""Files as they travel between a user and the engine."""

import codecs

from pydantic import BaseModel, ConfigDict

from engine.errors import InputError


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
        return decode(self.data, self.name)


def decode(data: bytes, name: str) -> str:
    """The text of a UTF-8 file, without its byte-order mark. Line ends are left as they are."""
    try:
        return codecs.decode(data, "utf-8-sig")
    except UnicodeDecodeError as error:
        raise not_utf8(name) from error


def not_utf8(name: str) -> InputError:
    return InputError(f"{name} is not UTF-8 text. Save it again with the encoding set to UTF-8.")
