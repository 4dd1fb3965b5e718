"""Runs the blur example, whose command line is this script's, on good and bad PNG files."""

import struct
import subprocess
import sys
import tempfile
import unittest
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path

BLUR = sys.argv[1:]

GREY, RGB, PALETTE, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6
DEPTHS = {
    GREY: (1, 2, 4, 8, 16),
    RGB: (8, 16),
    PALETTE: (1, 2, 4, 8),
    GREY_ALPHA: (8, 16),
    RGBA: (8, 16),
}
# The first column and row of each interlacing pass, and its steps.
ADAM7 = [
    (0, 0, 8, 8),
    (4, 0, 8, 8),
    (0, 4, 4, 8),
    (2, 0, 4, 4),
    (0, 2, 2, 4),
    (1, 0, 2, 2),
    (0, 1, 1, 2),
]
SIGNATURE = b"\x89PNG\r\n\x1a\n"

Painter = Callable[[int, int], Sequence[int]]


def chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def header(width: int, height: int, colour: int, depth: int, interlaced: bool = False) -> bytes:
    fields = struct.pack(">IIBBBBB", width, height, depth, colour, 0, 0, interlaced)
    return SIGNATURE + chunk(b"IHDR", fields)


def encode(
    size: tuple[int, int],
    paint: Painter,
    colour: int = RGBA,
    depth: int = 8,
    interlaced: bool = False,
    extra: bytes = b"",
) -> bytes:
    width, height = size
    lines = b""
    for left, top, across, down in ADAM7 if interlaced else [(0, 0, 1, 1)]:
        for y in range(top, height, down) if left < width else ():
            samples = (sample for x in range(left, width, across) for sample in paint(x, y))
            bits = "".join(f"{sample:0{depth}b}" for sample in samples)
            bits += "0" * (-len(bits) % 8)
            lines += b"\0" + int(bits, 2).to_bytes(len(bits) // 8, "big")
    body = extra + chunk(b"IDAT", zlib.compress(lines)) + chunk(b"IEND", b"")
    return header(width, height, colour, depth, interlaced) + body


def decode(png: bytes) -> list[list[tuple[int, ...]]]:
    """The rows of a file as the example writes one: 8-bit RGBA, unfiltered."""
    width, _, depth, colour = struct.unpack_from(">IIBB", png, 16)
    assert (depth, colour) == (8, RGBA)
    compressed, at = b"", len(SIGNATURE)
    while at < len(png):
        length, kind = struct.unpack_from(">I4s", png, at)
        if kind == b"IDAT":
            compressed += png[at + 8 : at + 8 + length]
        at += length + 12
    data, stride = zlib.decompress(compressed), 1 + 4 * width
    assert not any(data[::stride])
    starts = range(0, len(data), stride)
    return [list(struct.iter_unpack("4B", data[start + 1 : start + stride])) for start in starts]


def chequerboard(colour: int, depth: int) -> Painter:
    top = 2**depth - 1

    def paint(x: int, y: int) -> Sequence[int]:
        white = (x // 11 + y // 7) % 2
        grey = white * top
        samples = {GREY: [grey], RGB: [grey] * 3, PALETTE: [white], GREY_ALPHA: [grey, top]}
        return samples.get(colour, [grey, grey, grey, top])

    return paint


class BlurTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.input = Path(folder.name, "my photo (é).PNG")
        self.output = Path(folder.name, "blurred copy.png")

    def run_blur(self, *arguments: object) -> "subprocess.CompletedProcess[str]":
        command = [*BLUR, "-o", str(self.output), *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, timeout=100)

    def blur(self, png: bytes) -> list[list[tuple[int, ...]]]:
        self.input.write_bytes(png)
        result = self.run_blur(self.input)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertRegex(result.stdout, r"(?s)Device.*Variant.*Kernel.* ms.*matches")
        return decode(self.output.read_bytes())

    def assert_refused(self, path: Path, reason: str) -> None:
        result = self.run_blur(path)
        self.assertEqual(result.returncode, 1, result.stderr)
        self.assertIn(str(path), result.stderr)
        self.assertRegex(result.stderr, reason)
        self.assertFalse(self.output.exists())

    def test_every_encoding_of_a_picture_gives_the_same_result(self) -> None:
        size = (37, 19)
        expected = self.blur(encode(size, chequerboard(RGBA, 8)))
        self.assertGreater(len({pixel for row in expected for pixel in row}), 50)
        for colour, depths in DEPTHS.items():
            palette = chunk(b"PLTE", b"\0\0\0\xff\xff\xff") if colour == PALETTE else b""
            for depth in depths:
                for interlaced in (False, True):
                    with self.subTest(colour=colour, depth=depth, interlaced=interlaced):
                        paint = chequerboard(colour, depth)
                        png = encode(size, paint, colour, depth, interlaced, palette)
                        self.assertTrue(self.blur(png) == expected)

    def test_a_flat_colour_keeps_its_value_at_any_size_and_depth(self) -> None:
        colour = (200, 120, 30, 255)
        for size, depth in (((1, 1), 8), ((1, 40), 16), ((513, 2), 8), ((1030, 1), 16)):
            with self.subTest(size=size, depth=depth):
                samples = [value * (2**depth - 1) // 255 for value in colour]
                rows = self.blur(encode(size, lambda x, y: samples, depth=depth))
                self.assertEqual((len(rows[0]), len(rows)), size)
                self.assertEqual({pixel for row in rows for pixel in row}, {colour})

    def test_a_dot_spreads_evenly(self) -> None:
        rows = self.blur(encode((21, 21), lambda x, y: [255 * (x == y == 10)], GREY))
        across = [pixel[0] for pixel in rows[10]]
        self.assertEqual(across, [row[10][0] for row in rows])
        self.assertEqual(across, across[::-1])
        self.assertEqual(across[:11], sorted(across[:11]))
        self.assertTrue(0 == across[1] < across[2] < across[10] < 255, across)

    def test_an_invisible_colour_does_not_bleed(self) -> None:
        palette = chunk(b"PLTE", b"\xff\0\0\0\xff\0") + chunk(b"tRNS", b"\xff\0")
        [row] = self.blur(encode((30, 1), lambda x, y: [x >= 15], PALETTE, extra=palette))
        self.assertEqual({pixel[:3] for pixel in row[:20]}, {(255, 0, 0)})
        self.assertTrue(255 == row[0][3] > row[15][3] > row[29][3] == 0)

    def test_bad_files_are_refused_with_the_reason(self) -> None:
        good = encode((37, 19), chequerboard(RGBA, 8))
        self.assert_refused(self.input, "No such file")
        self.assert_refused(self.input.parent, "Is a directory")
        for contents, reason in (
            (b"", "ends too soon"),
            (b"\xff\xd8\xff\xe0\0\x10JFIF\0" + bytes(50), "Not a PNG"),
            (good[: len(good) // 2], "ends too soon"),
            (good[:20] + b"\x01" + good[21:], "CRC"),
            (good[:60] + bytes(8) + good[68:], "IDAT|bad adaptive filter"),
            (header(900_000, 900_000, RGBA, 8) + chunk(b"IDAT", b""), "limit"),
        ):
            with self.subTest(reason=reason):
                self.input.write_bytes(contents)
                self.assert_refused(self.input, reason)

    def test_an_unwritable_output_is_reported(self) -> None:
        self.input.write_bytes(encode((2, 2), chequerboard(RGBA, 8)))
        self.output = self.output / "in a missing folder.png"
        result = self.run_blur(self.input)
        self.assertEqual(result.returncode, 1)
        self.assertIn(f"cannot write {self.output}", result.stderr)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
