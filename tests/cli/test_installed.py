"""The built wheel, and what starting up costs."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[2]


def test_the_wheel_carries_its_protocols_and_data_and_works_from_any_folder(project):
    [wheel] = WheelBuilder(str(ROOT)).build(directory="dist", versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall("site")
        assert {
            "annotator/tui/toolkit/styles.tcss",
            "annotator/i18n/zh-Hant.po",
            "annotator/web/static/page.js",
        } <= set(archive.namelist())
    program = (
        "from annotator import cli; from annotator.core import files; print(files.bundled('protocols'));"
        "cli.run(['demo', '--auto', '--study', 's.db']); cli.run(['export', '--format', 'report', '--study', 's.db'])"
    )
    # An ASCII locale stands in for Windows, where text files are not UTF-8 unless the code says so.
    env = os.environ | {
        "PYTHONPATH": "site",
        "LC_ALL": "C",
        "PYTHONUTF8": "0",
        "PYTHONCOERCECLOCALE": "0",
        "PYTHONIOENCODING": "utf-8",
    }
    said = subprocess.run([sys.executable, "-c", program], env=env, capture_output=True, check=True).stdout.decode()
    assert str(Path("site/annotator/protocols")) in said and "Reporting checklist" in said


def test_the_app_loads_no_heavy_library():
    program = (
        "import sys, annotator.cli.label, annotator.tui.inputs.mark_text, annotator.tui.inputs.type_text;"
        "from annotator.kinds import KINDS, kind_of; from annotator.core.spec import Field, Task;"
        "[kind_of(Task('t', [Field('text')], kind=kind)) for kind in KINDS]; print(*sys.modules)"
    )
    loaded = set(
        subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    )
    assert "textual" in loaded
    assert not loaded & {"numpy", "sqlite_utils", "jieba", "pycantonese", "pypinyin", "opencc", "annotator.store.golds"}
