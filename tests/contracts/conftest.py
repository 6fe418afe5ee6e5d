import pytest

from tests.contracts.bench import Bench


@pytest.fixture
def bench(tmp_path):
    """120 clusters under the starting contracts. A flawless judge passes after 28 reviews."""
    bench = Bench(tmp_path / "study.labeltui")
    yield bench
    bench.study.close()
