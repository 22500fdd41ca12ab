"""The interpreter outlives interrupts, lost files and lack of memory, and gets its memory back."""

import concurrent.futures
import weakref

import numpy
import pyarrow
import pytest

import sheafcheck

# Each would run for minutes, or for ever.
LONG_RUNS = {
    "arrays": """
        ones = [numpy.broadcast_to(numpy.ones(1 << 12, kind), (1 << 30, 1 << 12)) for kind in "fd"]
        run = lambda: sheafcheck.diff(*ones)""",
    "tables": """
        import itertools, pyarrow
        batch = pyarrow.record_batch({"id": numpy.arange(1000)})
        endless = pyarrow.RecordBatchReader.from_batches(batch.schema, itertools.repeat(batch))
        run = lambda: sheafcheck.diff(batch, endless, key="id", memory="64M")""",
    "cohomology": """
        faces = numpy.random.default_rng(1).permuted(numpy.tile(range(300), (40000, 1)), axis=1)
        site = {"sheafcheck": 2, "kind": "site", "complex": faces[:, :3].tolist()}
        run = lambda: sheafcheck.cohomology(site, ring="Z")""",
}


@pytest.mark.parametrize("kind", LONG_RUNS)
def test_ctrl_c_ends_the_work_itself(python, kind):
    python(f"""
        import os, signal, threading, time, numpy, sheafcheck
        signal.signal(signal.SIGINT, signal.default_int_handler)
        {LONG_RUNS[kind]}
        def workers():
            return [each for each in threading.enumerate() if each.name == "sheafcheck"]
        def interrupt():
            while not workers():
                time.sleep(0.01)
            time.sleep(0.5)
            os.kill(os.getpid(), signal.SIGINT)
        threading.Thread(target=interrupt, daemon=True).start()
        try:
            run()
            raise AssertionError("it was not interrupted")
        except KeyboardInterrupt:
            for worker in workers():
                worker.join(10)
        assert not workers() and sheafcheck.diff([1], [1])
        """)


def test_ctrl_c_while_a_pipe_is_silent(python):
    python("""
        import os, signal, sheafcheck
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        os.mkfifo("silent.csv")
        signal.setitimer(signal.ITIMER_REAL, 0.3)
        try:
            sheafcheck.diff("silent.csv", [{"id": 1}])
        except KeyboardInterrupt:
            assert sheafcheck.diff([1], [1])
        else:
            raise AssertionError("it was not interrupted")
        """)


@pytest.mark.parametrize("threads", [1, 2])
def test_a_mapped_file_that_is_cut_short(python, threads):
    assert "cut short" in python(f"""
        import faulthandler, os, numpy, sheafcheck
        faulthandler.enable()
        mapped = numpy.memmap("a.bin", "float32", "w+", shape=1 << 22)
        os.truncate("a.bin", 0)
        try:
            sheafcheck.diff(mapped, numpy.ones(1 << 22, "float32"), threads={threads})
        except sheafcheck.RunError as error:
            print(error)
        assert sheafcheck.diff([1], [1])
        """)


def test_big_numbers_that_exhaust_memory(python):
    python("""
        import resource, sheafcheck
        site = {"sheafcheck": 2, "kind": "site", "opens": ["a"], "dimensions": {"a": 400_000},
                "sections": {"a": ["1/" + "7" * 200] * 400_000}}
        with open("site.json", "w") as file:
            __import__("json").dump(site, file)
        del site
        assert sheafcheck.diff([1], [1])
        used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + (100 << 20), resource.RLIM_INFINITY))
        try:
            sheafcheck.check("site.json", threads=1)
        except MemoryError:
            resource.setrlimit(resource.RLIMIT_AS, (resource.RLIM_INFINITY,) * 2)
            assert sheafcheck.diff([1], [1])
        else:
            raise AssertionError("memory did not run out")
        """)


def test_a_result_keeps_no_view_alive():
    before = pyarrow.total_allocated_bytes()
    values = numpy.arange(10.0)
    alive = weakref.ref(values)
    table = pyarrow.table({"id": list(range(1000))})
    results = [sheafcheck.diff(values, values + 1), sheafcheck.diff(table, table[1:])]
    del values, table
    assert (alive(), pyarrow.total_allocated_bytes(), any(results)) == (None, before, False)


def test_calls_leak_nothing(python):
    python("""
        import array, ctypes, gc, os, sheafcheck, time
        class Usage(ctypes.Structure):
            _fields_ = [(f"field{number}", ctypes.c_size_t) for number in range(10)]
        usage = ctypes.CDLL(None).mallinfo2
        usage.restype = Usage
        def repeat(times):
            for _ in range(times):
                sheafcheck.diff(array.array("f", range(200)), array.array("f", [0] * 200)).report
                sheafcheck.diff([{"id": 1, "v": 2}], [{"id": 1, "v": 3}], key="id").render("html")
                try:
                    sheafcheck.diff([{"id": 1}], [{"id": 1}], key="absent")
                except sheafcheck.InputError:
                    pass
            while len(os.listdir("/proc/self/task")) > 1:
                time.sleep(0.01)
            gc.collect()
            return usage().field7 + usage().field4, len(os.listdir("/proc/self/fd"))
        (early, descriptors), (late, later_descriptors) = repeat(10), repeat(60)
        assert late - early < 30_000 and descriptors == later_descriptors, (early, late)
        """, "env", "GLIBC_TUNABLES=glibc.malloc.tcache_count=0:glibc.malloc.arena_max=1")


def test_threads_check_at_once():
    def count(planted):
        values = numpy.zeros(10_000)
        values[:planted] = 1
        return sheafcheck.diff(values, numpy.zeros(10_000)).counts["obstructions"]
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        assert list(pool.map(count, range(40))) == list(range(40))


def test_importing_loads_no_data_library(python):
    python("""
        import sys, sheafcheck
        assert sheafcheck.diff(b"ab", b"ab")
        assert not {"numpy", "pandas", "pyarrow"} & set(sys.modules)
        """)
