from concurrent.futures import ThreadPoolExecutor
from itertools import count

from tests.stock import QUERY, stock, translates_well


def contents(server):
    paths = ("/spaces/src", "/dictionaries/seed/pairs", "/alignments/main", "/aliases")
    return [server.ok("GET", path) for path in paths], server.ask("/translate", **QUERY)


def test_a_backup_taken_amid_changes_restores_whole(installations, tmp_path):
    server = stock(installations().start())
    server.ok("PUT", "/aliases/live", json={"alignment": "main"})
    with ThreadPoolExecutor() as pool:
        backup = pool.submit(server.run, "backup", tmp_path / "backup")
        for number in count():
            server.make(f"/spaces/passing{number}", content=b"a 1 2\nb 2 1\n")
            if backup.done():
                break
            if number:
                server.ok("DELETE", f"/spaces/passing{number - 1}")
    assert backup.result().returncode == 0, backup.result().stderr
    assert "exists" in server.run("backup", tmp_path / "backup").stderr
    assert "holds data" in server.run("restore", tmp_path / "backup").stderr

    copy = installations()
    assert "has no vecbridge.db" in copy.run("restore", tmp_path).stderr
    assert copy.run("restore", tmp_path / "backup").returncode == 0
    copy.start().idle()
    assert contents(copy) == contents(server)
    assert translates_well(copy, "live")
    for space in copy.ok("GET", "/spaces")["items"]:
        assert copy.ok("GET", f"/spaces/{space['name']}/words")["total"] == space["size"]
    assert "failed" not in {job["status"] for job in copy.ok("GET", "/jobs")["items"]}


def test_a_sqlite_data_folder_moves_with_its_waiting_jobs(installations):
    """With --postgresql, this is the move from one database to the other."""
    old = installations(database_url="")
    old.run("migrate")
    job = old.start("--api-only").ok("PUT", "/spaces/waiting", content=b"a 1 2\nb 2 1\n")
    old.stop()
    new = installations()
    assert new.run("restore", old.data_dir).returncode == 0
    done = new.start().wait(job)
    assert (done["status"], done["created_at"]) == ("succeeded", job["created_at"])

    next(old.data_dir.glob("blobs/*/upload")).unlink()
    assert f"damaged: {job['id']}" in old.run("backup", old.folder / "backup").stderr
