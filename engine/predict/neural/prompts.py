"""What the model reads before the writer's text, to put it in mind of a style.

For prose, a heading that places the text in the middle of a page predicts better than sample paragraphs,
whose topics the model would carry on with. A recent date suits present-day text, and costs
little on older text.
Messages are best shown as unrelated examples: after a dialogue, the model expects an answer to its last line.
These prompts are model-written, and `evaluation.predict.prompts` compares them.
"""

from engine.styles.stored import OpenStyle

WRITTEN = {
    "chat": """\
Random example sentences in everyday spoken English, for translation practice

1. "Sure, no problem. What time should I come?"
2. "I'm afraid I can't make it tonight."
3. "Could you tell me how much it costs?"
4. "Oh, that's too bad. I hope you feel better soon."
5. "Yes, but we don't have much time."
6. "Thanks for letting me know. I'll call you after work."
7. "Well, I think you should talk to her first."
8. "Do you want anything from the store?"
9. "It's on the second floor, next to the elevator."
10. "That sounds great! I've never been there before."
11. \"""",
    "blogs": """\
Life, family, books, crafts and other ramblings
Tuesday, March 14, 2023
Posted by me at 9:41 PM

(continued)

""",
    "news": """\
Local news, sports, politics, business, food and entertainment
Published: Thursday, May 4, 2023, 6:15 PM
By Staff Writer

(Story continued from page 1)

[...]

""",
    "twitter": """\
Twitter timeline: random tweets and replies from March 2023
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
    written = None if style.trained else WRITTEN.get(style.name)
    return written or "".join(f"{passage}\n" for passage in style.passages(6, words=25))
