import pytest

from labeltui.formats.rubric_file import bundled_rubric
from labeltui.model.verdict import Answer, Judgment, Mark

V0 = bundled_rubric("label-quality-v0")


def judged(criteria, **answers):
    return Judgment(criteria, {id_: Mark(id_, 0, answer) for id_, answer in answers.items()})


def all_but(criteria, *failing):
    return judged(
        criteria, **{c.id: Answer.FAILING if c.id in failing else Answer.FINE for c in criteria}
    )


def test_a_faultless_label_and_label_set_get_full_marks():
    label, label_set = all_but(V0.label_criteria), all_but(V0.set_criteria)
    assert (label.score, label.max_score, label.fatal) == (80, 80, False)
    assert (label_set.score, label_set.max_score, label_set.partial) == (50, 50, False)


def test_a_fault_is_met_when_the_label_fails_it():
    judgment = all_but(V0.label_criteria, "COV_TOP_AXES", "MISSING_VISIBLE_AXIS")
    assert judgment.score == 45
    assert judgment.fatal_flags == ["missing_visible_axis"]
    assert judgment.met(V0.find("MISSING_VISIBLE_AXIS")) is True
    assert judgment.met(V0.find("COV_TOP_AXES")) is False


def test_the_score_rate_can_be_negative():
    assert all_but(V0.label_criteria, *(c.id for c in V0.label_criteria)).score_rate == -70 / 80


def test_unanswered_criteria_count_neither_way():
    judgment = judged(V0.label_criteria, COV_MAIN_TOPIC=Answer.FINE, UNSUPPORTED_AXIS=Answer.UNSURE)
    assert (judgment.score, judgment.max_score, judgment.partial) == (20, 20, True)
    assert judgment.fatal is None
    assert judged(V0.label_criteria, UNSUPPORTED_AXIS=Answer.FAILING).score_rate is None


def test_a_weighted_rubric_gives_the_weighted_mean():
    criteria = bundled_rubric("weighted-v1").label_criteria
    scores = dict(zip((c.id for c in criteria), (100, 80, 40, 60, 0), strict=True))
    marks = {id_: Mark(id_, 0, Answer.of_score(score), score) for id_, score in scores.items()}
    assert Judgment(criteria, marks).score_rate == pytest.approx(0.67)
