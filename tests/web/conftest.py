import pytest

from tests.support.serving import CHROMIUM, chromium


@pytest.fixture
def browser():
    if not CHROMIUM:
        pytest.skip("needs Chromium")
    with chromium() as opened:
        yield opened
