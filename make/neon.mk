# The NEON filters, cross-compiled and run under qemu-user, must answer as the portable ones do.

NEON_CC ?= aarch64-linux-gnu-gcc
NEON_RUN ?= qemu-aarch64

NEON_SOURCES := tests/neon/filter_answers.c tests/unit/compare/edge_batch.c core/base/memory.c \
	core/base/cancel.c core/value/dtype.c core/compare/gather.c \
	$(wildcard core/compare/cpu/filter*.c core/compare/cpu/kernels_*.c)

.PHONY: test-neon

$(BUILD)/neon/%.o: %.c
	@mkdir -p $(@D)
	$(NEON_CC) $(LANGUAGE) -ffp-contract=off $(WARNINGS) $(WERROR) -O2 -MMD -MP -c $< -o $@

$(BUILD)/neon/filter_answers: $(NEON_SOURCES:%.c=$(BUILD)/neon/%.o)
	$(NEON_CC) -static -o $@ $^ -lm

$(BUILD)/tests/neon/filter_answers: $(NEON_SOURCES:%.c=$(BUILD)/%.o)
	$(LINK) -o $@ $^ -lm

test-neon: $(BUILD)/neon/filter_answers $(BUILD)/tests/neon/filter_answers ## the NEON filters
	$(BUILD)/tests/neon/filter_answers >$(BUILD)/neon/portable.txt
	$(NEON_RUN) $(BUILD)/neon/filter_answers neon >$(BUILD)/neon/neon.txt
	diff $(BUILD)/neon/portable.txt $(BUILD)/neon/neon.txt

TEST_TARGETS += test-neon

-include $(NEON_SOURCES:%.c=$(BUILD)/neon/%.d)
