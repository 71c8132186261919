"""The shipped nginx.conf, with real TLS, in front of a real server in webhook mode."""

import shutil
import ssl
import subprocess
import time
from contextlib import contextmanager

import httpx
import pytest

from tests.conftest import ROOT
from tests.races import free_port
from tests.telegram.fake_api import FakeTelegram
from tests.telegram.process import bot_process

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
pytestmark = pytest.mark.skipif(not (NGINX and shutil.which("openssl")), reason="needs nginx and openssl")


@contextmanager
def proxy(folder, port, upstream):
    """Yields a client that trusts the proxy's certificate."""
    certificate = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    files = ["-keyout", "privkey.pem", "-out", "fullchain.pem"]
    subprocess.run(["openssl", *certificate.split(), *files], cwd=folder, check=True, capture_output=True)
    site = (
        (ROOT / "deploy" / "nginx.conf")
        .read_text()
        .replace("listen 443", f"listen 127.0.0.1:{port}")
        .replace(":8080", f":{upstream}")
        .replace("/etc/letsencrypt/live/bot.example.org", str(folder))
    )
    spools = "".join(
        f"{kind}_temp_path spool;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {spools}\n{site} }}"
    )
    trust = ssl.create_default_context(cafile=folder / "fullchain.pem")
    with subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
        try:
            with httpx.Client(base_url=f"https://127.0.0.1:{port}", verify=trust, timeout=60) as client:
                yield client
        finally:
            nginx.kill()


def wait_until_healthy(client):
    for _ in range(600):
        try:
            if client.get("/healthz").is_success:
                return
        except httpx.ConnectError:
            pass
        time.sleep(0.1)
    pytest.fail("the server never answered through the proxy")


def test_webhook_api_and_page_work_through_nginx(frostline, tmp_path):
    port, upstream = free_port(), free_port()
    key = {"Authorization": f"Bearer {frostline('keys', 'create', 'proxied').stdout.strip()}"}
    webhook = {
        "telegram__webhook_url": f"https://127.0.0.1:{port}/telegram",
        "telegram__webhook_secret": "s3cret",
    }
    with (
        FakeTelegram() as api,
        bot_process(api, tmp_path, server__port=upstream, **webhook),
        proxy(tmp_path, port, upstream) as client,
    ):
        wait_until_healthy(client)
        api.wait(lambda: api.webhook)
        ann = api.person(1)
        with api.lock:  # The fake speaks no TLS, so this test delivers the update in its place.
            ann.say("/privacy")
            update = api.unconfirmed.pop()

        assert client.post("/telegram", json=update).status_code == 403
        secret = {"X-Telegram-Bot-Api-Secret-Token": api.webhook[1]}
        assert client.post("/telegram", json=update, headers=secret).status_code == 200
        assert "/forget" in ann.read()["text"]

        request = {"text": "one of", "method": "backoff"}
        assert client.post("/v1/commands/predict", json=request).status_code == 401
        answer = client.post("/v1/commands/predict", json=request, headers=key)
        assert answer.json()["words"][0]["word"] == "the"
        assert "Frostline" in client.get("/").text
