"""How often `diff --fail-if-worse` fails a run that is no worse, and one that is.

python -m benchmarks.gate_validity [PAIRS]

A made-up pipeline clusters and labels made-up comments twice, with other luck each time. The real
checks flag its labels, a simulated judge files its arguments, and the real gate decides.
"""

import random
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from pathlib import Path

from labeltui.model.filing import Filing, argument_key
from labeltui.model.rubric import DEFAULT_RUBRIC
from labeltui.model.tree import Arm, ClusterDraft, Label, arm_id, build_tree
from labeltui.study.core import Study, find_rubric
from labeltui.study.coverage import LevelLabels, layout_of
from labeltui.study.diffing import RunDiff, Side
from labeltui.study.filing import store_imported

_RUBRIC = find_rubric(DEFAULT_RUBRIC)
_WORDS = ["".join(letters) for letters in product("bdgkmpt", "aou", "lnr", "aou", "bdkmpt")]


@dataclass(frozen=True)
class Pipeline:
    arguments: int = 400
    clusters: int = 8
    wrong: float = 0.15
    """The chance that a label names a topic from another cluster."""
    broken: float = 0
    """The chance that a label is empty."""
    dropped: float = 0
    """The chance that a topic is left out of every cluster, whole."""
    stray: float = 0.05
    """The same for one argument."""
    spoken_for: float = 0.75
    """Of the arguments under a label that is not wrong, on average."""
    spread: float = 10
    """Labels differ in that share by a beta distribution of this weight. Less is wider."""
    has_judge: bool = True
    same_comments: bool = True
    same_clusters: bool = False


def _comments(rng, pipeline):
    """Each with its topic's word. There are three topics to a cluster, of uneven sizes."""
    words = rng.sample(_WORDS, 3 * pipeline.clusters + 200)
    topics, others = words[200:], words[:200]
    weights = [rng.lognormvariate(0, 0.7) for _ in topics]
    return [
        (f"We want the {topic} and the {' '.join(rng.sample(others, 4))}.", topic)
        for topic in rng.choices(topics, weights, k=pipeline.arguments)
    ]


def _clustered(rng, comments, pipeline):
    topics = sorted({topic for _, topic in comments})
    rng.shuffle(topics)
    homes = {topic: n % pipeline.clusters for n, topic in enumerate(topics)}
    dropped = {topic for topic in topics[1:] if rng.random() < pipeline.dropped}
    groups = defaultdict(list)
    for text, topic in comments:
        if topic not in dropped and rng.random() >= pipeline.stray:
            home = homes[topic] if rng.random() < 0.9 else rng.randrange(pipeline.clusters)
            groups[home].append(text)
    return list(groups.values())


def _side(rng, study, name, comments, groups, pipeline):
    texts, topic_of = [text for group in groups for text in group], dict(comments)
    index = {text: n for n, text in enumerate(texts)}
    drafts = [ClusterDraft(str(n), 1, None, [index[t] for t in g]) for n, g in enumerate(groups)]
    tree, labels, chances = build_tree(texts, drafts, ""), {}, {}
    for cluster in tree.clusters:
        own = [topic_of[text] for text in tree.texts(cluster)]
        named = sorted(sorted(set(own)), key=own.count)[-3:]
        mean, weight = pipeline.spoken_for, pipeline.spread
        chance = rng.betavariate(mean * weight, (1 - mean) * weight)
        if rng.random() < pipeline.wrong:
            named, chance = [*named[:-1], rng.choice(_WORDS)], chance / 2
        if rng.random() < pipeline.broken:
            named, chance = [], 0
        labels[cluster.key] = Label(" and ".join(named), "")
        chances[cluster.key] = chance
    ids = {cluster.key: cluster.id for cluster in tree.clusters}
    arm = Arm(arm_id(tree.id, labels), name, tree.id, labels, ids)
    arm = replace(arm, made={"unclustered": len(topic_of) - len(texts)})
    study.borrow(tree)
    if pipeline.has_judge:
        _file(rng, study, arm, tree, chances)
    side = Side.of(arm, tree, None, _RUBRIC)
    return replace(side, left_out=[text for text in topic_of if text not in index])


def _file(rng, study, arm, tree, chances):
    labels = LevelLabels(study, arm, layout_of(study, tree, 1))
    places = {text: place for place, text in enumerate(labels.now.labels)}
    common, filings = {"rater": "", "label_list": labels.now.id, "offered": len(places)}, {}
    for cluster in tree.clusters:
        for key in map(argument_key, tree.texts(cluster)):
            is_found = rng.random() < chances[cluster.key]
            picks = [places[labels.texts[cluster.key]]] if is_found else []
            filings[labels.now.id, key] = Filing(argument=key, picks=picks, **common)
    with study.store.writing():
        study.store.label_lists.add([labels.now])
        store_imported(study, "simulated", filings)


def fails(seed, old, new):
    rng, sides = random.Random(seed), []
    comments = _comments(rng, old)
    groups = _clustered(rng, comments, old)
    with tempfile.TemporaryDirectory() as scratch, Study(Path(scratch) / "s", create=True) as study:
        for name, pipeline in (("old", old), ("new", new)):
            sides.append(_side(rng, study, name, comments, groups, pipeline))
            comments = comments if new.same_comments else _comments(rng, new)
            groups = groups if new.same_clusters else _clustered(rng, comments, new)
        return RunDiff(*sides, study=study).worse


SMALL, LARGE = Pipeline(), Pipeline(arguments=1200, clusters=40)
EQUAL = {
    "clustered anew": {},
    "no judge": {"has_judge": False},
    "only the labels differ": {"same_clusters": True},
    "other comments": {"same_comments": False},
    "labels of very uneven quality": {"wrong": 0.3, "spread": 3},
    "a fifth of the topics left out": {"dropped": 0.2},
}
WORSE = {
    "1 label in 10 comes back empty": {"broken": 0.1},
    "coverage 10 points lower": {"spoken_for": 0.63},
    "coverage 25 points lower": {"spoken_for": 0.46},
    "60% of labels wrong, not 15%; no judge": {"wrong": 0.6, "has_judge": False},
    "20% left out, not 5%; no judge": {"stray": 0.2, "has_judge": False},
}


def main(pairs):
    print(f"{'Share of pairs that fail':<48}{'8 clusters':>12}{'40 clusters':>12}")
    with ProcessPoolExecutor() as pool:
        for kind, cases in (("equal", EQUAL), ("worse", WORSE)):
            for name, change in cases.items():
                shares = []
                for base in (SMALL, LARGE):
                    new = replace(base, **change)
                    pair = partial(fails, old=new if cases is EQUAL else base, new=new)
                    shares.append(sum(pool.map(pair, range(pairs), chunksize=20)) / pairs)
                print(f"{kind}: {name:<41}" + "".join(f"{s:12.1%}" for s in shares), flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 400)
