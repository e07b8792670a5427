import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.support")
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder that holds the real data (`data/`) and the right answers for it (`expected/`)."""
    if not os.environ.get("ANNOTATE_SHARED"):
        pytest.skip("needs the real data: set ANNOTATE_SHARED")
    return Path(os.environ["ANNOTATE_SHARED"])


@pytest.fixture
def project(tmp_path, monkeypatch):
    from tests.support.project import Project

    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("ANNOTATE_STUDY", raising=False)
    monkeypatch.setenv("COLUMNS", "80")
    return Project()
