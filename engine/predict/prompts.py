"""What the model reads before the writer's text, to put it in mind of a style.

For prose, a heading that places the text in the middle of a page predicts better than sample paragraphs,
whose topics the model would carry on with. These prompts are model-written.
"""

from engine.styles.stored import OpenStyle

_WRITTEN = {
    "blogs": """\
Life, family, books, crafts and other ramblings
Tuesday, March 13, 2012
Posted by me at 9:41 PM

(continued)

""",
    "news": """\
Local news, sports, politics, business, food and entertainment
Published: Thursday, May 3, 2012, 6:15 PM
By Staff Writer

(Story continued from page 1)

[...]

""",
    "twitter": """\
Twitter timeline: random tweets and replies from March 2012
Page 2 of 40

Tweet: Thanks for the follow! Hope to see you at the show tonight

Tweet: ugh why is it so cold in here lol

Tweet: I can't wait for this weekend!!! Gonna be so much fun :)

Tweet: happy birthday girl! love you and miss you so much

Tweet: Good morning everyone! What are your plans for today?

Tweet: haha yeah i know right? thats what i said

Tweet: Great win for the boys tonight. Bring on the playoffs!

Tweet: just got home from work and im already ready for bed

Tweet: If you don't like me, that's your problem not mine. #truth

Tweet: """,
}


def prompt(style: OpenStyle) -> str:
    """A prompt written for the style, or else passages of its own text."""
    return _WRITTEN.get(style.name) or "".join(f"{passage}\n" for passage in style.passages(6, words=25))
