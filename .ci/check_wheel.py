"""Opens both samples on every screen and in every theme, from an installed wheel."""

import asyncio
from pathlib import Path

import labeltui
from labeltui.settings import Settings, bundled_folder
from labeltui.study.core.study import Study
from labeltui.study.loading.sample import open_sample
from labeltui.text.catalogue import set_language
from labeltui.tui.app import LabelApp
from labeltui.tui.themes import theme_files
from labeltui.views.exports import EXPORTS, export

SCREENS = {"B": "ab", "L": "labels", "J": "judge", "S": "stats", "O": "load", "R": "review"}


async def visit(code, theme):
    set_language(code)
    path = open_sample(code, "simulated")
    app = LabelApp(Study(path), settings=Settings(theme=theme))
    async with app.run_test() as pilot:
        assert (app.theme, app.current_mode) == (theme, "home")
        for key, mode in SCREENS.items():
            await pilot.press(key)
            async with asyncio.timeout(60):
                while not (app.jobs.idle and app.typeahead.idle):
                    await pilot.pause(0.02)
            await pilot.pause()
            assert app.current_mode == mode
            if len(app.screen_stack) > 1:
                await pilot.press("escape")  # Labels asks before it shows a judge's flags.
    with Study(path) as study:
        for kind in EXPORTS:
            export(study, kind)


package = Path(labeltui.__file__).parent
assert package.parent.name == "wheel" and bundled_folder("sample_data").parent == package
for code, theme in zip(["en", "ja"] * 2, theme_files(), strict=True):
    asyncio.run(visit(code, theme))
print("The wheel works outside the checkout.")
