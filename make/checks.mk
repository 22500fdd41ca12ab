# What CI runs beyond `make test`. Each sanitizer has a build folder of its own.

# The check of C++ objects' types needs a runtime that a C program does not link.
SANITIZED_CFLAGS := -O1 -gline-tables-only -fsanitize=address,undefined -fno-sanitize=vptr \
	-fno-sanitize-recover=all

.PHONY: lint test-sanitized test-threads coverage

lint: generated ## formatting, linters and the order of includes
	$(PYTHON) tools/check_layers.py
	PARQUET=$(abspath $(PARQUET)) tools/lint

# With clang, so that the second compiler builds and tests everything too. ASan follows a module's
# C++ exceptions only if their library is there from the start, and two of UBSan's checks need a
# runtime that only a C++ program has. The leak check can crash on a module's thread-local storage.
test-sanitized: ## the tests under ASan and UBSan
	LD_PRELOAD=$(or $(wildcard $(abspath $(PARQUET))/lib/libstdc++.so.6),libstdc++.so.6) \
	ASAN_OPTIONS=intercept_tls_get_addr=0 \
	SHEAFCHECK_SANITIZED=1 $(MAKE) BUILD=$(BUILD)/sanitized CC=clang CFLAGS='$(SANITIZED_CFLAGS)' \
		CXXFLAGS=-fno-sanitize=vptr,function \
		test-unit test-cli test-faults test-emulator test-arrow \
		ARROW_TESTS='tests/arrow --ignore tests/arrow/test_arrow_streams.py -k "not ranks"'

# With no libparquet, whose OpenSSL synchronises in ways that the sanitizer cannot see.
test-threads: ## the threaded paths under ThreadSanitizer
	SHEAFCHECK_SANITIZED=1 $(MAKE) BUILD=$(BUILD)/threads PARQUET=$(BUILD)/threads CC=clang \
		CFLAGS='-O1 -gline-tables-only -fsanitize=thread' \
		run/tests/unit/api/library_test run/tests/unit/tables/library_test \
		test-cli TESTS='tests/cli/test_parts.py -k threads'

# gcov can print a negative count for a branch, which gcovr cannot parse. Only lines count here.
coverage: ## the share of lines that the tests run
	$(MAKE) BUILD=$(BUILD)/coverage CFLAGS='-O0 --coverage -fprofile-update=atomic' \
		test-unit test-cli test-faults test-mpi
	gcovr --root . --filter core/ --gcov-ignore-parse-errors --fail-under-line 90 $(BUILD)/coverage
