"""The report of a single arm, as a sheet to sign."""

import re

from labeltui.study import fixing
from labeltui.study.judging import update_builtin
from labeltui.views.report.content import report_html
from tests.builders import add_tree, rate, simulated_judge, simulated_reviewer
from tests.filers import measured, write_table
from tests.publishing import JUNK, NAMED, PHONE, Analyst
from tests.reports import labeltui
from tests.study.test_report import HOSTILE, Parsed


def counts(analyst):
    found = re.findall(r"<li><b>(\d+)</b> ([^<]+)", report_html(analyst.study))
    return {what: int(n) for n, what in found if int(n)}


def test_it_opens_with_what_is_open_and_has_no_statistics_that_nobody_used(analyst):
    html = report_html(analyst.study)
    assert "Still open: 4 flagged arguments, the overview." in html
    assert counts(analyst) == {"left unchecked": 8} and "15 arguments from 15 people" in html
    update_builtin(analyst.study)
    assert re.findall('<h2 id="(.*?)"', report_html(analyst.study)) == ["open", "unchecked"]
    rate(analyst.study, simulated_reviewer(analyst.study))
    ids = re.findall('<h2 id="(.*?)"', report_html(analyst.study))
    assert {"scores", "agreement"} <= {*ids} and "contracts" not in ids


def test_each_change_has_its_difference_its_author_and_its_reason(analyst):
    analyst.do_everything()
    analyst.changes.note(analyst.key("1_1"), HOSTILE)
    analyst.changes.keep(PHONE, "The council's own number")
    fixing.keep_label(analyst.study, analyst.changes.reviewer, analyst.arm, analyst.key("2_1"))
    before = report_html(analyst.study)

    def stories():
        return sorted(
            fixing.label_stories(analyst.study, analyst.arm).values(), key=lambda s: s.after
        )

    first = [(story.fix.at, story.note) for story in stories()]
    edited = fixing.overview_of(analyst.study, analyst.arm).decided.at
    analyst.apply()
    labeltui("import", analyst.path, analyst.source, "--replace")
    for html in (before, report_html(analyst.study)):
        assert re.search(r"Parks<ins[^>]*> and allotments</ins>", html) and "<script" not in html
        text = " ".join(Parsed(html).text.split())
        assert re.search(
            rf"simulated · \d{{4}}-\d\d-\d\d \d\d:\d\d · Why: {re.escape(HOSTILE)}", text
        )
        for words in (
            "Everything that was flagged has been dealt with",
            "1 argument moved, 2 arguments withheld, 1 argument redacted, 1 merge of two clusters",
            "From 1_0 Buses to 1_1 Parks and allotments",
            "need water (2_0 → 2_2)",
            "published with names or contact details in: 1 argument.",
            "1_2 Green spaces is now part of 1_1",
            "kept 2_1 · 2 arguments from 2 people Bus fares",
            "Why: No airport",
        ):
            assert words in text
    times = [(story.fix.at, story.note) for story in stories()]
    assert times == first and fixing.overview_of(analyst.study, analyst.arm).decided.at == edited
    wanted = {"changed": 2, "read and kept": 1, "marked as mixed": 1, "left unchecked": 3}
    assert counts(analyst) == wanted


def test_nothing_withheld_or_personal_is_printed_in_either_form(analyst):
    study = analyst.study
    analyst.fix("2_0", "Complaints about John Carter")
    analyst.changes.withhold([JUNK], f"It says “{JUNK}”")
    analyst.move(NAMED, "2_1", "Carter asked for it")
    analyst.changes.redact("The slide is rusty", "The slide is old", "It was: The slide is rusty")
    evidence = {"rationale": "One says the slide has rust", "cites": [0, 1, 2]}
    rate(
        study,
        simulated_judge(study),
        fails=lambda entry, c: entry.cluster_id not in ("1_2", "2_4") and c.fatal,
        **evidence,
    )
    single = report_html(study)
    add_tree(study, study.lineup.tree, ["other"])
    for html in (single, report_html(study)):
        assert not re.findall(rf"Carter|555-010|{JUNK}|rusty", html) and "[…]" in html
        assert "has rust" not in html, "each flagged cluster holds something hidden"
    assert "Sign-off sheet" in single and "Sign-off sheet" not in html


def test_coverage_is_given_before_and_after(tmp_path, filer):
    analyst = Analyst(write_table(tmp_path / "town.csv"))
    with analyst.study:
        measured(analyst.path, filer)
        analyst.fix("buses", "buses and bikes")
        assert "1 changed label still counts with its old wording" in report_html(analyst.study)
        measured(analyst.path, filer)
        html = report_html(analyst.study)
    assert "speak for about 91% of the arguments. Before the changes: 75%." in html


def test_one_of_several_arms_gets_its_own_sheet_when_it_is_named(analyst):
    analyst.do_everything()
    add_tree(analyst.study, analyst.study.lineup.tree, ["other"])
    html = labeltui("export", analyst.path, "report", "--arm", "town").stdout
    assert "Sign-off sheet: town" in html and "2 arguments withheld" in html
    assert "Sign-off sheet" not in labeltui("export", analyst.path, "report").stdout
