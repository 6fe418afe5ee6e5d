from pathlib import Path

import pytest

from labeltui.evidence.languages import is_japanese
from labeltui.formats.rubric_file import bundled_rubric
from labeltui.formats.sources import read_sources
from labeltui.judges.planted import PlantedFault, plant, plant_faults
from labeltui.model.lineup import Lineup
from labeltui.model.tree import Label
from tests.builders import make_arm
from tests.town import ARGUMENTS, LABELS, cluster_called, flat_tree, town, town_arm

TREE = town()
LINEUP = Lineup(TREE, [town_arm(TREE)])


def planted(name, fault, seed=0):
    (entry,) = LINEUP.entries(LINEUP.subjects[cluster_called(TREE, name).key])
    return plant(TREE, entry, fault, seed)


@pytest.mark.parametrize("language", ["en", "ja"])
def test_every_kind_is_planted_in_the_labels_language_and_follows_its_seed(language):
    path = Path(__file__).parents[2] / "sample_data" / language / "careful"
    (output,) = read_sources([str(path)]).outputs
    lineup, (arm,) = Lineup(output.tree, output.arms), output.arms
    before = dict(arm.labels)
    runs = [plant_faults(lineup, arm, lineup.clusters(1), seed=seed) for seed in (1, 1, 2)]
    first, again, other = ([p.entry.label for p in run] for run in runs)
    assert first == again != other
    assert {p.fault for p in runs[0]} == set(PlantedFault)
    assert {is_japanese(label.text) for label in first} == {language == "ja"}
    assert all(p.entry.label.text != p.original.label.text for p in runs[0])
    assert arm.labels == before


def test_a_swap_moves_both_labels_and_a_duplicate_only_one():
    swapped = planted("buses", PlantedFault.SWAPPED_SIBLING).entry
    assert (swapped.label, swapped.siblings) == (LABELS["cycling"], [LABELS["buses"].text])
    duplicated = planted("buses", PlantedFault.DUPLICATED_SIBLING).entry
    assert duplicated.siblings == [duplicated.label.text]


def test_a_distant_label_comes_from_another_branch():
    for name in ("buses", "travel"):
        labels = {
            planted(name, PlantedFault.SWAPPED_DISTANT, seed).entry.label for seed in range(20)
        }
        assert labels == {LABELS[name] for name in ("river", "library", "dogs")}


def test_cutting_takes_the_largest_topic_from_label_and_description():
    label = planted("buses", PlantedFault.CUT_AXIS).entry.label
    assert label == Label("Fares", LABELS["buses"].description)
    label = planted("travel", PlantedFault.CUT_AXIS).entry.label
    assert label == Label("Cycling", "The comments are about cycling.")
    assert planted("dogs", PlantedFault.CUT_AXIS) is None


def test_an_invented_axis_is_one_that_nobody_raised():
    tree = flat_tree([*ARGUMENTS["buses"], "A casino would pay for the ferry."])
    lineup = Lineup(tree, [make_arm(tree, "a", lambda _: Label("Buses"))])
    (entry,) = lineup.entries(lineup.clusters()[0])
    texts = {
        plant(tree, entry, PlantedFault.INVENTED_AXIS, s).entry.label.text.lower()
        for s in range(200)
    }
    assert len(texts) > 30
    assert all("buses" in text and "casino" not in text and "ferry" not in text for text in texts)
    assert plant(tree, entry, PlantedFault.SWAPPED_SIBLING) is None


@pytest.mark.parametrize("fault", PlantedFault)
def test_each_kind_is_caught_by_criteria_that_the_bundled_rubrics_have(fault):
    rubrics = [bundled_rubric(name) for name in ("label-quality-v0", "weighted-v1")]
    assert all(any(rubric.find(name) for rubric in rubrics) for name in fault.caught_by)
    assert all(any(rubric.find(name) for name in fault.caught_by) for rubric in rubrics)
