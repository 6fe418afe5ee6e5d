"""The sample's tour: a few words over each of the main screens."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from textual import events

from labeltui.text.catalogue import later, t
from labeltui.tui.app import LabelApp
from labeltui.tui.keymap import footer, key, keys
from labeltui.tui.widgets import Dialog


class _Stop(NamedTuple):
    screen: str
    text: str


_STOPS = (
    _Stop(
        "home",
        later(
            "Residents commented on their town, and three LLM prompts each labelled the clusters."
            " Some labels drop a topic or invent one. Here you find and fix those. All of this"
            " sample is model-written."
        ),
    ),
    _Stop(
        "labels",
        later(
            "Labels ({press[app.go_labels]}) is where you get a report ready: the worst labels come"
            " first. You reword or keep each one, then write the fixes back."
        ),
    ),
    _Stop(
        "ab",
        later(
            "A/B ({press[app.go_ab]}) finds the better set of labels, one key a pair. Review"
            " ({press[app.go_review]}) goes deeper: there you mark each label's faults."
        ),
    ),
    _Stop(
        "stats",
        later(
            "Stats ({press[app.go_stats]}) says which set is best, and whether a judge catches the"
            " faults that people find. {press[app.go_home]} is always the way Home, and"
            " {press[app.help]} explains any screen."
        ),
    ),
)


class TourStop(Dialog[int]):
    """Its answer is how many stops to move by. Any other key ends the tour, and then acts."""

    BINDINGS = keys(
        "tour",
        footer("enter,space,right", "move(1)", "Next"),
        key("left", "move(-1)", "Back"),
        footer("escape", "cancel", "Skip the tour"),
    )
    other_key: events.Key | None = None

    def action_move(self, by: int) -> None:
        self.dismiss(by)

    def on_key(self, event: events.Key) -> None:
        if event.key not in self.active_bindings:
            self.other_key = events.Key(event.key, event.character)
            self.dismiss()


def start_tour(app: LabelApp) -> None:
    undo: list[Callable[[], None]] = []

    def show(place: int) -> None:
        title = t("Tour: {k} of {n}", k=place + 1, n=len(_STOPS))
        stop = TourStop(title, t(_STOPS[place].text))
        app.ask(stop, lambda by: visit(max(place + by, 0)), partial(end, stop))

    def arrive(place: int, screen: Any) -> None:
        if _STOPS[place].screen == "stats":
            # Its first tab would say which set is best before the user has compared them.
            screen.open_tab("judges")
            undo.append(partial(screen.open_tab, "results"))
        show(place)

    def visit(place: int) -> None:
        if place < len(_STOPS):
            app.go_then(_STOPS[place].screen, partial(arrive, place))
        else:
            end(None)

    def end(stop: TourStop | None) -> None:
        app.is_touring = False
        if undo:
            undo[0]()
        if stop and stop.other_key:
            app.typeahead.put_back(stop.other_key)
        else:
            app.action_go("home")

    app.is_touring = True
    if not app.study.read_only:
        app.study.store.meta.set("toured", True)
    show(0)
