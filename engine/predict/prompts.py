"""What the model reads before the writer's text, to put it in the mind of a style."""

from engine.styles.stored import OpenStyle

_WRITTEN = {
    "blogs": "Tuesday, March 13, 2012\n\n",
    "news": "Published: May 3, 2012\nBy Staff Writer, The Associated Press\n\n",
    "twitter": """Random tweets from 2012:

Thanks for the follow! Hope to see you at the show tonight
ugh why is it so cold in here lol
I can't wait for this weekend!!! Gonna be so much fun :)
happy birthday girl! love you and miss you so much
""",
}


def prompt(style: OpenStyle) -> str:
    return _WRITTEN.get(style.name) or "".join(f"{passage}\n" for passage in style.passages(4, words=30))
