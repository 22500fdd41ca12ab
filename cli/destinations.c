#include "cli/destinations.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool report_format(const char *path, shf_format *format, shf_error *error) {
    static const struct {
        const char *extension;
        shf_format format;
    } KNOWN[] = {{".json", SHF_FORMAT_JSON},
                 {".md", SHF_FORMAT_MARKDOWN},
                 {".html", SHF_FORMAT_HTML},
                 {".xml", SHF_FORMAT_JUNIT}};
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension != NULL && i < sizeof KNOWN / sizeof *KNOWN; i++) {
        if (strcasecmp(extension, KNOWN[i].extension) == 0) {
            *format = KNOWN[i].format;
            return true;
        }
    }
    return usage_error(
        error, "%s: a report's extension gives its format; use .json, .md, .html or .xml", path);
}

/* One spelling for a file, which need not exist yet. */
static void resolve(const char *path, char resolved[2 * PATH_MAX]) {
    if (realpath(path, resolved) != NULL) {
        return;
    }
    const char *slash = strrchr(path, '/');
    const char *name = slash == NULL ? path : slash + 1;
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)(name - path), path);
    size_t length = realpath(folder, resolved) == NULL ? 0 : strlen(resolved);
    snprintf(resolved + length, PATH_MAX, "/%s", length == 0 ? path : name);
}

static bool check_apart(const arguments *parsed, option_id id, option_id other, shf_error *error) {
    const char *other_path = option_value(parsed, other);
    for (size_t i = 0; other_path != NULL && i < parsed->given[id].count; i++) {
        char first[2 * PATH_MAX];
        char second[2 * PATH_MAX];
        resolve(parsed->given[id].items[i], first);
        resolve(other_path, second);
        if (strcmp(first, second) == 0) {
            return usage_error(error, "%s: --%s and --%s need separate files", other_path,
                               OPTIONS[id].name, OPTIONS[other].name);
        }
    }
    return true;
}

static bool check_out(const arguments *parsed, shf_error *error) {
    bool has_out = option_given(parsed, OPTION_OUT);
    if (parsed->command == COMMAND_GLUE) {
        return has_out || usage_error(error, "glue needs --out FILE, where the whole is to go");
    }
    if (has_out != option_given(parsed, OPTION_PART)) {
        return usage_error(error,
                           "--part I/N and --out FILE go together; for a report, use --report");
    }
    if (has_out &&
        (parsed->operands.count > 1 || option_given(parsed, OPTION_REPORT) ||
         option_given(parsed, OPTION_BASELINE) || option_given(parsed, OPTION_WRITE_BASELINE) ||
         option_given(parsed, OPTION_CHECKPOINT))) {
        return usage_error(error,
                           "a part is of one problem, keeps no checkpoint and gives no verdict; "
                           "pass --report and baselines to merge-parts");
    }
    return true;
}

bool check_destinations(const arguments *parsed, shf_error *error) {
    const words *reports = &parsed->given[OPTION_REPORT];
    for (size_t i = 0; i < reports->count; i++) {
        shf_format format = SHF_FORMAT_TEXT;
        if (!report_format(reports->items[i], &format, error)) {
            return false;
        }
    }
    return check_out(parsed, error) && check_apart(parsed, OPTION_REPORT, OPTION_OUT, error) &&
           check_apart(parsed, OPTION_REPORT, OPTION_BASELINE, error) &&
           check_apart(parsed, OPTION_REPORT, OPTION_WRITE_BASELINE, error);
}
