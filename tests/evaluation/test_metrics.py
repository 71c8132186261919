import pytest

from evaluation.scoring.metrics import Edited, chrf, f_score, gleu, sari, word_retention

REST = "for the people who live in the flat above his own ."
SOURCE = f"He go to the market every day , and he buy a great quantity of bread {REST}"
BETTER = f"He goes to the market every day , and he buys a lot of bread {REST}"


@pytest.mark.parametrize("measure", [gleu, sari])
def test_a_reference_scores_one_and_a_partial_edit_beats_none(measure):
    partial = SOURCE.replace("go ", "goes ")
    none, some, perfect = (measure([Edited(SOURCE, text, [BETTER])]) for text in (SOURCE, partial, BETTER))
    assert none < some < perfect == pytest.approx(1)


def test_f_score_pools_its_pairs():
    assert f_score([({1, 2}, {2, 3}), ({4}, set())]) == pytest.approx(2 / 5)


def test_retention_counts_words_in_order_whatever_their_case():
    assert word_retention([("One two, three don’t.", "three ONE two don't")]) == 3 / 4


def test_chrf_ignores_spacing_and_weighs_recall_above_precision():
    assert chrf([("guten  Morgen", "guten Morgen")]) == pytest.approx(1)
    assert 0 < chrf([("guten Mo", "guten Morgen")]) < chrf([("guten Morgen", "guten Mo")]) < 1
