from contextlib import closing

import pytest

from labeltui.model.errors import FailedError
from labeltui.study.judging.saver import Saver


def append(study, batch):
    if batch == "full":
        raise FailedError("The disk is full.")
    study.store.meta.set("saved", [*study.store.meta.get("saved", []), batch])


def test_batches_are_saved_in_order_by_the_time_it_is_closed(study):
    with closing(Saver(study, append)) as saver:
        saver.start("a")
        saver.start("b")
        saver.save("c")
        saver.start("d")
    assert study.store.meta.get("saved") == list("abcd")


@pytest.mark.parametrize("batches", [["a", "full"], ["a", "full", "b"]])
def test_a_failure_is_raised_and_nothing_is_saved_after_it(study, batches):
    with pytest.raises(FailedError, match="disk"), closing(Saver(study, append)) as saver:
        for batch in batches:
            saver.start(batch)
    assert study.store.meta.get("saved") == ["a"]


def test_inside_a_transaction_it_does_not_wait_for_its_own_lock(study):
    with study.store.writing(), closing(Saver(study, append)) as saver:
        saver.start("a")
    assert study.store.meta.get("saved") == ["a"]
