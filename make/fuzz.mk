# libFuzzer targets for each parser. The corpus and any crashing input stay in build/fuzz.

FUZZ_TARGETS ?= $(patsubst tests/fuzz/%_fuzz.c,%,$(wildcard tests/fuzz/*_fuzz.c))
FUZZ_SECONDS ?= 120
FUZZ_LENGTH = -max_total_time=$(FUZZ_SECONDS)

.PHONY: fuzz test-fuzz

fuzz: $(BUILD)/sheafcheck ## fuzz each parser for FUZZ_SECONDS; needs clang
	SHEAFCHECK_BUILD=$(abspath $(BUILD)) PYTHONPATH=tests \
		$(PYTHON) tests/fuzz/seeds.py $(BUILD)/fuzz/corpus
	$(MAKE) BUILD=$(BUILD)/fuzz CC=clang FUZZ_LENGTH='$(FUZZ_LENGTH)' \
		CFLAGS='$(SANITIZED_CFLAGS) -fsanitize=fuzzer-no-link' $(FUZZ_TARGETS:%=run-fuzzer/%)

test-fuzz: FUZZ_LENGTH = -seed=1 -runs=3000
test-fuzz: fuzz ## a short, seeded run of each fuzzer

$(BUILD)/tests/fuzz/%.o: WARNINGS := -Wall -Wextra

$(BUILD)/tests/fuzz/%_fuzz: $(BUILD)/tests/fuzz/%_fuzz.o $(BUILD)/tests/fuzz/fuzz.o \
		$(BUILD)/libinternal.a
	$(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBS)

$(BUILD)/tests/fuzz/xlsx_fuzz: private LIBS += -lzip
run-fuzzer/xlsx: $(BUILD)/readers/xlsx.so
run-fuzzer/npz: $(BUILD)/readers/npz.so
run-fuzzer/xlsx run-fuzzer/npz: export SHEAFCHECK_MODULES = $(abspath $(BUILD))/readers

run-fuzzer/%: $(BUILD)/tests/fuzz/%_fuzz
	$< $(FUZZ_LENGTH) -max_len=4096 -timeout=60 -artifact_prefix=$(BUILD)/$*- \
		$(BUILD)/corpus/$* 2>$(BUILD)/$*.log || { tail -n 60 $(BUILD)/$*.log; exit 1; }
	@echo "$*: $$(tail -n 1 $(BUILD)/$*.log)"
