from labeltui.judges.jury import Jury
from labeltui.study.core import Study
from labeltui.study.judging import listing
from labeltui.study.judging.builtin import run_builtin
from tests.builders import make_study
from tests.town import town, town_arm


def test_a_jury_that_is_saved_while_the_list_is_made_shows_the_next_time(tmp_path, monkeypatch):
    path, tree = tmp_path / "town.labeltui", town()
    with make_study(path, [town_arm(tree)], tree) as study, Study(path) as elsewhere:
        jury = Jury("panel", [run_builtin(study)], study.rubric)
        known_judges = listing.known_judges

        def interrupted(*args):
            elsewhere.enrol(jury.rater)
            return known_judges(*args)

        monkeypatch.setattr(listing, "known_judges", interrupted)
        assert "panel" not in [judge.name for judge in listing.list_judges(study)]
        members = {judge.name: judge.members for judge in listing.list_judges(study)}
        assert members["panel"] == ["builtin"]
