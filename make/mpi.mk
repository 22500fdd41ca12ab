# The same command line on MPI ranks: a program of its own, so that the checker needs no MPI.

MPI_CFLAGS = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags ompi-c))
MPI_LIBS = $(shell pkg-config --libs ompi-c)

.PHONY: mpi test-mpi

MPI_EXAMPLE := $(BUILD)/examples/halo_exchange
MPI_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/mpi/*.c))

$(BUILD)/cli/mpi/%.o $(BUILD)/tests/mpi/%.o $(MPI_EXAMPLE).o: PACKAGE_FLAGS = $(MPI_CFLAGS)

mpi: $(BUILD)/sheafcheck-mpi ## build/sheafcheck-mpi; needs Open MPI

$(BUILD)/sheafcheck-mpi: $(BUILD)/cli/mpi/main.o $(CLI_OBJECTS) $(LIBRARY_OBJECTS)
	$(LINK) -o $@ $^ $(LIBS) $(MPI_LIBS)

$(BUILD)/tests/mpi/failing_rank: $(BUILD)/tests/faults/injector.o
$(BUILD)/tests/mpi/failing_rank: WRAPPING = $(WRAPPED:%=-Wl,--wrap=%)

$(MPI_EXAMPLE) $(MPI_TESTS): %: %.o $(BUILD)/libsheafcheck.a
	$(LINK) $(WRAPPING) -o $@ $^ $(LIBS) $(MPI_LIBS)

test-mpi: $(BUILD)/sheafcheck $(BUILD)/sheafcheck-mpi $(MPI_EXAMPLE) $(MPI_TESTS)
	$(PYTEST) tests/mpi

bench: $(BUILD)/tests/mpi/count_bytes

TEST_TARGETS += test-mpi
