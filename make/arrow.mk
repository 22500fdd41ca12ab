# The tests of Arrow streams and Parquet files, which run where PyArrow, Polars and DuckDB are.

ARROW_TESTS ?= tests/arrow

.PHONY: test-arrow
test-arrow: $(addprefix $(BUILD)/,sheafcheck sheafcheck-mpi libsheafcheck.so)
	if test -x $(FRAMES)/bin/python; then \
		$(TEST_ENVIRONMENT) $(FRAMES)/bin/python -m pytest -q -p no:cacheprovider $(ARROW_TESTS); \
	else \
		echo "Skipped tests/arrow, which needs make setup-python-tests."; test "$$CI" != true; \
	fi

TEST_TARGETS += test-arrow
