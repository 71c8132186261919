"""The engine's public face: one method per operation, here or on another process or machine."""

from collections.abc import Callable
from functools import partial
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar, cast

from engine import abilities, corpus, erasure, generate, intent, poem, predict, segment, spin, styles
from engine.predict import personal
from engine.resources import Resources, house_library_caches
from engine.settings import Settings

P = ParamSpec("P")
R = TypeVar("R")


class Operation(Generic[P, R]):
    """Makes `function(resources, ...)` a method of `Engine`.

    The annotated types of its arguments and result must fit in JSON, since the call may cross a process.
    """

    def __init__(self, function: Callable[Concatenate[Resources, P], R]) -> None:
        self.function = function
        self.__doc__ = function.__doc__

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, engine: "Engine", owner: type | None = None) -> Callable[P, R]:
        if engine is None:
            return cast(Callable[P, R], self)
        method = partial(engine.run, self)
        method.__doc__ = self.__doc__
        return method


class Engine:
    """Text in, text out. Synchronous and safe to share between threads; models load on first use."""

    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings or Settings()
        self.resources = Resources(self.settings)
        house_library_caches(self.settings.cache_dir)

    def run(self, operation: Operation[..., R], /, *args: Any, **kwargs: Any) -> R:
        """Carry out an operation. An engine that works elsewhere overrides this alone."""
        return operation.function(self.resources, *args, **kwargs)

    abilities = Operation(abilities.abilities)

    learn = Operation(personal.learn)
    is_half_typed = Operation(predict.is_half_typed)
    replies = Operation(predict.replies)
    forget_session = Operation(erasure.forget_session)
    predict = Operation(predict.predict)

    synonyms = Operation(spin.synonyms)
    spin_file = Operation(spin.spin_file)
    spin = Operation(spin.spin)

    rhymes = Operation(poem.rhymes)
    poem_card = Operation(poem.poem_card)
    next_line = Operation(poem.next_line)
    rewrite_line = Operation(poem.rewrite_line)
    amend_poem = Operation(poem.amend_poem)
    poem = Operation(poem.poem)

    segment_file = Operation(segment.segment_file)
    segment = Operation(segment.segment)

    generate = Operation(generate.generate)
    intent = Operation(intent.intent)

    chat_authors = Operation(corpus.chat_authors)
    train = Operation(styles.train)
    delete_styles = Operation(styles.delete_styles)
    stats = Operation(styles.stats)
    styles = Operation(styles.list_styles)


OPERATIONS: dict[str, Operation[..., Any]] = {
    name: member for name, member in vars(Engine).items() if isinstance(member, Operation)
}
