"""The text of a Rich Text file, by striprtf."""

from striprtf.striprtf import rtf_to_text

from engine.documents.layout import Layout
from engine.errors import InputError
from engine.files import File


def read(file: File, layout: Layout) -> None:
    refusal = InputError(f"{file.name} is damaged, or is not Rich Text. Save it again as .rtf or .docx.")
    if b"{\\rtf" not in file.data[:16]:
        raise refusal
    try:
        text = rtf_to_text(file.text(), errors="replace")  # type: ignore[no-untyped-call]
    except (LookupError, ValueError, TypeError, OverflowError) as error:
        raise refusal from error
    # RTF spells an emoji as two surrogates.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    layout.extract("\n\n".join(filter(None, map(str.strip, text.split("\n")))) + "\n")
