"""Verse: poems on a topic, rhymes for a word, and a poem as a picture."""

from engine.errors import InputError
from engine.resources import Resources


def poem(resources: Resources) -> None:
    raise NotImplementedError


def poem_card(resources: Resources) -> None:
    raise NotImplementedError


def rhymes(resources: Resources, word: str, top: int = 20) -> list[str]:
    """Perfect rhymes for an English word, commonest first. Some words, such as "orange", have none."""
    from engine.obscenity import is_obscene
    from engine.poem.sounds import Sounds
    from engine.text import words

    if len(found := words(word)) != 1:
        raise InputError("Give one word to rhyme with.")
    sounds = resources.get(Sounds)
    if not (sound := sounds.get(found[0].text.lower().replace("’", "'"))):
        raise InputError(
            "That word is not in the pronouncing dictionary. Check its spelling, or try another."
        )
    return [rhyme for rhyme in sounds.rhymes(sound) if not is_obscene(rhyme)][: max(top, 0)]
