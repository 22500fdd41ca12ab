# Unit tests (Check) and end-to-end tests (pytest).

# The libraries whose files and objects the tests read. Debian lacks most of them.
FRAMES ?= build/frames
TEST_ENVIRONMENT = SHEAFCHECK_BUILD=$(abspath $(BUILD)) SHEAFCHECK_FRAMES=$(abspath $(FRAMES))
PYTEST = $(TEST_ENVIRONMENT) $(PYTHON) -m pytest -q -p no:cacheprovider

.PHONY: setup-python-tests
setup-python-tests: ## install the dataframe and tensor libraries in build/frames; needs micromamba
	test -x $(FRAMES)/bin/python || micromamba create -y -q -p $(abspath $(FRAMES)) -c conda-forge \
		python=3.12 pytest pip setuptools wheel numpy pandas polars pyarrow python-duckdb \
		pytorch-cpu safetensors ml_dtypes xarray zarr h5py netcdf4 xlsxwriter

UNIT_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(sort $(wildcard tests/unit/*/*_test.c)))
UNIT_SUPPORT := $(filter-out %_test.c,$(wildcard tests/unit/*/*.c))
# FLINT and libcsv are the tests' oracles.
UNIT_LIBS = -Wl,--as-needed $(shell pkg-config --libs check) -lflint -lcsv

# Check's macros convert freely between integer types.
$(BUILD)/tests/unit/%.o: WARNINGS := -Wall -Wextra

$(BUILD)/tests/unit/libsupport.a: $(UNIT_SUPPORT:%.c=$(BUILD)/%.o)
	rm -f $@
	$(AR) rcsT $@ $^

$(BUILD)/tests/unit/%_test: $(BUILD)/tests/unit/%_test.o $(BUILD)/tests/unit/libsupport.a \
		$(BUILD)/libinternal.a
	$(LINK) -o $@ $^ $(UNIT_LIBS) $(LIBS)

UNIT_RUNS := $(UNIT_PROGRAMS:$(BUILD)/%=run/%)
.PHONY: test-unit test-cli test-formats test-docs $(UNIT_RUNS)

# `make run/tests/unit/AREA/NAME_test` runs one program, and `make test-unit AREA=...` one folder.
$(UNIT_RUNS): run/%: $(BUILD)/%
	$<

test-unit: $(filter run/tests/unit/$(AREA)%,$(UNIT_RUNS)) ## the unit tests

TESTS ?= tests/cli
test-cli: $(BUILD)/sheafcheck ## the command line's tests; TESTS=FILE picks some
	$(PYTEST) $(TESTS)

test-formats: $(BUILD)/sheafcheck ## the modules, on real files and a PostgreSQL server
	$(PYTEST) tests/formats

test-docs: all theory ## run the manual's examples
	$(PYTEST) tests/docs

TEST_TARGETS += test-unit test-cli test-formats test-docs
