# The command line with every allocation and write failed in turn.

WRAPPED := malloc calloc realloc reallocarray aligned_alloc strdup mmap write pwrite fsync rename

$(BUILD)/tests/faults/%.o: WARNINGS := -Wall -Wextra

$(BUILD)/tests/faults/sweep: $(BUILD)/tests/faults/sweep.o $(BUILD)/tests/faults/injector.o \
		$(CLI_OBJECTS) $(LIBRARY_OBJECTS)
	$(LINK) -rdynamic $(WRAPPED:%=-Wl,--wrap=%) -o $@ $^ $(LIBS)

# Beside the sweep, where it looks first: modules whose own allocations go to its injector.
$(BUILD)/tests/faults/injector.o: CODE += -fvisibility=default
FAULT_MODULES := $(patsubst %,$(BUILD)/tests/faults/readers/%.so,clp hdf5 npz postgresql sqlite xlsx)

.SECONDEXPANSION:
$(FAULT_MODULES): $(BUILD)/tests/faults/readers/%.so: $$(call module_objects,$$*) \
		$(BUILD)/libinternal.a
	@mkdir -p $(@D)
	$(LINK) -shared $(WRAPPED:%=-Wl,--wrap=%) -o $@ $^ $(call module_query,$*,--libs) $(LIBS)

.PHONY: test-faults
test-faults: $(BUILD)/sheafcheck $(BUILD)/tests/faults/sweep $(FAULT_MODULES)
	$(PYTEST) tests/faults

TEST_TARGETS += test-faults
