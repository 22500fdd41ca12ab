#include "core/problem/rebase.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

/* Absolute, without links, and ending in '/'. */
static bool resolve_folder(text folder, char resolved[PATH_MAX + 1], shf_error *error) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s.", (int)folder.length, folder.bytes);
    if (realpath(path, resolved) == NULL) {
        return fail_run(error, "%.*s: cannot find this folder: %s", TEXT_ARG(folder),
                        strerror(errno));
    }
    size_t length = strlen(resolved);
    if (length > 1) {
        memcpy(resolved + length, "/", sizeof "/");
    }
    return true;
}

bool path_from_output_folder(const char *out, const char *folder, buffer *way, shf_error *error) {
    const char *slash = strrchr(out, '/');
    /* A pipe such as /dev/stdout has no folder of its own. */
    bool has_folder = slash != NULL && !text_starts_with(text_of(out), "/dev/");
    char from[PATH_MAX + 1];
    char to[PATH_MAX + 1];
    if (!resolve_folder((text){out, has_folder ? (size_t)(slash - out) + 1 : 0}, from, error) ||
        !resolve_folder(text_of(folder), to, error)) {
        return false;
    }
    size_t common = 0;
    for (size_t i = 0; from[i] != '\0' && from[i] == to[i]; i++) {
        common = from[i] == '/' ? i + 1 : common;
    }
    for (const char *rest = from + common; *rest != '\0'; rest++) {
        buffer_add_string(way, *rest == '/' ? "../" : "");
    }
    buffer_add_string(way, to + common);
    return buffer_check(way, error);
}
