import numpy as np
import pytest

from engine.models.masked import Encoder, Row, StandIn
from engine.spin.lexicon import Tag
from engine.spin.swap import ranking
from engine.spin.swap.candidates import Candidate, Slot, Tier
from engine.spin.swap.features import Passage


@pytest.fixture(scope="module")
def encoder(engine):
    return engine.resources.get(Encoder)


def row(encoder, before, after):
    first = [encoder.opening, *encoder.encode(before)]
    return Row([*first, encoder.mask, *encoder.encode(after), encoder.closing], [len(first)])


def cosine(first, second):
    return first @ second / np.linalg.norm(first) / np.linalg.norm(second)


def test_fills_a_gap(encoder):
    (state,) = encoder.read([row(encoder, "She poured a cup of", " and added milk.")])
    assert encoder.word(int(encoder.log_probs(state).argmax())) in ("coffee", "tea")


def test_rows_and_stand_ins_do_not_disturb_a_row(encoder):
    ours = row(encoder, "The cat sat on the", ".")
    ((alone,),) = encoder.read([ours])
    (at,) = ours.wanted
    ours.stand_ins = [StandIn(at, at + 1, encoder.encode(" volcano")), StandIn(at, at + 1, (encoder.mask,))]
    _, (together, other, same) = encoder.read([row(encoder, "Interest rates", " again."), ours])
    assert cosine(alone, together) > 0.999
    assert cosine(alone, same) > 0.999
    assert cosine(alone, other) < 0.99


def test_text_that_spells_a_special_token_stays_text(encoder):
    assert encoder.mask not in encoder.encode("a <mask> \ud800")


def test_a_word_in_another_sense_moves_its_neighbours(engine, read):
    analysis = read("They sat on the bank of the river.")
    tried = [Candidate(text, Tier.CLOSE, 0, Tag.NOUN) for text in ("shore", "lender")]
    passage = Passage(engine.resources.get(Encoder), analysis, analysis.sentences[0])
    ((shore, lender),) = passage.weigh([Slot(range(4, 5), tried)])
    assert shore.drift < lender.drift
    assert ranking.risk(shore) < 0.5 < ranking.risk(lender)
