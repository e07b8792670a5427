"""Running Potato on loopback, for the benchmarks."""

import json
import socket
import subprocess
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.benchmarks.stopwatch import stopwatch


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def configure(items, labels):
    # Escaped, as Potato would end a line at the U+2028 in some items.
    lines = [json.dumps({"id": item["item"], "text": item["fields"]["sentence"]}) for item in items]
    Path("items.jsonl").write_text("\n".join(lines), encoding="ascii")
    options = [{"name": labels[0], "key_value": "1"}, *labels[1:]]
    config = {
        "annotation_task_name": "benchmark",
        "task_dir": ".",
        "output_annotation_dir": "out",
        "data_files": ["items.jsonl"],
        "item_properties": {"id_key": "id", "text_key": "text"},
        "user_config": {"allow_all_users": True, "users": []},
        "require_password": False,
        "review_mode": {"enabled": True, "auto_advance": True, "delay_ms": 0},  # its quickest setting
        "annotation_schemes": [{"annotation_type": "radio", "name": "label", "description": "?", "labels": options}],
    }
    Path("config.yaml").write_text(json.dumps(config), encoding="utf-8")


@contextmanager
def potato(environment):
    """Yields its address, its process, and the seconds until it had sent the first item. No browser is timed."""
    port = free_port()
    url, began = f"http://127.0.0.1:{port}", time.perf_counter()
    command = [environment / "bin/potato", "start", "config.yaml", "-p", str(port), "--host", "127.0.0.1"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            client = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor())
            page = b""
            while b'id="text-content"' not in page:
                assert time.perf_counter() - began < 60 and process.poll() is None
                time.sleep(0.01)
                with suppress(OSError):
                    page = client.open(f"{url}/auth", b"email=first").read()
            yield url, process, time.perf_counter() - began
        finally:
            process.terminate()


def signed_in(browser, url):
    """Its key is timed from the release, on which it acts."""
    page = browser.new_page()
    page.add_init_script(stopwatch("keyup", "document.getElementById('instance_id')?.value", "#text-content"))
    page.goto(url)
    page.fill("#login-email", "a")
    page.press("#login-email", "Enter")
    page.wait_for_selector("#text-content")
    page.wait_for_timeout(600)
    return page
