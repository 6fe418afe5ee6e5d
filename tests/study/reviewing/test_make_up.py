from labeltui.model.tree import ClusterDraft, Label, build_tree
from labeltui.study.reviewing import PartKind, make_up_of, siblings_by_likeness
from tests.builders import make_arm, make_study, make_tree, simulated_reviewer


def test_children_come_largest_first_with_an_argument_that_speaks_for_the_others(tmp_path):
    buses = ["Later night buses", "Night buses cost too much", "Later trams", "Fix my roof"]
    drafts = [
        ClusterDraft("all", 1, None, range(5)),
        ClusterDraft("parks", 2, "all", [4]),
        ClusterDraft("buses", 2, "all", range(4)),
    ]
    tree = build_tree([*buses, "More parks"], drafts)
    arm = make_arm(tree, "a", lambda cluster: Label(cluster.id))
    with make_study(tmp_path / "s.labeltui", [arm], tree) as study:
        top = next(subject for subject in study.lineup.clusters() if subject.level == 1)
        make_up = make_up_of(study, study.lineup, top, simulated_reviewer(study))
        assert make_up.typical(2) == ["Later night buses", "More parks"]
    assert (make_up.kind, make_up.among) == (PartKind.CHILDREN, 5)
    assert [(part.name, part.size) for part in make_up.parts] == [("buses", 4), ("parks", 1)]


def test_the_sibling_most_like_a_label_comes_first(tmp_path):
    tree = make_tree(top=4, children=0)
    words = ["Night buses", "School meals", "Flood walls", "More buses at night"]
    texts = dict(zip((cluster.key for cluster in tree.clusters), words, strict=True))
    arm = make_arm(tree, "a", lambda cluster: Label(texts[cluster.key]))
    with make_study(tmp_path / "s.labeltui", [arm], tree) as study:
        entries = (study.lineup.entries(subject)[0] for subject in study.lineup.clusters())
        nearest = {e.label.text: siblings_by_likeness(tree, e)[0] for e in entries}
    assert (nearest[words[0]], nearest[words[3]]) == (words[3], words[0])
