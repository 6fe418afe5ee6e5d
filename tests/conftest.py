import os
from itertools import count
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from labeltui.model.ids import digest
from labeltui.text.catalogue import set_language
from tests.builders import make_study
from tests.endpoint import Endpoint
from tests.filers import filing, write_table
from tests.publishing import Analyst, write_town
from tests.reports import labeltui

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=40,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees the user's settings, studies, language or keys."""
    for name in list(os.environ):
        if name.endswith(("_API_KEY", "_PROXY", "_proxy")) or name.startswith("OPENAI_"):
            monkeypatch.delenv(name)
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.delenv("LANGUAGE", raising=False)
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.setenv("LABELTUI_HOME", str(tmp_path / "home"))
    set_language("en")
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def seeded_studies(request, monkeypatch):
    """A study's id decides its samples and shuffles, so a test gets the same ids on every run."""
    seed, made = os.environ.get("LABELTUI_TEST_SEED", "0"), count()
    monkeypatch.setattr(
        "labeltui.study.core.study.new_id", lambda: digest(seed, request.node.nodeid, next(made))
    )


@pytest.fixture
def real_data():
    folder = os.environ.get("LABELTUI_TEST_DATA")
    if not folder:
        pytest.skip("LABELTUI_TEST_DATA is not set")
    return Path(folder)


@pytest.fixture
def study(tmp_path):
    """Two arms, `a` and `b`, that differ in each of 2 + 4 clusters."""
    with make_study(tmp_path / "study.labeltui") as study:
        yield study


@pytest.fixture
def town_study(tmp_path):
    """The path of a study of `filers.TOWN`: 100 arguments, of which 75 name their own label."""
    labeltui("import", tmp_path / "town.labeltui", write_table(tmp_path / "town.csv"))
    return tmp_path / "town.labeltui"


@pytest.fixture
def filer():
    with Endpoint(default=filing()) as server:
        yield server


@pytest.fixture
def analyst(tmp_path):
    """At a study of `tests.publishing`'s folder."""
    analyst = Analyst(write_town(tmp_path / "outputs" / "town"))
    with analyst.study:
        yield analyst
