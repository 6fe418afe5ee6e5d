from hypothesis import given, strategies as st

from labeltui.model.tree import ClusterDraft, build_tree

TEXTS = list("abcdef")


def tree_of(groups, texts=TEXTS, prefix="c"):
    drafts = [
        ClusterDraft(f"{prefix}{n}", 1, None, map(texts.index, g)) for n, g in enumerate(groups)
    ]
    return build_tree(texts, drafts)


@given(st.permutations(TEXTS), st.permutations(["ab", "cd", "ef"]))
def test_a_tree_is_known_by_membership_alone(texts, groups):
    one, other = tree_of(["ab", "cd", "ef"]), tree_of(groups, texts, prefix="other")
    assert one.id == other.id
    assert all(one.texts(c) == other.texts(other.by_key[c.key]) for c in one.clusters)


def test_equal_ids_prove_nothing():
    assert tree_of(["ab", "cd", "ef"]).id != tree_of(["ac", "bd", "ef"]).id


def test_two_clusters_with_the_same_members_stay_two():
    assert len(tree_of(["ab", "ab"]).by_key) == 2
