"""An open study: its trees, arms, rubric and raters as they stand now."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from operator import attrgetter
from pathlib import Path
from typing import Any, Self, TypeVar, cast

from labeltui.model.activity import Fix, FixAction
from labeltui.model.change import PUBLISHED, Change, not_undone
from labeltui.model.corrected import CorrectedTree
from labeltui.model.errors import UserError
from labeltui.model.ids import catch_up, digest, new_id, now
from labeltui.model.lineup import Lineup, Subject
from labeltui.model.rater import Rater, reviewer_named
from labeltui.model.rubric import DEFAULT_RUBRIC, Rubric
from labeltui.model.tree import Arm, Axis, Cluster, Label, Origin, Tree
from labeltui.model.verdict import Sheet
from labeltui.store.database import Database
from labeltui.store.store import Revision, Store
from labeltui.text.catalogue import listed, t

T = TypeVar("T")


def study_changed() -> UserError:
    return UserError(
        t("The study's arms, tree or rubric have just changed."), t("Nothing was done. Try again.")
    )


class Study:
    """Belongs to one thread at a time: another thread gets its own through `reopen`.

    Everything read from it is current, whichever process wrote it, unless `hold` is in force.
    """

    def __init__(self, path: Path, *, create: bool = False) -> None:
        if not create and not path.is_file():
            raise UserError(
                t("There is no study at {path}.", path=path),
                t("Create one with `labeltui import STUDY PATH`, or see `labeltui studies`."),
            )
        self.path = path
        self.store = Store(Database(path, create=create))
        self._revision: tuple[int, int] | None = None
        self._recalled: dict[str, Any] = {}
        self._held: dict[str, Any] = {}
        self._held_at: Revision | None = None
        self._trees: dict[str, Tree] = {}
        self._lineups: dict[str, Lineup] = {}
        self._readers: dict[Hashable, Any] = {}
        try:
            self.id: str = self.store.meta.get("study") or self._begin()
            times = [log.latest_time() for log in self.store.logs()]
            catch_up(max(self.store.meta.get("clock", 0), *times))
        except BaseException:
            self.close()
            raise

    def _begin(self) -> str:
        from labeltui.formats.rubric_file import bundled_rubric

        rubric = bundled_rubric(DEFAULT_RUBRIC)
        with self.store.writing():
            study_id: str = self.store.meta.get("study") or new_id()
            self.store.meta.set("study", study_id)
            self.store.rubrics.add(rubric)
        return study_id

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.store.database.close()

    def reopen(self) -> "Study":
        return Study(self.path)

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def read_only(self) -> bool:
        return self.store.database.read_only

    @property
    def is_copy(self) -> bool:
        """A copy collects reviews. Only the original tests contracts."""
        return self.store.meta.get("share") is not None

    @property
    def is_single_report(self) -> bool:
        return sum(arm.origin is not Origin.FIXES for arm in self.lineup.arms) == 1

    @property
    def is_two_runs(self) -> bool:
        """Whether what there is to compare is clusterings, not labels of one."""
        return len(self.lineups()) > 1 and self.is_single_report

    def tree(self, tree_id: str) -> Tree:
        if tree_id not in self._trees:
            self._trees[tree_id] = self.store.trees.get(tree_id)
        return self._trees[tree_id]

    def borrow(self, tree: Tree) -> None:
        """Know a tree without storing it. Its arms can then be filed, as filings know no arm."""
        self._trees.setdefault(tree.id, tree)

    def recall(self, key: str, compute: Callable[[], T]) -> T:
        """`compute()`, kept until the study changes."""
        if self.store.database.in_transaction:
            return compute()
        values = self._held
        if key not in values:
            if (revision := self.store.revision()) != self._revision:
                self._revision, self._recalled = revision, {}
            values = self._recalled
        if key not in values:
            values[key] = compute()
        return cast(T, values[key])

    def hold(self) -> Revision:
        """Keep the arms, the current tree and the rubric as they are now, until the next call.

        So two reads agree with each other and with the screen, whatever other processes do.
        Verdicts go on arriving, and a transaction still sees everything as it is.
        """
        revision = self.store.revision()
        if revision != self._held_at:
            self._release_hold()
            self._held["arms"] = self._read_arms()
            self._held["lineups"] = self._read_lineups()
            self._held["rubric"] = self.rubric
            self._held_at = revision
        return revision

    def _release_hold(self) -> None:
        # Values computed during a hold may be about arms that are gone now.
        self._held, self._held_at, self._recalled = {}, None, {}

    @contextmanager
    def steady(self) -> Iterator[Self]:
        """`hold` during a block, which must not change any arm, tree or rubric."""
        if self._held:
            yield self
            return
        self.hold()
        try:
            yield self
        finally:
            self._release_hold()

    def draw(self, *parts: object) -> str:
        """A sort key that is random, yet the same in every copy and on every day."""
        return digest(self.id, *parts)

    def random_order(self, lineup: Lineup) -> list[Subject]:
        """The one order in which contracts sample the clusters."""
        return sorted(lineup.clusters(), key=lambda subject: self.draw("order", subject.key))

    def arms(self, *, retired: bool = False) -> list[Arm]:
        """The arms of every tree, oldest first, each followed by its fixes."""
        return [arm for arm in self.recall("arms", self._read_arms) if retired or not arm.retired]

    def _read_arms(self) -> list[Arm]:
        arms = []
        for arm in self.store.arms.all():
            arms.append(arm)
            edits = {
                key: Label(fix.text, fix.description)
                for key, fix in self.fixes(arm).items()
                if fix.action is FixAction.EDITED
            }
            if edits or any(change.action in PUBLISHED for change in self.changes(arm)):
                fixed = replace(arm, id=digest("fixes", arm.id), name=f"{arm.name}+fixes")
                labels = {**arm.labels, **edits}
                arms.append(replace(fixed, labels=labels, origin=Origin.FIXES, source=arm.id))
        return arms

    def fixes(self, arm: Arm) -> dict[str, Fix]:
        """The latest fix to each label of an arm, by cluster key, unless it was undone."""
        latest = {fix.subject: fix for fix in self.store.fixes.find(arm=arm.id)}
        return {key: fix for key, fix in latest.items() if fix.action is not FixAction.UNDONE}

    def changes(self, arm: Arm) -> list[Change]:
        """The changes to an arm's report that have not been undone, oldest first."""
        return not_undone(self.store.changes.find(arm=arm.id))

    def corrected(self, arm: Arm) -> CorrectedTree:
        """The tree of an arm, or of its fixes, with their changes. Kept until those change."""
        base = arm.source if arm.origin is Origin.FIXES else arm.id
        kept = self.reader(CorrectedTree, dict[str, tuple[int, CorrectedTree]])
        count = self.store.changes.count(arm=base)
        if base not in kept or kept[base][0] != count:
            changes = not_undone(self.store.changes.find(arm=base))
            kept[base] = count, CorrectedTree(self.tree(arm.tree), changes)
        return kept[base][1]

    def tree_of(self, arm: Arm) -> Tree:
        """The tree that an arm's readers get: for fixes, with the changes to its arguments."""
        return self.corrected(arm).tree if arm.origin is Origin.FIXES else self.tree(arm.tree)

    def arm_named(self, name: str, *, retired: bool = False) -> Arm:
        arms = {arm.name: arm for arm in self.arms(retired=retired)}
        if name not in arms:
            raise UserError(
                t("This study has no arm called {name}.", name=name),
                t("Its arms are: {names}.", names=listed(arms)),
            )
        return arms[name]

    def lineups(self) -> list[Lineup]:
        """One for each tree that has an arm, the current tree first."""
        return self.recall("lineups", self._read_lineups)

    def arms_by_tree(self) -> list[Arm]:
        """Like `arms`, but those of the current tree first."""
        return [arm for lineup in self.lineups() for arm in lineup.arms]

    def _read_lineups(self) -> list[Lineup]:
        arms = self.arms()
        counts = Counter(arm.tree for arm in arms if arm.origin is Origin.IMPORTED)
        chosen = self.store.meta.get("tree")
        trees = dict.fromkeys(arm.tree for arm in arms)
        return [
            self._lineup(tree, [arm for arm in arms if arm.tree == tree])
            for tree in sorted(trees, key=lambda tree: (tree != chosen, -counts[tree]))
        ]

    def _lineup(self, tree_id: str, arms: list[Arm]) -> Lineup:
        content = attrgetter("id", "name", "labels", "made")
        # A lineup caches its entries, so it is kept for as long as its labels stay the same.
        known = self._lineups.get(tree_id)
        if known is None or [*map(content, known.arms)] != [*map(content, arms)]:
            self._lineups[tree_id] = Lineup(self.tree(tree_id), arms)
        return self._lineups[tree_id]

    @property
    def lineup(self) -> Lineup:
        """The current tree with its arms. It stays the same object until a label or arm changes."""
        if not self.lineups():
            raise UserError(
                t("The study {name} has no labels yet.", name=self.name),
                t("Add cluster outputs with `labeltui import STUDY PATH`."),
            )
        return self.lineups()[0]

    def axes(self, tree: Tree, subject: Subject) -> list[Axis]:
        return [] if subject.is_set else self.store.trees.axes(tree.id, subject.key)

    def rubrics(self) -> dict[str, Rubric]:
        return self.recall("rubrics", self.store.rubrics.all)

    @property
    def rubric(self) -> Rubric:
        return self.recall("rubric", self._read_rubric)

    def _read_rubric(self) -> Rubric:
        # The name comes first: another process may add a rubric and choose it between the reads.
        name = self.store.meta.get("rubric", DEFAULT_RUBRIC)
        return self.rubrics()[name]

    def all_raters(self) -> dict[str, Rater]:
        """Every rater by id, oldest first, with old versions, experiments and retired judges."""
        return self.recall("raters", lambda: {r.id: r for r in self.store.raters.find()})

    def name_of(self, rater_id: str) -> str:
        return rater.name if (rater := self.all_raters().get(rater_id)) else "?"

    def raters(self) -> list[Rater]:
        """The reviewers, then the current version of each judge."""
        everyone = [rater for rater in self.all_raters().values() if not rater.experiment]
        by_use = sorted(everyone, key=lambda rater: (rater.used_at, rater.id))
        current = {rater.lineage: rater for rater in by_use}
        names = dict.fromkeys(rater.lineage for rater in everyone)
        return [current[n] for n in sorted(names, key=lambda n: n[0]) if not current[n].retired]

    def judges(self) -> dict[str, Rater]:
        return {rater.name: rater for rater in self.raters() if not rater.is_human}

    def people(self) -> list[Rater]:
        return [rater for rater in self.all_raters().values() if rater.is_human]

    def raters_with_verdicts(self) -> list[Rater]:
        version = self.rubric.version
        return [rater for rater in self.raters() if self.store.verdicts.exist(rater.id, version)]

    def enrol(self, rater: Rater) -> Rater:
        """Add a rater if new. A judge becomes the current version of its name."""
        with self.store.writing():
            self.store.raters.add([rater])
            self.store.raters.update(rater.id, used_at=now(), retired=False)
        return self.all_raters()[rater.id]

    def reader(self, key: Hashable, make: Callable[[], T]) -> T:
        """Make an object once and keep it, so that it can read a growing log bit by bit."""
        if self.store.database.in_transaction:
            # What is read now may yet be rolled back, so it must not be remembered.
            return make()
        if key not in self._readers:
            self._readers[key] = make()
        return cast(T, self._readers[key])

    def sheet(self, rater: Rater, rubric: Rubric | None = None) -> Sheet:
        """The rater's standing answers. Only verdicts that are new since the last call are read."""
        rubric = rubric or self.rubric
        sheet = self.reader((Sheet, rater.id, rubric.version), lambda: Sheet(rubric))
        self.store.verdicts.fill(sheet, rater.id)
        return sheet


def add_arm(study: Study, arm: Arm) -> tuple[Arm, bool]:
    """Return the arm as stored, and whether it is new. Its tree must be in the study."""
    with study.store.writing():
        known = study.arms(retired=True)
        if same := next((other for other in known if other.id == arm.id), None):
            # An arm from an earlier release learns what its source says of the clustering.
            if (made := {**arm.clustering_facts, **same.made}) != same.made:
                study.store.arms.describe(same.id, made)
            return same, False
        arm = replace(arm, name=free_name(arm.name, {other.name for other in known}))
        study.store.arms.add(arm)
    return arm, True


def free_name(name: str, taken: set[str]) -> str:
    names = (name if number == 1 else f"{name}-{number}" for number in count(1))
    return next(name for name in names if name not in taken)


def cluster_now(tree: Tree, key: str) -> Cluster:
    """Somebody else may have merged or emptied it since it was shown."""
    if key not in tree.by_key:
        raise study_changed()
    return tree.by_key[key]


def require_level(study: Study, level: int | None) -> None:
    levels = study.lineup.tree.levels
    if level is not None and level not in levels:
        raise UserError(
            t("The current tree has no level {level}.", level=level),
            t("Its levels are: {levels}.", levels=listed(map(str, levels))),
        )


def sign_in(study: Study, name: str) -> Rater:
    name = " ".join(name.split())
    if not name:
        raise UserError(t("A reviewer needs a name."))
    reviewer = reviewer_named(name)
    return study.all_raters().get(reviewer.id) or study.enrol(reviewer)
