"""Plain messages, read by the default quick model, and everyday names."""

import pytest

from bot.contract.request import Request
from bot.core.blocking import open_blocking
from bot.core.chat import error_reply
from bot.core.chat.display import at_first
from bot.core.chat.names import TASKS, command_in, menu, spec_of
from bot.core.chat.offers import offer
from bot.core.conversation import Conversation
from bot.core.registry import Registry
from bot.plugin import InputError
from engine import Abilities, Engine, UnavailableError
from tests.intent import mirrors

REGISTRY = Registry.with_built_ins({})
TRANSCRIPT = "so we went down to the shop and it was closed and then we came home again"


@pytest.fixture
def chat(config, reading_engine):
    with open_blocking(config, engine=reading_engine) as app:
        mirrors.install(app.app.registry)
        yield Conversation(app, "tester")


@pytest.mark.parametrize(
    ("said", "asked"),
    [
        ("check my English: he go home", "spin(he go home) mode=correct"),
        ("make this more polite: send it now", "spin(send it now) mode=formal"),
        ("Could you rephrase this: It is late.", "spin(It is late.) mode=standard"),
        ("We regret the delay.\n\nmake it shorter please", "spin(We regret the delay.) mode=shorter"),
        ('how do you say "the shop is shut" in Dutch?', "translate(the shop is shut) to=Dutch"),
        ("translate from French to Greek: Il pleut.", "translate(Il pleut.) to=Greek"),
        (
            "make this sound excited: We won.",
            "spin(We won.) mode=standard instruction=make this sound excited",
        ),
        ("Write me a poem for my mum's 60th", "poem(Write me a poem for my mum's 60th)"),
        ("summarize this: The plan failed twice.", "tldr(The plan failed twice.)"),
    ],
)
def test_a_request_in_words_is_parted_from_its_text(chat, said, asked):
    assert chat.ask(said).text == asked


@pytest.mark.parametrize(
    "text",
    [
        "Please correct the total before Monday",
        "Hello, my name is Raj and I have just moved here.",
        "Can you fix the gate before the sheep get out?",
        "Send me the figures by noon.",
    ],
)
def test_a_persons_own_text_is_no_order(chat, text):
    chat.ask("/poem snow")
    assert chat.ask(text).text == "What shall I do with this text?"


def test_amendments_add_up_and_can_be_undone(chat):
    chat.ask("/poem Ann's birthday")
    chat.ask("funnier")
    assert chat.ask("thank you!").text == "Any time."
    second = chat.ask("she's my aunt")
    assert second.text == "poem(Ann's birthday) instruction=funnier\nshe's my aunt"
    assert chat.ask("line 2 is awkward").text.endswith("aunt\nline 2 is awkward")
    assert chat.ask("undo that").text == second.text
    assert chat.ask("try again").text == second.text
    assert chat.ask("now in German").text == f"translate({second.text}) to=German"
    assert chat.ask("now in French").text == f"translate({second.text}) to=French"


def test_it_means_the_text_on_the_screen(chat):
    chat.ask("The meeting was moved to Friday.")
    first = chat.ask("reword it").text
    assert first == "spin(The meeting was moved to Friday.) mode=standard"
    second = chat.ask("shorter").text
    assert second == f"spin({first}) mode=shorter"
    assert chat.ask("summarize it").text == f"tldr({second})"
    chat.ask("/cancel")
    assert "no answer here" in chat.ask("try again").text


@pytest.mark.parametrize(
    ("said", "options"),
    [
        ("more polite", "mode=formal"),
        ("make it a bit shorter", "mode=shorter"),
        ("cut it to 20 words", "mode=shorter instruction=cut it to 20 words"),
        ("more polite, and mention the invoice", "instruction=more polite, and mention the invoice"),
    ],
)
def test_an_amendment_that_only_names_a_mode_is_no_instruction(chat, said, options):
    chat.ask("/spin Pay now.")
    assert chat.ask(said).text.endswith(options)


def test_a_run_on_sentence_is_corrected_and_a_transcript_is_punctuated(chat):
    text = "I am working here since three years and I dont like it"
    for request in ("/fix", "check my English:"):
        assert chat.ask(f"{request} {text}").text == f"spin({text}) mode=correct"
    assert command_in(f"/fix {text}", REGISTRY, has_writer=False).command == "segment"
    assert command_in("/fix" + f" {TRANSCRIPT}" * 5, REGISTRY, has_writer=True).command == "segment"


def test_small_talk(chat):
    assert "I am Frostline" in chat.ask("Good morning! 👋").text
    assert "I keep" in chat.ask("Who can see my texts?").text
    assert "I cannot do that" in chat.ask("what's the capital of Chile?").text
    assert "do not open links" in chat.ask("https://example.org/story").text


def test_a_pasted_text_can_get_a_command_with_no_tap(chat):
    chat.ask("/paste")
    chat.press("Fix")
    assert chat.ask("We was late again.").text == "spin(We was late again.) mode=correct"
    assert chat.ask("make it formal: see ya").text == "spin(see ya) mode=formal"
    chat.ask("/paste ask")
    assert chat.ask("We was late again.").buttons
    with pytest.raises(InputError, match="works on text"):
        chat.ask("/paste forget")


def test_with_no_model_only_what_works_is_offered(config):
    models = config.models.model_copy(update={"language": None, "writer": None})
    config = config.model_copy(update={"models": models})
    with open_blocking(config, engine=Engine(config)) as app:
        chat = Conversation(app, "tester")
        shown = chat.ask("The report is late again, and nobody knows why.")
        labels = [button.label for row in shown.buttons for button in row]
        assert labels[:2] == ["Fix spelling and grammar", "Reword it"]
        assert not [label for label in labels if label.startswith(("Make it", "Translate", "Suggest a r"))]
        assert "not set up" in chat.ask("make this more formal: see you there").text
        assert "quick brown fox" in chat.ask("add spaces: thequickbrownfox").text
        assert "/formal" not in chat.ask("/help").text
        assert "/translate" not in chat.ask("/start").text


@pytest.mark.parametrize(
    ("text", "first"),
    [
        (TRANSCRIPT, "Restore the stops and capitals"),
        ("#ThrowbackThursday", "Put the spaces back"),
        ("The report is late again, and nobody knows why.", "Fix spelling and grammar"),
        ("the old pond", "Write a poem about it"),
        ("The eaves drip all night\nThe lane has turned to mud\nThe geese are back", "Set it as a picture"),
    ],
)
def test_the_likeliest_offer_comes_first(text, first):
    rows = offer(Request(command="", text=text), REGISTRY, Abilities(writer=True)).buttons
    assert rows[0][0].label == first
    assert len(at_first(rows)) + (at_first(rows) != rows) <= 6


def test_an_alias_sets_options_that_the_user_can_override():
    assert command_in("/haiku form=sonnet rain", REGISTRY).options == {"form": "sonnet"}
    assert command_in("/fix thecatsatonthematallday", REGISTRY).command == "segment"


def test_every_task_names_a_command_and_its_options():
    assert [name for name, task in TASKS.items() if not spec_of(task, REGISTRY)] == []


def test_the_menu_is_short_and_named_for_tasks():
    names = list(menu(REGISTRY, Abilities(writer=False), private=True))
    assert names == ["fix", "reword", "poem", "predict", "segment", "help"]


def test_help_on_a_task_is_about_that_task(chat):
    shown = chat.ask("/help proofread").text
    assert shown.startswith("/proofread — Correct")
    assert shown.count("    /proofread ") == 2
    assert "mode" not in shown


def test_users_are_not_told_of_settings(caplog):
    error = UnavailableError("I cannot translate here. Set `models.writer` in config.yaml.")
    assert error_reply(error).text == "I cannot translate here. The operator's log has the details."
    assert "models.writer" in caplog.text
