"""Standard measures of text. Each is a share from 0 to 1."""

import math
import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence, Set
from difflib import SequenceMatcher
from statistics import fmean
from typing import NamedTuple

ORDERS = range(1, 5)


class Edited(NamedTuple):
    source: str
    output: str
    references: Sequence[str]


def mean(values: Iterable[float]) -> float:
    return fmean(list(values) or [0])


def f_score(pairs: Iterable[tuple[Set[Hashable], Set[Hashable]]]) -> float:
    """Micro-averaged F1 over pairs of the right set and the one found."""
    hits = size = 0
    for right, found in pairs:
        hits += len(right & found)
        size += len(right) + len(found)
    return 2 * hits / size if size else 1


def words(text: str) -> list[str]:
    """Scoring has a tokenizer of its own, so that a change to the product's cannot move a figure."""
    return _tokens(text, r"\w+(?:'\w+)*")


def word_retention(pairs: Iterable[tuple[str, str]]) -> float:
    """How many of the sources' words the outputs still have, in order."""
    kept = total = 0
    for source, output in pairs:
        matcher = SequenceMatcher(a=words(source), b=words(output), autojunk=False)
        kept += sum(size for _, _, size in matcher.get_matching_blocks())
        total += len(words(source))
    return kept / total if total else 1


def sari(rows: Sequence[Edited]) -> float:
    """SARI (Xu et al., 2016) at corpus level, with F1 for deletions too."""
    hits: Counter[tuple[str, int]] = Counter()
    sizes: Counter[tuple[str, int]] = Counter()
    for row in rows:
        for order in ORDERS:
            source = _ngrams([row.source] * len(row.references), order)
            output = _ngrams([row.output] * len(row.references), order)
            references = _ngrams(row.references, order)
            for operation, ours, theirs in (
                ("add", Counter(output.keys() - source.keys()), Counter(references.keys() - source.keys())),
                ("keep", source & output, source & references),
                ("delete", source - output, source - references),
            ):
                hits[operation, order] += (ours & theirs).total()
                sizes[operation, order] += ours.total() + theirs.total()
    return mean(2 * hits[key] / size if size else 0 for key, size in sizes.items())


def gleu(rows: Sequence[Edited]) -> float:
    """GLEU (Napoles et al., 2015): BLEU, less the source's n-grams that a reference has corrected."""
    credit: Counter[int] = Counter()
    written: Counter[int] = Counter()
    expected = 0
    for row in rows:
        for reference in row.references:
            expected += len(_tokens(reference))
            for order in ORDERS:
                source, output, right = (_ngrams([t], order) for t in (row.source, row.output, reference))
                uncorrected = sum(count for gram, count in (output & source).items() if gram not in right)
                credit[order] += max((output & right).total() - uncorrected, 0)
                written[order] += output.total()
    if not all(credit[order] for order in ORDERS):
        return 0
    brevity = min(1, math.exp(1 - expected / written[1]))
    return brevity * math.prod(credit[order] / written[order] for order in ORDERS) ** (1 / len(ORDERS))


def chrf(pairs: Sequence[tuple[str, str]]) -> float:
    """chrF (Popović, 2015) of outputs against references: the F2 of n-grams of up to six characters."""
    precisions, recalls = [], []
    for order in range(1, 7):
        grams = [[_character_ngrams(text, order) for text in pair] for pair in pairs]
        shared = sum((output & reference).total() for output, reference in grams)
        precisions.append(shared / max(sum(output.total() for output, _ in grams), 1))
        recalls.append(shared / max(sum(reference.total() for _, reference in grams), 1))
    precision, recall = mean(precisions), mean(recalls)
    return 5 * precision * recall / (4 * precision + recall) if recall else 0


def _character_ngrams(text: str, order: int) -> Counter[str]:
    joined = "".join(text.split())
    return Counter(joined[end - order : end] for end in range(order, len(joined) + 1))


def _tokens(text: str, pattern: str = r"\w+|\S") -> list[str]:
    return re.findall(pattern, text.replace("’", "'").lower())


def _ngrams(texts: Iterable[str], order: int) -> Counter[tuple[str, ...]]:
    return Counter(
        tuple(tokens[end - order : end])
        for tokens in map(_tokens, texts)
        for end in range(order, len(tokens) + 1)
    )
