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
                 {".xml", SHF_FORMAT_JUNIT},
                 {".csv", SHF_FORMAT_CSV}};
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension != NULL && i < sizeof KNOWN / sizeof *KNOWN; i++) {
        if (strcasecmp(extension, KNOWN[i].extension) == 0) {
            *format = KNOWN[i].format;
            return true;
        }
    }
    return usage_error(
        error, "%s: a report's extension gives its format; use .json, .md, .html, .xml or .csv",
        path);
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

static bool check_apart(const arguments *parsed, const char *name, const char *other,
                        shf_error *error) {
    const char *other_path = option_value(parsed, other);
    const char *path = NULL;
    for (size_t i = 0;
         other_path != NULL && (path = shf_request_value(parsed->request, name, i)) != NULL; i++) {
        char first[2 * PATH_MAX];
        char second[2 * PATH_MAX];
        resolve(path, first);
        resolve(other_path, second);
        if (strcmp(first, second) == 0) {
            return usage_error(error, "%s: --%s and --%s need separate files", other_path, name,
                               other);
        }
    }
    return true;
}

static bool check_out(const arguments *parsed, shf_error *error) {
    const char *needs_out = action_for(parsed)->needs_out;
    bool has_out = option_given(parsed, "out");
    if (needs_out != NULL) {
        return has_out || parsed->keeps_answer ||
               usage_error(error, "%s needs --out FILE, where %s is to go", parsed->command->name,
                           needs_out);
    }
    if (parsed->id != SHF_COMMAND_CHECK) {
        return true;
    }
    if (has_out != option_given(parsed, "part")) {
        return usage_error(error,
                           "--part I/N and --out FILE go together; for a report, use --report");
    }
    if (has_out && (parsed->operand_count > 1 || option_given(parsed, "report") ||
                    option_given(parsed, "baseline") || option_given(parsed, "write-baseline") ||
                    option_given(parsed, "checkpoint"))) {
        return usage_error(error,
                           "a part is of one problem, keeps no checkpoint and gives no verdict; "
                           "pass --report and baselines to merge-parts");
    }
    return true;
}

bool check_destinations(const arguments *parsed, shf_error *error) {
    static const char *const APART[][2] = {
        {"report", "out"},
        {"report", "baseline"},
        {"report", "write-baseline"},
        {"report", "save-problem"},
        {"save-problem", "baseline"},
        {"save-problem", "write-baseline"},
    };
    bool ok = true;
    const char *path = NULL;
    for (size_t i = 0; ok && (path = shf_request_value(parsed->request, "report", i)) != NULL;
         i++) {
        shf_format format = SHF_FORMAT_TEXT;
        ok = report_format(path, &format, error);
    }
    ok = ok && check_out(parsed, error);
    for (size_t i = 0; ok && i < sizeof APART / sizeof *APART; i++) {
        ok = check_apart(parsed, APART[i][0], APART[i][1], error);
    }
    return ok;
}
