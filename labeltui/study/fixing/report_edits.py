"""A corrected tree as the edits that bring a report's files to it."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from labeltui.evidence.masking import Mask, details_in, secrets_of, with_bare_names
from labeltui.formats.writing.edits import ArgumentEdit, ReportEdits, Shape
from labeltui.model.change import ON_ARGUMENTS, RESHAPING, ChangeAction
from labeltui.model.corrected import CorrectedTree
from labeltui.model.tree import Arm
from labeltui.study import coverage
from labeltui.study.core import Study
from labeltui.study.fixing.fixes import with_fixes
from labeltui.study.fixing.overview import overview_of

_TELLING_BYTES = 30


class Leftover(NamedTuple):
    """Withheld or redacted words that the corrected report still has somewhere else."""

    words: str
    cluster_ids: list[str]
    """Those with it in their label or description."""
    arguments: int
    in_overview: bool


def was_ever_reshaped(study: Study, arm: Arm) -> bool:
    return any(change.action in RESHAPING for change in study.store.changes.find(arm=arm.id))


def reshaping(study: Study, arm: Arm, ids: Mapping[str, str]) -> tuple[ReportEdits, list[Leftover]]:
    """Changes that were undone are among the edits, since the files may have them."""
    corrected = study.corrected(arm)
    shapes: dict[str, Shape | None] = dict.fromkeys(ids.values())
    for cluster in corrected.tree.clusters:
        parent = cluster.parent and ids[cluster.parent]
        shapes[ids[cluster.key]] = Shape(cluster.level, parent, cluster.size)
    heirs = {ids[key]: ids[corrected.heir(key)] for key in corrected.merged}
    secrets = _secrets(corrected, arm)
    leftovers = _leftovers(study, arm, Mask(secrets), ids)
    kept = Mask(each.words for each in leftovers).secrets
    mask = Mask(secrets, sparing=kept)
    arguments = _argument_edits(study, arm, ids)
    telling = Mask((secret for secret, is_telling in secrets.items() if is_telling), sparing=kept)
    edits = ReportEdits(shapes=shapes, heirs=heirs, arguments=arguments, mask=mask, telling=telling)
    return edits, leftovers


def _argument_edits(
    study: Study, arm: Arm, ids: Mapping[str, str]
) -> dict[str, list[ArgumentEdit]]:
    corrected = study.corrected(arm)
    forms = defaultdict(set)
    for change in study.store.changes.find(arm=arm.id):
        if change.action in ON_ARGUMENTS:
            forms[change.was].add(change.was)
        if change.action is ChangeAction.REDACT:
            forms[change.was].add(change.text)
            # Another argument may read like that already, and must be told from this one.
            forms[change.text].add(change.text)
    copies = corrected.indexes_of(forms)
    indexes = [index for own in copies.values() for index in own]
    was_in, now_in = CorrectedTree(corrected.imported).seats(indexes), corrected.seats(indexes)
    sourced = coverage.sourced_arguments(study, arm).clustered if indexes else ()
    edits = defaultdict(list)
    for was, own in copies.items():
        for index in own:
            text = None if index in corrected.withheld else corrected.redacted.get(index, was)
            before, after = ([ids[key] for key in seats[index]] for seats in (was_in, now_in))
            for form in forms[was]:
                edits[form].append(ArgumentEdit(*sourced[index], before, text, after))
    return dict(edits)


def _secrets(corrected: CorrectedTree, arm: Arm) -> dict[str, bool]:
    """With whether each is telling. One that only repeats the pipeline's prompt is no secret."""
    texts = corrected.imported.arguments
    now = {texts[i]: new for i, new in corrected.redacted.items() if i not in corrected.withheld}
    hidden = {*now, *(texts[index] for index in corrected.withheld)}.difference(arm.echoes)
    details = with_bare_names(detail for was in hidden for detail in details_in(was))
    secrets = {secret for was in hidden for secret in secrets_of(was, now.get(was))}
    return {each: each in details or len(each.encode()) >= _TELLING_BYTES for each in secrets}


def _leftovers(study: Study, arm: Arm, mask: Mask, ids: Mapping[str, str]) -> list[Leftover]:
    corrected, labels = study.corrected(arm), with_fixes(study, arm).labels
    clusters, arguments = defaultdict(list), defaultdict[str, int](int)
    for key in corrected.tree.by_key if mask.secrets else ():
        for words in mask.found_in("\n".join(corrected.for_readers(key, labels[key]))):
            clusters[words].append(ids[key])
    for index, text in enumerate(corrected.tree.arguments if mask.secrets else ()):
        for words in mask.found_in(text) if index not in corrected.withheld else ():
            arguments[words] += 1
    in_overview = mask.found_in(overview_of(study, arm).text)
    found = dict.fromkeys([*clusters, *arguments, *in_overview])
    return [Leftover(x, clusters[x], arguments[x], x in in_overview) for x in found]
