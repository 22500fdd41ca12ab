# The same command line on MPI ranks: a program of its own, so that the checker needs no MPI.

MPI_CFLAGS = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags ompi-c))
MPI_LIBS = $(shell pkg-config --libs ompi-c)

.PHONY: mpi test-mpi

$(BUILD)/cli/mpi/%.o $(BUILD)/tests/mpi/%.o: PACKAGE_FLAGS = $(MPI_CFLAGS)

mpi: $(BUILD)/sheafcheck-mpi ## build/sheafcheck-mpi; needs Open MPI

$(BUILD)/sheafcheck-mpi: $(BUILD)/cli/mpi/main.o $(BUILD)/cli/mpi/transport.o $(CLI_OBJECTS) \
		$(LIBRARY_OBJECTS)
	$(LINK) -o $@ $^ $(LIBS) $(MPI_LIBS)

$(BUILD)/tests/mpi/long_message: $(BUILD)/tests/mpi/long_message.o $(BUILD)/cli/mpi/transport.o
	$(LINK) -o $@ $^ $(MPI_LIBS)

test-mpi: $(BUILD)/sheafcheck $(BUILD)/sheafcheck-mpi $(BUILD)/tests/mpi/long_message
	$(PYTEST) tests/mpi

TEST_TARGETS += test-mpi
