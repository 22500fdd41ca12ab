#include "core/base/error.h"

static shf_status refuse(shf_format format, char **answer, shf_error *error) {
    (void)format;
    *answer = NULL;
    if (error != NULL) {
        error_set_failure(error, "this build has no device driver");
    }
    return SHF_FAILED;
}

shf_status shf_devices(shf_format format, char **answer, shf_error *error) {
    return refuse(format, answer, error);
}

shf_status shf_kernels_build(const char *arch, shf_format format, char **answer, shf_error *error) {
    (void)arch;
    return refuse(format, answer, error);
}

shf_status shf_kernels_list(shf_format format, char **answer, shf_error *error) {
    return refuse(format, answer, error);
}

shf_status shf_kernels_inspect(const char *entry, shf_format format, char **answer,
                               shf_error *error) {
    (void)entry;
    return refuse(format, answer, error);
}

shf_status shf_kernels_prune(bool all, shf_format format, char **answer, shf_error *error) {
    (void)all;
    return refuse(format, answer, error);
}
