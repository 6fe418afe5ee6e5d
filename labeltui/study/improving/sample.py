"""The model-written filings and proposals of a bundled sample, so that the demo needs no key."""

import json
from pathlib import Path

from labeltui.model.filing import Proposal
from labeltui.model.ids import digest
from labeltui.model.source import FilingRow
from labeltui.study import filing
from labeltui.study.core import Study


def add_sample_coverage(study: Study, path: Path) -> None:
    """Each item of the file has the filings on one level of an arm, with its `proposals` in."""
    if study.store.proposals.count():
        return
    for item in json.loads(path.read_bytes()):
        rater, level = item["rater"], item["level"]
        if not (arm := next((a for a in study.arms() if a.name == item["arm"]), None)):
            continue
        keys = {arm.cluster_ids[c.key]: c.key for c in study.tree(arm.tree).levels[level]}
        texts = {key: arm.labels[key].text for key in keys.values()}
        texts |= {keys[each["cluster_id"]]: each["label"] for each in item["proposals"]}
        target = filing.FilingTarget(study, arm, level, texts)
        filings = {
            id_: target.filing(FilingRow(str(path), rater, arm.name, level, "", id_, named))
            for id_, named in item["filings"].items()
        }
        with study.store.writing():
            study.store.label_lists.add([target.label_list])
            by_key = {(each.label_list, each.argument): each for each in filings.values()}
            filing.store_imported(study, rater, by_key)
            study.store.proposals.add(
                Proposal(
                    id=digest(rater, arm.id, each["cluster_id"]),
                    rater=filing.imported_filer(rater).id,
                    arm=arm.id,
                    subject=(key := keys[each["cluster_id"]]),
                    was=arm.labels[key].text,
                    text=each["label"],
                    description=each["description"],
                    unseen=[filings[id_].argument for id_ in each["unseen"]],
                )
                for each in item["proposals"]
            )
