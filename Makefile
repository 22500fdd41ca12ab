# `make` builds the library and the command line in build/. `make help` lists the other targets.

SETUP_GOALS := $(filter setup setup-tests setup-parquet,$(MAKECMDGOALS))
OTHER_GOALS := $(filter-out $(SETUP_GOALS),$(MAKECMDGOALS))

# Where `make setup-parquet` puts libparquet, and where the build looks for it first.
PARQUET ?= build/parquet

ifneq ($(SETUP_GOALS),)

# The other goals get a make of their own, which sees the packages that were just installed.
.NOTPARALLEL:
.PHONY: $(MAKECMDGOALS) after-setup

setup: ## install the packages that the build needs
	tools/setup build

setup-tests: ## install the packages that the build and the tests need
	tools/setup build tests

setup-parquet: ## get libparquet, for Parquet and Arrow files, if the system lacks it
	tools/setup build c++
	tools/setup-parquet $(abspath $(PARQUET))

$(OTHER_GOALS): after-setup ;
after-setup: $(SETUP_GOALS)
	@echo "Making $(OTHER_GOALS); the first build takes a minute or so."
	@$(MAKE) --silent -j$(shell nproc) --output-sync=target $(OTHER_GOALS)

else

include make/build.mk make/readers.mk
include $(filter-out make/build.mk make/readers.mk,$(sort $(wildcard make/*.mk)))

# Each part of the project adds its own targets to TEST_TARGETS.
.PHONY: test
test: $(TEST_TARGETS) ## every test that needs no GPU

-include $(shell find $(addprefix $(BUILD)/,api cli core hip python readers reports tests) -name '*.d' 2>/dev/null)

endif
