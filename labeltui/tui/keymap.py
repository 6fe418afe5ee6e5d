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
from textual.keys import _character_to_key, format_key
from textual.screen import Screen

from labeltui.model.errors import UserError
from labeltui.text.catalogue import listed, t

# What the same keys give in kana mode, where NFKC does not help.
_KANA_KEYS = str.maketrans("あいうえおんー・「」、。", "aiueon-/[],.")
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
    """Its place in the footer: as declared, a subclass's keys before those that it inherits."""


ACTIONS: dict[str, Action] = {}
"""Every action of the modules imported so far, by id."""


def key(keys: str, action: str, name: str, *, show: bool = False, first: bool = False) -> Binding:
    """`name` comes from `later`. `show` puts it in the footer; `first` beats a text field."""
    return Binding(keys, action, name, show=show, priority=first)


def keys(scope: str, *bindings: Binding) -> list[BindingType]:
    """A class's BINDINGS. Each gets the id `scope.action`, under which the settings remap it."""
    declared_before = len(ACTIONS)
    named = [replace(b, id=f"{scope}.{_slug(b.action)}") for b in bindings]
    for number, binding in enumerate(named):
        ACTIONS.setdefault(str(binding.id), Action(binding, (-declared_before, number)))
    return [*named]


def _slug(action: str) -> str:
    return "_".join(re.findall(r"[a-z0-9]+", action.replace("(-1)", " back")))


def all_actions() -> dict[str, Action]:
    """Slow, since it imports every screen."""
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
    """The key that was meant, when an input method made it full-width or kana."""
    if not event.character or event.character.isascii():
        return event
    plain = unicodedata.normalize("NFKC", event.character).translate(_KANA_KEYS)
    if len(plain) != 1 or not plain.isascii():
        return event
    return events.Key(_character_to_key(plain), plain)


def key_name(pressed: str) -> str:
    return _KEY_NAMES.get(pressed) or (
        name if len(name := format_key(pressed)) == 1 else name.title()
    )


class Hint(NamedTuple):
    """One action as the footer, the help and the palette tell of it."""

    name: str
    bindings: list[Binding]

    @property
    def actions(self) -> list[str]:
        return list(dict.fromkeys(binding.action for binding in self.bindings))

    def keys(self, *, every: bool = False) -> str:
        """The first key of each action, or `every` key. A run of digits reads as a range."""
        first = {b.action: b for b in reversed(self.bindings)}
        chosen = self.bindings if every else [first[action] for action in self.actions]
        names = list(dict.fromkeys(key_name(binding.key) for binding in chosen))
        if len(names) > 2 and all(name.isdigit() for name in names):
            return f"{min(names)}-{max(names)}"
        return " ".join(names)


def in_force(screen: Screen[Any]) -> list[ActiveBinding]:
    """Our own bindings: the focused widget's, then the screen's, then the app's."""
    active = [a for a in screen.active_bindings.values() if a.binding.id in ACTIONS]
    return sorted(active, key=lambda a: (-len(a.node.ancestors), ACTIONS[str(a.binding.id)].rank))


def hints(bindings: Iterable[Binding]) -> list[Hint]:
    """Bindings of one name make one hint."""
    groups: dict[str, list[Binding]] = {}
    for binding in bindings:
        if binding.id and binding.description:
            groups.setdefault(binding.description, []).append(binding)
    return [Hint(t(name), group) for name, group in groups.items()]
