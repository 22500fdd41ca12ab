"""The real hipcc and nvcc build every standard kernel, and the driver table fits their headers."""

import json
import os
import re
import shlex
import subprocess

import pytest

from harness import BUILD, ROOT, lacking

DTYPES = ["bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"]
FLOATS = ["float16", "bfloat16", "float32", "float64", "float8_e4m3fn", "float8_e5m2", "mixed"]
KERNELS = {"shf_gather",
           *(f"shf_filter_{dtype}_{rule}" for dtype in DTYPES + FLOATS
             for rule in ("equal", "tolerance")),
           *(f"shf_filter_{dtype}_bits" for dtype in FLOATS)}


def find_compiler(cli, platform):
    found = json.loads(cli.run("devices", "--format", "json").stdout)["platforms"]
    compiler = next(each["compiler"] for each in found if each["name"] == platform)
    if "path" not in compiler and platform == "cuda":
        pytest.skip(compiler["problem"])
    if "path" not in compiler:
        lacking(f"hipcc ({compiler['problem']})")
    return compiler["path"]


@pytest.mark.parametrize("platform, arch", [("rocm", "gfx90a"), ("rocm", "gfx1030"),
                                            ("cuda", "sm_90")])
def test_every_standard_kernel_compiles(cli, platform, arch):
    find_compiler(cli, platform)
    # These compilers pass their arguments through a shell.
    awkward = cli.folder / "a b; $(touch ran) 'c"
    awkward.mkdir()
    # The source refuses to compile if -ffast-math takes effect.
    done = cli.run("kernels", "build", "--arch", arch, "--format", "json",
                   env={"SHEAFCHECK_CACHE": "store", "TMPDIR": str(awkward),
                        "HIPCC_COMPILE_FLAGS_APPEND": "-ffast-math"})
    assert done.returncode == 0, done.stderr
    entry = json.loads(done.stdout)["entry"]
    stored = (cli.folder / entry["file"]).read_bytes()
    code_object = stored[-64 - entry["code_object_bytes"]:-64]
    assert set(entry["kernels"]) == KERNELS
    assert all(name.encode() in code_object for name in KERNELS)
    assert arch.encode() in code_object
    assert not list(awkward.iterdir())


def kernel_source(cli):
    parts = ["arguments.h", "prelude.hip", "elements.hip", "waves.hip", "places.hip", "packs.hip",
             "filter.hip", "gather.hip"]
    filters = [f"SHF_FILTER(filter_{dtype}_{rule}, {dtype}, {rule})\n"
               for dtype in range(len(DTYPES + FLOATS)) for rule in range(3)]
    sources = [(ROOT / "hip/kernels" / part).read_text() for part in parts]
    return cli.write("kernels.hip", "".join(sources + filters)), len(filters) + 1


def test_amd_kernels_use_no_scratch_memory_and_no_flat_access(cli):
    source, count = kernel_source(cli)
    subprocess.run([find_compiler(cli, "rocm"), "--genco", "-S", "-O3", "-std=c++17",
                    "-ffp-contract=off", "--offload-arch=gfx90a", source, "-o", "kernels.s"],
                   cwd=cli.folder, check=True)
    assembly = (cli.folder / "kernels.s").read_text()
    for field in ("private_segment_fixed_size", "vgpr_spill_count", "sgpr_spill_count"):
        assert re.findall(rf"\.{field}: +(\d+)", assembly) == ["0"] * count
    assert "global_load_dwordx4" in assembly
    assert not re.search(r"\bflat_(load|store|atomic)", assembly)


def test_nvidia_kernels_spill_nothing(cli):
    source, count = kernel_source(cli)
    done = subprocess.run([find_compiler(cli, "cuda"), "-x", "cu", "--cubin", "-O3", "-std=c++17",
                           "--fmad=false", "-arch=sm_90", "-Xptxas", "-v", source],
                          cwd=cli.folder, check=True, capture_output=True, text=True)
    frames = re.findall(r"(\d+) bytes stack frame, (\d+) bytes spill", done.stdout + done.stderr)
    assert frames == [("0", "0")] * count


def test_amdclang_serves_where_hipcc_is_gone(cli):
    """Debian has no amdclang++, which is clang that knows where ROCm lies."""
    hipcc = find_compiler(cli, "rocm")
    shown = subprocess.run([hipcc, "--genco", "--offload-arch=gfx90a", cli.write("empty.hip", "")],
                           cwd=cli.folder, env={**os.environ, "HIPCC_VERBOSE": "1"}, text=True,
                           capture_output=True, check=True).stdout
    clang, *flags = shlex.split(shown.partition("hipcc-cmd:")[2])
    paths = [flag for flag in flags if flag.startswith(("--rocm", "--hip-"))]
    cli.write("bin/amdclang++", f'#!/bin/sh\nexec {shlex.join([clang, *paths])} "$@"\n')
    (cli.folder / "bin/amdclang++").chmod(0o755)
    done = cli.run("kernels", "build", "--arch", "gfx90a", "--format", "json",
                   env={"SHEAFCHECK_CACHE": "store", "PATH": str(cli.folder / "bin")})
    assert done.returncode == 0, done.stderr
    assert "clang version" in json.loads(done.stdout)["entry"]["compiler"]


def test_generated_programs_compile(cli):
    find_compiler(cli, "rocm")
    subprocess.run([BUILD / "tests/kernels/programs_test"], check=True)


def test_an_arch_that_hipcc_lacks_fails_with_its_complaint(cli):
    find_compiler(cli, "rocm")
    done = cli.run("kernels", "build", "--arch", "gfx999", env={"SHEAFCHECK_CACHE": "store"})
    assert done.returncode == 3 and "gfx999" in done.stderr
    assert not (cli.folder / "store").exists()


@pytest.mark.parametrize("platform, flag", [("rocm", "--offload-arch=gfx90a"), ("cuda", "-DCUDA")])
def test_the_driver_table_fits_the_real_header(cli, platform, flag):
    # Only the compiler knows where its headers are: the program on PATH may be a wrapper script.
    compiler = find_compiler(cli, platform)
    host_only = {"HIP_PLATFORM": "amd", "HIP_COMPILE_CXX_AS_HIP": "0"}
    subprocess.run([compiler, "-c", "-std=c++17", flag, f"-I{ROOT}",
                    ROOT / "tests/kernels/driver_abi.cpp"],
                   cwd=cli.folder, env={**os.environ, **host_only}, check=True)
