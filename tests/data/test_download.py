import hashlib
import re
import socket
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from twostep.data.download import fetch
from twostep.data.sources import COMPANIONS, SOURCES, Source
from twostep.errors import InputError

CONTENT = b"hello\n"
SHA256 = f"sha256:{hashlib.sha256(CONTENT).hexdigest()}"
GIT_BLOB = "git-blob:ce013625030ba8dba906f756967f9e9ca394464a"  # echo hello | git hash-object --stdin


@pytest.fixture
def source(monkeypatch):
    """A file on a loopback server."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    Path("served").mkdir()
    Path("served/table.csv").write_bytes(CONTENT)
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory="served")) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield Source("gdsc_expression", f"http://127.0.0.1:{server.server_port}/table.csv", SHA256, "6", "")
        server.shutdown()


def assert_refused(source, mirror, cause):
    message = rf"(?s)table\.csv: .*{cause}.*{re.escape(source.url)}.*`mirror`.*expression_from: authors"
    with pytest.raises(InputError, match=message):
        fetch(source, mirror)
    assert not [file for file in Path("resources").rglob("*") if file.is_file()]


@pytest.mark.parametrize("checksum", [SHA256, GIT_BLOB])
def test_a_download_is_verified(source, checksum):
    source = replace(source, checksum=checksum, bytes="")
    Path("served/table.csv").write_bytes(b"HELLO\n")
    assert_refused(source, None, "wrong checksum")
    Path("served/table.csv").write_bytes(CONTENT)
    fetch(source, None)
    assert source.path.read_bytes() == CONTENT


def test_a_missing_file_or_host_leaves_nothing(source):
    Path("served/table.csv").unlink()
    assert_refused(source, None, "404")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert_refused(replace(source, url=f"http://127.0.0.1:{deaf.getsockname()[1]}/table.csv"), None, "failed")


def test_a_mirror_is_searched_by_checksum_and_replaces_the_network(source):
    Path("mirror/deep").mkdir(parents=True)
    Path("mirror/table.csv").write_bytes(b"HELLO\n")
    assert_refused(source, Path("mirror"), "no file in the mirror")
    Path("mirror/deep/other name").write_bytes(CONTENT)
    fetch(source, Path("mirror"))
    assert source.path.read_bytes() == CONTENT


def test_every_source_is_pinned_and_has_its_own_path():
    for source in SOURCES.values():
        assert re.fullmatch(r"sha256:[0-9a-f]{64}|git-blob:[0-9a-f]{40}", source.checksum)
        assert source.url.startswith("https://") and source.terms
    assert len({source.path for source in SOURCES.values()}) == len(SOURCES)
    assert {*COMPANIONS, *(name for names in COMPANIONS.values() for name in names)} <= set(SOURCES)
