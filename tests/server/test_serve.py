import asyncio
import datetime
import re
import ssl
import time
from contextlib import asynccontextmanager
from pathlib import Path

import aiohttp
import asyncssh
import psutil
import pytest
import segno

from tests.support.serving import Server, invite
from tests.support.tabs import socket_to
from tests.support.terminal import READING_TIME


@pytest.fixture
def server(project):
    project.init(training=0)
    with Server("--max-connections", 2) as running:
        yield running
    assert "Traceback" not in running.said, running.said


def connect(server, secret):
    return asyncssh.connect(
        "127.0.0.1",
        server.ssh_port,
        username="x",
        password=secret,
        known_hosts=None,
        client_keys=None,
        config=None,
        agent_path=None,
    )


async def until(process, text):
    await asyncio.wait_for(process.stdout.readuntil(text), 30)


@asynccontextmanager
async def ssh_app(server, secret, first="Open"):
    async with connect(server, secret) as connection:
        process = await connection.create_process(term_type="xterm", term_size=(80, 24), errors="replace")
        await until(process, first)
        yield process


async def press(process, keys, then):
    await asyncio.sleep(READING_TIME)
    process.stdin.write(keys)
    await until(process, then)


async def web_farewell(server, secret, origin=None, **options):
    async with socket_to(server, secret, origin, **options) as page:
        reply = await page.do("hello")
        return reply["message"] if "ended" in reply else "admitted"


async def test_an_invitation_is_stored_hashed_and_shows_in_no_log_or_process_list(project, server):
    secret = invite(project, "mei")
    assert len(secret) == 40 and f"ssh -p {server.ssh_port} " in project.run("invite")
    async with ssh_app(server, secret):
        [app] = server.apps()
        assert "--as=mei" in app.cmdline() and secret not in f"{app.cmdline()}{app.environ()}"
    assert await web_farewell(server, secret) == "admitted"
    server.__exit__()
    assert secret not in server.said and secret.encode() not in Path("study.db").read_bytes()


async def test_wrong_guesses_are_refused_and_slowed(project, server):
    invite(project, "mei")
    began = time.monotonic()
    with pytest.raises(asyncssh.PermissionDenied):
        await connect(server, "0" * 40)
    assert "not valid" in await web_farewell(server, "1" * 40)
    assert time.monotonic() - began > 3 and server.apps() == []


async def test_ssh_gives_the_app_and_nothing_else(project, server):
    async with connect(server, invite(project, "mei")) as connection:
        for options in ({"command": "echo hello"}, {"command": "echo hello", "term_type": "xterm"}, {}):
            ended = await connection.run(**options)
            assert (ended.exit_status, ended.stdout) == (1, "") and "app only" in ended.stderr
        for attempt in (
            connection.start_sftp_client,
            lambda: connection.open_connection("127.0.0.1", server.ssh_port),
            lambda: connection.forward_remote_port("127.0.0.1", 0, "127.0.0.1", server.ssh_port),
        ):
            with pytest.raises((asyncssh.ChannelOpenError, asyncssh.ChannelListenError, asyncssh.SFTPError)):
                await attempt()
    assert server.apps() == []


async def test_the_browser_side_checks_origin_and_serves_only_its_own_files(project, server):
    secret = invite(project, "mei")
    with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
        await web_farewell(server, secret, origin="https://elsewhere.example")
    async with aiohttp.ClientSession() as session:
        for path, status in (("/", 200), ("/study.db", 404), ("/static/", 404), ("/download/x", 404)):
            async with session.get(server.url + path) as response:
                assert response.status == status


async def test_revoking_ends_the_connection_and_the_invitation(project, server):
    secret = invite(project, "mei")
    async with ssh_app(server, secret) as app, socket_to(server, invite(project, "jun")) as page:
        await page.do("hello")
        project.run("invite", "--revoke", "mei", "jun")
        await until(app, "not valid")
        assert "not valid" in (await page.socket.receive(30)).data
    assert "not valid" in await web_farewell(server, secret)


async def test_a_second_connection_takes_over_on_the_same_item_and_connections_are_capped(project, server):
    mei, jun, lan = (invite(project, name) for name in ("mei", "jun", "lan"))
    async with ssh_app(server, mei) as first:
        await press(first, "\r", "Continue")
        await press(first, "\r", "1/10")
        await press(first, "1", "2/10")
        async with ssh_app(server, mei, first="2/10") as second, ssh_app(server, jun):
            await until(first, "another window")
            await press(second, "2", "3/10")
            assert len(server.apps()) == 2 and "full" in await web_farewell(server, lan)
    assert sorted(row["answer"] for row in project.answers()) == ["中评", "好评"]


@pytest.mark.parametrize("blow", ["terminate", "kill"])
async def test_a_restarted_server_leaves_no_process_keeps_its_key_and_resumes(project, server, blow):
    secret = invite(project, "mei")
    async with ssh_app(server, secret) as app:
        await press(app, "\r", "Continue")
        await press(app, "\r", "1/10")
        await press(app, "1", "2/10")
        [process] = server.apps()
        getattr(server.process, blow)()
        server.process.wait(30)
    psutil.wait_procs([process], timeout=4)
    assert not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    with Server() as again:
        assert re.search(r"SHA256:\S+", server.said)[0] in again.said
        async with ssh_app(again, secret, first="2/10"):
            pass


def test_it_listens_on_loopback_and_elsewhere_the_browser_side_needs_https(project, server):
    assert {
        each.laddr.ip for each in psutil.Process(server.process.pid).net_connections() if each.status == "LISTEN"
    } == {"127.0.0.1"}
    assert "needs HTTPS" in project.refusal("serve", "--host", "0.0.0.0")
    assert "not an HTTPS address" in project.refusal("serve", "--proxy-url", "http://lab.example")
    assert "Cannot listen" in project.refusal("serve", "--ssh-port", server.ssh_port)


async def test_with_a_certificate_it_speaks_https(project):
    from cryptography import x509
    from cryptography.hazmat.primitives import serialization
    from cryptography.hazmat.primitives.asymmetric import ed25519

    key, name = ed25519.Ed25519PrivateKey.generate(), x509.Name.from_rfc4514_string("CN=test")
    today, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(1)
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, today - day, today + day).sign(key, None)
    pem = serialization.Encoding.PEM
    Path("both.pem").write_bytes(
        certificate.public_bytes(pem)
        + key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    trust = ssl.create_default_context(cafile="both.pem")
    trust.check_hostname, trust.verify_flags = False, 0
    project.init()
    with Server("--cert", "both.pem") as server:
        assert server.url.startswith("https://")
        assert await web_farewell(server, invite(project, "mei"), ssl=trust) == "admitted"


def test_an_invitation_comes_with_a_message_and_a_code_that_holds_the_link(project):
    project.init(panel=["小美", "a/b"])
    name, message, link, _, _, *code = project.run("invite", "小美").splitlines()
    assert name == "小美" and "请不要转发" in message
    halves = {"█": (0, 0), "▀": (0, 1), "▄": (1, 0), " ": (1, 1)}
    squares = [[halves[each][half] for each in line[4:-2]] for line in code for half in (0, 1)]
    assert squares[2:-3] == [list(row) for row in segno.make(link.strip(), error="l").matrix]
    project.run("invite", "a/b", "--qr", "codes")
    assert [path.name for path in Path("codes").iterdir()] == ["a%2Fb.png"]
