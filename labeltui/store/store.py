"""All the tables of one study file."""

from typing import Any, NamedTuple

from labeltui.model.activity import Comment, Fix, Sighting, Visit
from labeltui.model.contract import Look
from labeltui.model.preference import Preference, Rating
from labeltui.model.rater import Rater
from labeltui.store.calls import Calls
from labeltui.store.database import Database
from labeltui.store.log import Log
from labeltui.store.meta import Meta
from labeltui.store.rubrics import Rubrics
from labeltui.store.trees import Arms, Trees
from labeltui.store.verdicts import Verdicts


class Revision(NamedTuple):
    """Counters that change with each commit, by other connections and by this one."""

    elsewhere: int
    here: int


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.writing = database.writing
        self.meta = Meta(database)
        self.trees = Trees(database)
        self.arms = Arms(database)
        self.rubrics = Rubrics(database)
        self.raters = Log(database, "raters", Rater)
        self.verdicts = Verdicts(database)
        self.visits = Log(database, "visits", Visit)
        self.sightings = Log(database, "sightings", Sighting)
        self.comments = Log(database, "comments", Comment)
        self.fixes = Log(database, "fixes", Fix)
        self.calls = Calls(database)
        self.preferences = Log(database, "preferences", Preference)
        self.ratings = Log(database, "ratings", Rating)
        self.looks = Log(database, "looks", Look)

    def logs(self) -> list[Log[Any]]:
        return [table for table in vars(self).values() if isinstance(table, Log)]

    def revision(self) -> Revision:
        return Revision(self.database.value("PRAGMA data_version"), self.database.commits)
