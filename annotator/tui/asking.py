"""Opening the page on which a text is written."""

from annotator.tui.toolkit.page import Page
from annotator.tui.toolkit.prompt import Prompt


def ask(page: Page, prompt: Prompt) -> None:
    from annotator.tui.toolkit.writing import Writing  # noqa: PLC0415 - the text box would slow the first item

    page.shell.open(Writing(prompt))
