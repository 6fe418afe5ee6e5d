"""The demo is loaded once, and again only when that would add something."""

import pytest

from labeltui.study import loading
from labeltui.study.loading import editions


def test_a_sample_is_loaded_again_only_after_an_upgrade(monkeypatch):
    assert loading.loaded_sample("en") is None
    path = loading.open_sample("en", "simulated")
    with loading.loaded_sample("en") as study:
        assert study.path == path and len(study.arms()) == 3
    assert loading.loaded_sample("ja") is None
    monkeypatch.setattr(editions, "RULES_VERSION", editions.RULES_VERSION + 1)
    assert loading.loaded_sample("en") is None


def test_a_sample_whose_loading_was_cut_off_is_loaded_again():
    def interrupt(task, done, total):
        if "built-in" in str(task):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        loading.open_sample("en", "simulated", interrupt)
    assert loading.loaded_sample("en") is None
