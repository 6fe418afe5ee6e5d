"""A small model-written consultation, in which the words mean something."""

from labeltui.model.tree import ClusterDraft, Label, build_tree
from tests.builders import make_arm

ARGUMENTS = {
    "buses": [
        "The last bus leaves before my shift ends.",
        "Buses never run on Sundays.",
        "Bus fares have doubled in five years.",
        "Our village lost its only bus.",
        "The bus timetable is a work of fiction.",
        "Fares should be capped for students.",
    ],
    "cycling": [
        "The cycle lane stops at the roundabout.",
        "Cycling to work feels dangerous.",
        "My bike was stolen from the rack.",
        "Cycle lanes need kerbs, not paint.",
        "There is nowhere to lock a bike.",
    ],
    "river": [
        "The river flooded our cellar twice.",
        "Flood walls would save the old quarter.",
        "Flooding closes the ford each winter.",
        "After the flood, nobody came to help.",
        "Floods are getting worse every autumn.",
        "Sewage is pumped out after every shower.",
        "Swimmers fall ill from the sewage.",
        "The smell of sewage drives anglers away.",
        "Fine the firm for each sewage spill.",
        "Sewage has killed the trout.",
    ],
    "library": [
        "The library closes at noon on Saturdays.",
        "Libraries need newer books.",
        "Keep the mobile library running.",
        "The library roof leaks onto the books.",
        "Volunteers cannot run a library alone.",
    ],
    "dogs": ["Dogs foul the green.", "Put dogs on leads."],
}

LABELS = {
    "travel": Label("Buses and cycling", "Bus hours and fares, cycle lanes and bike theft."),
    "places": Label("Floods, sewage and the library", "Also complaints about dogs."),
    "buses": Label("Bus hours and fares", "Services end early and cost too much."),
    "cycling": Label("Cycle lanes and bike theft", "Riders want protected lanes and racks."),
    "river": Label("Floods and sewage", "Homes are flooded, and sewage fouls the water."),
    "library": Label("Library hours and books", "The library opens too little."),
    "dogs": Label("Dogs", "Fouling and leads."),
}


def town(reverse=False):
    """Two top-level clusters, `travel` and `places`. Ids are the keys of `LABELS`."""
    texts = [text for group in ARGUMENTS.values() for text in group][:: -1 if reverse else 1]
    members = {name: [texts.index(text) for text in group] for name, group in ARGUMENTS.items()}
    parents = {"travel": ["buses", "cycling"], "places": ["river", "library", "dogs"]}
    drafts = []
    for parent, names in parents.items():
        drafts.append(ClusterDraft(parent, 1, None, [m for name in names for m in members[name]]))
        drafts += [ClusterDraft(name, 2, parent, members[name]) for name in names]
    return build_tree(texts, drafts, "What should Marlow change?")


def flat_tree(*groups):
    texts, drafts = [], []
    for number, group in enumerate(groups):
        drafts.append(
            ClusterDraft(str(number), 1, None, range(len(texts), len(texts) + len(group)))
        )
        texts += group
    return build_tree(texts, drafts)


def town_arm(tree, name="good", **changed):
    return make_arm(tree, name, lambda cluster: (LABELS | changed)[cluster.id])


def cluster_called(tree, name):
    return next(cluster for cluster in tree.clusters if cluster.id == name)
