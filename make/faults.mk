# The command line with every allocation and write failed in turn.

WRAPPED := malloc calloc realloc reallocarray aligned_alloc strdup mmap write pwrite fsync rename

$(BUILD)/tests/faults/%.o: WARNINGS := -Wall -Wextra

$(BUILD)/tests/faults/sweep: $(BUILD)/tests/faults/sweep.o $(BUILD)/tests/faults/injector.o \
		$(CLI_OBJECTS) $(LIBRARY_OBJECTS)
	$(LINK) $(WRAPPED:%=-Wl,--wrap=%) -o $@ $^ $(LIBS)

.PHONY: test-faults
test-faults: $(BUILD)/sheafcheck $(BUILD)/tests/faults/sweep
	$(PYTEST) tests/faults

TEST_TARGETS += test-faults
