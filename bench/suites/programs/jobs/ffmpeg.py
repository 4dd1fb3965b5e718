"""ffmpeg filters generated video with OpenCL, and its filters for the CPU check the result."""

# mypy: disable-error-code="import"

import itertools
import os
import subprocess
from typing import Any

import numpy
from scipy import ndimage

from suites.programs.jobs.job import check, step

WIDTH, HEIGHT = 1280, 720

# The two kinds of filter extend a picture past its edges in different ways.
MARGIN = 16

NOISY = f"testsrc2={WIDTH}x{HEIGHT},format=yuv420p,noise=alls=12:allf=t:all_seed=1"
# Near black, a transfer function magnifies the least difference.
SMOOTH = f"colorspectrum={WIDTH}x{HEIGHT}:type=all,colorlevels=romin=0.4:gomin=0.4:bomin=0.4"

# tonemap_opencl never initialises its buffer of statistics. These make malloc clear each block.
CLEARED_HEAP = {"GLIBC_TUNABLES": "glibc.malloc.perturb=255:glibc.malloc.tcache_count=0"}


def run(graph: str, frames: int) -> list[Any]:
    """The Y, U and V planes of the graph's frames."""
    command = ["ffmpeg", "-nostdin", "-loglevel", "error", "-filter_complex_threads", "1"]
    if "hwupload" in graph:
        command += ["-init_hw_device", "opencl=device", "-filter_hw_device", "device"]
    command += ["-filter_complex", graph, "-frames:v", str(frames), "-pix_fmt", "yuv420p"]
    command += ["-f", "rawvideo", "-"]
    environment = {**os.environ, **CLEARED_HEAP} if "tonemap_opencl" in graph else None
    output = subprocess.run(command, stdout=subprocess.PIPE, env=environment, check=True).stdout
    video = numpy.frombuffer(output, numpy.uint8).reshape(frames, -1)
    planes = numpy.split(video, [WIDTH * HEIGHT, WIDTH * HEIGHT * 5 // 4], axis=1)
    return [plane.reshape(frames, HEIGHT // scale, -1) for plane, scale in zip(planes, (1, 2, 2))]


def check_planes(name: str, actual: list[Any], expected: list[Any], levels: int) -> None:
    """No sample of the expected frames may be more than `levels` off."""
    for plane, found, wanted in zip("YUV", actual, expected):
        difference = found[: len(wanted)].astype(float) - wanted
        error = numpy.abs(difference[:, MARGIN:-MARGIN, MARGIN:-MARGIN]).max()
        check(f"{name} is off by {error:g} in {plane}, and the limit is {levels}", error <= levels)


def compare(name: str, frames: int, opencl: str, cpu: str, levels: int, checked: int = 2) -> None:
    step(name)
    check_planes(name, run(opencl, frames), run(cpu, checked), levels)


def simple(name: str, options: str, frames: int, levels: int, source: str = NOISY) -> None:
    opencl = f"{source},hwupload,{name}_opencl={options},hwdownload,format=yuv420p"
    compare(name, frames, opencl, f"{source},{name}={options}", levels)


def unsharp() -> None:
    """Unlike the CPU's, the OpenCL filter blurs with a Gaussian, so a convolution checks it."""
    bell = numpy.exp(-16 * (numpy.arange(-2, 3) / 5) ** 2)
    weights = -numpy.outer(bell, bell) / bell.sum() ** 2
    weights[2, 2] += 2
    matrix = " ".join(str(round(weight * 10000)) for weight in weights.flat)
    cpu = ":".join(f"{plane}m={matrix}:{plane}rdiv=0.0001" for plane in range(3))
    opencl = "hwupload,unsharp_opencl=lx=5:ly=5:la=1:cx=5:cy=5:ca=1,hwdownload,format=yuv420p"
    compare("unsharp", 20, f"{NOISY},{opencl}", f"{NOISY},convolution={cpu}", 1)


def non_local_means(plane: Any, strength: float, patch: int, search: int) -> Any:
    plane = plane.astype(numpy.float32)
    sums, weights = numpy.zeros_like(plane), numpy.zeros_like(plane)
    for offset in itertools.product(range(-(search // 2), search // 2 + 1), repeat=2):
        moved = numpy.roll(plane, offset, (1, 2))
        distance = ndimage.uniform_filter((plane - moved) ** 2, patch, origin=-1, axes=(1, 2))
        weight = numpy.exp(-distance * (patch / strength) ** 2)
        sums += weight * moved
        weights += weight
    return sums / weights


def nlmeans() -> None:
    """The OpenCL filter's patches are a pixel smaller than the CPU's, so numpy checks it."""
    step("nlmeans")
    actual = run(f"{NOISY},hwupload,nlmeans_opencl=s=4:p=5:r=7,hwdownload,format=yuv420p", 2)
    check_planes("nlmeans", actual, [non_local_means(p, 40, 4, 7) for p in run(NOISY, 1)], 2)


def overlay() -> None:
    """Anywhere but in the corner, the OpenCL filter reads the wrong alpha for the colours."""
    logo = "smptebars=640x360,format=yuva420p,lutyuv=a=160"
    opencl = f"{NOISY},hwupload[a];{logo},hwupload[b];[a][b]overlay_opencl"
    cpu = f"{NOISY}[a];{logo}[b];[a][b]overlay"
    compare("overlay", 30, f"{opencl},hwdownload,format=yuv420p", cpu, 1)


def tonemap() -> None:
    hdr = f"{SMOOTH},zscale=tin=bt709:pin=bt709:min=gbr:t=smpte2084:p=bt2020:m=bt2020nc:r=tv"
    hdr += ":npl=500,format=yuv420p10,format=p010"
    curve = "hable:desat=0:peak=10"
    opencl = f"{hdr},hwupload,tonemap_opencl={curve}:t=bt709:p=bt709:m=bt709:r=tv:format=nv12"
    opencl += ",hwdownload,format=nv12"
    # The OpenCL filter takes 65535 for the level 255, where the CPU's take 255 * 256.
    levels = ":".join(f"{plane}=val*256/257" for plane in "yuv")
    cpu = f"{hdr},format=yuv420p16,lutyuv={levels},zscale=t=linear:npl=100:p=bt709,format=gbrpf32"
    cpu += f",tonemap={curve},zscale=t=bt709:m=bt709:r=tv,format=yuv420p"
    # From its second frame on, the OpenCL filter adapts to the brightness of the scene.
    compare("tonemap", 8, opencl, cpu, 2, checked=1)


def main() -> None:
    simple("avgblur", "sizeX=3:sizeY=3", 20, 2)
    unsharp()
    blur = ":".join(f"{plane}m=1 2 1 2 4 2 1 2 1:{plane}rdiv=1/16" for plane in range(3))
    simple("convolution", blur, 20, 1)
    nlmeans()
    overlay()
    tonemap()
    simple("transpose", "dir=clock", 30, 0, f"{NOISY},transpose")


if __name__ == "__main__":
    main()
