"""Blobs in S3, against a local MinIO. The API and the worker share no folder."""

import io
import os
import signal
import subprocess

import numpy as np
import pytest
from obstore.store import S3Store

from tests.server import eventually, free_port, listens, problem
from tests.stock import QUERY, WORLD, stock, translates_well


@pytest.fixture
def minio(tmp_path, monkeypatch):
    address, secret = f"127.0.0.1:{free_port()}", "not-a-secret"
    (tmp_path / "s3" / "vectors").mkdir(parents=True)
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    for name, value in {
        "AWS_ENDPOINT": f"http://{address}",
        "AWS_ACCESS_KEY_ID": "tests",
        "AWS_SECRET_ACCESS_KEY": secret,
        "MINIO_ROOT_USER": "tests",
        "MINIO_ROOT_PASSWORD": secret,
        "MINIO_UPDATE": "off",
        "MINIO_BROWSER": "off",
    }.items():
        monkeypatch.setenv(name, value)
    command = ["minio", "server", "--quiet", "--address", address, "--certs-dir", "certs", "s3"]
    with subprocess.Popen(command, cwd=tmp_path) as process:
        eventually(lambda: listens(f"http://{address}/minio/health/cluster"))
        yield process
        process.send_signal(signal.SIGKILL)


def test_the_main_job_a_backup_and_deleting(minio, installations, postgres, tmp_path):
    shared = {"database_url": postgres.new_database(), "blob_url": "s3://vectors/ours"}
    server, bucket = (
        installations(**shared),
        S3Store("vectors", client_options={"allow_http": True}),
    )
    server.run("migrate")
    server.start("--api-only").worker(data_dir=tmp_path / "elsewhere")
    stock(server)
    answer = server.ask("/translate", **QUERY)
    assert answer["served_by"] == "index"
    assert translates_well(server, "main")
    np.save(file := io.BytesIO(), np.tile(WORLD.source, (200, 1)))  # more than one part
    server.make("/conversions/all", params={"alignment": "main"}, content=file.getvalue())
    assert np.load(io.BytesIO(server.get("/conversions/all/file").content)).shape == (240_000, 24)

    server.stop()
    for copy in server.data_dir.rglob("vectors.npy"):
        copy.write_bytes(b"cut short")
    assert server.start("--api-only").ask("/translate", **QUERY) == answer

    assert server.run("backup", tmp_path / "backup").returncode == 0
    restored = installations(database_url="", blob_url="s3://vectors/restored")
    assert restored.run("restore", tmp_path / "backup").returncode == 0
    assert restored.start("--api-only").ask("/translate", **QUERY) == answer

    other = server.replica(data_dir=tmp_path / "other")
    assert other.ask("/translate", **QUERY) == answer
    server.idle()
    for path in ("/conversions/all", "/alignments/main", "/spaces/src", "/spaces/tgt"):
        server.ok("DELETE", path)
    assert bucket.list("ours").collect() == []
    assert bucket.list("restored").collect()
    eventually(lambda: not any((tmp_path / "other" / "copies").iterdir()))

    minio.kill()
    problem(server.get("/readyz"), 503, "storage_unavailable")
    problem(server.put("/spaces/late", content=b"a 1 2\n"), 503, "storage_unavailable")
    assert restored.ask("/translate", **QUERY) == answer


def test_a_bucket_that_is_not_there_is_named_at_the_start(minio, installations):
    refused = installations(blob_url="s3://no-such-bucket").run("serve")
    assert "VECBRIDGE_BLOB_URL" in refused.stderr
    assert "NoSuchBucket" in refused.stderr
