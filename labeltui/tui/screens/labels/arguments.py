"""The dialogs that move, withhold or redact a cluster's arguments."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from labeltui.model.change import Change
from labeltui.model.tree import Arm
from labeltui.study import fixing
from labeltui.study.core import Study
from labeltui.text.catalogue import t, tn
from labeltui.text.wrap import clip
from labeltui.tui.app import LabelApp
from labeltui.tui.keymap import footer, key, keys
from labeltui.tui.screens.labels.corrected_evidence import as_corrected
from labeltui.tui.screens.labels.editors import Edited, TextEditor
from labeltui.tui.typeahead import Awaited
from labeltui.tui.widgets import Ask, Choose
from labeltui.tui.widgets.evidence import ClusterEvidence, EvidenceDialog

_QUOTED = 400
Then = Callable[[Sequence[Change]], object]


def cluster_words(study: Study, arm: Arm, key: str) -> str:
    """In a plain table, a cluster's label is often its id too."""
    names = arm.cluster_ids[key], fixing.with_fixes(study, arm).labels[key].text
    return " ".join(dict.fromkeys(names))


@dataclass(frozen=True)
class ArgumentChanges:
    """Each change asks for its reason, and then passes what it did to `then`."""

    app: LabelApp
    arm: Arm
    then: Then

    @property
    def corrector(self) -> "fixing.Corrector":
        return fixing.Corrector(self.app.study, self.app.reviewer, self.arm)

    def withhold(self, texts: Sequence[str], reason: str = "") -> None:
        title = tn("Withhold {n} argument. Why?", "Withhold {n} arguments. Why?", len(texts))
        dialog = Ask(title, clip(texts[0], _QUOTED) * (len(texts) == 1), value=reason)
        self.app.ask(dialog, lambda why: self.then(self.corrector.withhold(texts, why)))

    def redact(self, was: str, text: str, reason: str = "") -> None:
        def suggest(_: Study) -> str:
            from labeltui.evidence.masking import without_details  # May load the dictionary.

            return without_details(text)

        def save(edited: Edited) -> None:
            if edited.text.strip() == text:
                self.app.notify(t("It is unchanged, so nothing was redacted."))
            else:
                self.then(self.corrector.redact(was, *edited))

        def edit(start: str) -> None:
            about = t("Write it as it may be published. It was:") + f"\n{clip(was, _QUOTED)}"
            self.app.ask(TextEditor(t("Redact"), about, Edited(start, reason)), save)

        self.app.jobs.compute("redaction", suggest, edit, Awaited.DIALOG)

    def move_to(self, texts: Sequence[str], source: str, reason: str, target: str) -> None:
        def move(why: str) -> None:
            self.app.jobs.compute(
                f"move {id(texts)}",
                lambda study: fixing.lowest_places(study, self.arm, texts, target),
                lambda places: self.then(self.corrector.move(places, why, source)),
                Awaited.SCREEN,
            )

        title = tn("Move {n} argument. Why?", "Move {n} arguments. Why?", len(texts))
        where = t("To {cluster}", cluster=cluster_words(self.app.study, self.arm, target))
        if self.app.study.corrected(self.arm).tree.children(target):
            where += "\n" + t("Each also joins the child cluster there that suits it best.")
        self.app.ask(Ask(title, where, value=reason), move)

    def move(self, texts: Sequence[str], source: str) -> None:
        """To another cluster of the same level. Those with the most alike arguments come first."""

        def choose(found: Sequence[str]) -> None:
            options = [(cluster_words(self.app.study, self.arm, key), key) for key in found]
            dialog = Choose(
                t("Move to"), options, t("The most alike first. {press[pick.search]} searches.")
            )
            self.app.ask(dialog, partial(self.move_to, texts, source, ""))

        rank = partial(fixing.likely_places, arm=self.arm, text=" ".join(texts[:50]), source=source)
        self.app.jobs.compute("places", rank, choose, Awaited.DIALOG)


class FiledElsewhere(NamedTuple):
    under: Mapping[int, str]
    """By position, the other cluster that the judge filed an argument under."""
    judge: str = ""


class ArgumentsDialog(EvidenceDialog):
    BINDINGS = keys(
        "arguments",
        footer("m,greater_than_sign", "move", "Move"),
        footer("d", "withhold", "Withhold"),
        footer("f", "redact", "Redact"),
        footer("space", "tick", "Tick"),
        key("u", "undo", "Undo"),
        key("g", "tick_group", "Tick the whole group"),
        key("comma", "scroll(-1)", "Scroll a long one"),
        key("full_stop", "scroll(1)", "Scroll a long one"),
    )

    def __init__(
        self,
        title: str,
        evidence: ClusterEvidence,
        text: str,
        changes: ArgumentChanges,
        filed: FiledElsewhere,
        at: int | None = None,
    ) -> None:
        super().__init__(title, evidence, text, with_cursor=True)
        self._tell, self._changes = changes.then, replace(changes, then=self._changed)
        (self._filed, self._judge), self._at = filed, at
        self._steps: list[Sequence[Change]] = []

    def on_mount(self) -> None:
        if self._at is not None and self._at in (positions := self._showing.positions):
            self.evidence.arguments.move_to(positions.index(self._at))

    @property
    def _showing(self) -> ClusterEvidence:
        assert self.evidence.showing
        return self.evidence.showing

    @property
    def _cursor(self) -> list[int]:
        return list(self._showing.positions[self.evidence.arguments.index :][:1])

    def _here(self, positions: Sequence[int]) -> list[int]:
        asides = self._showing.asides
        return [p for p in positions if not (p in asides and asides[p].gone)]

    def _texts(self, positions: Sequence[int]) -> list[str]:
        texts, members = (
            self.study.tree(self._changes.arm.tree).arguments,
            self._showing.cluster.members,
        )
        return list(dict.fromkeys(texts[members[position]] for position in positions))

    @property
    def _chosen(self) -> list[int]:
        """The ticked ones, or else the one under the cursor."""
        chosen = self._here(sorted(self.evidence.ticked) or self._cursor)
        if not chosen and self._cursor:
            self.notify(t("It has left this cluster. {press[arguments.undo]} brings it back."))
        return chosen

    @property
    def _group(self) -> list[int]:
        """Those listed under the same heading as the one under the cursor."""
        listed, group = self._showing.listed, list[int]()
        for row, position in enumerate(listed.positions):
            if position in listed.headings:
                if row > self.evidence.arguments.index:
                    break
                group = []
            group.append(position)
        return self._here(group)

    def _changed(self, step: Sequence[Change]) -> None:
        self._steps += [step] * bool(step)
        self._tell(step)
        self.evidence.ticked = set()
        now = as_corrected(self.study, self._changes.arm, self._showing)
        self.evidence.show(now, keep_place=True)
        self.evidence.arguments.move_to(self.evidence.arguments.index)

    def _toggle(self, positions: Sequence[int]) -> None:
        ticked = self.evidence.ticked
        self.evidence.ticked = (
            ticked - {*positions} if ticked >= {*positions} else ticked | {*positions}
        )
        self.evidence.arguments.redraw()

    def action_tick(self) -> None:
        self._toggle(self._here(self._cursor))
        self.evidence.arguments.action_step(1)

    def action_tick_group(self) -> None:
        self._toggle(self._group)

    def action_withhold(self) -> None:
        if chosen := self._chosen:
            self._changes.withhold(self._texts(chosen))

    def action_redact(self) -> None:
        for position in self._here(self._cursor):
            text = self._showing.tree.arguments[self._showing.cluster.members[position]]
            self._changes.redact(self._texts([position])[0], text)

    def action_move(self) -> None:
        if not (chosen := self._chosen):
            return
        changes, source = self._changes, self._showing.cluster.key
        elsewhere = partial(changes.move, self._texts(chosen), source)
        target, *others = {self._filed.get(position, "") for position in chosen}
        if others or not target:
            elsewhere()
            return
        why = t("{judge} put it there.", judge=self._judge)
        group = self._here([position for position, key in self._filed.items() if key == target])
        group = chosen if self.evidence.ticked else group
        names = {
            len(group): tn("The {n} argument", "All {n} arguments", len(group)),
            len(chosen): tn("Only this one", "The {n} ticked ones", len(chosen)),
        }
        options = [
            (names[len(own)], partial(changes.move_to, self._texts(own), source, why, target))
            for own in {len(own): own for own in (group, chosen)}.values()
        ]
        where = t("To {cluster}", cluster=cluster_words(self.study, changes.arm, target))
        dialog = Choose(t("Move"), [*options, (t("To another cluster instead"), elsewhere)], where)
        self.app.ask(dialog, self.app.run_command)

    def action_undo(self) -> None:
        """The last step made here, or else the last change to the argument under the cursor."""
        corrector = self._changes.corrector
        if self._steps:
            corrector.undo(self._steps.pop())
        elif not corrector.undo_on_arguments(
            self._texts(sorted(self.evidence.ticked) or self._cursor)
        ):
            self.notify(t("There is nothing to undo here."))
        self._changed(())

    def action_scroll(self, lines: int) -> None:
        self.evidence.arguments.scroll_lines(3 * lines)
