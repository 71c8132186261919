import json
import re

import pytest

from bot.core.conversation import Conversation
from bot.fronts.local import LOCAL_USER
from engine import Engine, File, InputError, Style
from engine.predict.neural.kv_cache import KvCache
from engine.styles.cache import open_style
from tests.corpus.mirror import fill
from tests.corpus.test_chats import EXPORT

DIARY = File(name="diary.txt", data=b"We walked to the lighthouse.\n" * 3)


@pytest.fixture
def engine(config):
    return Engine(config)


def selected(chat):
    return [button.label for button in chat.buttons if button.selected]


def test_choosing_a_style(chat):
    chat.say("/style")
    assert selected(chat) == ["default"]
    chat.press("news")
    assert selected(chat) == ["news"]
    assert chat.say("/style Twitter").current == chat.say("/style").current == "twitter"
    with pytest.raises(InputError, match="Use one of: chat, blogs, news"):
        chat.say("/style nonesuch")
    assert chat.say("/style default").current == "default"


def test_a_private_style_from_upload_to_deletion(chat):
    assert chat.say("/train Diary", DIARY).text == "“diary” is now your style. I learnt it from 15 words."
    assert chat.say("/predict method=kneser-ney to the").words[0].word == "lighthouse"
    chat.say("/style")
    chat.press("Delete diary")
    assert chat.press("Keep it").current == "diary"
    chat.press("Delete diary")
    assert chat.press("Erase it").text.startswith("Erased the style “diary”. Your style is default")
    assert "diary" not in [button.label for button in chat.buttons]
    assert chat.press("news").current == "news"


@pytest.mark.parametrize(
    ("line", "file"),
    [
        ("/style delete=diary confirm=true", None),
        ("/train diary", File(name="new.txt", data=b"Other words.")),
    ],
)
def test_the_predictor_lets_go_of_a_deleted_or_replaced_style(chat, engine, line, file):
    chat.say("/train diary", DIARY)
    engine.predict("to the", style=Style("diary", "tester"), method="neural")
    memory, identity = (
        engine.resources.get(KvCache),
        open_style(engine.resources, Style("diary", "tester")).identity,
    )
    assert memory.primer(identity)
    chat.say(line, file)
    if file:
        chat.press("Yes, go ahead")
    assert not memory.primer(identity)


def test_outside_a_chat_deleting_needs_confirm(frostline, engine):
    engine.train("mine", [DIARY], LOCAL_USER)
    assert "`confirm`" in frostline("style", "--delete", "mine", status=1).stderr
    assert "Erased the style “mine”" in frostline("style", "--delete", "mine", "--confirm").stdout


def test_train_asks_for_what_is_missing(chat):
    assert "name" in chat.say("/train").text
    assert "file" in chat.say("diary").text
    with pytest.raises(InputError, match="send its text as a file"):
        chat.say("Here is my text.")
    assert chat.say("", DIARY).text.startswith("“diary” is now")
    assert "name" in chat.say("/train", DIARY).text
    assert chat.say("second").text.startswith("“second” is now")


def test_a_styles_name_is_never_a_word_of_the_sentence(chat):
    export = File(name="result.json", data=json.dumps(EXPORT).encode())
    assert chat.say("/train me").text.endswith("The style will be called “me”.")
    assert chat.say("", export).text == "Whose messages shall I learn from?"
    assert chat.press("Everyone").text.startswith("“me” is now your style.")


def test_suggested_replies_are_in_the_style_just_trained(chat):
    lines = ["Aye, nae bother pal.", "Aye, see ye there.", "Naw, I cannae the night.", "Aye, grand, pal."]
    asked = "/predict reply=true Are you coming tonight?"
    assert not re.search("Aye|Naw", chat.say(asked).text)
    chat.say("/train scots", File(name="scots.txt", data="\n".join(lines).encode()))
    assert re.search("Aye|Naw", chat.say(asked).text)


def test_one_author_of_an_export(chat):
    export = File(name="result.json", data=json.dumps(EXPORT).encode())
    assert "from 3 words" in chat.say("/train author=A club", export).text
    with pytest.raises(InputError, match="options before the name"):
        chat.say("/train club author=A", export)


def test_nobody_else_sees_a_private_style_nor_does_a_group(chat, blocking_app):
    chat.say("/train diary", DIARY)
    chat.say("/style diary")
    group = Conversation(blocking_app, "tester", private=False)
    for other in (group, Conversation(blocking_app, "stranger")):
        assert "diary" not in other.say("/style").model_dump_json()
        assert other.say("/stats pictures=false").name == "chat"
        for line in ("/stats diary", "/style diary", "/style delete=diary confirm=true"):
            with pytest.raises(InputError):
                other.say(line)
    with pytest.raises(InputError, match="private chat"):
        group.say("/train other", DIARY)
    assert chat.say("/stats pictures=false").name == "diary"


def test_stats_gives_a_table_and_pictures(chat):
    reply = chat.say("/stats news")
    assert [file.name for file in reply.files] == ["news-commonest.png", "news-coverage.png"]
    assert f"{reply.grams[0].total:,}" in reply.text
    assert "model-written" in reply.note


def test_train_evaluate_and_delete_on_the_command_line(frostline, tmp_path):
    (tmp_path / "a.csv").write_text("text;label\nred sky at night;yes\nblue sea;no\n")
    (tmp_path / "held.txt").write_text("red sky at noon")
    trained = frostline("train", "sky", "a.csv", "--label", "yes", "--order", 3, "--json")
    assert json.loads(trained.stdout)["words"] == 4
    assert json.loads(frostline("evaluate", "sky", "held.txt", "--json").stdout) == pytest.approx(
        {"words": 3, "top1": 2 / 3, "top3": 2 / 3, "unknown": 1 / 3}
    )
    frostline("train", "sky", "--delete")
    assert "no style" in frostline("evaluate", "sky", "held.txt", status=1).stderr


def test_corpus_get_and_list(frostline, tmp_path, monkeypatch):
    monkeypatch.setenv("FROSTLINE_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("FROSTLINE_CORPORA__MIRROR", str(fill(tmp_path / "mirror")))
    assert "bbc/sport" in frostline("corpus", "get", "bbc").stdout
    listed = frostline("corpus", "list").stdout.splitlines()
    assert [line.split()[0] for line in listed if "present" in line] == ["bbc"]
