import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from annotator.readers.downloads import downloads


@pytest.fixture
def mirror(tmp_path):
    """Serves a folder on loopback, and returns its address."""
    servers = []

    def serve(folder):
        quiet = type("Quiet", (SimpleHTTPRequestHandler,), {"log_message": lambda *_: None})
        servers.append(ThreadingHTTPServer(("127.0.0.1", 0), partial(quiet, directory=folder)))
        threading.Thread(target=servers[-1].serve_forever, kwargs={"poll_interval": 0.01}).start()
        return f"http://127.0.0.1:{servers[-1].server_port}"

    yield serve
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.mark.parametrize("name", ["fewclue", "cantonese"])
def test_fetched_data_is_verified_found_by_init_and_not_fetched_twice(project, shared, mirror, name):
    address = mirror(shared / "data" / name)
    assert "0 were already there" in project.run("fetch", name, "--mirror", address)
    assert "Fetched 0 files" in project.run("fetch", name, "--mirror", address)
    project.run(
        "init", "--protocol", name, "--task", {"fewclue": "tnews", "cantonese": "slang"}[name], "--annotators", "a"
    )
    assert len(project.items()) == 100


@pytest.mark.parametrize("name", ["fewclue", "cantonese"])
def test_addresses_and_checksums_are_those_of_the_pinned_commits(shared, name):
    sources = {each["file"]: each for each in json.loads((shared / "data/SOURCES.json").read_text(encoding="utf-8"))}
    for download in downloads(name):
        source = sources[f"{name}/{download.name}"]
        assert (download.sha256, download.path) == (source["sha256"], source["path"])
        assert download.origin.endswith(f"/{source['repo']}/{source['commit']}")


def test_a_file_with_the_wrong_checksum_is_not_kept(project, mirror):
    first = downloads("fewclue")[0]
    Path("served", first.path).parent.mkdir(parents=True)
    Path("served", first.path).write_text("tampered", encoding="utf-8")
    assert "its checksum is wrong" in project.refusal("fetch", "fewclue", "--mirror", mirror("served"))


def test_clues_zips_must_at_least_be_zips(project, mirror):
    Path("afqmc_public.zip").write_text("<html>Sign in</html>", encoding="utf-8")
    assert "not a whole zip" in project.refusal("fetch", "clue", "--mirror", mirror("."))
