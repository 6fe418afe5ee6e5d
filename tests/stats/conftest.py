import json

import pytest


@pytest.fixture
def vectors(real_data):
    """The reference cases of one file, by its name."""
    folder = real_data.parent / "vectors"
    return lambda name: json.loads((folder / f"{name}.json").read_bytes())["cases"]
