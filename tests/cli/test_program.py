import json
import subprocess
import sys
import time

from bot.fronts.cli import OPERATOR_COMMANDS


def test_help_names_every_command_without_importing_the_heavy_libraries():
    done = subprocess.run(
        [sys.executable, "-Ximporttime", "-m", "bot", "--help"], capture_output=True, text=True
    )
    assert all(
        f"  {name} " in done.stdout for name in ("predict", "spin", "poem", "segment", *OPERATOR_COMMANDS)
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert imported.isdisjoint({"numpy", "numba", "nltk", "onnxruntime", "telegram", "fastapi", "rich"})


def test_one_command_takes_flags_and_standard_input(frostline):
    flags = ("predict", "--method", "kneser-ney", "--top", "2", "--json")
    reply = json.loads(frostline(*flags, "one", "of").stdout)
    assert len(reply["words"]) == 2
    assert reply["words"][0]["word"] == "the"
    assert json.loads(frostline(*flags, stdin="one of\n").stdout) == reply
    assert [entry["text"] for entry in json.loads(frostline("history", "--json").stdout)["entries"]] == [
        "one of"
    ] * 2


def test_an_article_is_waited_for_on_a_slow_pipe(config):
    command = [sys.executable, "-m", "bot", "spin", "--method", "trigram", "--rate", "0"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as program:
        while not config.database.exists() and program.poll() is None:
            time.sleep(0.05)
        time.sleep(2)
        assert program.communicate("It came late.\n")[0] == "It came late.\n"


def test_with_no_home_the_libraries_cache_beside_the_models(config, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "nowhere"))
    program = (
        "import engine, sys; engine.Engine(engine.Settings(cache_dir=sys.argv[1])); import matplotlib, numba;"
        "print(numba.config.CACHE_DIR, matplotlib.get_cachedir(), sep='\\n')"
    )
    for name in ("NUMBA_CACHE_DIR", "MPLCONFIGDIR"):
        monkeypatch.delenv(name, raising=False)
    folders = subprocess.check_output([sys.executable, "-c", program, tmp_path], text=True).splitlines()
    assert folders == [str(tmp_path / "numba"), str(tmp_path / "matplotlib")]


def test_errors_are_one_clear_line(frostline):
    assert (
        frostline("predcit", status=1).stderr
        == "Error: There is no command `predcit`. Did you mean /predict?\n"
    )
    assert "`top`" in json.loads(frostline("predict", "a", "--top=0", "--json", status=1).stdout)["error"]
    assert "Cannot read gone.txt" in frostline("spin", "gone.txt", status=1).stderr


def test_a_slash_is_forgiven_and_a_named_file_is_read(frostline, tmp_path):
    (tmp_path / "my notes.md").write_text("thequickbrownfox")
    done = frostline("/segment", "--method=search", "my notes.md", "-o", "out.md")
    assert (tmp_path / "out.md").read_text().strip() == "the quick brown fox", done.stderr


def test_a_document_is_not_replaced_by_another_kind(frostline, tmp_path):
    (tmp_path / "report.docx").write_bytes(b"PK\3\4\0")
    assert "another kind" in frostline("privacy", "-o", "report.docx", status=1).stderr
    assert (tmp_path / "report.docx").read_bytes() == b"PK\3\4\0"


def test_output_saves_the_replys_file(frostline, tmp_path):
    assert "--output" in frostline("export").stderr
    frostline("export", "-o", "mine.json")
    assert json.loads((tmp_path / "mine.json").read_text())["history"] == []


def test_batch_answers_each_line_in_order_and_keeps_no_history(frostline):
    good = b'{"command": "predict", "text": "one of", "method": "backoff", "top": 1}'
    lines = [
        b"\xef\xbb\xbf" + good + b"\r",
        b"",
        b"{not json",
        b"[1]",
        b'{"command": "predict", "text": 5}',
        b'{"command": "predict", "text": "\\ud800"}',
        b'{"command": "\\ud800"}',
        b'{"command": "predict", "text": "caf\xe9"}',
        b'{"command": "spin", "file": "a.txt"}',
        good,
        b'{"command": "history"}',
    ]
    first, *errors, last, history = map(
        json.loads, frostline("batch", stdin=b"\n".join(lines)).stdout.splitlines()
    )
    assert first == last
    assert first["words"][0]["word"] == "the"
    causes = ["not JSON", "JSON object", "`text`", "nicode", "command", "not UTF-8", "`file`"]
    assert all(cause in reply["error"] for cause, reply in zip(causes, errors, strict=True))
    assert history["entries"] == []
