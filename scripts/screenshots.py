"""Records the analyst's job in the real app, for the READMEs: python -m scripts.screenshots

The analyst is simulated: it gives the first flagged label the wording of the sample's best arm.
"""

import asyncio
import html
import os
import re
import shutil
import tempfile
from contextlib import chdir
from pathlib import Path

from rich.cells import cell_len

from labeltui.study import core, loading
from labeltui.text.catalogue import set_language
from tests.reports import exported
from tests.tui.driver import running

ROOT = Path(__file__).resolve().parent.parent
RESULT = "hierarchical_result.json"
SECONDS_A_FRAME = 4
CAPTIONS = {
    "en": (
        "Open a report",
        "The worst labels come first",
        "Read the arguments behind a flag",
        "Reword the label",
        "Write it back",
    ),
    "ja": (
        "レポートを開く",
        "問題の大きいラベルから並ぶ",
        "指摘の根拠になった意見を読む",
        "ラベルを直す",
        "レポートに書き戻す",
    ),
}


def by_cells(match):
    """Rich gives a text the width of its characters, which is half of what Japanese needs."""
    shown = match[3].replace(f"{Path.cwd()}{os.sep}", "")  # The folder is a temporary one.
    width = float(match[1]) * cell_len(html.unescape(shown)) / len(html.unescape(match[3]))
    return f'textLength="{width:.1f}"{match[2]}{shown}'


def picture(ui, title):
    svg = ui.app.export_screenshot(title=title, simplify=True)
    # Left in, the fonts would be fetched from the network by everyone who reads the README.
    svg = re.sub(r"@font-face \{.*?\}|<!--.*?-->", "", svg, flags=re.DOTALL)
    svg = svg.replace("Fira Code,", "DejaVu Sans Mono, Menlo, Consolas,")
    return re.sub(r'textLength="([\d.]+)"([^>]*>)([^<]+)', by_cells, svg)


def recording(frames):
    """One SVG that shows the frames in turn. Where nothing is animated, the first one shows."""
    box, whole = re.search(r'viewBox="[^"]+"', frames[0])[0], SECONDS_A_FRAME * len(frames)
    style = (
        f".frame {{ opacity: 0; animation: turn {whole}s step-end infinite }}"
        f" @keyframes turn {{ 0% {{ opacity: 1 }} {100 / len(frames):.2f}% {{ opacity: 0 }} }}"
    )
    later = (
        f'<g class="frame" style="animation-delay: {n * SECONDS_A_FRAME}s">{frame}</g>'
        for n, frame in enumerate(frames[1:], 1)
    )
    body = f"<style>{style}</style>{frames[0]}{''.join(later)}"
    return f'<svg {box} xmlns="http://www.w3.org/2000/svg">{body}</svg>\n'


def open_report(source, name):
    Path(name).mkdir()
    shutil.copy(source / RESULT, name)
    path = Path(name).with_suffix(core.SUFFIX)
    loading.open_found(loading.find_files([name]), "simulated", place=path)
    return core.Study(path)


async def record(code):
    sample, frames = ROOT / "sample_data" / code, []

    def shoot():
        caption = f"{len(frames) + 1}/{len(CAPTIONS[code])} {CAPTIONS[code][len(frames)]}"
        frames.append(picture(ui, caption))

    with open_report(sample / "careful", "best") as best:
        better = {row["cluster_id"]: row for row in exported(best.path, "labels")}
    set_language(code)
    with open_report(sample / "hasty", "my-report") as study:
        async with running(study, "home", size=(96, 28)) as ui:
            for keys in ([], ["enter"], ["enter", "enter"]):
                await ui.press(*keys)
                shoot()
            await ui.press("escape", "f")
            wording = better[re.search(r"\d+_\d+", ui.text)[0]]
            await ui.press("ctrl+u")
            await ui.type(wording["label"])
            await ui.press("tab", "f7")
            await ui.type(wording["description"])
            await ui.pilot.pause(1)
            await ui.settle()
            shoot()
            await ui.press("enter", "w", "ctrl+u")
            await ui.type("my-report")
            await ui.press("enter")
            shoot()
    (ROOT / f"docs/images/analyst-{code}.svg").write_text(recording(frames), encoding="utf-8")


if __name__ == "__main__":
    for language in CAPTIONS:
        with tempfile.TemporaryDirectory() as home, chdir(home):
            os.environ["LABELTUI_HOME"] = home
            asyncio.run(record(language))
