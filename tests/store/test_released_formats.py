"""Every release must open these studies whole. Neither they nor their records are ever changed.

Each has model-written labels, a simulated reviewer, and a judge that was a scripted server.
"""

import json
import re
import shutil
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

from labeltui.store.database import Database
from labeltui.store.migrations import MIGRATIONS
from labeltui.study.core.study import Study
from labeltui.views.exports import EXPORTS
from tests.reports import exported, labeltui
from tests.tui.driver import running

FIXTURES = sorted(Path(__file__).with_name("fixtures").glob("*.labeltui"))


@pytest.fixture(params=FIXTURES, ids=lambda path: path.stem)
def released(request, tmp_path):
    """A copy of the study, and what the release that saved it found there."""
    record = json.loads(request.param.with_suffix(".json").read_bytes())
    return Path(shutil.copy(request.param, tmp_path)), record


SENTENCES = {"statement", "headline", "warnings", "claim", "reason", "next_step", "what"}


def holds(now, then, key=""):
    """A later release may add keys, and reword our own sentences around the same figures."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value, key) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(partial(holds, key=key), now, then))
    if key in SENTENCES and then and isinstance(then, str):
        return bool(now) and sorted(re.findall(r"\d+", now)) == sorted(re.findall(r"\d+", then))
    return now == pytest.approx(then)


def test_there_is_a_study_of_every_format():
    assert [path.stem for path in FIXTURES] == [f"format{n + 1}" for n in range(len(MIGRATIONS))]


def test_everything_that_was_saved_is_still_there(released):
    path, record = released
    for kind in record.keys() & EXPORTS.keys():
        assert holds(exported(path, kind), record[kind]), kind
    for command in record.keys() & {"coverage", "improve", "overview"}:
        assert holds(json.loads(labeltui(command, path, "--json").stdout), record[command])
    assert holds(json.loads(labeltui("status", path, "--json").stdout), record["status"])
    with Study(path) as study:
        assert holds({log.table: len(log.find()) for log in study.store.logs()}, record["records"])


async def test_it_resumes_in_the_app_and_its_labels_match_a_fresh_import(released, tmp_path):
    path, record = released
    (tmp_path / "again.json").write_text(json.dumps(record["source"]))
    assert "nothing added" in labeltui("import", path, tmp_path / "again.json").stdout
    with Study(path) as study:
        async with running(study) as ui:
            # Two clusters were reviewed, and then one of them got a fixed label.
            assert "3 of 3 · 1 done" in ui.text


def test_a_read_only_study_of_an_older_format_is_read_and_left_as_it_is(released):
    path, record = released
    path.chmod(0o444)
    before = path.read_bytes()
    assert holds(json.loads(labeltui("status", path, "--json").stdout), record["status"])
    assert path.read_bytes() == before and not list(path.parent.glob("*.bak"))


def test_format_1_is_backed_up_and_learns_its_ids_from_its_source(tmp_path):
    path = Path(shutil.copy(FIXTURES[0], tmp_path))
    assert {row["arg_id"] for row in exported(path, "arguments")} == {None}
    with closing(Database(tmp_path / "format1.labeltui.format1.bak", read_only=True)) as backup:
        assert backup.value("PRAGMA user_version") == 1
    source = json.loads(FIXTURES[0].with_suffix(".json").read_bytes())["source"]
    (tmp_path / "again.json").write_text(json.dumps(source))
    labeltui("import", path, tmp_path / "again.json")
    learnt = {(row["arg_id"], row["argument"]) for row in exported(path, "arguments")}
    assert learnt == {(row["arg_id"], row["argument"]) for row in source["arguments"]}
