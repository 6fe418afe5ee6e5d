from collections import Counter
from random import Random

import pytest

from labeltui.model.filing import Placement, argument_key
from labeltui.model.tree import Label
from labeltui.stats.ppi import Stratum, stratified_interval
from labeltui.stats.shares import sampled_share_interval
from labeltui.study.core.study import Study, sign_in
from labeltui.study.coverage.judges import filers
from labeltui.study.coverage.people import (
    Checked,
    estimate_spoken_for,
    people_coverage,
    record_filings_seen,
)
from labeltui.study.fixing.fixes import fix_label
from tests.filers import measured, spot_check, word_for_word, write_table
from tests.reports import labeltui


@pytest.fixture
def town(town_study):
    with Study(town_study) as study:
        yield study


def people(study, arm=0):
    return people_coverage(study, study.arms()[arm], 1)


def test_the_range_narrows_to_the_truth_with_no_llm(town):
    widths = []
    for count in (10, 40, 50):
        sitting = spot_check(town, count, word_for_word)
        widths.append(people(town).interval.width)
    assert widths[0] > widths[1] > widths[2] == 0
    assert people(town).share == 0.75 and sitting.question is None


def test_a_good_judge_narrows_the_range_and_is_held_against_people(town, filer):
    spot_check(town, 40, word_for_word)
    alone = people(town)
    (row,) = measured(town.path, filer)["spot_checks"]
    assert row["high"] - row["low"] < alone.interval.width
    own = row["by_outcome"]["own"]
    assert own["spoken_for"] == own["n"] == round(40 * alone.share)
    assert "People agree with small on 40 of 40" in labeltui("status", town.path).stdout


def test_unsure_counts_both_ways_and_unclustered_arguments_count_against(tmp_path):
    labeltui("import", tmp_path / "s.labeltui", write_table(tmp_path / "t.csv", left_out=100))
    with Study(tmp_path / "s.labeltui") as study:
        spot_check(
            study, 100, lambda text, label: None if label == "roads" else word_for_word(text, label)
        )
        assert people(study).interval == pytest.approx((65 / 200, 75 / 200))


def test_undo_takes_answers_back_one_by_one(town):
    first = spot_check(town, 0, word_for_word).question
    sitting = spot_check(town, 2, word_for_word)
    assert sitting.undo() and sitting.undo() and not sitting.undo()
    assert (sitting.question, sitting.done, people(town)) == (first, 0, None)


def test_distinct_labels_show_together_and_a_fix_asks_only_about_itself(town, tmp_path):
    labeltui("import", town.path, write_table(tmp_path / "b.csv", relabel={"buses": "bikes"}))
    shown = []
    spot_check(town, 100, lambda *pair: shown.append(pair) or word_for_word(*pair))
    assert len(shown) == 140 and (people(town).share, people(town, 1).share) == (0.75, 0.71)
    first = Counter(label for _, label in dict(reversed(shown)).items() if label[0] == "b")
    assert min(first["buses"], first["bikes"]) >= 5
    arm = town.arms()[0]
    fix_label(town, sign_in(town, "p"), arm, town.lineup.clusters()[1].key, Label("dogs cats"))
    assert people(town, 1).interval.width > 0
    assert spot_check(town, 0, None).question.labels == ["dogs cats"]
    assert spot_check(town, 6, word_for_word).question is None and people(town, 1).share == 0.78


def test_a_second_reviewer_goes_on_where_the_first_stopped(town):
    spot_check(town, 10, word_for_word, "p")
    spot_check(town, 10, word_for_word, "q")
    assert people(town).answered == 20


def test_only_a_filing_that_was_seen_makes_an_answer_assisted(town, filer):
    measured(town.path, filer)
    text, me = spot_check(town, 0, None).question.text, sign_in(town, "simulated")
    record_filings_seen(town, me, filers(town)["small"], 1, [argument_key(text)])
    spot_check(town, 5, word_for_word)
    assert people(town).assisted == 1
    assert "after seeing the judge's filing" in measured(town.path)["warnings"][0]


@pytest.mark.parametrize(("finds", "errs"), [(0.9, 0.05), (0.5, 0.5), (0.98, 0.9)])
def test_the_range_holds_whatever_the_judge(finds, errs):
    """A quick version of benchmarks/coverage_validity.py."""
    rng, hits = Random(1), 0
    for _ in range(300):
        truths = [rng.random() < 0.7 for _ in range(400)]
        places = [
            Placement.OWN if rng.random() < (finds if true else errs) else Placement.NOWHERE
            for true in truths
        ]
        drawn = [
            Checked(place, true, True) for place, true in zip(places, truths[:60], strict=False)
        ]
        low, high = estimate_spoken_for(drawn, Counter(places))[1]
        hits += low <= sum(truths) / 400 <= high
    assert hits >= 0.94 * 300


def test_taking_a_large_population_in_lots_hardly_changes_the_range():
    strata = [Stratum(20_000, 70, 63), Stratum(9_000, 30, 9, 1)]
    assert sampled_share_interval(strata) == pytest.approx(stratified_interval(strata), abs=0.002)
