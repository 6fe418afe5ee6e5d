from collections import Counter

import pytest

from benchmarks.corpus import write_arms
from labeltui.evidence import index
from labeltui.evidence.corpus import Corpus
from labeltui.formats.rubric_file import bundled_rubric
from labeltui.model.activity import Fix, FixAction
from labeltui.model.errors import UserError
from labeltui.model.tree import Label
from labeltui.model.verdict import Answer
from labeltui.store.trees import Trees
from labeltui.study.core import Study
from labeltui.study.core.rubrics import use_rubric
from labeltui.study.judging.builtin import check_draft, run_builtin
from tests.builders import make_study
from tests.reports import labeltui
from tests.town import LABELS, cluster_called, town, town_arm


@pytest.fixture
def study(tmp_path):
    tree = town()
    arms = [town_arm(tree), town_arm(tree, "poor", river=Label("Floods", "Wet cellars."))]
    with make_study(tmp_path / "town.labeltui", arms, tree) as study:
        yield study


def entry_of(study, arm, name):
    lineup = study.lineup
    subject = lineup.subjects[cluster_called(lineup.tree, name).key]
    return lineup.entry(subject, study.arm_named(arm))


def copies(study):
    verdicts = study.store.verdicts.find()
    return set(Counter((v.subject, v.wording, v.context, v.criterion) for v in verdicts).values())


def test_a_run_answers_everything_once(study):
    rater = run_builtin(study)
    assert (rater.name, rater.role, study.raters()) == ("builtin", "builtin", [rater])
    lineup, sheet = study.lineup, study.sheet(rater)
    for subject in (*lineup.clusters(), lineup.label_set()):
        for entry in lineup.entries(subject):
            assert len(sheet.marks(entry)) == len(study.rubric.criteria(for_set=subject.is_set))
    assert sheet.judgment(entry_of(study, "poor", "river")).fatal_flags == ["missing_visible_axis"]
    assert sheet.judgment(entry_of(study, "good", "river")).fatal is False
    assert copies(study) == {1}


def test_a_rerun_writes_nothing_unless_forced(study):
    run_builtin(study)
    revision = study.store.revision()
    run_builtin(study)
    assert study.store.revision() == revision
    run_builtin(study, force=True)
    assert copies(study) == {2}


def test_two_runs_at_once_store_each_verdict_once(study):
    def run_another(task, done, total):
        if done == 1:
            with study.reopen() as other:
                run_builtin(other)

    run_builtin(study, progress=run_another)
    assert copies(study) == {1}


def test_only_the_chosen_subjects_are_judged(study):
    subject = study.lineup.clusters()[0]
    run_builtin(study, [subject])
    assert {verdict.subject for verdict in study.store.verdicts.find()} == {subject.key}


def test_a_fix_is_judged_by_the_next_run(study):
    run_builtin(study)
    entry = entry_of(study, "poor", "river")
    fix = Fix(
        arm=entry.arm.id,
        subject=entry.subject.key,
        action=FixAction.EDITED,
        text="Sewage and flooding",
        description="Wet cellars.",
        reviewer="simulated",
    )
    study.store.fixes.add([fix])
    sheet = study.sheet(run_builtin(study))
    assert sheet.judgment(entry_of(study, "poor+fixes", "river")).fatal is False
    assert copies(study) == {1}


def test_a_draft_is_checked_among_its_siblings_and_not_stored(study):
    entry = entry_of(study, "poor", "river")

    def faults(label):
        _, judged = check_draft(study, entry, label)
        return {v.criterion for v in judged.verdicts if v.answer is Answer.FAILING}

    assert "MISSING_VISIBLE_AXIS" in faults(entry.label)
    assert faults(LABELS["river"]) == set()
    assert "DUPLICATE_SIBLING" in faults(LABELS["library"])
    assert (study.store.verdicts.count(), study.raters()) == (0, [])


def test_a_rubric_that_it_knows_nothing_of_is_refused(study):
    use_rubric(study, bundled_rubric("weighted-v1"))
    with pytest.raises(UserError, match="no criterion of weighted-v1"):
        run_builtin(study)
    assert study.raters() == []


def test_a_large_trees_kept_terms_give_the_same_verdicts(tmp_path, monkeypatch):
    folder = write_arms(tmp_path / "outputs", arguments=2_000, clusters=20, arms=1)
    labeltui("import", path := tmp_path / "s.labeltui", folder)

    def judged():
        index._kept.clear()
        with Study(path) as study:
            run_builtin(study, force=True)
            marks = study.sheet(study.judges()["builtin"])
            verdicts = (study.store.verdicts.get(mark.id) for mark in marks)
            return [(v.answer, v.rationale, v.cites) for v in verdicts]

    with monkeypatch.context() as patched:
        patched.delattr(Corpus, "read")
        from_kept = judged()
    monkeypatch.setattr(Trees, "corpus", lambda *_: None)
    assert from_kept == judged() != []
