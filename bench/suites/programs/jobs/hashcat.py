"""hashcat recovers a known password, the last of its candidates, in each of several hash modes."""

import hashlib
import os
import shutil
import subprocess
from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path
from tempfile import mkdtemp

from suites.programs.jobs.job import check, step

# The password that the slow modes look for, and its bcrypt hash at cost 5.
WORD = "benchmark"
BCRYPT = "$2a$05$abcdefghijklmnopqrstuuQUKZqYkAURevTARtCNsxvWoiJYL1fSm"


def install_copy() -> None:
    """A hashcat outside /usr/bin keeps its files beside itself, and not in the user's home."""
    os.chdir(mkdtemp())
    shutil.copy("/usr/bin/hashcat", "hashcat")
    for path in Path("/usr/share/hashcat").iterdir():
        Path(path.name).symlink_to(path)


def crack(name: str, mode: int, digest: str, password: str, options: Sequence[object]) -> None:
    step(name)
    command = ["./hashcat", f"--hash-type={mode}", digest, *map(str, options)]
    command += ["--force", "--quiet", "--opencl-device-types=1", "--outfile-format=2"]
    command += ["--potfile-disable", "--restore-disable", "--hwmon-disable"]
    command += ["--backend-ignore-cuda", "--backend-ignore-hip"]
    found = subprocess.run(command, stdout=subprocess.PIPE, text=True).stdout.strip()
    check(f"{name} gave '{found}', not '{password}'", found == password)


def launch_size(work_items: int, loops: int) -> list[str]:
    """Fixed sizes switch off the autotuner, which would give each runtime different launches."""
    return [f"--kernel-accel={work_items}", f"--kernel-loops={loops}"]


def by_mask(name: str, mode: int, mask: str, size: Sequence[str]) -> None:
    password = mask.replace("?l", "z").replace("?d", "9")
    digest = hashlib.new(name, password.encode()).hexdigest()
    options = ["--attack-mode=3", mask, "--markov-disable", "--optimized-kernel-enable", *size]
    crack(name, mode, digest, password, options)


def by_words(name: str, mode: int, digest: str, count: int, size: Sequence[str]) -> None:
    words = [f"guess{number}" for number in range(count - 1)]
    Path("words").write_text("\n".join([*words, WORD, ""]), encoding="ascii")
    crack(name, mode, digest, WORD, ["--attack-mode=0", "words", *size])


def pbkdf2_sha256(rounds: int, salt: bytes) -> str:
    key = hashlib.pbkdf2_hmac("sha256", WORD.encode(), salt, rounds)
    return f"sha256:{rounds}:{b64encode(salt).decode()}:{b64encode(key).decode()}"


def main() -> None:
    install_copy()
    # A mask of seven characters or more gives each work-item a full inner loop.
    by_mask("md5", 0, "?l?l?l?d?d?d?d", launch_size(1024, 1024))
    by_mask("sha1", 100, "?l?l?d?d?d?d?d", launch_size(512, 1024))
    by_mask("sha512", 1700, "?d?d?d?d?d?d?d", launch_size(256, 512))
    by_words("pbkdf2", 10900, pbkdf2_sha256(1000, b"saltsalt"), 8192, launch_size(256, 250))
    by_words("bcrypt", 3200, BCRYPT, 256, launch_size(16, 16))


if __name__ == "__main__":
    main()
