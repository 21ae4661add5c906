"""The .npy and PNG files of `heddle exec`, against NumPy and Pillow."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

HEDDLE = Path("build/bin/heddle").resolve()
GRID = np.arange(24).reshape(2, 3, 4)
failures = []


def run(*words: str) -> subprocess.CompletedProcess[str]:
    command = [str(HEDDLE), "exec", "--device", "model:ulx3s", "k.elf", *words]
    if not any(word.startswith("b=") and "." not in word for word in words):
        command.append("b=null")
    return subprocess.run(command, capture_output=True, text=True, check=False)


def report(name: str, right: bool, detail: object) -> None:
    print(f"ok {name}" if right else f"FAIL {name}: {detail!r}")
    if not right:
        failures.append(name)


def saves(name: str, expected: Any, target: str, *words: str) -> None:
    """`target` is NAME=FILE. Values, shape and type must all be as expected."""
    result, path = run(*words, "--save", target), target[2:]
    if result.returncode:
        report(name, False, result.stderr)
        return
    got = np.asarray(Image.open(path)) if path.endswith(".png") else np.load(path)
    same_type = got.dtype == expected.dtype or (path.endswith(".png") and expected.itemsize > 1)
    report(name, same_type and np.array_equal(got, expected), got)


def refuses(name: str, message: str, *words: str) -> None:
    result = run(*words)
    report(name, result.returncode != 0 and message in result.stderr, result.stderr)


def arrays() -> None:
    floats = GRID.astype("f4")
    for dtype in ("<f4", ">f4", "f8", "f2", "i8", ">i2", "u1"):
        np.save("in.npy", GRID.astype(dtype))
        saves(f"from_{dtype}", floats, "a=out.npy", "a=float:@in.npy")
    with open("IN.NPY", "wb") as file:
        np.lib.format.write_array(file, np.asfortranarray(-GRID), version=(2, 0))
    saves("fortran_order", -GRID.astype("i2"), "a=out.npy", "a=short:@IN.NPY")
    for name, array, kind in (
        ("scalar", np.array(5, "i4"), "int"),
        ("extremes", np.array([0, 2**64 - 1], "u8"), "ulong"),
        ("vectors_of_three", floats.reshape(8, 3), "float3"),
    ):
        np.save("in.npy", array)
        saves(name, array, "a=out.npy", f"a={kind}:@in.npy")
    np.save("in.npy", floats)
    saves("shape_of_the_input", floats, "b=out.npy", "a=float:@in.npy", "b=float:range:24")
    saves("shape_of_the_range", floats, "a=out.npy", "a=float:range:24", "--global", "4,3,2")
    saves("range_of_vectors", floats, "a=out.npy", "a=float4:range:6", "--global", "3,2")
    saves("shape_of_the_value", floats, "a=out.npy", "a=float:range:2x3x4")
    saves("no_shape", floats.ravel(), "a=out.npy", "a=float:range:24", "--global", "24")
    refuses("rows_that_split_vectors", "in.npy: its rows of 4", "a=float3:@in.npy")
    whole = Path("in.npy").read_bytes()
    for size in (0, 9, 40, len(whole) - 1):
        Path("cut.npy").write_bytes(whole[:size])
        refuses(f"cut_to_{size}", "cut.npy: it", "a=float:@cut.npy")
    Path("array.bin").write_bytes(whole)
    refuses("array_by_another_name", "put npy: before", "a=@array.bin")
    saves("unless_it_is_said", floats, "a=out.npy", "a=float:npy:@array.bin")
    for name, array, kind, message in (
        ("inexact", np.array([1, 0.1]), "float", "number 2, 0.1"),
        ("too_many_digits", np.array([2**24 + 1]), "float", "astype(numpy.float32)"),
        ("negative", np.array([-1]), "uint", "is not exactly an unsigned"),
        ("not_a_number", np.array([np.nan]), "int", "is not exactly a signed"),
        ("complex", np.zeros(2, "c8"), "float", "its dtype, <c8,"),
        ("records", np.zeros(2, "f4,i4"), "float", "is not a plain"),
        ("text", np.array(["a"]), "int", "its dtype, <U1,"),
        ("empty", np.zeros((0, 3), "f4"), "float", "0 elements"),
    ):
        np.save("in.npy", array)
        refuses(name, message, f"a={kind}:@in.npy")


def pictures() -> None:
    pixels = (GRID * 10).astype("u1")
    grey, rgb = pixels[..., 0], pixels[..., :3]
    for name, array, kind in (
        ("grey", grey, "uchar"),
        ("grey_and_alpha", pixels[..., :2], "uchar2"),
        ("rgb", rgb, "uchar"),
        ("rgb_as_vectors", rgb, "float3"),
        ("rgba", pixels, "uchar4"),
        ("sixteen_bits", grey.astype("u2") * 300, "ushort"),
    ):
        Image.fromarray(array).save("in.png")
        saves(name, array, "a=out.png", f"a={kind}:@in.png")
    refuses("samples_that_do_not_fit", "in.png: its samples have 16 bits", "a=@in.png")
    refuses("grey_is_no_vector", "its pixels have 1 samples", "a=ushort2:@in.png")
    opaque = np.dstack([rgb, np.full((2, 3), 255, "u1")])
    Image.fromarray(rgb).quantize().save("in.PNG")
    saves("palette", rgb, "a=out.npy", "a=@in.PNG")
    saves("palette_gains_alpha", opaque, "a=out.npy", "a=uchar4:@in.PNG")
    Image.fromarray(grey > 50).save("in.png")
    saves("one_bit", (grey > 50).astype("u1") * 255, "a=out.npy", "a=@in.png")
    Image.fromarray(rgb).save("in.png")
    saves("rgb_gains_alpha", opaque, "a=out.png", "a=uchar4:@in.png")
    counting = np.arange(6, dtype="u1").reshape(2, 3)
    saves("grey_of_an_rgb_input", counting, "b=out.png", "a=@in.png", "b=range:6")
    saves("picture_of_the_range", counting, "a=out.png", "a=int:range:6", "--global", "3,2")
    refuses("no_shape_no_picture", "needs rows, columns", "a=range:6", "--save", "a=out.png")
    refuses("fractions", "number 2 is 0.5", "a=float:1,.5", "--global", "2,1", "--save", "a=b.png")
    refuses("no_jpeg_is_saved", "put raw: before", "a=range:2x3", "--save", "a=out.JPG")
    Path("cut.png").write_bytes(Path("in.png").read_bytes()[:-20])
    refuses("damaged", "cut.png: libpng", "a=@cut.png")
    Image.new("1", (9000, 9000)).save("huge.png")
    refuses("larger_than_the_device", "81000000 elements", "a=@huge.png")
    for kind in ("JPEG", "GIF", "BMP", "TIFF", "WebP", "PPM", "PNG"):
        Image.fromarray(rgb).save("picture.bin", kind)
        refuses(
            f"{kind}_is_not_raw", f"a {kind.replace('PPM', 'Netpbm')} picture", "a=@picture.bin"
        )
    saves("unless_it_is_meant", np.fromfile("in.png", "u1"), "a=out.npy", "a=raw:@in.png")


with tempfile.TemporaryDirectory() as scratch:
    os.chdir(scratch)
    Path("k.cl").write_text("kernel void k(global uchar *a, global uchar *b) {}")
    subprocess.run([HEDDLE.with_name("heddle-cc"), "k.cl", "-o", "k.elf"], check=True)
    arrays()
    pictures()
sys.exit(bool(failures))
