"""The character tagger on the Brown corpus, beside Paul Jeffrey's published network for the same task.

His experiment joins the words of Brown's first eight genres, drops stops and commas, lowers the case, trains
on the first four fifths of the characters and tests on the rest.

python -m benchmarks.tagger
"""

import time
from pathlib import Path
from zipfile import ZipFile

import numpy as np

from bot.core.config import load_config
from engine import Engine
from engine.corpus import catalogue
from engine.segment.tagger.network import tags_of
from engine.segment.tagger.training import train

GENRES = 8
TRAINING_SHARE = 0.8
EPOCHS = 3
PUBLISHED = 94.46


def corpus(path: Path) -> str:
    """In Brown's own tokens, where each mark is a word."""
    with ZipFile(path) as archive:
        listed = archive.read("brown/cats.txt").decode().split()
        samples = sorted(zip(listed[1::2], listed[::2], strict=True))
        genres = sorted({genre for genre, _ in samples})[:GENRES]
        tagged = b" ".join(archive.read(f"brown/{name}") for genre, name in samples if genre in genres)
    text = " ".join(token.rpartition("/")[0] for token in tagged.decode().split())
    return text.replace(".", "").replace(",", "").lower()


def main() -> None:
    resources = Engine(load_config()).resources
    catalogue.get(resources, "brown")
    text = np.frombuffer(corpus(catalogue.folder(resources, "brown") / "brown.zip").encode(), np.uint8)
    spaces = text == ord(" ")
    characters, starts = text[~spaces], np.append(True, spaces[:-1])[~spaces]
    split = int(TRAINING_SHARE * len(characters))
    began = time.process_time()
    network = train(characters[:split], starts[:split], EPOCHS)
    seconds = time.process_time() - began
    right = network.probabilities(characters[split:]).argmax(axis=1) == tags_of(starts)[split:]
    print(f"Trained on {split:,} characters and tested on {len(right):,}.\n")
    print("| Network | Tag accuracy | Training, s of CPU |\n|---|---|---|")
    print(f"| Frostline's tagger | {100 * right.mean():.2f}% | {seconds:.0f} |")
    print(f"| Three dense layers in TensorFlow, as published | {PUBLISHED}% | |")


main()
