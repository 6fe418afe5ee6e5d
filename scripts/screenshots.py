"""Makes the screenshots of the READMEs from the real app: python -m scripts.screenshots

The reviewer is simulated: it gives the sample's answer key, key by key.
"""

import asyncio
import html
import os
import re
import tempfile
from pathlib import Path

from rich.cells import cell_len

from labeltui.study.core.study import Study
from labeltui.study.loading.opening import open_sample
from labeltui.text.catalogue import set_language
from tests.tui.driver import running

IMAGES = Path(__file__).parent.parent / "docs" / "images"


def by_cells(match):
    """Rich gives a text the width of its characters, which is half of what Japanese needs."""
    text = html.unescape(match[3])
    width = float(match[1]) * max(cell_len(text) / len(text), 1)
    return f'textLength="{width:.1f}"{match[2]}{match[3]}'


def save(ui, name):
    picture = ui.app.export_screenshot(title="labeltui")
    # Left in, the fonts would be fetched from the network by everyone who reads the README.
    picture = re.sub(r"@font-face \{.*?\}|<!--.*?-->", "", picture, flags=re.DOTALL)
    picture = picture.replace("Fira Code,", "DejaVu Sans Mono, Menlo, Consolas,")
    picture = re.sub(r'textLength="([\d.]+)"([^>]*>)([^<]+)', by_cells, picture)
    (IMAGES / f"{name}.svg").write_text(picture, encoding="utf-8")


async def answer(ui, key, rows):
    sitting = ui.app.screen.sitting
    for row in range(rows):
        for column, entry in enumerate(sitting.columns):
            if key.judgment(entry).failing(sitting.criteria[row].id):
                await ui.press(str(column + 1))
        await ui.press("enter")


async def shoot(code):
    set_language(code)
    with Study(open_sample(code, "simulated")) as study:
        key = study.sheet(next(rater for rater in study.raters() if rater.name == "answer-key"))
        async with running(study, size=(130, 38)) as ui:
            await ui.press("g", "down", "down", "down", "enter")
            await answer(ui, key, rows=3)
            save(ui, f"review-{code}")
            if code == "en":
                await ui.press("S")
                await ui.pilot.resize_terminal(100, 30)
                await ui.settle()
                save(ui, "stats")
                await ui.pilot.resize_terminal(140, 36)
                await ui.press("L", "a", "down", "enter")
                save(ui, "labels")


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        os.environ["LABELTUI_HOME"] = home
        for language in ("en", "ja"):
            asyncio.run(shoot(language))
