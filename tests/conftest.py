import gc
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
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the workers have the cores already


def pytest_collection_finish():
    """The libraries that are loaded by now would be scanned at every full collection of garbage."""
    gc.freeze()
    gc.set_threshold(20_000, 10, 20)


@pytest.fixture(scope="session")
def shared():
    """The folder that holds the real data (`data/`) and the right answers for it (`expected/`)."""
    if not os.environ.get("ANNOTATE_SHARED"):
        pytest.skip("needs the real data: set ANNOTATE_SHARED")
    return Path(os.environ["ANNOTATE_SHARED"])


@pytest.fixture(scope="session")
def made_up(tmp_path_factory):
    """A folder with made-up data for each built-in protocol."""
    from tests.support.made_up import write_benchmarks

    return write_benchmarks(tmp_path_factory.mktemp("made-up"))


@pytest.fixture(scope="session", params=["made-up", "real"] if os.environ.get("ANNOTATE_SHARED") else ["made-up"])
def benchmarks(request):
    """The made-up data, and also the real data where it is at hand."""
    if request.param == "real":
        return request.getfixturevalue("shared") / "data"
    return request.getfixturevalue("made_up")


@pytest.fixture
def project(tmp_path, monkeypatch):
    from tests.support.project import Project

    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("ANNOTATE_STUDY", raising=False)
    monkeypatch.setenv("COLUMNS", "80")
    return Project()
