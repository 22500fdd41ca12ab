# Modules: each folder of readers/ whose file `packages` names what pkg-config can find.

# Only libparquet comes from its own folder, which also holds other builds of common libraries.
PARQUET_CONFIG = PKG_CONFIG_PATH=$(abspath $(PARQUET))/lib/pkgconfig:$$PKG_CONFIG_PATH pkg-config
module_config = $(if $(filter parquet,$1),$(PARQUET_CONFIG),pkg-config)
module_packages = $(file <readers/$1/packages)
module_query = $(shell $(call module_config,$1) $2 $(call module_packages,$1))
module_objects = $(patsubst %,$(BUILD)/%.o,$(basename $(wildcard readers/$1/*.c readers/$1/*.cpp)))

MODULE_NAMES := $(foreach name,$(patsubst readers/%/packages,%,$(wildcard readers/*/packages)),\
	$(if $(call module_query,$(name),--silence-errors --modversion),$(name)))
MODULES := $(MODULE_NAMES:%=$(BUILD)/readers/%.so)

.PHONY: modules
modules: $(MODULES)
all demo: $(MODULES)
$(BUILD)/sheafcheck: | $(MODULES)

$(BUILD)/readers/%.o: PACKAGE_FLAGS = \
	$(patsubst -I%,-isystem %,$(call module_query,$(notdir $(@D)),--cflags))

$(BUILD)/readers/%.o: readers/%.cpp
	@mkdir -p $(@D)
	$(subst -std=c11,-std=c++20,$(filter-out %-prototypes,$(COMPILE))) $(CXXFLAGS) -c $< -o $@

PARQUET_LIBDIR := $(call module_query,parquet,--silence-errors --variable=libdir)
$(BUILD)/readers/parquet.so: MODULE_LIBS += -lstdc++ -Wl,-rpath,$(PARQUET_LIBDIR)

# A conda environment's libparquet needs that environment's newer OpenSSL and C++ library, and a
# process has only one of each. So the programs prefer those, through a folder of links. An RPATH,
# unlike a RUNPATH, also serves what other modules load.
ifneq ($(and $(PARQUET_LIBDIR),$(wildcard $(PARQUET_LIBDIR)/../conda-meta)),)
NEWER_FOLDER := $(BUILD)/readers/newer
MODULE_HOSTS := $(addprefix $(BUILD)/,sheafcheck sheafcheck-mpi libsheafcheck.so)

$(NEWER_FOLDER):
	mkdir -p $@
	ln -sf $(addprefix $(PARQUET_LIBDIR)/,libcrypto.so.3 libssl.so.3 libstdc++.so.6) $@

$(MODULE_HOSTS): private .EXTRA_PREREQS := $(NEWER_FOLDER)
$(MODULE_HOSTS): private LINK += -Wl,--disable-new-dtags \
	$(foreach folder,readers ../lib/sheafcheck ../sheafcheck,-Wl,-rpath,'$$ORIGIN/$(folder)/newer')
endif

.SECONDEXPANSION:
$(MODULES): $(BUILD)/readers/%.so: $$(call module_objects,$$*) $(BUILD)/libinternal.a
	$(LINK) -shared -Wl,--as-needed -o $@ $^ $(call module_query,$*,--libs) $(MODULE_LIBS) $(LIBS)
