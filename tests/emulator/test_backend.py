"""`--backend hip` from the command line: the same findings, with evidence, or no verdict."""

import hashlib
import json
import subprocess

import numpy as np
import pytest

from harness import BUILD, fixture_problems, problem

FAULT = "SHEAFCHECK_EMULATOR_FAULT"
PLANTED = [3, 1500, 4999]


def findings(report):
    return {name: value for name, value in report.items() if name != "backend"}


@pytest.fixture
def replicas(cli):
    values = np.arange(5000, dtype=np.float32)
    np.save(cli.folder / "a.npy", values)
    values[PLANTED] += 1
    np.save(cli.folder / "b.npy", values)
    return ["arrays", "a.npy", "b.npy"]


def mapped_site(pairs):
    """Each `u` is mapped onto its `v`. One value is wrong, and one overflows 64 bits."""
    sections = {}
    for i in range(pairs):
        x = 2**40 if i == 5 else i
        sections[f"u{i}"], sections[f"v{i}"] = x, (x * x + 1) % 1000 + (i == 7)
    return problem("site", ring="Z", opens=list(sections), sections=sections,
                   maps={"f": {"expr": ["(x0 * x0 + 1) % 1000"]}},
                   restrictions=[{"from": f"u{i}", "to": f"v{i}", "map": "f"}
                                 for i in range(pairs)])


@pytest.mark.parametrize("fixture", fixture_problems(), ids=lambda path: path.stem)
def test_a_fixture_gives_the_same_report_on_the_device(cli, fixture):
    on_cpu, on_device = (cli.run("check", fixture, "--format", "json", "--backend", backend)
                         for backend in ("cpu", "hip"))
    assert (on_device.returncode, on_device.stderr) == (on_cpu.returncode, on_cpu.stderr)
    assert findings(json.loads(on_device.stdout or "{}")) == findings(
        json.loads(on_cpu.stdout or "{}"))


@pytest.mark.parametrize("wave", ["32", "64"])
def test_the_report_gives_the_evidence(cli, replicas, wave):
    report = cli.report(*replicas, "--backend", "hip", env={"SHEAFCHECK_EMULATOR_WAVE": wave})
    assert findings(report) == findings(cli.report(*replicas, "--backend", "cpu"))
    assert [found["at"]["index"] for found in report["obstructions"]] == [[i] for i in PLANTED]
    expected = {"name": "hip", "hip_executed": True, "fallback_reason": None,
                "cpu_oracle_matches": True, "device": f"sheafcheck emulator 0 ({wave} lanes)",
                "launch_grid": 5, "launch_block": 256, "oracle": "full", "oracle_places": 5000,
                "device_places": 5000, "device_share": "1"}
    assert {name: report["backend"][name] for name in expected} == expected


def test_a_sampled_oracle_says_how_much_it_covered(cli, replicas):
    report = cli.report(*replicas, "--backend", "hip", "--oracle", "sample")
    assert report["counts"]["obstructions"] == len(PLANTED)
    assert (report["backend"]["oracle"], report["backend"]["oracle_places"]) == ("sample", 256)


def test_a_kernel_is_compiled_once_and_again_when_its_entry_is_damaged(cli, replicas):
    def run(**env):
        report = cli.report(*replicas, "--backend", "hip", env={"SHEAFCHECK_CACHE": "store", **env})
        return report["backend"], report["backend"]["kernels"][0]["from_store"]

    backend, from_store = run()
    assert not from_store
    [entry] = json.loads(cli.run("kernels", "list", "--format", "json",
                                 env={"SHEAFCHECK_CACHE": "store"}).stdout)["entries"]
    path = cli.folder / entry["file"]
    code_object = path.read_bytes()[-64 - entry["code_object_bytes"]:-64]
    assert entry["kernels"] == ["shf_filter_float32_equal"]
    assert backend["code_object_sha256"] == hashlib.sha256(code_object).hexdigest()
    assert backend["kernel_source_fingerprint"] == entry["source_fingerprint"]
    assert backend["compiler_fingerprint"] == entry["compiler_fingerprint"]
    assert run(**{FAULT: "compiler-fails"})[1]
    path.write_bytes(path.read_bytes().replace(b"\x7fELF", b"\x7fELG"))
    assert not run()[1]
    assert run()[1]


def test_an_unwritable_store_costs_only_time(cli, replicas):
    report = cli.report(*replicas, "--backend", "hip", env={"SHEAFCHECK_CACHE": "a.npy/store"})
    assert report["backend"]["hip_executed"]


@pytest.mark.parametrize("fault, words", [
    ("wrong-answer", "the CPU oracle disagrees"), ("allocation", "could not allocate"),
    ("launch", "could not launch"), ("no-device", "no device"),
    ("compiler-fails", "failed with status 1: error: an injected fault"),
    ("compiler-babbles", "wrote no code object"), ("compiler-hangs", "did not finish in 2 s")])
def test_a_fault_gives_no_verdict(cli, replicas, fault, words):
    env = {FAULT: fault}
    if fault.startswith("compiler"):
        env.update(SHEAFCHECK_CACHE="empty", SHEAFCHECK_COMPILE_SECONDS="2")
    done = cli.run(*replicas, "--backend", "hip", "--report", "report.json", env=env)
    assert (done.returncode, done.stdout) == (3, "") and words in done.stderr
    assert not (cli.folder / "report.json").exists()
    assert cli.run(*replicas, env=env).returncode == 1


def test_hip_needs_a_compiler_even_for_work_that_stays_on_the_cpu(cli):
    documents = ["documents", cli.write("a.json", {"x": 1}), cli.write("b.json", {"x": 1})]
    backend = cli.report(*documents, "--backend", "hip")["backend"]
    assert not backend["hip_executed"] and backend["cpu_oracle_matches"] is None
    assert backend["fallback_reason"]
    done = cli.run(*documents, "--backend", "hip", env={"SHEAFCHECK_HIPCC": "/absent"})
    assert done.returncode == 3 and "no compiler" in done.stderr


def test_auto_says_why_it_stayed_on_the_cpu(cli, replicas):
    assert "too little work" in cli.report(*replicas)["backend"]["fallback_reason"]
    assert cli.report(*replicas, "--backend", "cpu")["backend"]["fallback_reason"] is None
    broken = {**mapped_site(40), "covers": [{"target": "u0", "members": []}]}
    assert "structural" in cli.check(broken)["backend"]["fallback_reason"]


def test_a_shared_map_runs_as_a_generated_kernel(cli):
    site = mapped_site(40)
    report = cli.check(site, "--backend", "hip")
    assert findings(report) == findings(cli.check(site, "--backend", "cpu"))
    assert [found["at"] for found in report["obstructions"]] == [{"open": "v7"}]
    assert "shf_program" in [kernel["name"] for kernel in report["backend"]["kernels"]]
    done = cli.run("check", "problem.json", "--backend", "hip", env={FAULT: "wrong-answer"})
    assert done.returncode == 3 and "a map's value" in done.stderr


def test_timings_count_kernels_and_uploaded_bytes(cli, replicas):
    report = cli.report(*replicas, "--backend", "hip", "--timings")
    items = {stage["stage"].replace("_", " "): stage["items"] for stage in report["timings"]}
    assert (items["kernel build"], items["upload"]) == (1, 40000)


def test_each_allocation_and_write_may_fail(cli, replicas):
    command = [*replicas, "--backend", "hip", "--oracle", "sample", "--threads", "1",
               "--witnesses", "1"]
    cli.run(*command)  # so that every later run finds its kernel in the store
    done = subprocess.run([BUILD / "tests/faults/sweep", "out.json", *command, "--report",
                           "out.json"], cwd=cli.folder, capture_output=True, text=True)
    assert done.returncode == 0 and "clean status 1," in done.stdout, done.stdout + done.stderr
