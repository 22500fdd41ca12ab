#include "core/base/module.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

const module_facts MODULES[MODULE_COUNT] = {
    [MODULE_PARQUET] = {"parquet", "Parquet and Arrow IPC", "run `make setup-parquet`"},
    [MODULE_POSTGRESQL] = {"postgresql", "PostgreSQL", "install libpq-dev"},
    [MODULE_SQLITE] = {"sqlite", "SQLite", "install libsqlite3-dev"},
    [MODULE_XLSX] = {"xlsx", "Excel workbooks", "install libzip-dev and libexpat1-dev"},
    [MODULE_HDF5] = {"hdf5", "HDF5 and NetCDF-4",
                     "install libhdf5-dev, libdeflate-dev, liblzf-dev and libzstd-dev"},
    [MODULE_NPZ] = {"npz", "NumPy's .npz", "install libzip-dev"},
    [MODULE_CLP] = {"clp", "large repairs", "install coinor-libclp-dev"},
};

/* $ORIGIN is the folder of the program or library that holds this code: built, or installed. */
static const char *const FOLDERS[] = {"$ORIGIN/readers", "$ORIGIN/../lib/sheafcheck",
                                      "$ORIGIN/../sheafcheck"};

/* Sets `cause` if the module is there and fails, as when its own library is missing. */
static const module_export *open_in(const char *folder, const char *name, shf_error *cause) {
    char path[PATH_MAX];
    char absent[NAME_MAX];
    snprintf(path, sizeof path, "%s/%s.so", folder, name);
    snprintf(absent, sizeof absent, "/%s.so: cannot open", name);
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (library == NULL) {
        const char *complaint = dlerror();
        if (complaint != NULL && strstr(complaint, absent) == NULL) {
            error_set_failure(cause, "%s", complaint);
        }
        return NULL;
    }
    const module_export *found = dlsym(library, "sheafcheck_module");
    dlclose(library);
    if (found == NULL || strcmp(found->release, SHF_VERSION) != 0) {
        error_set_failure(cause, "%s is not from release " SHF_VERSION, path);
        return NULL;
    }
    return found;
}

const void *module_load(module_id which, position at, shf_error *error) {
    const module_facts *facts = &MODULES[which];
    const char *chosen = secure_getenv("SHEAFCHECK_MODULES");
    const module_export *found = NULL;
    shf_error cause = {0};
    if (chosen != NULL && chosen[0] != '\0') {
        if (chosen[0] != '/') {
            error_set_input(error, at, "SHEAFCHECK_MODULES must be an absolute path");
            return NULL;
        }
        found = open_in(chosen, facts->name, &cause);
    } else {
        for (size_t i = 0; found == NULL && i < sizeof FOLDERS / sizeof *FOLDERS; i++) {
            found = open_in(FOLDERS[i], facts->name, &cause);
        }
    }
    if (found != NULL) {
        return found->functions;
    }
    if (cause.status == SHF_OK) {
        error_set_input(error, at, "the module for %s is absent; %s, and build sheafcheck again",
                        facts->serves, facts->remedy);
    } else {
        error_set_input(error, at, "the module for %s cannot be loaded (%s); %s", facts->serves,
                        cause.message, facts->remedy);
    }
    return NULL;
}
