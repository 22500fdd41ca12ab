/*
 * Heavy libraries sit behind modules: small shared libraries, built from readers/, that are loaded
 * on first use and stay loaded. Each exports one table of functions. It has its own copy of what
 * it uses of core/, so it serves only the release that it was built with.
 */
#ifndef CORE_BASE_MODULE_H
#define CORE_BASE_MODULE_H

#include "core/base/error.h"

typedef enum module_id {
    MODULE_PARQUET,
    MODULE_POSTGRESQL,
    MODULE_SQLITE,
    MODULE_XLSX,
    MODULE_HDF5,
    MODULE_NPZ,
    MODULE_CLP,
    MODULE_COUNT
} module_id;

typedef struct module_facts {
    const char *name; /* its folder in readers/ */
    const char *serves;
    const char *remedy; /* how to get it */
} module_facts;

extern const module_facts MODULES[MODULE_COUNT];

/* A module defines this as {SHF_VERSION, &ITS_TABLE}. */
typedef struct module_export {
    const char *release;
    const void *functions;
} module_export;

__attribute__((visibility("default"))) extern const module_export sheafcheck_module;

/* Its table, or NULL and an input error at `at` that says what to install. Thread-safe. */
const void *module_load(module_id which, position at, shf_error *error);

#endif
