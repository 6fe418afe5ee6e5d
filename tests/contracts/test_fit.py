import json

import pytest

from labeltui.model.filing import argument_key
from labeltui.study.certifying.queue import certify_queue
from labeltui.study.core.study import Study, sign_in
from labeltui.study.coverage.judges import filers
from labeltui.study.coverage.people import record_filings_seen
from tests.filers import measured, spot_check, word_for_word
from tests.reports import labeltui


@pytest.fixture
def town(town_study):
    with Study(town_study) as study:
        yield study


def add(study, kind, status=0, **keys):
    file = study.path.with_name("contract.yaml")
    file.write_text(json.dumps([{"id": "c", "kind": kind, "schema": "fit", **keys}]))
    return labeltui("import", study.path, file, status=status)


def result(study, *options):
    return json.loads(labeltui("status", study.path, "--json", *options).stdout)["contracts"][-1]


def test_a_judge_that_files_as_people_do_is_certified_and_speaks_of_arguments(town, filer):
    add(town, "selective_risk")
    assert "filed every argument: 100 to go" in result(town)["reason"]
    measured(town.path, filer)
    needed = result(town)["needed"]
    assert "more arguments in the spot check" in result(town)["next_step"]
    spot_check(town, needed, word_for_word)
    met = result(town)
    assert (met["status"], met["judges"], met["drawn"]) == ("met", ["small"], needed)
    assert f"of the {100 - needed} unreviewed arguments" in met["claim"]
    assert met["faults_caught"] == met["faults_found"] == met["never_objecting"]["wrong"]
    assert "cluster" not in met["statement"] + str([count["what"] for count in met["counts"]])
    assert "クラスタ" not in result(town, "--lang", "ja")["statement"]
    certificate = labeltui("export", town.path, "certificate").stdout
    assert "| whether a label speaks for its argument | small | 1 | passed |" in certificate
    assert len(certify_queue(town, sign_in(town, "simulated"))) == 5


def test_a_judge_stricter_than_people_fails_but_the_range_holds(town, filer):
    measured(town.path, filer)
    add(town, "selective_risk")
    spot_check(town, 100, lambda *_: True)
    assert result(town)["status"] in ("infeasible", "violated")
    add(town, "ppi")
    (estimate,) = result(town)["figures"]["estimates"]
    assert (estimate["low"], estimate["high"], estimate["judge_alone"]) == (0, 0, 0.25)


def test_an_answer_given_after_seeing_the_filing_does_not_count(town, filer):
    add(town, "selective_risk")
    measured(town.path, filer)
    everything = map(argument_key, town.lineup.tree.arguments)
    record_filings_seen(town, sign_in(town, "simulated"), filers(town)["small"], 1, everything)
    spot_check(town, 60, word_for_word)
    assert (result(town)["status"], result(town)["unanswered"]) == ("insufficient", 60)


def test_another_version_of_the_judge_starts_again_on_unseen_arguments(town, filer):
    add(town, "selective_risk")
    measured(town.path, filer)
    spot_check(town, 60, word_for_word)
    assert result(town)["status"] == "met"
    options = ("--judge", "small", "--seed", 1, "--yes")
    assert "ends the test of c" in labeltui("coverage", town.path, *options).stderr
    assert [result(town)[key] for key in ("status", "population", "look")] == ["stale", 40, 2]


def test_a_team_answers_the_same_arguments_and_tests_the_judge_against_itself(town, filer):
    add(town, "no_worse_than_human")
    measured(town.path, filer)
    for name in "pqr":
        spot_check(town, 30, word_for_word, name)
    met = result(town)
    assert (met["status"], met["figures"]["reviewers"], met["drawn"]) == ("met", 3, 30)


def test_the_built_in_judge_files_nothing(town):
    assert "takes one judge, which files" in add(town, "ppi", status=2, judge="builtin").stderr
