"""A study with one arm, a simulated judge and simulated reviewers, for testing contracts."""

from labeltui.contracts.registry import make_contract
from labeltui.model.activity import Step, Visit
from labeltui.study.certifying.contracts import contracts_of, delete_contract, save_contract
from labeltui.study.core.places import open_study
from tests.builders import add_tree, make_tree, rate, simulated_judge, simulated_reviewer
from tests.steps import contracts_now

FLAG = "UNSUPPORTED_AXIS"


def flagging(keys):
    return lambda entry, criterion: criterion.id == FLAG and entry.subject.key in keys


class Bench:
    def __init__(self, path, size=120, arms=("a",), tree=None):
        self.study = study = open_study(path, create=True)
        # The order of drawing depends on the study's id.
        study.store.meta.set("study", "seeded")
        study.id = "seeded"
        add_tree(study, tree or make_tree(top=size, children=0, size=1), arms)
        self.order = study.random_order(study.lineup)
        self.keys = [subject.key for subject in self.order]
        self.me = simulated_reviewer(study)

    def at(self, places):
        return [self.order[place] for place in places]

    def judge(self, flags=(), places=None, name="judge", confidence=None, **config):
        """Places are positions in the random order. `confidence` may be a function of them."""
        judge = simulated_judge(self.study, name, **config)
        fails = flagging({self.keys[place] for place in flags})
        with self.study.store.writing():
            groups = {}
            for place in range(len(self.order)) if places is None else places:
                sure = confidence(place) if callable(confidence) else confidence
                groups.setdefault(sure, []).append(place)
            for sure, own in groups.items():
                rate(self.study, judge, self.at(own), fails, confidence=sure)
        return judge

    def review(self, places, faults=(), reviewer=None, **details):
        fails = flagging({self.keys[place] for place in faults})
        rate(self.study, reviewer or self.me, self.at(places), fails, **details)

    def visit(self, place, *steps, reviewer=None):
        who = (reviewer or self.me).id
        visits = (Visit(reviewer=who, subject=self.keys[place], step=step) for step in steps)
        self.study.store.visits.add(visits)

    def skip(self, place):
        self.visit(place, Step.OPENED, Step.LEFT)

    def only(self, kind="selective_risk", **keys):
        for contract in contracts_of(self.study):
            delete_contract(self.study, contract.id)
        self.add(kind, **keys)

    def add(self, kind="selective_risk", id="it", **keys):
        save_contract(self.study, make_contract(id=id, kind=kind, **keys))

    def results(self, *policy):
        return contracts_now(self.study, *policy)

    def result(self, *policy):
        return self.results(*policy)[0]

    def team(self, count=3):
        return [simulated_reviewer(self.study, f"simulated-{n}") for n in range(count)]
