import shutil

import pytest

from tests.support.project import answer_all
from tests.support.serving import CHROMIUM, Server, chromium, invite
from tests.support.tabs import Tab
from tests.support.terminal import ENTER, Terminal, ctrl

pytestmark = pytest.mark.skipif(not (CHROMIUM and shutil.which("ssh")), reason="needs Chromium and OpenSSH's client")
KEYS = {"mei": "123", "jun": "223", "lan": "213"}
LABEL = {"1": "中评", "2": "好评", "3": "差评"}


def train(app, enter, ready):
    app.wait_for("Enter Open")
    app.press(enter, then="Enter Continue")
    app.press(enter, then=" 1/1")
    app.press("1", then="Answer:")
    app.press(enter, then="I am ready")
    return lambda then: (app.press(ready, then="When everyone is ready"), app.press(enter, then=then))


def validate(app, enter, keys):
    app.press(enter, then="1/3")
    for key, then in zip(keys, ("2/3", "3/3", "All answered"), strict=True):
        app.press(key, then=then)
    app.press(enter, then="Hand in now?")
    app.press(enter, then="Handed in")


def test_a_packet_openssh_and_chromium_give_the_same_score_as_working_locally(project):
    for study in ("local.db", "study.db"):
        project.init("--study", study, training=1, validation=3)
    project.train(*KEYS, ready=True, study="local.db")
    for name, keys in KEYS.items():
        with project.work(name, "local.db") as work:
            answer_all(work, "validation", lambda card, keys=keys: LABEL[keys[card.position]])

    project.run("pack", "--as", "mei", "--out", "mei.db")
    with Terminal("label", "--study", "mei.db") as packet:
        train(packet, ENTER, ctrl("y"))("send the file mei.db back")
    with Server() as server, chromium() as browser, server.openssh(invite(project, "jun")) as ssh:
        tab = Tab(browser, f"{server.url}/#{invite(project, 'lan')}")
        train(ssh, ENTER, ctrl("y"))("You are ready")
        tab.start("1/1")
        tab.press("1", then="Answer:")
        tab.press("Enter", then="I am ready")
        tab.choose("missed", then="Write a note")
        tab.press("Enter", then="Everyone on the panel")
        tab.compose("wo3 zhi1 dao4", "我知道𨋢")
        tab.press("Control+s", then="lan 我知道𨋢")
        ssh.wait_for("lan: 我知道𨋢")
        tab.press("Escape", then="I am ready")
        tab.press("Control+y", then="When everyone is ready")
        tab.press("Enter", then="You are ready")
        project.run("merge", "mei.db")
        for app, enter, name in ((ssh, ENTER, "jun"), (tab, "Enter", "lan")):
            app.wait_for("Validation is open")
            validate(app, enter, KEYS[name])
        ssh.send(ctrl("q"))
        assert ssh.finish() == 0 and b"\x1b[?1049l" in ssh.raw
        assert all(url.startswith((server.url, "data:")) for url in tab.requests)
    project.run("pack", "--as", "mei", "--out", "newer.db")
    project.run("merge", "newer.db", "--study", "mei.db")
    with Terminal("label", "--study", "mei.db") as packet:
        packet.wait_for("Enter Open")
        packet.press(ENTER, then="lan: 我知道𨋢")
        validate(packet, ENTER, KEYS["mei"])
    project.run("merge", "mei.db")
    assert project.json("aggregate")["complete"]
    assert project.json("aggregate") == project.json("aggregate", "--study", "local.db")
