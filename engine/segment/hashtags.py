"""Hashtags in camel case, which people and screen readers can read: `#ThrowbackThursday`."""

import re
from collections.abc import Callable

from engine.segment.lexicon.vocabulary import ExtendedLexicon
from engine.segment.sentences.truecase import capitalised, usual_form

HASHTAG = re.compile(r"(?<![\w/&#])#[^\W\d_]\w*|(?<![\w/&#])#\d+[^\W\d]\w*")


def as_hashtags(text: str, split: Callable[[str], str], vocabulary: ExtendedLexicon) -> str:
    """The text with its hashtags in camel case. If it has none, each line becomes one."""

    def camel_case(found: re.Match[str]) -> str:
        words = re.findall(r"[^\W_]+", re.sub("['’]", "", split(found[0])))
        forms = (usual_form(word, vocabulary) if word.islower() else word for word in words)
        return "#" + "".join(capitalised(form).replace("'", "") for form in forms) if words else found[0]

    return (HASHTAG if HASHTAG.search(text) else re.compile(r"\S(?:.*\S)?")).sub(camel_case, text)
