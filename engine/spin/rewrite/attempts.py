"""One batch of pieces: write, check, judge, and ask once more with the reason where nothing passed."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import cycle, islice
from typing import NamedTuple

from engine.models.writer.types import Completion, Request, Writer
from engine.problems import Problem
from engine.resources import Resources
from engine.spin.lexicon import Words
from engine.spin.rewrite import voice
from engine.spin.rewrite.facts import Rewrite, problems
from engine.spin.rewrite.judge import Judge, describe
from engine.spin.rewrite.modes import Aim
from engine.spin.rewrite.sentences import Source

UNFINISHED = Problem("unfinished", "", "Reply with the text alone.")
RISKY = Problem("meaning", "", "Stay close to the text: say all that it says, and nothing more.")
MAX_ADVICE = 3


class Candidate(NamedTuple):
    text: str
    risk: float


@dataclass(slots=True)
class Outcome:
    """What came of one piece."""

    passed: list[Candidate] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    """Those of the candidates that failed. If some passed as well, they are only stand-ins."""


def requests(aim: Aim, source: Source, seed: int, count: int, advice: str = "") -> list[Request]:
    """The first of a round is the most careful, and the rest are as free as the mode's last."""
    first, *others = aim.temperatures
    temperatures = [first, *islice(cycle(others), count - 1)]
    return [
        aim.request(
            source.text, temperature, zlib.crc32(ascii((seed, source.text, draw, advice)).encode()), advice
        )
        for draw, temperature in enumerate(temperatures)
    ]


def attempt(
    resources: Resources,
    writer: Writer,
    aim: Aim,
    sources: Sequence[Source],
    seed: int,
    count: int,
    rounds: int = 2,
) -> list[Outcome]:
    """`count` candidates for each piece, and as many again for those that need them."""
    outcomes = [Outcome() for _ in sources]
    for _ in range(rounds):
        due = [pair for pair in zip(sources, outcomes, strict=True) if not pair[1].passed]
        asked = [requests(aim, source, seed, count, _advice(outcome.problems)) for source, outcome in due]
        written = iter(writer.write(aim.prompt, [each for own in asked for each in own]) if due else ())
        for (source, outcome), own in zip(due, asked, strict=True):
            _weigh(resources, writer, aim, source, list(islice(written, len(own))), outcome)
    return [Outcome(each.passed) if each.passed else each for each in outcomes]


def tidied(resources: Resources, aim: Aim, source: Source, answer: str) -> str:
    """The writer's answer as it would be shown."""
    if aim.is_foreign or not aim.restores_voice:
        return answer
    text = voice.in_own_voice(source, answer, resources.get(Words))
    return voice.as_fragment(source.text, text) if aim.locks == "figures" else text


def _weigh(
    resources: Resources,
    writer: Writer,
    aim: Aim,
    source: Source,
    written: Sequence[Completion],
    outcome: Outcome,
) -> None:
    """A copy passes only if no other answer was refused: what that would have changed is still there."""
    sound: dict[str, Completion] = {}
    is_copied = False
    for each in written:
        text = tidied(resources, aim, source, each.text) if each.finished and each.text else ""
        if found := problems(Rewrite(source, text), aim.checks) if text else [UNFINISHED]:
            outcome.problems += found
        elif text == source.text:
            is_copied = True
        elif aim.max_risk is None:
            outcome.passed.append(Candidate(text, 0))
        else:
            sound.setdefault(text, each)
    if sound and aim.max_risk:
        described = describe(resources, aim.name, [(source.text, text) for text in sound])
        for (text, each), features in zip(sound.items(), described, strict=True):
            if (risk := resources.get(Judge).risk(features, writer.identity, each.states)) <= aim.max_risk:
                outcome.passed.append(Candidate(text, risk))
            else:
                outcome.problems.append(RISKY)
    if is_copied and set(outcome.problems) <= {UNFINISHED}:
        outcome.passed.append(Candidate(source.text, 0))


def _advice(found: Sequence[Problem]) -> str:
    return " ".join(list(dict.fromkeys(problem.message for problem in found))[:MAX_ADVICE])
