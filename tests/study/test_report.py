from html.parser import HTMLParser

from labeltui.model.tree import Label
from labeltui.study.fixing.fixes import fix_label
from labeltui.views.report.content import report_html
from tests.builders import (
    make_arm,
    make_study,
    make_tree,
    rate,
    simulated_judge,
    simulated_reviewer,
)

HOSTILE = '<script>alert(1)</script><img src="x"> {{ 7 * 7 }} [/b] =1+1'


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.addresses, self.text = [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def test_a_study_without_verdicts_has_a_report(study):
    text = Parsed(report_html(study)).text
    assert "No verdicts yet" in text
    assert "No label is flagged" in text


def test_scores_flags_evidence_fixes_agreement_and_contracts(study):
    reviewer = simulated_reviewer(study)
    faults = {("a", "1_0", "SCAN_LENGTH"), ("b", "2_3", "MISSING_VISIBLE_AXIS")}
    evidence = {"rationale": "Topic 1.1 is dropped.", "cites": [1, 99], "terms": ["topic"]}
    rate(
        study,
        simulated_judge(study),
        fails=lambda e, c: (e.arm.name, e.cluster_id, c.id) in faults,
        **evidence,
    )
    rate(study, reviewer)
    fix_label(study, reviewer, study.arms()[0], study.lineup.clusters()[0].key, Label("Shorter"))
    html = report_html(study)
    page = Parsed(html)
    assert page.tags.count("article") == 2
    assert page.tags.count("svg") == 2 * 3
    flagged = html[html.index("<article") :]
    assert flagged.index("b label 2_3") < flagged.index("a label 1_0"), "fatal flags come first"
    assert "on <mark>topic</mark> 1.1" in flagged
    for words in (
        "Topic 1.1 is dropped.",
        "Shorter",
        "since fixed",
        "Faults caught",
        "judge-error",
    ):
        assert words in page.text


def test_users_text_stays_text_and_nothing_is_loaded(tmp_path):
    tree = make_tree(salt=HOSTILE)
    arm = make_arm(tree, HOSTILE, lambda c: Label(HOSTILE + c.id, HOSTILE + "\x1b"))
    with make_study(tmp_path / "s", [arm, "b"], tree) as study:
        judge = simulated_judge(study, HOSTILE)
        rate(study, judge, fails=lambda _, c: c.fatal, rationale=HOSTILE, cites=[0], terms=["img"])
        html = report_html(study)
    page = Parsed(html)
    assert HOSTILE + "1_0" in page.text
    assert not {"script", "img", "link", "iframe"} & set(page.tags)
    assert all(address.startswith("#") for address in page.addresses)
    assert not any(sign in html for sign in ("url(", "@import", "://", "\x1b"))


def test_a_flag_is_named_by_its_fault(study):
    dropped = next(c for c in study.rubric.label_criteria if c.fatal and c.fault)
    rate(study, simulated_judge(study), fails=lambda _, criterion: criterion == dropped)
    html = report_html(study)
    assert html.count(dropped.fault_name) >= len(study.lineup.tree.clusters)
    assert str(dropped.name) not in html
