import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from engine import Engine, InputError, Settings, UnavailableError, Work
from engine.corpus import catalogue
from engine.styles.cache import open_style
from tests.corpus.mirror import engine_in, fill


@pytest.fixture
def resources(tmp_path):
    fill(tmp_path / "mirror")
    return engine_in(tmp_path).resources


class Handler(SimpleHTTPRequestHandler):
    def copyfile(self, source, output):
        output.write(source.read(100 if self.server.cut else None))

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path):
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(Handler, directory=fill(tmp_path / "served"))
    ) as server:
        server.cut, server.url = False, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def fetched(resources, name):
    catalogue.get(resources, name)
    return list(catalogue.documents(resources, name))


def test_frost_is_verse_alone(resources):
    assert fetched(resources, "frost")[0].text == (
        "The pump had frozen in the night,\nAnd someone had to thaw it.\n\n"
        "I took the kettle and a light.\n\nI lift the latch and let it fall.\n"
    )


def test_bbc_is_labelled_and_without_reprints(resources):
    assert [(label, text[:7]) for label, text in fetched(resources, "bbc")] == [
        ("sport", "Cup joy"),
        ("tech", "Chip ne"),
    ]
    assert "striker" in open_style(resources, "bbc/sport").model.vocabulary()
    assert "striker" not in open_style(resources, "bbc/tech").model.vocabulary()
    assert "striker" in open_style(resources, "bbc").text()
    with pytest.raises(InputError, match="no “politics” part"):
        open_style(resources, "bbc/politics")


def test_brown_reads_as_prose(resources):
    assert fetched(resources, "brown") == [("news", 'She asked, "Is 1/2 enough"?\nNo.\n')]


def test_a_running_engine_swaps_the_starter_for_a_corpus_only_after_get(resources, tmp_path):
    assert open_style(resources, "news").starter
    with pytest.raises(UnavailableError, match="frostline corpus get bbc"):
        open_style(resources, "bbc")
    catalogue.get(engine_in(tmp_path).resources, "swiftkey")
    for name, word in [("blogs", "quinces"), ("news", "budgets"), ("twitter", "naps")]:
        style = open_style(resources, name)
        assert not style.starter
        assert style.model.top(["we", "love"], 1)[0][0] == word


def test_frost_is_fetched_on_first_use(resources):
    style = open_style(resources, default="frost")
    assert (style.starter, style.note, style.text().strip().splitlines()[0]) == (
        False,
        "",
        "The pump had frozen in the night,",
    )


def test_after_a_failure_the_starter_verse_serves_until_get(tmp_path):
    resources = engine_in(tmp_path).resources
    style = open_style(resources, "frost")
    assert style.starter
    assert "frostline corpus get frost" in style.note
    fill(tmp_path / "mirror")
    assert open_style(engine_in(tmp_path).resources, "frost").starter
    catalogue.get(resources, "frost")
    assert not open_style(resources, "frost").starter


def test_a_mirror_by_url_reports_progress(server, tmp_path):
    seen = []
    with Work(seen.append):
        assert fetched(engine_in(tmp_path, server.url).resources, "brown")
    assert any(step.label == "Fetching brown.zip" and step.done == step.total for step in seen)


@pytest.mark.parametrize(
    ("fault", "message"),
    [("cut", "connection failed"), ("absent", "answered 404"), ("page", "not that corpus")],
)
def test_a_failed_download_leaves_nothing(server, tmp_path, fault, message):
    server.cut = fault == "cut"
    if fault == "absent":
        (tmp_path / "served/brown.zip").unlink()
    if fault == "page":
        (tmp_path / "served/brown.zip").write_text("<html>Sign in</html>")
    resources = engine_in(tmp_path, server.url).resources
    with pytest.raises(UnavailableError, match=message):
        catalogue.get(resources, "brown")
    assert not catalogue.present(resources, "brown")
    assert not list(tmp_path.glob("cache/**/brown.zip"))


def test_a_download_with_no_hash_is_announced(resources):
    direct = Engine(Settings(cache_dir=resources.settings.cache_dir, corpora={"mirror": None})).resources
    assert [name for name in catalogue.CATALOGUE if catalogue.warning(direct, name)] == ["bbc", "swiftkey"]
    assert not catalogue.warning(resources, "bbc")


def test_a_pinned_hash_holds_without_a_mirror(server, tmp_path):
    download = catalogue.RemoteFile(f"{server.url}/brown.zip", "0" * 64)
    with pytest.raises(UnavailableError, match="damaged or altered"):
        catalogue._download(download, None, tmp_path / "brown.zip")


@pytest.mark.parametrize("file", ["identity", "bbc-fulltext.zip"])
def test_a_damaged_corpus_is_fetched_again(resources, file):
    expected = fetched(resources, "bbc")
    (catalogue.folder(resources, "bbc") / file).unlink()
    assert "striker" in open_style(resources, "bbc").text()
    assert list(catalogue.documents(resources, "bbc")) == expected
