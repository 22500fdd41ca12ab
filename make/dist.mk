# A folder that can be copied to a machine with a GPU, its compiler, and no packages.

DIST := $(BUILD)/dist
# An RPATH, unlike a RUNPATH, also serves the libraries' own needs.
DIST_LINK = $(LINK) -Wl,--disable-new-dtags,-rpath,'$$ORIGIN/../lib'
DIST_TESTS := $(patsubst tests/gpu/%.c,$(DIST)/tests/%,$(wildcard tests/gpu/*_test.c))
DIST_PROGRAMS := $(DIST)/bin/sheafcheck $(DIST)/lib/$(SONAME) $(DIST)/tests/bench $(DIST_TESTS)

.PHONY: dist test-dist

$(DIST)/bin/sheafcheck: $(BUILD)/cli/main.o $(CLI_OBJECTS) $(LIBRARY_OBJECTS)
	@mkdir -p $(@D)
	$(DIST_LINK) -o $@ $^ $(LIBS)

$(DIST)/lib/$(SONAME): $(LIBRARY_OBJECTS)
	@mkdir -p $(@D)
	$(DIST_LINK) -shared -Wl,-soname,$(SONAME) -o $@ $^ $(LIBS)
	ln -sf $(SONAME) $(@D)/libsheafcheck.so

$(DIST)/tests/bench: $(addprefix $(BUILD)/tests/gpu/,bench.o replicas.o memory.o) \
		$(BUILD)/libinternal.a
	@mkdir -p $(@D)
	$(DIST_LINK) -o $@ $^ $(LIBS)

$(DIST_TESTS): $(DIST)/tests/%: $(addprefix $(BUILD)/tests/,gpu/%.o gpu/rig.o gpu/memory.o \
		unit/libsupport.a) $(BUILD)/libinternal.a
	@mkdir -p $(@D)
	$(DIST_LINK) -o $@ $^ $(UNIT_LIBS) $(LIBS)

dist: $(DIST_PROGRAMS) ## a relocatable folder, build/dist, with the GPU tests and benchmark
	tests/gpu/complete-dist $(DIST) $(wildcard $(BUILD)/sheafcheck-verify)

test-dist: dist emulator $(BUILD)/sheafcheck ## run a moved copy of that folder on the emulator
	$(EMULATE) env $(PYTEST) tests/gpu/test_dist.py

TEST_TARGETS += test-dist
