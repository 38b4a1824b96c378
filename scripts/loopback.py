"""A real cluster on the loopback interface: SeaweedFS as S3, two Redis nodes, and workers.

All of its state is in one folder, so one process can start it and another stop it.
"""

import json
import os
import random
import secrets
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
HOST = "127.0.0.1"
BUCKET = "news"
NODES = ("redis-1", "redis-2")
WEED_PORTS = tuple(f"{server}.port{kind}" for server in ("master", "volume", "filer", "s3") for kind in ("", ".grpc"))
START_SECONDS = 120


def from_conda_forge(program: str, package: str, version: str) -> Path:
    prefix = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "newsfs" / package
    path = Path(shutil.which(program) or prefix / "bin" / program)
    if not path.exists():
        if shutil.which("micromamba") is None:
            raise SystemExit(f"cluster: install micromamba, or put `{program}` of {package} on the PATH")
        subprocess.run(["micromamba", "create", "-q", "-y", "-p", prefix, "--override-channels", "-c", "conda-forge",
                        f"{package}>={version}"], check=True)
    return path


@cache
def install() -> dict[str, Path]:
    """Installs what is missing, and returns the programs that are not Debian's."""
    subprocess.run([ROOT / "scripts/install-deps", "cluster"], check=True)
    return {"weed": from_conda_forge("weed", "seaweedfs", "4.18"),
            "litestream": from_conda_forge("litestream", "litestream", "0.5.10")}


def free_ports(count: int) -> list[int]:
    """From below the kernel's range for clients, so that none is taken while its server restarts.

    Another cluster could draw one before its server listens, so this process keeps an abstract socket named after each.
    """
    ports: list[int] = []
    for port in random.sample(range(20000, 32000), 500):
        with socket.socket() as probe, socket.socket(socket.AF_UNIX) as reservation:
            try:
                reservation.bind(f"\0newsfs-port-{port}")
                probe.bind((HOST, port))
            except OSError:
                continue
            reservation.detach()
        ports.append(port)
        if len(ports) == count:
            return ports
    raise SystemExit("cluster: there are no free ports")


def birth_of(pid: int) -> str | None:
    """Tells a living process from any other that has had its number."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return None
    return fields[19] if fields[0] != "Z" else None


class Cluster:
    def __init__(self, folder: Path, program: Path = ROOT / "build" / "newsfs") -> None:
        self.folder, self.program = folder, program
        self.children: list[subprocess.Popen[bytes]] = []
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        plan = folder / "cluster.json"
        if not plan.exists():
            names = (*WEED_PORTS, *NODES)
            plan.write_text(json.dumps({"ports": dict(zip(names, free_ports(len(names)))),
                                        "secret": secrets.token_hex(16), "password": secrets.token_hex(16)}))
        saved: dict[str, Any] = json.loads(plan.read_text())
        self.ports: dict[str, int] = saved["ports"]
        self.password: str = saved["password"]
        self.endpoint = f"http://{HOST}:{self.ports['s3.port']}"
        self.queue = ",".join(f"redis://:{self.password}@{HOST}:{self.ports[node]}" for node in NODES)
        self.credentials: dict[str, str] = {"AWS_ACCESS_KEY_ID": "newsfs", "AWS_SECRET_ACCESS_KEY": saved["secret"]}

    def settings(self, prefix: str) -> dict[str, str]:
        return {"s3.endpoint": self.endpoint, "blobs": f"s3://{BUCKET}/{prefix}", "queue": self.queue}

    def variables(self) -> dict[str, str]:
        """The environment of a node that has a replica."""
        return self.credentials | {"AWS_ENDPOINT_URL": self.endpoint, "AWS_REGION": "us-east-1",
                                   "AWS_EC2_METADATA_DISABLED": "true",
                                   "PATH": f"{install()['litestream'].parent}:{os.environ['PATH']}"}

    # Processes.

    def pid(self, name: str) -> int | None:
        try:
            number, birth = (self.folder / f"{name}.pid").read_text().split()
        except FileNotFoundError:
            return None
        return int(number) if birth_of(int(number)) == birth else None

    def running(self) -> list[str]:
        return sorted(path.stem for path in self.folder.glob("*.pid") if self.pid(path.stem))

    def log(self, name: str) -> str:
        return (self.folder / f"{name}.log").read_text(errors="replace")

    def spawn(self, name: str, command: Sequence[str | Path], variables: dict[str, str] | None = None) -> None:
        with open(self.folder / f"{name}.log", "ab") as log:
            child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, cwd=self.folder,
                                     env=os.environ | (variables or {}), start_new_session=True)
        self.children.append(child)
        (self.folder / f"{name}.pid").write_text(f"{child.pid} {birth_of(child.pid)}")

    def wait_until(self, name: str, is_ready: Callable[[], object]) -> None:
        deadline = time.monotonic() + START_SECONDS
        while not is_ready():
            if self.pid(name) is None or time.monotonic() > deadline:
                raise RuntimeError(f"{name} did not start:\n{self.log(name)[-2000:]}")
            time.sleep(0.1)

    def send(self, name: str, number: int) -> None:
        if (pid := self.pid(name)) is not None:
            os.kill(pid, number)

    def stop(self, name: str, number: int = signal.SIGKILL) -> None:
        self.send(name, number)
        deadline = time.monotonic() + 10
        while self.pid(name) is not None:
            time.sleep(0.02)
            if time.monotonic() > deadline:
                self.send(name, signal.SIGKILL)
        self.children = [child for child in self.children if child.poll() is None]

    def stop_all(self) -> None:
        for name in reversed(self.running()):
            self.stop(name, signal.SIGTERM)

    # Servers.

    def s3(self, method: str, path: str, body: bytes = b"") -> bytes | None:
        """A request by the curl program, which shares no code with newsfs's client. None if it fails."""
        upload = ["-H", "Content-Type: application/octet-stream", "--data-binary", "@-"] if body else []
        done = subprocess.run(["curl", "-sf", "-m", "10", "--noproxy", "*", "--aws-sigv4", "aws:amz:us-east-1:s3",
                               "-u", ":".join(self.credentials.values()), "-X", method,
                               "-H", "x-amz-content-sha256: UNSIGNED-PAYLOAD", *upload,
                               f"{self.endpoint}/{path}"], input=body, capture_output=True)
        return done.stdout if done.returncode == 0 else None

    def s3_works(self) -> bool:
        self.s3("PUT", BUCKET)
        # A tiny object is taken before there is a volume for a real one.
        content = bytes(1 << 20)
        return self.s3("PUT", f"{BUCKET}/ready", content) is not None and self.s3("GET", f"{BUCKET}/ready") == content

    def start_s3(self) -> None:
        key, secret = self.credentials.values()
        identity = {"name": key, "credentials": [{"accessKey": key, "secretKey": secret}], "actions": ["Admin"]}
        (self.folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        (self.folder / "s3").mkdir(exist_ok=True)
        self.spawn("s3", [install()["weed"], "-logtostderr", "server", "-s3", f"-dir={self.folder / 's3'}",
                          f"-ip={HOST}", f"-ip.bind={HOST}", "-master.telemetry=false", "-s3.config=s3.json",
                          "-s3.port.iceberg=0", "-s3.localSocket=s3.sock", "-filer.localSocket=filer.sock",
                          "-volume.max=64", "-master.volumeSizeLimitMB=1024", "-volume.minFreeSpace=100MiB",
                          "-volume.preStopSeconds=0", *(f"-{name}={self.ports[name]}" for name in WEED_PORTS)])
        self.wait_until("s3", self.s3_works)

    def redis(self, node: str, *command: str) -> str:
        return subprocess.run(["redis-cli", "-h", HOST, "-p", str(self.ports[node]), *command], capture_output=True,
                              env=os.environ | {"REDISCLI_AUTH": self.password}, text=True, timeout=30).stdout.strip()

    def start_redis(self, node: str) -> None:
        (self.folder / f"{node}.conf").write_text(
            f'bind {HOST}\nport {self.ports[node]}\nrequirepass {self.password}\nsave ""\nappendonly no\n')
        self.spawn(node, ["redis-server", self.folder / f"{node}.conf"])
        self.wait_until(node, lambda: self.redis(node, "PING") == "PONG")

    def start_servers(self) -> None:
        """Those that are not running."""
        if self.pid("s3") is None:
            self.start_s3()
        for node in NODES:
            if self.pid(node) is None:
                self.start_redis(node)

    def start_worker(self, name: str, *options: str, core: int | None = None) -> None:
        pinning = ["taskset", "-c", str(core)] if core is not None else []
        (self.folder / "tmp").mkdir(exist_ok=True)
        self.spawn(name, [*pinning, self.program, "worker", *options],
                   self.credentials | {"NEWSFS_QUEUE": self.queue, "TMPDIR": str(self.folder / "tmp")})
        self.wait_until(name, lambda: any(f":{self.pid(name)}\n" in self.redis(node, "HKEYS", "newsfs:workers") + "\n"
                                          for node in NODES))
