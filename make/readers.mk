# Modules: each folder of readers/ whose file `packages` names what pkg-config can find.

MODULE_CONFIG = pkg-config

module_packages = $(file <readers/$1/packages)
module_query = $(shell $(MODULE_CONFIG) $2 $(call module_packages,$1))
module_objects = $(patsubst %,$(BUILD)/%.o,$(basename $(wildcard readers/$1/*.c readers/$1/*.cpp)))

MODULE_NAMES := $(foreach name,$(patsubst readers/%/packages,%,$(wildcard readers/*/packages)),\
	$(if $(shell $(MODULE_CONFIG) --exists $(call module_packages,$(name)) 2>/dev/null && echo y),$(name)))
MODULES := $(MODULE_NAMES:%=$(BUILD)/readers/%.so)

.PHONY: modules
modules: $(MODULES)
all demo: $(MODULES)
$(BUILD)/sheafcheck: | $(MODULES)

$(BUILD)/readers/%.o: PACKAGE_FLAGS = \
	$(patsubst -I%,-isystem %,$(call module_query,$(notdir $(@D)),--cflags))

.SECONDEXPANSION:
$(MODULES): $(BUILD)/readers/%.so: $$(call module_objects,$$*) $(BUILD)/libinternal.a
	$(LINK) -shared -Wl,--as-needed -o $@ $^ $(call module_query,$*,--libs) $(MODULE_LIBS) $(LIBS)
