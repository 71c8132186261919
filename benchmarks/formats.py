"""Reading each format at a usual size and at ten times that, and writing an edit to every paragraph back.

Reading is timed in this process, so the sandbox's fixed cost is given apart.

python -m benchmarks.formats
"""

import json
import re
import time
import tracemalloc
from collections.abc import Callable
from functools import partial

from engine import File
from engine.corpus.reading import Selection, read
from engine.documents import FORMATS, formats
from engine.documents.document import FileDocument
from engine.documents.edits import Change
from engine.documents.opening import open_document
from tests.documents.support import epub_file, file, odt_file, pdf_file, run, word_file

PARAGRAPHS = 300
"""About 28,000 characters, so that ten times as many are near the limit."""
BEFORE, BOLD = "The committee met on Monday and ", "agreed"
AFTER = " that the harbour needs a plan, which the city will pay for."
LINE = BEFORE + BOLD + AFTER
PAGE = f"<p>{BEFORE}<b>{BOLD}</b>{AFTER}</p>\n"
MESSAGE = {"type": "message", "from": "Ann", "text": LINE}

SAMPLES: dict[str, Callable[[int], str | bytes]] = {
    "a.txt": lambda count: f"{LINE}\n\n" * count,
    "a.md": lambda count: f"{BEFORE}**{BOLD}**{AFTER}\n\n" * count,
    "a.html": lambda count: PAGE * count,
    "a.csv": lambda count: "id,text\n" + f'1,"{LINE}"\n' * count,
    "a.docx": lambda count: word_file(f"{run(BEFORE)}{run(BOLD, '<w:b/>')}{run(AFTER)}</w:p><w:p>" * count),
    "a.odt": lambda count: odt_file(f"<text:p>{BEFORE}<text:span>{BOLD}</text:span>{AFTER}</text:p>" * count),
    "a.epub": lambda count: epub_file(*[PAGE * 30] * (count // 30)),
    "a.srt": lambda count: f"1\n00:00:01,000 --> 00:00:02,000\n{BEFORE}<i>{BOLD}</i>\n{AFTER}\n\n" * count,
    "a.rtf": lambda count: "{\\rtf1 " + f"{BEFORE}{{\\b {BOLD}}}{AFTER}\\par " * count + "}",
    "a.pdf": lambda count: pdf_file(*[[BEFORE + BOLD, AFTER, ""] * 15] * (count // 15)),
    "result.json": lambda count: json.dumps({"messages": [MESSAGE] * count}),
    "WhatsApp": lambda count: f"3/1/24, 9:10 AM - Ann: {LINE}\n" * count,
}


def round_trip(source: File) -> None:
    if source.suffix not in FORMATS:
        list(read(Selection([source], 100)))
        return
    document = FileDocument(source, formats.read(source))
    found = re.finditer(f"Monday and {BOLD}", document.prose)
    document.save([Change(*each.span(), each[0], f"{BOLD} on Monday") for each in found])


def seconds(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def megabytes(action: Callable[[], object]) -> float:
    tracemalloc.start()
    action()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main() -> None:
    print(f"| | {PARAGRAPHS} paragraphs: ms | Python's MB | Ten times as many: ms | Python's MB |")
    print("|---|---|---|---|---|")
    for name, sample in SAMPLES.items():
        small, large = (
            partial(round_trip, file(name, sample(count))) for count in (PARAGRAPHS, 10 * PARAGRAPHS)
        )
        small()
        cells = (f"{1000 * seconds(action):.0f} | {megabytes(action):.1f}" for action in (small, large))
        print(f"| `{name.removeprefix('a')}` | {' | '.join(cells)} |", flush=True)
    print(f"\nStarting the sandbox takes {seconds(lambda: open_document(file('a.txt', LINE))):.2f} s.")


main()
