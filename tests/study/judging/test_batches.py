import json

import pytest

from labeltui.formats import batch
from labeltui.model.errors import UserError
from labeltui.study.calling.batches import import_batch
from labeltui.study.judging.batches import write_requests
from labeltui.study.judging.judges import current_version
from labeltui.study.loading.load import batch_purposes
from labeltui.views.imports import batch_words
from tests.builders import make_study
from tests.endpoint import completion, judged

OPTIONS = {"model": "small", "base_url": "http://127.0.0.1:1/v1", "price": (1.0, 2.0)}


def export(study, **options):
    path = study.path.with_name("requests.jsonl")
    write_requests(study, OPTIONS | options, path, level=1)
    return [json.loads(line) for line in path.read_text().splitlines()]


def answer(request, finish="stop"):
    text = json.dumps(judged(request["body"], lambda label, _: label.startswith("b ")))
    response = {"status_code": 200, "body": completion(request["body"], text, finish)}
    return {"custom_id": request["custom_id"], "response": response, "error": None}


def bring_back(study, lines):
    path = study.path.with_name("output.jsonl")
    path.write_text("".join(json.dumps(line) + "\r\n" for line in lines))
    return batch_words(import_batch(study, path, batch_purposes()))


def test_answers_come_back_in_any_order_and_count_once(study):
    requests = export(study)
    assert {(r["method"], r["url"]) for r in requests} == {("POST", "/v1/chat/completions")}
    assert "stream" not in requests[0]["body"]
    assert study.raters() == []
    lines = [answer(request) for request in reversed(requests)]
    assert "3 new answers" in bring_back(study, lines)
    sheet = study.sheet(current_version(study, "small"))
    entries = study.lineup.entries(study.lineup.clusters()[0])
    assert [sheet.judgment(entry).score for entry in entries] == [80, -70]
    assert study.store.calls.spending(current_version(study, "small").id).cost > 0
    stored = study.store.verdicts.count()
    assert "0 new answers" in bring_back(study, lines)
    assert (study.store.verdicts.count(), export(study)) == (stored, [])


def test_failed_requests_are_no_verdicts_and_are_exported_again(study):
    good, cut, expired = export(study)
    lines = [answer(good), answer(cut, finish="length")]
    lines.append({"custom_id": expired["custom_id"], "error": {"message": "The batch expired"}})
    assert "2 requests failed" in bring_back(study, lines)
    assert export(study) == [cut, expired]


def test_repeats_wait_for_each_other_across_files(study):
    first, second, *_ = export(study, repeats=2)
    bring_back(study, [answer(first)])
    assert study.store.verdicts.count() == 0
    bring_back(study, [answer(second)])
    assert {verdict.confidence for verdict in study.store.verdicts.find()} == {1}


@pytest.mark.parametrize("sent", ["first", "second"])
def test_a_call_that_two_judges_share_is_paid_by_the_one_whose_file_was_sent(study, sent):
    files = {name: export(study, name=name) for name in ("first", "second")}
    bring_back(study, map(answer, files[sent]))
    judges = {name: current_version(study, name) for name in files}
    calls = {name: study.store.calls.spending(judge.id).calls for name, judge in judges.items()}
    assert calls == {"first": 0, "second": 0, sent: 3}
    assert all(map(study.sheet, judges.values()))


def test_a_file_whose_ids_name_no_judge_is_still_read(study):
    older = [r | {"custom_id": r["custom_id"].rpartition("-")[0]} for r in export(study)]
    assert "3 new answers" in bring_back(study, map(answer, older))


def test_a_file_for_another_study_changes_nothing(study, tmp_path):
    with make_study(tmp_path / "other.labeltui") as other:
        lines = list(map(answer, export(other)))
    with pytest.raises(UserError, match="request of this study"):
        bring_back(study, lines)
    with pytest.raises(UserError, match="line 2"):
        bring_back(study, [lines[0], {"id": 1}])
    assert study.store.calls.count() == 0


def test_files_keep_to_the_limits_and_to_one_model(monkeypatch):
    bodies = [(str(n), {"model": "ab"[n == 5]}) for n in range(6)]
    monkeypatch.setattr(batch, "MOST_REQUESTS", 3)
    files = list(batch.request_files(bodies))
    assert [data.count(b"\n") for data in files] == [3, 2, 1]
    monkeypatch.setattr(batch, "MOST_BYTES", 2 * len(files[2]))
    assert [data.count(b"\n") for data in batch.request_files(bodies)] == [2, 2, 1, 1]
