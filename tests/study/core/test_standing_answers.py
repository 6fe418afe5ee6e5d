"""Every reader of verdicts gives the answer that `Sheet` gives."""

import tempfile
from pathlib import Path

import numpy as np
from hypothesis import Phase, given, settings, strategies as st

from labeltui.contracts.schema import Schema
from labeltui.model.tree import Label
from labeltui.model.verdict import Answer, Verdict
from labeltui.study.certifying.examination import examiner_of, label_key
from labeltui.study.comparing.grids import grid_of
from labeltui.study.core.verdicts import verdicts_on
from tests.builders import make_arm, make_study, make_tree, simulated_judge

TREE = make_tree(top=2, children=0)
# The arms share one label, among different siblings.
ARMS = [make_arm(TREE, n, lambda c, n=n: Label("shared" if c.id == "1_0" else n)) for n in "ab"]
# Few questions and few instants, so that answers are often changed, and often tie.
GIVEN = st.tuples(
    *(st.integers(0, 1) for _ in range(3)), st.sampled_from(Answer), st.integers(1, 3)
)


# Shrinking a failure would take minutes, since each try makes a study.
@settings(phases=[Phase.generate])
@given(st.lists(st.lists(GIVEN, max_size=8), max_size=4), st.randoms(use_true_random=False))
def test_the_latest_verdict_stands_for_every_reader(batches, random):
    with (
        tempfile.TemporaryDirectory() as folder,
        make_study(Path(folder) / "s", ARMS, TREE) as study,
    ):
        rater, lineup, rubric = simulated_judge(study), study.lineup, study.rubric
        criteria = [rubric.find("GENERIC_BUCKET"), rubric.find("DIST_SIBLING")]
        entries = [lineup.entries(subject) for subject in lineup.clusters()]
        ids, stored = iter(random.sample(range(100, 200), 32)), []
        for batch in batches:
            for cluster, arm, criterion, answer, at in batch:
                facts = {
                    "id": str(next(ids)),
                    "at": at,
                    "rater": rater.id,
                    "rubric": rubric.version,
                }
                stored.append(
                    Verdict.on(entries[cluster][arm], criteria[criterion], answer, **facts)
                )
            study.store.verdicts.add(stored)
            history = examiner_of(study).records.history(rater.id, rubric)
            for (cluster, arm, _), criterion in zip(np.ndindex(2, 2, 2), criteria * 4, strict=True):
                entry = entries[cluster][arm]
                asked = Verdict.on(
                    entry, criterion, Answer.CLEARED, id="", at=0, rater="", rubric=""
                )
                own = [v for v in [asked, *stored] if question(v) == question(asked)]
                latest = max(own, key=lambda verdict: (verdict.at, verdict.id)).answer
                fails = {Answer.FINE: False, Answer.FAILING: True}.get(latest)

                assert study.sheet(rater).judgment(entry).failing(criterion.id) is fails
                full = [v.verdict.answer for v in verdicts_on(study, entry, [rater], [criterion])]
                assert full == [latest] * (latest is not Answer.CLEARED)
                grid, place = (
                    grid_of(study, rater),
                    (cluster, arm, rubric.label_criteria.index(criterion)),
                )
                assert (grid.failing[place] if grid.answered[place] else None) == fails
                schema = Schema(criterion.id, rubric)
                read = history.read(schema, entry.subject.key, (key := label_key(entry, schema),))
                assert (read and read.values[key]) is fails


def question(verdict):
    return verdict.subject, verdict.wording, verdict.context, verdict.criterion
