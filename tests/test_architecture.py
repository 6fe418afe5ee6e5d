"""Rules of the code's layout that import-linter cannot see."""

import ast
import re
import subprocess
import sys
import tomllib
from collections import Counter
from importlib import import_module
from importlib.metadata import packages_distributions

import pytest

from scripts.messages import KEY_ARGUMENT, PACKAGE

MODULES = {file: ast.parse(file.read_text(encoding="utf-8")) for file in PACKAGE.rglob("*.py")}
DOORS = sorted(
    ".".join(stub.parent.relative_to(PACKAGE.parent).parts) for stub in PACKAGE.rglob("*.pyi")
)


def messages_outside_errors(node):
    name = getattr(node.func, "id", "") if isinstance(node, ast.Call) else ""
    if name in KEY_ARGUMENT:
        yield node.lineno
    elif not name.endswith("Error"):
        for child in ast.iter_child_nodes(node):
            yield from messages_outside_errors(child)


def test_a_study_words_nothing_but_errors():
    found = [
        f"{file.name}:{line}"
        for file, module in MODULES.items()
        if PACKAGE / "study" in file.parents
        for line in messages_outside_errors(module)
    ]
    assert found == []


def test_activities_use_each_other_only_through_their_front_doors():
    inside = [
        f"{file.name}: {node.module}"
        for file, module in MODULES.items()
        for node in ast.walk(module)
        if isinstance(node, ast.ImportFrom)
        and (found := re.match(r"labeltui\.study\.(\w+)\.", node.module))
        and file.parent != PACKAGE / "study" / found[1]
    ]
    assert inside == []


def test_no_public_class_name_is_used_twice():
    classes = (node for module in MODULES.values() for node in module.body)
    names = Counter(node.name for node in classes if isinstance(node, ast.ClassDef))
    assert [name for name, n in names.items() if n > 1 and not name.startswith("_")] == []


def test_every_imported_package_is_declared():
    def plain(requirement):
        return re.match(r"[\w-]+", requirement)[0].lower().replace("_", "-")

    project = tomllib.loads((PACKAGE.parent / "pyproject.toml").read_text(encoding="utf-8"))
    needed, extras = project["project"]["dependencies"], project["project"]["optional-dependencies"]
    declared, sources = set(map(plain, needed + extras["parquet"])), packages_distributions()
    imported = {
        name.split(".")[0]
        for module in MODULES.values()
        for node in ast.walk(module)
        if isinstance(node, ast.Import | ast.ImportFrom)
        for name in (
            [node.module] if isinstance(node, ast.ImportFrom) else [a.name for a in node.names]
        )
    }
    outside = imported - sys.stdlib_module_names - {"labeltui"}
    assert [name for name in outside if declared.isdisjoint(map(plain, sources[name]))] == []


@pytest.mark.parametrize("name", DOORS)
def test_every_name_of_a_front_door_is_there(name):
    door = import_module(name)
    assert door.__all__ and all(hasattr(door, each) for each in door.__all__)


@pytest.mark.parametrize(
    "start",
    [
        "from labeltui.cli import main; main(['--help'], standalone_mode=False)",
        *(
            f"import labeltui.tui.screens.{name}.screen"
            for name in ("home", "load", "review", "labels", "ab")
        ),
    ],
)
def test_nothing_slow_is_loaded_before_the_first_frame(start):
    script = f"import sys; {start}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    assert {b"numpy", b"scipy", b"pydantic", b"openai", b"httpx"}.isdisjoint(loaded.split())


def test_statistics_load_nothing_that_only_a_judge_needs():
    script = "import sys, labeltui.views.status; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    assert {b"pydantic", b"openai", b"httpx"}.isdisjoint(loaded.split())


def test_the_built_in_judge_loads_nothing_that_only_an_llm_needs(town_study):
    judge = "main(['judge', sys.argv[1]], standalone_mode=False)"
    script = f"import sys; from labeltui.cli import main; {judge}; print(*sys.modules)"
    command = [sys.executable, "-c", script, town_study]
    loaded = subprocess.run(command, capture_output=True, check=True).stdout.split()
    assert b"labeltui.judges.builtin.rules" in loaded
    assert {b"pydantic", b"asyncio", b"openai"}.isdisjoint(loaded)
