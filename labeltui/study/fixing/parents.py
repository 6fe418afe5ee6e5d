"""The one built-in verdict that rests on another cluster's label: being like the parent."""

from labeltui.model.tree import Arm
from labeltui.model.verdict import Verdict
from labeltui.study import judging
from labeltui.study.core import Study
from labeltui.study.fixing.fixes import with_fixes

_CRITERION = "DIST_SIBLING"


def under_fixed_parents(study: Study, arm: Arm) -> list[Verdict]:
    """That verdict afresh, wherever the parent has ever been fixed. It may load the dictionary.

    A stored verdict is known by the label and its siblings, so it outlives a change of parent.
    """
    fixed = {fix.subject for fix in study.store.fixes.find(arm=arm.id) if fix.text}
    lineup = next((each for each in study.lineups() if each.tree.id == arm.tree), None)
    if not (fixed and lineup and study.rubric.find(_CRITERION)):
        return []
    known = study.reader((_CRITERION, study.rubric.version), dict[object, list[Verdict]])
    current, found = with_fixes(study, arm), []
    for cluster in lineup.tree.clusters:
        if cluster.parent and cluster.parent in fixed:
            entry = lineup.entry(lineup.subjects[cluster.key], current)
            place = cluster.key, entry.wording, entry.context
            if (question := (place, current.labels[cluster.parent].text)) not in known:
                verdicts = judging.check_draft(study, entry, entry.label)[1].verdicts
                known[question] = [each for each in verdicts if each.criterion == _CRITERION]
            found += known[question]
    return found
