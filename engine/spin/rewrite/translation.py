"""Other languages: translating between them, and correcting or rewording in one."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, partial
from statistics import fmean

from engine.english.frequencies import dictionary
from engine.english.text import words
from engine.errors import InputError
from engine.models.writer.loading import get_writer
from engine.problems import Problem
from engine.resources import Resources
from engine.spin.results import Mode
from engine.spin.rewrite import facts, prompts
from engine.spin.rewrite.facts import Check, Rewrite
from engine.spin.rewrite.modes import MESSAGE, Aim

TELLABLE = ("en", "fr", "es", "de", "it", "pt")
"""The languages that `guess` tells apart."""
CORRECTED = ("fr", "es", "it", "pt")
"""Those that a local writer corrects. In German it changes "du" to "Sie", and it rewords in none."""
MIN_WORDS, MAX_WORDS = 4, 300
"""That a guess rests on."""
MIN_ZIPF, MIN_LEAD = 3.3, 0.4
"""The mean frequency of a text's words in its own language, and by how much that exceeds any other's."""
MIN_LISTED = 0.75
"""The share of its words in the dictionary that makes a text of rare words English."""
OTHER = "other"
_DIGITS = re.compile(r"[1-9]\d*")


def language_code(name: str) -> str:
    """The code of a language that is given by its English name or its code."""
    wanted = " ".join(name.lower().replace("-", "_").split())
    for code, english in _names().items():
        if wanted in (code.lower(), english.lower()):
            return code
    raise InputError(f"I know no language called “{name[:40]}”. Give its English name, such as German.")


def aim(resources: Resources, text: str, to: str, instruction: str) -> Aim:
    writer, name, language = get_writer(resources), _names()[to], to.partition("_")[0]
    source = guess(text)
    known = writer.languages if writer else None
    if known and not {language, source or language} <= set(known):
        *others, last = (_names()[code] for code in known)
        able = f"translate only between {', '.join(others)} and {last}" if others else "write only English"
        raise InputError(f"I can {able}.")
    if source == to:
        raise InputError(f"That is in {name} already. Name the language that you want it in.")
    ask = f"{prompts.TRANSLATE.format(name)} {'; '.join(instruction.splitlines())}".strip()
    checks = _checks(language)
    return Aim("translate", prompts.TRANSLATE_PROMPT, ask, checks, "code", MESSAGE, (0.0,), is_foreign=True)


def own_language(resources: Resources, text: str, mode: Mode) -> str:
    """The text's language, if that is not English and the writer can do this mode in it."""
    if mode not in ("correct", "standard") or not (writer := get_writer(resources)):
        return ""
    if writer.languages is not None and mode != "correct":
        return ""
    code = guess(text) or "en"
    is_able = writer.languages is None or (code in CORRECTED and code in writer.languages)
    return code if code != "en" and is_able else ""


def aim_in(language: str, mode: Mode) -> Aim:
    """Nothing judges the result, since the judge knows only English."""
    name, checks = _names().get(language, "its own language"), _checks(language)
    if mode == "standard":
        ask, checks = prompts.REWORD_IN.format(name), (*checks, facts.uses_other_words)
        return Aim("own", prompts.STANDARD_PROMPT, ask, checks, "quotations", restores_voice=False)
    ask = prompts.CORRECT_IN.format(name)
    return Aim(
        "own",
        prompts.CORRECT_PROMPT,
        ask,
        checks,
        "code",
        MESSAGE,
        (0.0,),
        copy_bonus=1,
        restores_voice=False,
    )


def _checks(language: str) -> tuple[Check, ...]:
    kept = facts.keeps_locked, facts.keeps_currency, facts.adds_no_markup, _keeps_digits, _keeps_its_size
    return *kept, partial(_is_in, language)


def guess(text: str) -> str | None:
    """The language in which the text's words are commonest, or `OTHER`. None if it is too short to tell."""
    from wordfreq import zipf_frequency

    found = [word.text for word in words(text[: 20 * MAX_WORDS])][:MAX_WORDS]
    found = (
        [word for word in found if not word.istitle()] if sum(map(str.islower, found)) >= MIN_WORDS else found
    )
    if len(found) < MIN_WORDS:
        return None
    scores = {code: fmean(zipf_frequency(word, code, "small") for word in found) for code in TELLABLE}
    best, second = sorted(scores, key=scores.__getitem__, reverse=True)[:2]
    if scores[best] < MIN_ZIPF:
        if fmean(word.lower() in dictionary() for word in found) > MIN_LISTED:
            return "en"
        return OTHER if len(found) > 2 * MIN_WORDS or not scores[best] else None
    return best if scores[best] - scores[second] >= MIN_LEAD else None


def _is_in(language: str, rewrite: Rewrite) -> Iterator[Problem]:
    """A language that cannot be told may be taken for its neighbour, so it need only not be the text's."""
    if (found := guess(rewrite.new)) not in TELLABLE or found == language:
        return
    if language in (*TELLABLE, OTHER) or found == guess(rewrite.old):
        yield Problem("language", "", f"Write it in {_names().get(language, 'its own language')}.")


def _keeps_digits(rewrite: Rewrite) -> Iterator[Problem]:
    """Each language writes its separators in its own way, and many count 24 hours to the day."""

    def numbers(text: str) -> Iterable[str]:
        return _DIGITS.findall(re.sub(r"(?<=\d)[.,\s](?=\d{3}\b)", "", text))

    new = set(numbers(rewrite.new))
    for number in dict.fromkeys(numbers(rewrite.old)):
        hour = str((int(number) + 12) % 24) if len(number) <= 2 and int(number) <= 24 else number
        if new.isdisjoint((number, hour)):
            yield Problem("number", number, f"Keep “{number}” in figures.")


def _keeps_its_size(rewrite: Rewrite) -> Iterator[Problem]:
    """In bytes, which differ less between scripts than characters do."""
    shorter, longer = sorted(len(text.encode(errors="replace")) for text in (rewrite.old, rewrite.new))
    if longer > 3 * shorter + facts.MAX_EXTRA:
        yield Problem("length", "", "Give all of the text, and add nothing.")


@cache
def _names() -> dict[str, str]:
    from babel import Locale

    return dict(Locale("en").languages)
