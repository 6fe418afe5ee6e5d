"""The menu: what concerns the whole study or the whole app, rather than one screen."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from labeltui import views
from labeltui.model.errors import UserError
from labeltui.model.tree import Arm
from labeltui.study import certifying, core, housekeeping
from labeltui.text.catalogue import language, set_language, t
from labeltui.tui.app import LabelApp
from labeltui.tui.menu import team
from labeltui.tui.menu.exporting import choose_export
from labeltui.tui.themes import theme_files
from labeltui.tui.widgets import Choose, ChooseMany
from labeltui.views.studies import lineup_words


def menu_items(app: LabelApp) -> list[tuple[str, Callable[[], object]]]:
    has_trees = app.has_study and len(app.study.lineups()) > 1
    about_the_study = [
        (t("Export"), choose_export),
        (t("Write a new set of labels with an LLM"), _relabel),
        *[(t("Switch to another clustering"), _switch_tree)] * has_trees,
        (t("Switch rubric"), _switch_rubric),
        (_retire_title(app), _retire),
        (t("Reviewers: progress and pace"), team.show_progress),
        (t("Reviewers: switch"), team.switch_reviewer),
        (t("Reviewers: my attributes"), team.edit_attributes),
        (t("Reviewers: settle disagreements"), team.settle_disputes),
        (t("Reviewers: hand out copies"), team.hand_out_copies),
    ]
    about_the_app = [
        (t("Open another study, or add files"), lambda app: app.action_go("load")),
        (t("Theme"), _choose_theme),
        ("Language / 言語", _choose_language),
        (t("ASCII symbols on or off"), _toggle_ascii),
    ]
    items = about_the_study * app.has_study + about_the_app
    return [(name, partial(command, app)) for name, command in items]


def _relabel(app: LabelApp) -> None:
    from labeltui.tui.llm.relabel import start_relabel

    start_relabel(app)


def _switch_tree(app: LabelApp) -> None:
    options = [(lineup_words(lineup), lineup.arms[0]) for lineup in app.study.lineups()]
    dialog = Choose(t("Switch to another clustering"), options, current=options[0][1])
    app.ask(dialog, partial(housekeeping.switch_tree, app.study))


def _switch_rubric(app: LabelApp) -> None:
    def use(name: str) -> None:
        rubric = core.find_rubric(name, app.study)
        if rubric != app.study.rubric:
            warning = views.contract_terms.change_warning(certifying.cost_of_change(app.study))
            app.go_ahead(warning, partial(core.use_rubric, app.study, rubric))

    text = t(
        "Verdicts stay with the rubric they were given under. Import your own on the Load screen."
    )
    options = [(name, name) for name in core.rubric_names(app.study)]
    app.ask(Choose(t("Switch rubric"), options, text, current=app.study.rubric.version), use)


def _arms_to_choose_from(app: LabelApp) -> list[Arm]:
    arms = housekeeping.retirable_arms(app.study) if app.has_study else []
    return arms if len(arms) > 1 else []


def _retire_title(app: LabelApp) -> str:
    return t("Retire arms or judges") if _arms_to_choose_from(app) else t("Retire judges")


def _retire(app: LabelApp) -> None:
    study = app.study
    arms, judges = _arms_to_choose_from(app), housekeeping.judges_by_name(study)

    def keep(ids: list[str]) -> None:
        if arms and not any(arm.id in ids for arm in arms):
            raise UserError(t("A study needs at least one arm."))
        with study.store.writing():
            for arm in sorted(arms, key=lambda arm: arm.id not in ids):
                housekeeping.retire_arm(study, arm, retired=arm.id not in ids)
            for name, judge in judges.items():
                housekeeping.retire_judge(study, name, retired=judge.id not in ids)

    options = [(t("Arm {name}", name=arm.name), arm.id) for arm in arms]
    options += [(t("Judge {name}", name=name), judge.id) for name, judge in judges.items()]
    in_use = [arm.id for arm in arms if not arm.retired]
    in_use += [judge.id for judge in judges.values() if not judge.retired]
    text = t("What you untick leaves all screens and figures. Nothing is deleted.")
    app.ask(ChooseMany(_retire_title(app), options, text, ticked=in_use), keep)


def _choose_theme(app: LabelApp) -> None:
    def use(name: str) -> None:
        app.use_theme(name)
        core.remember(theme=name)

    app.ask(Choose(t("Theme"), [(name, name) for name in theme_files()], current=app.theme), use)


def _choose_language(app: LabelApp) -> None:
    def use(code: str) -> None:
        app.require_idle()
        set_language(code)
        app.start_over(app.study if app.has_study else None)
        core.remember(language=code)

    options = [("English", "en"), ("日本語", "ja")]
    app.ask(Choose("Language / 言語", options, current=language()), use)


def _toggle_ascii(app: LabelApp) -> None:
    app.require_idle()
    app.settings = replace(app.settings, ascii=not app.settings.ascii)
    app.start_over(app.study if app.has_study else None)
    core.remember(ascii=app.settings.ascii)
