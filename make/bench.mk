# Benchmarks. Their peers live in a conda-forge environment of their own.

PEERS ?= $(BUILD)/peers
BENCH_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/bench/*.c))

.PHONY: setup-bench bench

$(BENCH_PROGRAMS): %: %.o $(BUILD)/libinternal.a
	$(LINK) -o $@ $^ $(LIBS)

setup-bench: ## install the benchmarks' peers in build/peers; needs micromamba
	micromamba create -y -p $(abspath $(PEERS)) -c conda-forge \
		python=3.12 python-duckdb polars numpy gudhi h5py hdf5 pyarrow pytorch-cpu

bench: $(BUILD)/sheafcheck $(BUILD)/sheafcheck-mpi $(BENCH_PROGRAMS) ## time every workload, or WORKLOADS="ring tiles"
	@test -x $(PEERS)/bin/python || { echo "The peers are missing: run make setup-bench."; exit 2; }
	SHEAFCHECK_BUILD=$(abspath $(BUILD)) $(PEERS)/bin/python tests/bench/run.py $(WORKLOADS)
