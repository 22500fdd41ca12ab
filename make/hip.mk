# The device back end: its kernels as C strings, and its tests with a GPU and without.

KERNEL_STRINGS := $(patsubst %,$(BUILD)/generated/%.inc,$(wildcard hip/kernels/*))

.PHONY: generated emulator test-emulator test-kernels test-gpu bench-gpu

$(BUILD)/generated/%.inc: %
	@mkdir -p $(@D)
	sed -e 's/[\\"?]/\\&/g' -e 's/.*/"&\\n"/' $< >$@

$(BUILD)/hip/compile/source.o: $(KERNEL_STRINGS)
generated: $(KERNEL_STRINGS)

# The emulator stands in for a vendor's library, so CFLAGS, and any sanitizer in it, stay out.
# It switches stacks with __builtin_setjmp, which only GCC compiles reliably.
EMULATOR_CC ?= gcc
EMULATOR_SOURCES := $(addprefix tests/emulator/,devices.c faults.c memory.c modules.c streams.c \
	waves.c)
EMULATOR_HEADERS := $(wildcard tests/emulator/*.h) hip/driver_calls.h hip/platforms.h \
	hip/kernels/arguments.h

$(BUILD)/emulator/libamdhip64.so.7: $(EMULATOR_SOURCES)
$(BUILD)/instant/libamdhip64.so.7: $(addprefix tests/emulator/,devices.c faults.c instant.c)
STAND_IN_DRIVERS := $(BUILD)/emulator/libamdhip64.so.7 $(BUILD)/instant/libamdhip64.so.7
$(STAND_IN_DRIVERS): $(EMULATOR_HEADERS)
	@mkdir -p $(@D)
	$(EMULATOR_CC) $(LANGUAGE) $(CODE) $(WARNINGS) $(WERROR) -O2 -g -shared -Wl,-Bsymbolic -o $@ \
		$(filter %.c,$^) -ldl
	ln -sf $(@F) $(@D)/libcuda.so.1

emulator: $(STAND_IN_DRIVERS)

# The tests in tests/gpu run on any device; those in tests/emulator need the emulator.
GPU_TESTS := $(patsubst %.c,$(BUILD)/%,$(sort $(wildcard tests/gpu/*_test.c)))
EMULATOR_TESTS := $(patsubst %.c,$(BUILD)/%,$(sort $(wildcard tests/emulator/*_test.c)))
GPU_TEST_PARTS = $(addprefix $(BUILD)/tests/,gpu/rig.o gpu/memory.o unit/libsupport.a) \
	$(BUILD)/libinternal.a
GPU_BENCH := $(BUILD)/tests/gpu/bench
HOST_SHARE := $(BUILD)/tests/emulator/host_share
GPU_BENCH_PARTS = $(addprefix $(BUILD)/tests/gpu/,replicas.o memory.o) $(BUILD)/libinternal.a
KERNELS_TEST := $(BUILD)/tests/kernels/programs_test

# Check's macros convert freely between integer types.
$(addsuffix .o,$(GPU_TESTS) $(EMULATOR_TESTS) $(KERNELS_TEST) $(BUILD)/tests/gpu/rig): \
	WARNINGS := -Wall -Wextra

$(GPU_TESTS) $(EMULATOR_TESTS) $(KERNELS_TEST): %: %.o $(GPU_TEST_PARTS)
	$(LINK) -o $@ $^ $(UNIT_LIBS) $(LIBS)

$(GPU_BENCH) $(HOST_SHARE): %: %.o $(GPU_BENCH_PARTS)
	$(LINK) -o $@ $^ $(LIBS)

EMULATE = SHEAFCHECK_BUILD=$(abspath $(BUILD)) tests/emulator/run

bench: $(HOST_SHARE)
test-emulator: $(BUILD)/tests/faults/sweep $(HOST_SHARE)
test-emulator: emulator $(BUILD)/sheafcheck $(GPU_TESTS) $(EMULATOR_TESTS) ## the device back end, on the emulator
	$(EMULATE) $(BUILD)/sheafcheck kernels build --arch gfx90a
	$(EMULATE) --wave 64 tests/gpu/run-tests $(GPU_TESTS) $(EMULATOR_TESTS)
	$(EMULATE) --wave 32 tests/gpu/run-tests $(GPU_TESTS)
	$(EMULATE) --driver cuda tests/gpu/run-tests $(filter %/faults_test %/library_test,\
		$(GPU_TESTS) $(EMULATOR_TESTS))
	$(EMULATE) env $(PYTEST) tests/emulator

test-kernels: $(BUILD)/sheafcheck $(KERNELS_TEST) ## every kernel through the real hipcc, and nvcc if present
	$(PYTEST) -rs tests/kernels

TEST_TARGETS += test-emulator test-kernels

test-gpu: $(BUILD)/sheafcheck $(GPU_TESTS) ## the device back end, on a GPU
	$(BUILD)/sheafcheck devices
	tests/gpu/run-tests $(GPU_TESTS)

bench-gpu: $(GPU_BENCH) ## time replicas on a GPU; MIB=N sets the size of each
	tests/gpu/run-bench $(GPU_BENCH) $(MIB)
