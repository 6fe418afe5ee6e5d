"""Small made-up studies, and simulated raters for them."""

from labeltui.model.activity import Step, Visit
from labeltui.model.ids import digest
from labeltui.model.rater import Rater, Role, reviewer_named
from labeltui.model.tree import Arm, ClusterDraft, Label, arm_id, build_tree
from labeltui.model.verdict import Answer, Verdict
from labeltui.study.core.study import Study, add_arm


def make_tree(top=2, children=2, size=3, salt=""):
    """`top` clusters with `children` each (0 for a flat tree), and `size` arguments a leaf."""
    arguments, drafts = [], []
    for i in range(top):
        first = len(arguments)
        for j in range(children or 1):
            members = range(len(arguments), len(arguments) + size)
            arguments += [f"Argument {n} on topic {i}.{j}{salt}" for n in members]
            if children:
                drafts.append(ClusterDraft(f"2_{i * children + j}", 2, f"1_{i}", members))
        drafts.append(ClusterDraft(f"1_{i}", 1, None, range(first, len(arguments))))
    return build_tree(arguments, drafts, "What should the town do?")


def make_arm(tree, name, label=None):
    """`label(cluster)` gives a Label; by default each one is unique to the arm."""
    label = label or (lambda c: Label(f"{name} label {c.id}", f"{name} description {c.id}"))
    labels = {cluster.key: label(cluster) for cluster in tree.clusters}
    ids = {cluster.key: cluster.id for cluster in tree.clusters}
    return Arm(arm_id(tree.id, labels), name, tree.id, labels, ids)


def add_tree(study, tree, arms):
    study.store.trees.add(tree, {cluster.key: [] for cluster in tree.clusters})
    for arm in arms:
        add_arm(study, make_arm(tree, arm) if isinstance(arm, str) else arm)


def make_study(path, arms=("a", "b"), tree=None, **shape):
    study = Study(path, create=True)
    add_tree(study, tree or make_tree(**shape), arms)
    return study


def simulated_reviewer(study, name="simulated"):
    return study.enrol(reviewer_named(name))


def simulated_judge(study, name="judge", role=Role.LLM, **config):
    return study.enrol(Rater(id=digest(name, config), name=name, role=role, config=config))


def rate(study, rater, subjects=None, fails=lambda entry, criterion: False, **details):
    """Answer every criterion for every label. A reviewer also opens and leaves each subject."""
    lineup, rubric = study.lineup, study.rubric
    with study.store.writing():
        for subject in lineup.clusters() if subjects is None else subjects:
            visit = {"reviewer": rater.id, "subject": subject.key}
            if rater.is_human:
                study.store.visits.add([Visit(step=Step.OPENED, **visit)])
            study.store.verdicts.add(
                Verdict.on(
                    entry,
                    criterion,
                    Answer.FAILING if fails(entry, criterion) else Answer.FINE,
                    rater=rater.id,
                    rubric=rubric.version,
                    **details,
                )
                for entry in lineup.entries(subject)
                for criterion in rubric.criteria(for_set=subject.is_set)
            )
            if rater.is_human:
                study.store.visits.add([Visit(step=Step.LEFT, **visit)])
