"""Compiles and runs the C and C++ of the README and docs/: see docs/internals/development.md."""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
SUFFIXES = {"c": ".c", "cpp": ".cpp", "c++": ".cpp"}
OTHER_LANGUAGES = {
    *("", "text", "console", "json", "toml", "ini", "diff", "llvm", "asm"),
    *("sh", "cmake", "meson", "make", "rust", "go", "python", "opencl", "cl"),
}
FENCED = re.compile(
    r"^(?: *<!-- (?P<comment>[^\n]*) -->\n)? *(?P<fence>```|~~~)(?P<language>[^\n]*)\n"
    r"(?P<text>.*?)^ *(?P=fence)$",
    re.MULTILINE | re.DOTALL,
)
LISTED = re.compile(r"^[-|] \[[^]]+\]\(([^)]+)\)", re.MULTILINE)


@dataclass
class Block:
    page: Path
    line: int
    comment: str
    language: str
    text: str

    def __str__(self) -> str:
        return f"{self.page.relative_to(ROOT)}:{self.line}"

    def write(self, path: Path) -> Path:
        path.write_text(f'#line {self.line} "{self.page.relative_to(ROOT)}"\n{self.text}', "utf-8")
        return path


@dataclass
class Program:
    name: str
    source: Path
    expected_output: str | None = None
    needs_compiler: bool = False


def blocks_of(page: Path) -> Iterator[Block]:
    text = page.read_text("utf-8")
    for found in FENCED.finditer(text):
        line = text.count("\n", 0, found.start("text")) + 1
        yield Block(page, line, found["comment"] or "", found["language"], found["text"])


def expected_output(later: list[Block]) -> str | None:
    following = next((block for block in later if block.language != "sh"), None)
    return following.text if following and following.language == "text" else None


class Manual:
    """The programs that the pages hold or are part of, and the faults met in finding them."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.faults: list[str] = []
        hosts = sorted([*HERE.glob("*.c"), *HERE.glob("*.cpp")])
        self.programs = [Program(host.name, host) for host in hosts]
        self.wanted_fragments = {
            name
            for host in hosts
            for name in re.findall(r'^#include "(\w+)\.inc"', host.read_text("utf-8"), re.MULTILINE)
        }

    def read(self, page: Path) -> None:
        blocks = list(blocks_of(page))
        for index, block in enumerate(blocks):
            if block.language in SUFFIXES:
                self.take(block, blocks[index + 1 :])
            elif block.language not in OTHER_LANGUAGES:
                self.faults.append(f"{block}: the language '{block.language}' is unknown")

    def take(self, block: Block, later: list[Block]) -> None:
        if fragment := re.fullmatch(r"fragment: (\w+)", block.comment):
            if fragment[1] not in self.wanted_fragments:
                self.faults.append(f"{block}: nothing includes {fragment[1]}, or the name is taken")
            self.wanted_fragments.discard(fragment[1])
            block.write(self.folder / f"{fragment[1]}.inc")
        elif elsewhere := re.fullmatch(r"tested by (\S+)", block.comment):
            test = ROOT / elsewhere[1]
            if not test.is_file() or block.page.name not in test.read_text("utf-8"):
                self.faults.append(f"{block}: {elsewhere[1]} does not read this page")
        elif re.fullmatch(r"not run: .+", block.comment):
            print(f"{block}: {block.comment}")
        elif "int main(" in block.text:
            source = self.folder / f"{block.page.stem}_{block.line}{SUFFIXES[block.language]}"
            block.write(source)
            needs_compiler = block.comment == "needs cpudev-cc"
            program = Program(str(block), source, expected_output(later), needs_compiler)
            self.programs.append(program)
        else:
            self.faults.append(f"{block}: the block has no main, and no comment says what tests it")


def faults_of_layout(pages: list[Path]) -> Iterator[str]:
    for page in pages:
        name = page.relative_to(ROOT)
        # A part's README lists the part's pages, and the top one lists the parts.
        index = ROOT / "README.md" if page.name == "README.md" else page.with_name("README.md")
        listed = LISTED.findall(index.read_text("utf-8")) if index.is_file() else []
        if str(page.relative_to(index.parent)) not in listed:
            yield f"{name} is not among the pages listed in {index.relative_to(ROOT)}"
        prose = FENCED.sub("", page.read_text("utf-8"))
        for row in re.findall(r"^\|.*[^|\n]$", prose, re.MULTILINE):
            yield f"{name}: a row of a table must be one line: {row}"


def faults_of_running(program: Program, options: argparse.Namespace, folder: Path) -> Iterator[str]:
    is_c = program.source.suffix == ".c"
    executable = folder / program.source.stem
    build = shlex.split(f"{options.cc} -std=c99" if is_c else f"{options.cxx} -std=c++17")
    build += ["-Wall", "-Wextra", "-Wno-unused-parameter", "-pedantic"]
    build += [f"-I{ROOT / 'include'}", f"-I{ROOT / 'tests'}", f"-I{folder}", str(program.source)]
    build += [*options.link, "-o", str(executable)]
    if subprocess.run(build, check=False).returncode != 0:
        yield f"{program.name} does not compile"
        return
    if program.needs_compiler and not options.has_compiler:
        print(f"{program.name}: compiled, but not run without cpudev-cc")
        return
    settings = os.environ | {"CPUDEV_CACHE_DIR": str(folder / "cache")}
    run = subprocess.run(executable, stdout=subprocess.PIPE, text=True, env=settings, check=False)
    if run.returncode != 0:
        yield f"{program.name} failed with status {run.returncode}:\n{run.stdout}"
    elif program.expected_output not in (None, run.stdout):
        yield f"{program.name} prints something else than the page says:\n{run.stdout}"
    else:
        print(f"{program.name}: passed")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cc", required=True, help="the C compiler, with any flags")
    parser.add_argument("--cxx", required=True, help="the C++ compiler, with any flags")
    parser.add_argument("--has-compiler", type=int, default=0, help="1 if cpudev-cc is built")
    parser.add_argument("link", nargs="+", help="how to link libcpudev, hwloc and the test harness")
    options = parser.parse_args()

    pages = sorted((ROOT / "docs").rglob("*.md"))
    with tempfile.TemporaryDirectory() as name:
        manual = Manual(Path(name))
        for page in [ROOT / "README.md", *pages]:
            manual.read(page)
        faults = [*manual.faults, *faults_of_layout(pages)]
        for program in manual.programs:
            faults += faults_of_running(program, options, manual.folder)
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
