import pytest

from engine import File


def free(analysis):
    return [token.text for at, token in enumerate(analysis.tokens) if analysis.is_free(at)]


@pytest.mark.parametrize(
    "guarded",
    [
        '"a big mistake"',
        "“a big mistake”",
        "'a big mistake'",
        "‘it wasn’t a big mistake’",
        "«a big mistake»",
        '"a big\nmistake"',
        '" a big\nmistake "',
        "“a “big” mistake, or worse”",
        '"a "big" mistake, or worse"',
        "‘a ‘big’ mistake’",
        "'the players' big mistake'",
        "‘the players’ big plans’",
        '"a 9" nail is a big mistake"',
        '“a big mistake"',
        "„a big mistake“",
        "”a big mistake”",
        "»a big mistake«",
        "‹a big mistake›",
        "「a big mistake」",
        "``a big mistake''",
        "&quot;such a big mistake here&quot;",
        "big\u2011name",
        "`big mistake`",
        "<span title='big mistake'>",
        "<code>a big mistake</code>",
        "[a big mistake](big.html)",
        "{{ big mistake }}",
        "https://example.org/big/mistake",
        "big@mistake.org",
        "@big #mistake",
        "big_mistake big.mistake() --big big/mistake",
        "v3.big $4.20",
        "twelve mistakes",
        "40 kilometres",
        "Hope Large",
        "BIG MISTAKE",
        "Isle of the Dead",
        "5th of May",
        "5 to 7",
        "never shouldn't might",
        "months yesterday",
    ],
)
def test_nothing_inside_is_free(read, guarded):
    text = f"so we saw the {guarded} , and then we all went home"
    assert " ".join(free(read(text))) == "so we saw the and then we all went home"


def test_an_open_quotation_ends_with_its_paragraph(read):
    text = 'he said: "it is big. "it is huge." we left\n\n"still talking\n\nafter that'
    assert " ".join(free(read(text))) == "he said we left after that"


@pytest.mark.parametrize(
    "text",
    [
        "he said: ‘it is big\n\nwe left",
        'he said,"it is big.\nit is huge." we left',
        "he said “it is big.\n\nit is huge.” we left",
    ],
)
def test_a_quotation_needs_only_one_of_its_marks(read, text):
    assert " ".join(free(read(text))) == "he said we left"


@pytest.mark.parametrize(
    "text",
    [
        "the boys' big house isn't the girls' home",
        "in the '80s we sold 'em a big house",
        "a big house with rock 'n' roll playin' in the ol' barn",
        'a big house with a 50" screen',
    ],
)
def test_apostrophes_and_inches_mark_no_quotation(read, text):
    assert {"big", "house"} <= set(free(read(text)))


def test_a_plural_possessive_keeps_its_word(read):
    assert free(read("the kids' room and the kids’ toys")) == ["the", "room", "and", "the", "toys"]


def test_units_and_times_of_day_stay(read):
    text = "add 2 level cups at $9 per barrel this autumn evening, in a cup"
    assert " ".join(free(read(text))) == "add at this in a cup"


def test_indented_code_stays_but_not_an_indented_paragraph(read):
    text = "see this\n\n    start big job\n\nfor item in big:\n\tshow item\n\n    So it goes on"
    assert " ".join(free(read(text))) == "see this So it goes on"


def test_quoted_mail_and_code_blocks(read):
    text = "see this\n> a big mistake\n\n```\na big mistake\n```\n\nresult = a big mistake\n\nand this"
    assert free(read(text)) == ["see", "this", "and", "this"]


def test_lines_of_a_module_stay(read):
    assert free(read("import Chart from './chart'\nexport const big = true\n\nsee this")) == ["see", "this"]


def test_keep_takes_words_and_phrases_in_any_case(read):
    assert free(read("Big firms buy a large house", keep=["big", "Firm", " large  house"])) == ["buy", "a"]


def test_keep_takes_words_as_people_type_them(read):
    kept = ["company", "firm’s", " “large”", ""]
    assert free(read("the companies like the firm's large house", keep=kept)) == [
        "the",
        "like",
        "the",
        "house",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "La situation est grave et le budget est important pour une large part.",
        "Das ist fast ein Gift, also will er die Information bald haben.",
        "Er ist fast blind, also will ich bald die Brille.",
        "Un film important, un grand rival.",
        "Это очень big дом на берегу реки.",
        "这是一个很大的房子",
    ],
)
@pytest.mark.parametrize("method", ["neural", "trigram"])
def test_other_languages_come_back_with_a_note(plain, text, method):
    spun = plain.spin(text, rate=1, method=method)
    assert spun.text == text
    assert "English" in spun.note


def test_a_foreign_sentence_in_an_english_text_stays(plain):
    french = "Une large part du budget est pour les enfants."
    spun = plain.spin(f"We bought a house by the sea and it was all that we had hoped for. {french}", seed=0)
    assert "purchased" in spun.text
    assert spun.text.endswith(french)


class TestTrigram:
    @pytest.fixture
    def spin(self, plain):
        middles = ["rose", "fell", "climbed", "never", "must", "Acme", "seven", "rises"]
        lines = [f"the shares {middle} again on the news" for middle in middles]
        lines += [
            "the prices rose sharply on the day",
            "we waited for weeks there",
            "we waited for months there",
            "it was over an 18 mile walk",
        ]
        plain.train("markets", [File(name="markets.txt", data="\n".join(lines * 3).encode())], owner=None)
        return lambda text, **options: plain.spin(text, method="trigram", style="markets", **options)

    def test_brings_in_no_opposite_name_number_negation_or_other_tense(self, spin):
        drawn = {spin("Our shares rose again.", rate=1, seed=seed).text for seed in range(30)}
        assert drawn == {"Our shares climbed again."}

    def test_leaves_units(self, spin):
        assert spin("So we waited for weeks there.", rate=1).changes == []

    def test_puts_no_article_before_a_number(self, spin):
        assert spin("She took over the 23 shops.", rate=1).changes == []

    def test_never_changes_two_words_in_a_row(self, spin):
        assert spin("Then the shares rose again on it.", rate=1).text == "Then the prices rose sharply on it."

    def test_changes_three_in_ten_by_default(self, spin):
        text = ("Our shares rose again. " + "Well then. " * 33) * 400
        assert 90 < len(spin(text, seed=1).changes) < 150
