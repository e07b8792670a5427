from pathlib import Path

import pytest

from annotator.labelling.worklist import Worklist
from annotator.store.study_file import Store
from annotator.web.messages import Request
from annotator.web.visit import Visit
from tests.support.serving import CHROMIUM, chromium


@pytest.fixture
def browser():
    if not CHROMIUM:
        pytest.skip("needs Chromium")
    with chromium() as opened:
        yield opened


@pytest.fixture
def visitor():
    """Gives a function that presses a button, and returns the HTML that comes back."""
    with_ids = iter(range(1000))
    stores = []

    def visit(name):
        stores.append(Store.open(Path("study.db")))
        own, screen = Visit(Worklist(stores[-1], name), "en"), ""

        def press(action, value="", **fields):
            nonlocal screen
            request = Request(id=str(next(with_ids)), do=action, value=value, screen=screen, shown_for=1, fields=fields)
            reply = own.reply_to(request)
            screen = reply.screen or screen
            return reply.html or reply.assist

        press("hello")
        return press

    yield visit
    for store in stores:
        store.close()
