# The Python package, laid out in build/python as a wheel holds it. setup.py packs that.

PACKAGE := $(BUILD)/python/sheafcheck
NATIVE_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard python/native/*.c))
# PyArrow reads Parquet there, since a process cannot hold two Arrow libraries.
PACKAGE_MODULES := $(patsubst $(BUILD)/%,$(PACKAGE)/%,$(filter-out %/parquet.so,$(MODULES)))
PACKAGE_SOURCES := $(addprefix $(BUILD)/,$(wildcard python/sheafcheck/*.py) python/sheafcheck/py.typed)

.PHONY: python test-python

$(PACKAGE)/libsheafcheck-python.so: $(NATIVE_OBJECTS) $(CLI_OBJECTS) $(LIBRARY_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) -shared -Wl,-Bsymbolic -o $@ $^ $(LIBS)

$(PACKAGE_MODULES): $(PACKAGE)/%: $(BUILD)/%
	install -D $< $@

$(PACKAGE_SOURCES): $(BUILD)/%: %
	install -D -m 644 $< $@

python: $(PACKAGE)/libsheafcheck-python.so $(PACKAGE_MODULES) $(PACKAGE_SOURCES) ## the Python package, for PYTHONPATH=build/python

bench: python

test-python: python emulator $(BUILD)/sheafcheck ## the Python package, its guide and its wheel
	@test -x $(FRAMES)/bin/python || { echo "The libraries are missing: run make setup-python-tests."; exit 2; }
	$(TEST_ENVIRONMENT) PYTHONPATH=$(abspath $(BUILD))/python \
		$(FRAMES)/bin/python -m pytest -q -p no:cacheprovider $(or $(PYTHON_TESTS),tests/python)

# `make test` needs only Debian's packages, and CI has the others too.
FRAMES ?= build/frames
TEST_TARGETS += $(if $(wildcard $(FRAMES)/bin/python)$(filter true,$(CI)),test-python)
