"""A small mirror with the catalogue's layouts and our own words."""

from engine import Engine, Settings
from engine.corpus.catalogue import CATALOGUE
from tests.corpus.test_reading import zipped

BOOK = """\ufeffThe Project Gutenberg EBook of Field Notes
    This indented line belongs to the header.
*** START OF THIS PROJECT GUTENBERG EBOOK FIELD NOTES ***



Produced by a volunteer
  and the rest of a team



CONTENTS

    The Pump
        He goes for water.



The Pump

    THE pump had frozen in the night,[1]
    And _someone_ had to thaw it.

    I took the kettle and a light.



          THE LATCH
       (_For a friend_)


  I LIFT the latch and let it fall.
     *     *     *



          FOOTNOTES

[1]See the other
    Poem.

*** END OF THIS PROJECT GUTENBERG EBOOK FIELD NOTES ***
    This indented line belongs to the licence.
""".replace("\n", "\r\n")

ZIPS = {
    "bbc-fulltext.zip": {
        "bbc/README.TXT": "About these files",
        "bbc/sport/001.txt": b"Cup joy\n\nThe striker cost \xa35m and scored twice.\n",
        "bbc/sport/002.txt": b"Cup joy\n\nThe striker cost \xa35m and scored twice.\n",
        "bbc/tech/001.txt": "Chip news\n\nThe phone sold well.\n",
    },
    "brown.zip": {
        "brown/cats.txt": "ca01 news\n",
        "brown/ca01": "\n\tShe/pps asked/vbd ,/, ``/`` Is/bez 1/2/cd enough/ap ''/'' ?/. ?/.\n\nNo/rb ./.\n",
    },
    "Coursera-SwiftKey.zip": {
        "final/de_DE/de_DE.blogs.txt": "wir lieben Kuchen\n",
        "final/en_US/en_US.blogs.txt": "we love quinces\r\n" * 3,
        "final/en_US/en_US.news.txt": "we love budgets\r\n" * 3,
        "final/en_US/en_US.twitter.txt": "we love naps\r\n" * 3 + "a stray\0 byte",
    },
}


def fill(folder):
    folder.mkdir(exist_ok=True)
    for download in CATALOGUE["frost"].downloads:
        (folder / download.name).write_bytes(BOOK.encode())
    for name, members in ZIPS.items():
        (folder / name).write_bytes(zipped(members))
    return folder


def engine_in(folder, mirror=None, **settings):
    """An engine with a cache and data of its own. Its mirror is `folder/mirror`, unless given."""
    corpora = {"mirror": mirror or str(folder / "mirror")}
    return Engine(Settings(data_dir=folder / "data", cache_dir=folder / "cache", corpora=corpora, **settings))
