"""Local folders, and downloads from a stand-in for the hub on loopback."""

import hashlib
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from engine import Engine, Settings, UnavailableError
from engine.models.language import LanguageModel
from engine.models.runtime.store import is_converted
from tests.models import tiny

LOAD = """
import sys
from engine import Engine, Settings, UnavailableError, Work
from engine.models.language import LanguageModel

try:
    with Work(lambda progress: print(progress.label)):
        Engine(Settings(models={"language": sys.argv[1]}, cache_dir=sys.argv[2])).resources.get(LanguageModel)
except UnavailableError as error:
    print(error)
print("imported:", sorted({"huggingface_hub", "onnx"} & set(sys.modules)))
"""


def load(model, cache):
    return Engine(Settings(cache_dir=cache, models={"language": str(model)})).resources.get(LanguageModel)


@pytest.fixture
def hub(tmp_path):
    """Serves `owner/tiny`. `hub.load(name)` loads a model in a new process, which returns what it printed."""
    source = tiny.save(tmp_path / "source", shards=2)

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            server.requests += 1
            file = source / self.path.rpartition("/")[2]
            found = self.path.startswith("/owner/tiny/resolve/") and file.exists()
            data = file.read_bytes() if found else b""
            start = int(self.headers.get("Range", "bytes=0-")[6:-1])
            is_gated = self.path.startswith("/owner/gated/")
            self.send_response(401 if is_gated else 404 if not found else 206 if start else 200)
            if is_gated:
                self.send_header("X-Error-Code", "GatedRepo")
            self.send_header("Content-Length", str(len(data) - start))
            self.send_header("ETag", f'"{hashlib.sha256(data).hexdigest()}"')
            self.send_header("X-Repo-Commit", "a" * 40)
            self.end_headers()
            return data[start:]

        def do_GET(self):
            data = self.do_HEAD()
            server.sent += len(data)
            self.wfile.write(data)

        def log_message(self, *_):
            pass

    def run(name, **variables):
        variables |= {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HOME": str(tmp_path / "hf"),
        }
        command = [sys.executable, "-c", LOAD, name, tmp_path / "cache"]
        return subprocess.check_output(command, env=os.environ | variables, text=True)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.sent, server.load = 0, 0, run
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        yield server
        server.shutdown()


def test_a_model_is_fetched_and_converted_once(hub, tmp_path):
    first = hub.load("owner/tiny")
    assert "Downloading owner/tiny" in first
    assert "Converting" in first
    assert not list((tmp_path / "cache").rglob("*.safetensors"))
    hub.requests = 0
    assert hub.load("owner/tiny") == "imported: []\n"
    assert hub.requests == 0


@pytest.mark.parametrize(
    ("name", "variables", "cause"),
    [
        ("owner/absent", {}, "HTTP 404"),
        ("owner/gated", {}, "HF_TOKEN"),
        ("owner/tiny", {"HF_HUB_OFFLINE": "1"}, "HF_HUB_OFFLINE"),
        ("not a name", {}, "neither a folder nor a name"),
    ],
)
def test_a_failed_download_says_why_and_what_to_do(hub, name, variables, cause):
    said = hub.load(name, **variables)
    assert cause in said
    assert "name a folder" in said


@pytest.mark.parametrize("is_sound", [True, False])
def test_a_download_goes_on_from_where_it_was_cut_and_is_checked(hub, tmp_path, is_sound):
    whole = sum(file.stat().st_size for file in (tmp_path / "source").iterdir())
    data = (tmp_path / "source/model-0.safetensors").read_bytes()
    folder = tmp_path / "cache/downloads/owner--tiny-main-tree-2"
    folder.mkdir(parents=True)
    begun = data[:-100] if is_sound else bytes(len(data) - 100)
    (folder / f"model-0.safetensors.{hashlib.sha256(data).hexdigest()}.partial").write_bytes(begun)
    if is_sound:
        assert "Converting" in hub.load("owner/tiny")
        assert hub.sent == whole - len(begun)
    else:
        assert "arrived damaged" in hub.load("owner/tiny")
        assert "Converting" in hub.load("owner/tiny")


def test_an_unreachable_hub_says_so(hub):
    hub.shutdown()
    hub.server_close()
    assert "could not be reached" in hub.load("owner/tiny")


def test_a_changed_folder_is_converted_again(tmp_path):
    source = tiny.save(tmp_path / "model")
    first = load(source, tmp_path).identity
    assert load(source, tmp_path).identity == first
    resources = Engine(Settings(cache_dir=tmp_path)).resources
    assert is_converted(resources, str(source))
    os.utime(source / "model.safetensors", (0, 0))
    assert not is_converted(resources, str(source))
    assert load(source, tmp_path).identity != first


def test_bad_folders_are_explained(tmp_path):
    with pytest.raises(UnavailableError, match=r"lacks config\.json"):
        load(tmp_path / "absent", tmp_path)
    with pytest.raises(UnavailableError, match="its type is gpt2"):
        load(tiny.save(tmp_path / "other", model_type="gpt2"), tmp_path)
    with pytest.raises(UnavailableError, match=r"scaled \(yarn\)"):
        load(tiny.save(tmp_path / "long", rope_parameters={"rope_type": "yarn"}), tmp_path)
    weights = tiny.save(tmp_path / "cut") / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:5000])
    with pytest.raises(UnavailableError, match="damaged"):
        load(weights.parent, tmp_path)
    assert not list(tmp_path.glob("models/*/"))


@pytest.mark.parametrize("file", ["layers-0.weights", "tokenizer.json", "config.json"])
def test_a_damaged_model_is_converted_again(tmp_path, file):
    source = tiny.save(tmp_path / "model")
    identity = load(source, tmp_path).identity
    path = tmp_path / "models" / identity / file
    whole = path.read_bytes()
    path.write_bytes(b"{")
    load(source, tmp_path)
    assert path.read_bytes() == whole
