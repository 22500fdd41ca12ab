# Registers the kinds that exist so far.
LANDED := $(shell grep -rhoE '^const problem_kind [A-Z]+_KIND =|^bool site_cohomology' core --include=*.c | sed -E 's/.* ([A-Za-z]+_[A-Za-z]+).*/-DHAVE_\1/')
$(BUILD)/api/kinds.o $(BUILD)/api/commands.o: CPPFLAGS += $(LANDED)
$(BUILD)/api/kinds.o $(BUILD)/api/commands.o: $(shell grep -rlE '^const problem_kind|^bool site_cohomology' core --include=*.c)
