# The library and the command line.

BUILD ?= build
CFLAGS ?= -O2 -g
# Debian's Python packages belong to the system's interpreter.
PYTHON ?= /usr/bin/python3

VERSION := $(shell sed -n 's/^\#define SHF_VERSION "\(.*\)"/\1/p' include/sheafcheck.h)
SONAME := libsheafcheck.so.0

WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
# CI sets this to -Werror; a newer compiler's new warning must not stop a user's build.
WERROR ?=
LANGUAGE := -std=c11 -D_GNU_SOURCE -I. -Iinclude -I$(BUILD)/generated
# The filters' error bounds assume that each floating-point operation is rounded by itself.
CODE := -fPIC -fvisibility=hidden -fno-semantic-interposition -ffp-contract=off -pthread
COMPILE = $(CC) $(LANGUAGE) $(CODE) $(WARNINGS) $(WERROR) $(PACKAGE_FLAGS) $(CPPFLAGS) $(CFLAGS) \
	-MMD -MP
LINK = $(CC) $(CFLAGS) $(LDFLAGS)
LIBS := -lgmp -lcjson -lcrypto -lutf8proc -lpcre2-8 -lyaml -lz -lm -ldl -pthread

LIBRARY_SOURCES := $(sort $(shell find core hip reports api -name '*.c'))
LIBRARY_OBJECTS := $(LIBRARY_SOURCES:%.c=$(BUILD)/%.o)
CLI_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(filter-out cli/main.c,$(wildcard cli/*.c)))

.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all demo clean help

all: $(BUILD)/sheafcheck $(BUILD)/libsheafcheck.a $(BUILD)/libsheafcheck.so ## the program and libraries

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

# Only these files may use AVX2; the code that calls them asks the processor first.
ifneq ($(findstring x86_64,$(shell $(CC) -dumpmachine 2>/dev/null)),)
$(BUILD)/%_avx2.o $(BUILD)/%_avx512.o: CODE += -mavx2 -mbmi -mbmi2 -mpopcnt -mpclmul -mf16c
$(BUILD)/%_avx512.o: CODE += -mavx512bw -mavx512vbmi2
endif

# xxHash 0.8.1 forces functions inline that GCC cannot inline at -Og. Unrolling gains a tenth.
$(BUILD)/core/base/digest.o $(BUILD)/core/base/xxh3_avx2.o: override CFLAGS += -O2 -funroll-loops

# One object with its inner names made local, so that the static library exports only shf_ names.
$(BUILD)/libsheafcheck.a: $(LIBRARY_OBJECTS)
	$(LD) -r -o $(BUILD)/sheafcheck.o $^
	objcopy --localize-hidden $(BUILD)/sheafcheck.o
	rm -f $@
	$(AR) rcs $@ $(BUILD)/sheafcheck.o

$(BUILD)/libsheafcheck.so: $(LIBRARY_OBJECTS)
	$(LINK) -shared -Wl,-soname,$(SONAME) -o $@.$(VERSION) $^ $(LIBS)
	ln -sf libsheafcheck.so.$(VERSION) $(BUILD)/$(SONAME)
	ln -sf $(SONAME) $@

# The same objects with their inner names, for unit tests.
$(BUILD)/libinternal.a: $(LIBRARY_OBJECTS)
	rm -f $@
	$(AR) rcsT $@ $^

$(BUILD)/sheafcheck: $(BUILD)/cli/main.o $(CLI_OBJECTS) $(LIBRARY_OBJECTS)
	$(LINK) -o $@ $^ $(LIBS)

# The example holds one mistake on purpose, so status 1 is the right answer.
demo: $(BUILD)/sheafcheck ## check two bundled examples
	$(BUILD)/sheafcheck diff fixtures/demo/crm.csv fixtures/demo/billing.csv --key id; test $$? = 1
	$(BUILD)/sheafcheck check fixtures/demo/sales.json; test $$? = 1

clean: ## remove everything that was built
	rm -rf $(BUILD)

help: ## this list
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/\1\t\2/p' Makefile make/*.mk | sort | expand -t 16
