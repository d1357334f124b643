"""A real `vecbridge serve`, and the calls that tests make of it."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx2
import psutil

from app.settings import Settings
from app.storage.database import connect

ROOT = Path(__file__).parents[1]
COMMAND = str(Path(sys.executable).with_name("vecbridge"))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def eventually(check, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return result


def listens(url):
    try:
        return httpx2.get(url, trust_env=False).is_success
    except httpx2.TransportError:
        return False


def output_of(*command, **options):
    run = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert run.returncode == 0, run.stdout + run.stderr
    return run.stdout


def problem(response, status, code):
    """The detail of an answer that must be this problem document."""
    assert response.status_code == status, response.text
    assert response.headers["content-type"] == "application/problem+json"
    assert response.json()["code"] == code
    return response.json()["detail"]


def _variables(settings):
    return {f"VECBRIDGE_{name.upper()}": str(value) for name, value in settings.items()}


class Server(httpx2.Client):
    def __init__(self, folder, **settings):
        self.folder = folder
        self.log = folder / "log"
        self.settings = {"data_dir": folder / "data"} | settings
        self.data_dir = self.settings["data_dir"]
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        own = {name: value for name, value in os.environ.items() if "VECBRIDGE" not in name}
        self.environment = own | _variables({"url": self.url, **self.settings})
        self.spawned = []
        super().__init__(base_url=self.url, timeout=120, trust_env=False)

    def spawn(self, *arguments, within=(), **variables):
        with self.log.open("a") as log:
            command, environment = [*within, COMMAND, *arguments], self.environment | variables
            process = subprocess.Popen(command, cwd=self.folder, env=environment, stderr=log)
        self.spawned.append(process)
        return process

    def start(self, *options, within=()):
        self.process = self.spawn("serve", "--port", str(self.port), *options, within=within)
        return self.wait_until_up()

    def wait_until_up(self):
        def answers():
            assert self.process.poll() is None, self.log.read_text()
            return listens(f"{self.url}/healthz")

        eventually(answers)
        return self

    def replica(self, **settings):
        """Another API of the same installation."""
        other = Server(self.folder, **self.settings | settings)
        other.spawned = self.spawned
        return other.start("--api-only")

    def worker(self, **settings):
        """Returns once it takes jobs."""
        before = self.log.read_text().count("The worker takes jobs")
        process = self.spawn("worker", **_variables(settings))
        eventually(lambda: self.log.read_text().count("The worker takes jobs") > before)
        return process

    def descendants(self):
        return [one for process in self.spawned for one in family(process)[1:]]

    def stop(self):
        left = family(self.process)
        self.process.terminate()
        self.process.wait(30)
        eventually(lambda: not any(map(is_alive, left)), 20)

    def kill_all(self):
        for process in self.spawned:
            kill(family(process))
            process.wait()
        if self.log.exists():
            print(self.log.read_text()[-20_000:])  # pytest shows it if the test failed

    def run(self, *arguments, **variables):
        """The command line, against this server."""
        command, environment = [COMMAND, *map(str, arguments)], self.environment | variables
        return subprocess.run(
            command, cwd=self.folder, env=environment, capture_output=True, text=True, timeout=300
        )

    @contextmanager
    def database(self):
        url = self.settings.get("database_url") or None
        engine = connect(Settings(data_dir=self.data_dir, database_url=url).database)
        with engine.begin() as connection:
            yield connection
        engine.dispose()

    def ok(self, method, path, **request):
        response = self.request(method, path, **request)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def ask(self, path, **body):
        return self.ok("POST", path, json=body)

    def job(self, job):
        return self.ok("GET", f"/jobs/{job['id']}")

    def wait(self, job):
        return self.ok("GET", f"/jobs/{job['id']}", params={"wait": 110})

    def make(self, path, **request):
        job = self.wait(self.ok("PUT", path, **request))
        assert job["status"] == "succeeded", job
        return self.ok("GET", path)

    def fit(self, name, /, source="src", target="tgt", dictionary="seed", **method):
        request = {"source": source, "target": target, "dictionary": dictionary}
        path = f"/alignments/{name}"
        self.make(path, json=request | ({"method": method} if method else {}))
        self.indexed(path)  # until then, scores may differ in their last digits
        return self.ok("GET", path)

    def indexed(self, path):
        eventually(lambda: self.ok("GET", path)["index_status"] == "ready")

    def blobs(self):
        return {path.name for path in (self.data_dir / "blobs").iterdir()}

    def job_processes(self):
        """They are forks of the fork server, and so have its command line."""
        forks = set()
        for process in self.descendants():
            with suppress(psutil.NoSuchProcess):
                if "forkserver" in " ".join(process.cmdline()):
                    forks.update(process.children())
        return forks

    def idle(self):
        """A job's process tidies up and logs after the job has ended, so this waits for both."""

        def busy():
            jobs = self.ok("GET", "/jobs", params={"limit": 10_000})["items"]
            return any(job["status"] in ("queued", "running") for job in jobs)

        eventually(lambda: not (busy() or self.job_processes()))


def family(process):
    """A process that was spawned here, then its descendants."""
    with suppress(psutil.NoSuchProcess):
        if process.poll() is None:
            own = psutil.Process(process.pid)
            return [own, *own.children(recursive=True)]
    return []


def kill(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
