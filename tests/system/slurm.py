"""A real two-node Slurm cluster on loopback, for the `cluster` fixture."""

import os
import re
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest
from harness import PROGRAM, ROOT, call, environment, need, wait_until

SEARCH_PATH = f"{PROGRAM.parent}:{os.environ['PATH']}:/usr/sbin:/sbin"
UNSHARE = ["unshare", "--net", "--pid", "--fork", "--mount-proc", "--kill-child"]
NSENTER = ["nsenter", "--net"]
if os.geteuid() != 0:
    # In a user namespace anyone may make the others. Slurm then runs as that user.
    UNSHARE += ["--map-current-user", "--keep-caps"]
    NSENTER += ["--user", "--preserve-credentials"]

# The two nodes are one machine, so Open MPI must not take them for sharing memory.
TWO_NODES_ON_LOOPBACK = {
    "OMPI_MCA_btl": "self,tcp",
    "OMPI_MCA_btl_tcp_if_include": "lo",
    "OMPI_MCA_oob_tcp_if_include": "lo",
}
ENDED = {"COMPLETED", "FAILED", "CANCELLED", "TIMEOUT", "NODE_FAIL"}

# Under srun, Open MPI 5 may not start more ranks on a node than the machine really has cores.
TWO_NODES = ("--nodes=2", "--ntasks=4", "--ntasks-per-node=2")


def need_launcher(launcher):
    if launcher == "mpirun" and "(Open MPI) 4." not in call("mpirun", "--version"):
        pytest.skip("the daemons of Open MPI 5's mpirun will not talk over loopback alone")


@dataclass
class Cluster:
    state: Path
    holder: int

    def call(self, *command, cwd=ROOT, env=None, check=True):
        """Runs a Slurm client inside the cluster's network."""
        extra = {"SLURM_CONF": str(self.state / "slurm.conf"), "PATH": SEARCH_PATH}
        result = subprocess.run(
            [*NSENTER, "--target", str(self.holder), *map(str, command)],
            env=environment({**TWO_NODES_ON_LOOPBACK, **extra, **(env or {})}),
            cwd=cwd,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
        )
        assert not check or result.returncode == 0, result.stdout + result.stderr
        return result

    def submit(self, *arguments, **how):
        """Submits with sbatch, and returns the job's id."""
        return self.call("sbatch", "--parsable", *arguments, **how).stdout.strip()

    def field(self, job, name):
        """One field of `scontrol show job`: a value for each task of an array."""
        return re.findall(rf"\b{name}=(\S*)", self.call("scontrol", "show", "job", job).stdout)

    def wait(self, job):
        """Waits for a job, or every task of an array, to end. Returns their states."""

        def ended():
            states = self.field(job, "JobState")
            return states if ENDED.issuperset(states) else None

        return wait_until(ended, f"job {job} to end", timeout=300, pause=0.2)


@contextmanager
def running_cluster():
    tools = ("munged", "slurmctld", "slurmd", "sbatch", "unshare", "nsenter", "ip", "ss")
    need(all(shutil.which(tool, path=SEARCH_PATH) for tool in tools), "Slurm, munge and iproute2")
    can_isolate = subprocess.run([*UNSHARE, "true"], capture_output=True, check=False)
    need(can_isolate.returncode == 0, "root or user namespaces, to host a private Slurm cluster")
    # Not under pytest's own folder, whose paths are too long for a socket.
    with (
        tempfile.TemporaryDirectory(prefix="skerry-slurm-") as state,
        subprocess.Popen(
            [*UNSHARE, ROOT / "tests" / "tools" / "slurm_cluster.sh", state],
            env={**os.environ, "PATH": SEARCH_PATH},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as holder,
    ):
        assert holder.stdout.readline() == "ready\n", "the Slurm cluster did not start"
        yield Cluster(Path(state), holder.pid)
