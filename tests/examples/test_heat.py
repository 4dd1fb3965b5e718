"""test_heat.py MPIRUN HEAT: the plate is the same on any number of ranks, each on its own CPUs."""

import os
import re
import socket
import subprocess
import sys
import unittest

MPIRUN, HEAT = sys.argv[1:]

# Lets Open MPI start as root, without ssh, a network or the right to read another process.
ENVIRONMENT = os.environ | {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_plm_rsh_agent": "false",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
    "OMPI_MCA_mpi_yield_when_idle": "1",
}

# Prints the CPUs that the launcher gave a rank, and then becomes that rank.
WITNESS = """
import os, sys
cpus = " ".join(map(str, sorted(os.sched_getaffinity(0))))
os.write(1, f"Rank {os.environ['OMPI_COMM_WORLD_RANK']} was given {cpus}\\n".encode())
os.execv(sys.argv[1], sys.argv[1:])
"""


class Heat(unittest.TestCase):
    def checksum(self, ranks: int, binding: str) -> str:
        command = [MPIRUN, "-n", str(ranks), "--oversubscribe", "--bind-to", binding]
        command += [sys.executable, "-c", WITNESS, HEAT]
        run = subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True, check=False)
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr)

        given = dict(re.findall(r"Rank (\d+) was given ([\d ]+)", run.stdout))
        self.assertEqual(len(given), ranks, run.stdout)
        self.assertEqual(dict(re.findall(r"Rank (\d+) has .* CPUs ([\d ]+)", run.stdout)), given)

        found: list[str] = re.findall(r" 0 cells differ .* Checksum (\w+)", run.stdout)
        self.assertEqual(len(found), 1, run.stdout)
        return found[0]

    def test_ranks_agree(self) -> None:
        alone = self.checksum(1, "none")
        self.assertEqual(self.checksum(2, "core:overload-allowed,if-supported"), alone)
        # Bands of unequal height, one of them with two neighbours.
        self.assertEqual(self.checksum(3, "none"), alone)


def has_loopback() -> bool:
    try:
        with socket.create_server(("127.0.0.1", 0)) as server:
            socket.create_connection(server.getsockname()).close()
    except OSError:
        return False
    return True


if __name__ == "__main__":
    if not has_loopback():
        print("Skipped: mpirun cannot start while the loopback interface is down")
        sys.exit(77)
    unittest.main(argv=sys.argv[:1])
