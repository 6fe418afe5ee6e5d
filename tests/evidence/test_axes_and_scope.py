import pytest

from labeltui.evidence.axes import find_axes, topics_of
from labeltui.evidence.index import TermIndex, index_of
from labeltui.evidence.scope import choose_arguments, sample_across_children
from labeltui.model.errors import UserError
from tests.builders import make_tree
from tests.town import ARGUMENTS, cluster_called, flat_tree, town


def test_axes_are_words_with_the_arguments_that_use_them():
    tree = town()
    river = cluster_called(tree, "river")
    texts = tree.texts(river)
    axes = {axis.word: {texts[p] for p in axis.positions} for axis in find_axes(tree)[river.key]}
    assert axes == {"flood": set(ARGUMENTS["river"][:5]), "sewage": set(ARGUMENTS["river"][5:])}


def test_axes_are_whole_expressions_as_people_write_them():
    tree = flat_tree(
        ["持続可能な漁を", "持続可能にしたい"],
        ["子育てがつらい", "子育ての悩み"],
        ["透明性がない", "透明性向上を"],
        ["My GP retired", "No GP answers"],
        ["Mental health is ignored", "Fund mental health"],
    )
    words = [[axis.word for axis in axes] for axes in find_axes(tree).values()]
    assert words == [["持続可能"], ["子育て"], ["透明性"], ["GP"], ["mental health"]]


def test_axes_do_not_depend_on_the_order_of_the_source():
    def axes(tree):
        index = TermIndex(tree)
        return [
            [(index.terms[topic.term], topic.positions) for topic in topics_of(index, cluster)]
            for cluster in tree.clusters
        ]

    assert axes(town()) == axes(town(reverse=True))


def test_an_equal_tree_is_not_read_again():
    assert index_of(town()) is index_of(town(reverse=True))


@pytest.mark.parametrize(
    ("term", "related"),
    [("cloudburst", ["cloud"]), ("cloud", ["cloud"]), ("unlock", ["lock"]), ("lockjaw", [])],
)
def test_a_compound_is_borne_out_by_its_first_word(term, related):
    index = TermIndex(flat_tree(["A cloud burst over the lock"]))
    assert [index.terms[found] for found in index.related(term)] == related


def test_clusters_without_words_have_no_axes():
    assert list(find_axes(flat_tree(["123", "!?", ""], [])).values()) == [[], []]


@pytest.mark.parametrize("scope", ["random", "representative"])
@pytest.mark.parametrize("count", [1, 2, 3, 9, 10, 11])
def test_a_scope_gives_that_many_distinct_positions(scope, count):
    tree = town()
    chosen = choose_arguments(tree, cluster_called(tree, "river"), scope, count, 1)
    assert chosen == sorted(set(chosen) & set(range(10)))
    assert len(chosen) == min(count, 10)


def test_random_follows_its_seed_and_all_ignores_the_count():
    tree = make_tree(size=30)
    cluster = tree.clusters[0]
    first, again, other = (choose_arguments(tree, cluster, "random", None, s) for s in (1, 1, 2))
    assert first == again != other
    assert len(first) == 10
    assert choose_arguments(tree, cluster, "all", 3, 1) == list(range(60))
    with pytest.raises(UserError, match="representative"):
        choose_arguments(tree, cluster, "some", 3, 1)


def test_representative_has_each_axis_and_an_outlier():
    tree = flat_tree([*ARGUMENTS["river"], "Plant an orchard."], ARGUMENTS["buses"])
    texts = tree.texts(tree.clusters[0])
    chosen = " ".join(texts[p] for p in choose_arguments(tree, tree.clusters[0], "representative"))
    assert all(word in chosen.lower() for word in ("flood", "sewage", "orchard"))


@pytest.mark.parametrize("seed", range(5))
def test_a_sample_reaches_every_child_then_follows_their_sizes(seed):
    tree = town()
    places = cluster_called(tree, "places")
    texts = tree.texts(places)

    def counts(count):
        chosen = {texts[p] for p in sample_across_children(tree, places, count, seed)}
        return [len(chosen & set(ARGUMENTS[name])) for name in ("river", "library", "dogs")]

    assert counts(3) == [1, 1, 1]
    assert counts(9) == [5, 3, 1]
    assert counts(99) == [10, 5, 2]
