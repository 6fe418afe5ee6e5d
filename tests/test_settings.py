import subprocess
import sys

import pytest

from labeltui.settings import Settings, SettingsError, load_settings, remember, settings_path


def test_remembered_settings_are_read_without_the_slow_validator(home):
    remember(theme="light", language="ja", reviewer="佐藤", ascii=True)
    assert load_settings() == Settings("light", "ja", "佐藤", ascii=True)
    script = "import sys, labeltui.settings as s; print(s.load_settings().theme, *sys.modules)"
    said = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    assert said.startswith(b"light ") and b"pydantic_core" not in said.split()


def test_typed_settings_are_converted(home):
    remember()
    settings_path().write_text("reviewer: 7\nascii: 'yes'\nkeys: {app.help: 1}")
    assert load_settings() == Settings(reviewer="7", ascii=True, keys={"app.help": "1"})


@pytest.mark.parametrize(
    "text", ["theme: ''", "theme:", "language: [ja]", "reviewer: ''", "ascii: 2", "keys: []", "- a"]
)
def test_wrong_settings_are_refused(home, text):
    remember()
    settings_path().write_text(text)
    with pytest.raises(SettingsError):
        load_settings()
