import json
import subprocess
import sys

TOKEN = "1234567:AAbbCCddEEffGGhhIIjjKKllMM-nn_oo"

PROGRAM = """
import logging, os
from bot.core.config import Config
from bot.core.logs import configure_logging
configure_logging(Config(), service=True)
token = os.environ["TELEGRAM_BOT_TOKEN"]
logging.info("POST /bot%s/getMe by redis://:hunter2@localhost", token.replace(":", "%3A"))
raise ValueError(token)
"""


def test_no_secret_reaches_a_log_line_or_a_traceback(monkeypatch):
    monkeypatch.setenv("TELEGRAM_BOT_TOKEN", TOKEN)
    logged = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True).stderr
    request, crash = map(json.loads, logged.splitlines())
    assert request["message"] == "POST /bot[secret]/getMe by redis://[secret]@localhost"
    assert crash["message"].endswith("ValueError: [secret]")
