"""Key bindings with ids that users can remap, and keys typed through a Japanese input method."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages
from typing import Any, NamedTuple

from textual import events
from textual.binding import ActiveBinding, Binding, BindingType
from textual.keys import format_key
from textual.screen import Screen

from labeltui.model.errors import UserError
from labeltui.text.catalogue import listed, t

# In kana mode these keys type kana, which NFKC does not turn back into ASCII.
_KANA_KEYS = str.maketrans("あいうえおんー・「」、。", "aiueon-/[],.")
# A binding's list of keys is split at commas and stripped, so it cannot name these two for us.
_SEPARATOR_KEYS = {",": "comma", " ": "space"}
_KEY_NAMES = {
    "enter": "Enter",
    "space": "Space",
    "backspace": "Backspace",
    "delete": "Del",
    "escape": "Esc",
    "pageup": "PgUp",
    "pagedown": "PgDn",
}


class Action(NamedTuple):
    default: Binding
    rank: tuple[int, int]
    """Sort key for the footer: the order of declaration, with inherited keys last."""


ACTIONS: dict[str, Action] = {}
"""Every action of the modules imported so far, by id."""


def key(keys: str, action: str, name: str, *, first: bool = False) -> Binding:
    """`name` is translated when shown. With `first`, it acts before a text field."""
    return Binding(keys, action, name, show=False, priority=first)


def footer(keys: str, action: str, name: str, *, first: bool = False) -> Binding:
    """A `key` that the footer lists."""
    return Binding(keys, action, name, priority=first)


def keys(scope: str, *bindings: Binding) -> list[BindingType]:
    """Make a class's BINDINGS. Each gets the id `scope.action`, which users can remap."""
    declared_before = len(ACTIONS)
    named = [replace(b, id=f"{scope}.{_slug(b.action)}") for b in bindings]
    for number, binding in enumerate(named):
        ACTIONS.setdefault(str(binding.id), Action(binding, (-declared_before, number)))
    return [*named]


def _slug(action: str) -> str:
    return "_".join(re.findall(r"[a-z0-9]+", action.replace("(-1)", " back")))


def all_actions() -> dict[str, Action]:
    """Every action of the app, by id. Slow, because it imports every screen."""
    for module in walk_packages([str(Path(__file__).parent)], "labeltui.tui."):
        import_module(module.name)
    return dict(sorted(ACTIONS.items(), key=lambda item: item[0].split(".")[0]))


def first_key(remapped: Mapping[str, str], action: str) -> str:
    if action not in remapped and action not in ACTIONS:
        all_actions()
    return (remapped.get(action) or ACTIONS[action].default.key).split(",")[0].strip()


def require_known_actions(remapped: Iterable[str]) -> None:
    if unknown := sorted(set(remapped) - set(all_actions())):
        raise UserError(
            t("The settings remap {ids}, but there is no such action.", ids=listed(unknown)),
            t("`labeltui keys` lists the actions."),
        )


def as_typed(event: events.Key) -> events.Key:
    """Turn a full-width or kana key from an input method back into the ASCII key."""
    if not event.character or event.character.isascii():
        return event
    plain = unicodedata.normalize("NFKC", event.character).translate(_KANA_KEYS)
    if len(plain) != 1 or not plain.isascii():
        return event
    name = _SEPARATOR_KEYS.get(plain) or next(iter(Binding.make_bindings([(plain, "")]))).key
    return events.Key(name, plain)


def key_name(pressed: str) -> str:
    name = format_key(pressed)
    return _KEY_NAMES.get(pressed, name if len(name) == 1 else name.title())


class Hint(NamedTuple):
    """One entry of the footer, the help page or the palette: a name and its bindings."""

    name: str
    bindings: list[Binding]

    @property
    def actions(self) -> list[str]:
        return list(dict.fromkeys(binding.action for binding in self.bindings))

    def keys(self, *, every: bool = False) -> str:
        """The first key of each action, or `every` key. Three or more digits show as a range."""
        first = {b.action: b for b in reversed(self.bindings)}
        chosen = self.bindings if every else [first[action] for action in self.actions]
        names = list(dict.fromkeys(key_name(binding.key) for binding in chosen))
        if len(names) > 2 and all(name.isdigit() for name in names):
            return f"{min(names)}-{max(names)}"
        return " ".join(names)


def in_force(screen: Screen[Any]) -> list[ActiveBinding]:
    """Our active bindings: the focused widget's, then the screen's, then the app's."""
    active = [a for a in screen.active_bindings.values() if a.binding.id in ACTIONS]
    return sorted(active, key=lambda a: (-len(a.node.ancestors), ACTIONS[str(a.binding.id)].rank))


def hints(bindings: Iterable[Binding]) -> list[Hint]:
    """Group bindings by name, into one hint for each name."""
    groups: dict[str, list[Binding]] = {}
    for binding in bindings:
        if binding.id and binding.description:
            groups.setdefault(binding.description, []).append(binding)
    return [Hint(t(name), group) for name, group in groups.items()]
