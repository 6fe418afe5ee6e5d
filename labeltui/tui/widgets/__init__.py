"""Widgets and dialogs that the screens share. The basic ones are imported from here."""

from labeltui.tui.widgets.dialogs import (
    Ask as Ask,
    Choose as Choose,
    ChooseMany as ChooseMany,
    Confirm as Confirm,
    Descriptions as Descriptions,
    Dialog as Dialog,
    Notice as Notice,
    Reader as Reader,
    ask_level as ask_level,
    level_name as level_name,
)
from labeltui.tui.widgets.drawn import (
    Draw as Draw,
    InApp as InApp,
    Lines as Lines,
    in_columns as in_columns,
    paragraph as paragraph,
    press_style as press_style,
    titled as titled,
)
from labeltui.tui.widgets.rows import Page as Page, Rows as Rows
