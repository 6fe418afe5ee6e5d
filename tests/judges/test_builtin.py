import json
from dataclasses import replace
from statistics import fmean

import pytest
from hypothesis import given, strategies as st

from benchmarks.builtin_judge import measure
from benchmarks.real_faults import cells, score
from labeltui.formats.rubric_file import bundled_rubric
from labeltui.formats.sources import read_sources
from labeltui.judges.builtin.identity import CONTENT_CRITERIA
from labeltui.judges.builtin.rules import BuiltinRules
from labeltui.judges.planted import PlantedFault
from labeltui.model.lineup import Lineup
from labeltui.model.tree import Label
from labeltui.model.verdict import Answer
from tests.builders import make_arm
from tests.reports import write_report
from tests.town import ARGUMENTS, LABELS, cluster_called, flat_tree, town, town_arm

RUBRIC = bundled_rubric("label-quality-v0")
TREE = town()


def verdicts_on(lineup, subject, rubric=RUBRIC):
    """The verdicts on the first arm, by criterion."""
    entries = lineup.entries(subject)
    verdicts = BuiltinRules(lineup.tree).judge(entries, rubric, "builtin").verdicts
    return {v.criterion: v for v in verdicts if v.wording == entries[0].wording}


def judged(name, text, description=""):
    lineup = Lineup(TREE, [town_arm(TREE, **{name: Label(text, description)})])
    return verdicts_on(lineup, lineup.subjects[cluster_called(TREE, name).key])


def flat_lineup(groups, labels):
    tree = flat_tree(*groups)
    return Lineup(tree, [make_arm(tree, "a", lambda cluster: Label(labels[int(cluster.id)]))])


def faults(verdicts):
    return {name for name, verdict in verdicts.items() if verdict.answer is Answer.FAILING}


def test_sound_labels_pass_and_every_verdict_says_why():
    lineup = Lineup(TREE, [town_arm(TREE)])
    for subject in lineup.subjects.values():
        verdicts = verdicts_on(lineup, subject)
        assert faults(verdicts) == set()
        assert len(verdicts) == len(RUBRIC.criteria(for_set=subject.is_set))
        assert all(v.rationale and v.confidence is None for v in verdicts.values())


def test_a_missing_axis_is_counted_and_cited():
    verdicts = judged("river", "Floods", "Cellars fill with mud.")
    verdict = verdicts["MISSING_VISIBLE_AXIS"]
    assert faults(verdicts) == {"MISSING_VISIBLE_AXIS", "COV_TOP_AXES"}
    assert verdict.rationale.startswith("“sewage” is in 5 of 10 arguments, and in neither")
    texts = TREE.texts(cluster_called(TREE, "river"))
    assert {texts[p] for p in verdict.cites} == set(ARGUMENTS["river"][5:])
    assert list(verdict.terms) == ["sewage"]


def test_the_description_can_carry_an_axis_and_without_one_the_judge_abstains():
    assert judged("river", "Floods", "And sewage.")["COV_TOP_AXES"].answer is Answer.FINE
    assert judged("river", "Floods")["MISSING_VISIBLE_AXIS"].answer is Answer.UNSURE


def test_what_another_arm_names_is_reported_but_changes_no_answer():
    arms = [town_arm(TREE, "short", river=Label("Floods", "And sewage.")), town_arm(TREE)]
    lineup = Lineup(TREE, arms)
    verdict = verdicts_on(lineup, lineup.subjects[cluster_called(TREE, "river").key])[
        "COV_TOP_AXES"
    ]
    assert verdict.answer is Answer.FINE
    assert verdict.rationale.endswith("only in the description. Another arm's label has it.")


def test_another_clusters_label_misses_the_main_topic():
    verdict = judged("buses", "Library opening times")["COV_MAIN_TOPIC"]
    assert verdict.answer is Answer.FAILING
    assert "cluster library" in verdict.rationale


@pytest.mark.parametrize("added", [" and a zeppelin port", ", sewage", " & cycle lanes"])
def test_a_topic_that_nobody_here_raised_is_unsupported(added):
    assert "UNSUPPORTED_AXIS" in faults(judged("library", "Library books" + added))


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("travel", "Transportation"),
        ("buses", "Improving Marlow and its transit"),
        ("river", "Flooding and pollution"),
    ],
)
def test_broader_words_and_frame_words_are_no_fault(name, label):
    assert faults(judged(name, label)) == set()


@pytest.mark.parametrize(
    "label", ["Other opinions", "Improving local services", "その他の意見", "?"]
)
def test_a_catch_all_is_generic(label):
    assert "GENERIC_BUCKET" in faults(judged("buses", label, LABELS["buses"].description))


@pytest.mark.parametrize("label", ["", "  ", "エラーでラベル名が取得できませんでした"])
def test_a_failed_label_is_fatal_even_in_a_tiny_cluster(label):
    assert "MISSING_VISIBLE_AXIS" in faults(judged("dogs", label))


@pytest.mark.parametrize(
    ("name", "label", "reason"),
    [("dogs", "Volcanoes", "at least 5"), ("buses", "バスの運賃", "one language")],
)
def test_it_abstains_on_content_that_it_cannot_count(name, label, reason):
    verdicts = judged(name, label, "Described.")
    for criterion in CONTENT_CRITERIA:
        assert verdicts[criterion].answer is Answer.UNSURE
        assert reason in verdicts[criterion].rationale


def test_it_abstains_on_criteria_that_it_has_no_rule_for():
    lineup = Lineup(TREE, [town_arm(TREE)])
    verdicts = verdicts_on(lineup, lineup.clusters()[0], bundled_rubric("label-quality-v1"))
    assert verdicts["STANCE_DISTORTED"].answer is Answer.UNSURE
    assert verdicts["COV_MAIN_TOPIC"].answer is Answer.FINE


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Fares and buses", "Better bus fare", True),
        ("移動手段の確保と利便性向上", "移動手段の確保と利便性の改善", True),
        ("倫理とアクセスの重要性", "倫理と保護策の必要性", False),
        ("School choice", "School reform", False),
        ("More parking", "Less parking", False),
        ("Route 7", "Route 9", False),
    ],
)
def test_duplicates(one, other, same):
    lineup = flat_lineup([["x"], ["y"]], [one, other])
    assert ("DUPLICATE_SIBLING" in faults(verdicts_on(lineup, lineup.clusters()[0]))) == same
    assert ("SET_DUPLICATE_PAIR" in faults(verdicts_on(lineup, lineup.label_set()))) == same


def test_form():
    assert "DIST_SIBLING" in faults(judged("buses", LABELS["travel"].text))
    assert "SCAN_LENGTH" in faults(judged("buses", "Buses " * 14))
    assert "SCAN_LENGTH" in faults(judged("buses", "バス" * 21))


def test_a_label_set_with_a_stock_opening_and_a_buried_topic():
    groups = [ARGUMENTS[name] for name in ("buses", "river", "library")]
    labels = [f"What residents think about {topic}" for topic in ("buses", "floods", "life")]
    lineup = flat_lineup(groups, labels)
    verdicts = verdicts_on(lineup, lineup.label_set())
    assert {name: verdicts[name].rationale for name in faults(verdicts)} == {
        "SET_DISTINCT_HEADINGS": "3 of 3 labels begin with “What residents think about”.",
        "SET_NO_PREFIX_NOISE": "3 of 3 labels begin with “What residents think about”.",
        "SET_COVERAGE": "1 of 3 labels miss the main topic of their cluster.",
        "SET_HIDDEN_RESIDUAL": (
            "“sewage” is in 5 of the 10 arguments of cluster 1, and in no label."
        ),
    }


def test_a_tree_of_one_cluster():
    lineup = flat_lineup([ARGUMENTS["library"]], ["The library"])
    assert faults(verdicts_on(lineup, lineup.clusters()[0])) == set()


def test_arms_that_share_a_wording_share_its_verdicts():
    arm = town_arm(TREE)
    lineup = Lineup(TREE, [arm, replace(arm, id="copy"), town_arm(TREE, cycling=Label("Bikes"))])
    entries = lineup.entries(lineup.subjects[cluster_called(TREE, "buses").key])
    verdicts = BuiltinRules(TREE).judge(entries, RUBRIC, "builtin").verdicts
    # The third arm's siblings differ, which matters to two criteria.
    assert len({v.id for v in verdicts}) == len(verdicts) == len(RUBRIC.label_criteria) + 2


@given(st.text(), st.text())
def test_any_text_gets_every_verdict(text, description):
    verdicts = judged("river", text, description)
    assert len(verdicts) == len(RUBRIC.label_criteria)
    assert all(0 <= position < 10 for v in verdicts.values() for position in v.cites)


def read_lineup(path):
    (output,) = read_sources([str(path)]).outputs
    return Lineup(output.tree, output.arms)


def test_the_dropped_disaster_axis_of_a_real_report(real_data):
    lineup = read_lineup(real_data / "kouchou-ai-400" / "balanced")
    subject = lineup.subjects[cluster_called(lineup.tree, "1_6").key]
    verdict = verdicts_on(lineup, subject)["MISSING_VISIBLE_AXIS"]
    assert (verdict.answer, list(verdict.terms), len(verdict.cites)) == ("failing", ["災害"], 10)


@pytest.mark.parametrize(
    "name", ["kouchou-ai-400/none", "kouchou-ai-polis", "sensemaker-bowling-green"]
)
def test_planted_faults_in_real_reports(real_data, name):
    lineup = read_lineup(real_data / name)
    rates = {kind: sum(o) / len(o) for kind, o in measure(lineup, lineup.arms[0], 2).items()}
    assert rates[None] <= 0.3
    kinds = (
        PlantedFault.SWAPPED_SIBLING,
        PlantedFault.SWAPPED_DISTANT,
        PlantedFault.INVENTED_AXIS,
        PlantedFault.CATCH_ALL,
    )
    assert min(rates[kind] for kind in kinds) >= 0.85


@pytest.mark.parametrize("rubric", ["label-quality-v0", "label-quality-v2"])
def test_real_faults_in_real_reports(real_data, rubric):
    names = ["kouchou-ai-polis", "sensemaker-bowling-green"]
    names += [f"kouchou-ai-400/{name}" for name in ("none", "other-tree", "llm-grouping")]
    scored = []
    for name in names:
        reference = real_data / "reference" / f"{name.replace('/', '-')}.labels.jsonl"
        scored += score(str(real_data / name), reference, rubric)[f"builtin, {rubric}"]
    assert fmean(label.flagged for label in scored if label.must_change) >= 0.55
    assert fmean(label.flagged for label in scored if not label.must_change) <= 0.12
    assert fmean(label.must_change for label in scored if label.fatal) >= 0.8


def test_the_benchmark_counts_hits_and_false_alarms(tmp_path):
    folder = write_report(tmp_path / "report", {"Schools": "", "Buses": "**Buses**"})
    rows = [("1_0", False), ("1_1", True), ("1_2", True)]
    lines = (json.dumps({"cluster_id": id_, "must_change": bad}) for id_, bad in rows)
    (reference := tmp_path / "reference.jsonl").write_text("\n".join(lines))
    (scored,) = score(str(folder), reference, "label-quality-v2").values()
    found = ["1 of 2 (50%)", "1 of 1 (100%)"]
    assert cells(scored) == [*found, *found, "1 of 1 (100%)", "2"]


PARKS = [f"公園に{thing}がない。" for thing in ("遊具", "時計", "日陰", "花壇", "水道", "砂場")]
PETS = [f"飼い主は{act}べきだ。" for act in ("学ぶ", "拾う", "守る", "しつける", "登録する")]
HAPPY = [f"{thing}があれば幸せだ。" for thing in ("仕事", "友人", "趣味", "休み", "笑顔")]


@pytest.mark.parametrize(
    ("place", "label", "fatal"),
    [
        (0, "公園の課題と配慮の欠如", False),
        (0, "公園と公平性", False),
        (1, "飼い主啓発", False),
        (2, "幸福と仕事", False),
        (0, "公園とカジノの誘致", True),
    ],
)
def test_in_japanese_only_a_plain_thing_that_nobody_named_is_fatal(place, label, fatal):
    labels = ["公園", "飼い主", "幸せ"]
    labels[place] = label
    lineup = flat_lineup([PARKS, PETS, HAPPY], labels)
    verdicts = verdicts_on(lineup, lineup.clusters()[place])
    assert any(RUBRIC.find(name).fatal for name in faults(verdicts)) == fatal


def test_a_summing_up_word_that_nobody_used_is_only_to_look_at():
    verdicts = judged("river", "Cellars and accountability")
    assert "GROUND_LABEL" in faults(verdicts) and "UNSUPPORTED_AXIS" not in faults(verdicts)


def test_a_label_made_from_one_argument_is_too_narrow():
    assert "too narrow" in judged("travel", "Stolen bike rack")["COV_MAIN_TOPIC"].rationale


def test_another_language_is_checked_by_its_stems_or_not_at_all():
    homes = [f"Die Wohnungen sind zu {x}" for x in ("teuer", "klein", "alt", "laut", "kalt")]
    buses = [f"Der Bus ist immer zu {x}" for x in ("spät", "voll", "warm", "leer", "langsam")]

    def main_topic(groups, label):
        lineup = flat_lineup(groups, [label, "Bus"])
        verdicts = verdicts_on(lineup, lineup.clusters()[0])
        assert verdicts["UNSUPPORTED_AXIS"].answer is Answer.UNSURE
        return verdicts["COV_MAIN_TOPIC"]

    answers = [main_topic([homes, buses], x).answer for x in ("Wohnung", "Mietpreise", "Der Bus")]
    assert answers == ["fine", "unsure", "failing"]
    korean = [[f"버스가 {n}분 늦게 옵니다" for n in range(5)], ["집세가 비쌉니다"]]
    assert "cannot read" in main_topic(korean, "대중교통").rationale


SMART = [
    *(f"スマートシティで{x}を進めてほしい" for x in ("渋滞対策", "防災", "観光")),
    *(f"家のスマート化で{x}をしたい" for x in ("節電", "見守り")),
    *(f"バスの{x}を見直してほしい" for x in ("運賃", "本数", "路線", "時刻")),
]


@pytest.mark.parametrize("text", ["バスとスマートホーム", "バスの見直し"])
def test_a_dropped_topic_is_in_every_counted_argument_and_not_in_the_label(text):
    tree = flat_tree(SMART, [f"図書館の本を{n}冊増やしてほしい" for n in range(40)])
    cluster = next(c for c in tree.clusters if c.size == len(SMART))
    lineup = Lineup(tree, [make_arm(tree, "a", lambda _: Label(text, "要望です。"))])
    verdict = verdicts_on(lineup, lineup.subjects[cluster.key])["MISSING_VISIBLE_AXIS"]
    texts = list(tree.texts(cluster))
    assert (verdict.answer is Answer.FAILING) == ("スマート" not in text)
    assert all(any(word in texts[n] for word in verdict.terms) for n in verdict.cites)


def test_a_better_fitting_cluster_is_named_with_its_words():
    said = judged("cycling", "Library books")["COV_MAIN_TOPIC"].rationale
    assert "would fit cluster library (library" in said
