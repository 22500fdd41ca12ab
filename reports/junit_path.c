#include "reports/junit_path.h"

#include "reports/prose/phrase.h"

#include <limits.h>
#include <unistd.h>

/* Follows `path` from `folder`, by its spelling alone. Each step is kept as "/name". */
static void follow(buffer *folder, text path) {
    if (text_starts_with(path, "/")) {
        folder->length = 0;
    }
    while (path.length > 0 && !folder->failed) {
        const char *slash = memchr(path.bytes, '/', path.length);
        text step = {path.bytes, slash == NULL ? path.length : (size_t)(slash - path.bytes)};
        path = text_after(path, step.length + (slash != NULL));
        if (text_is(step, "..")) {
            while (folder->length > 0 && folder->bytes[--folder->length] != '/') {
            }
        } else if (step.length > 0 && !text_is(step, ".")) {
            buffer_add_char(folder, '/');
            buffer_add(folder, step);
        }
    }
}

static bool lies_in(text path, text folder) {
    return path.length > folder.length && path.bytes[folder.length] == '/' &&
           text_equal((text){path.bytes, folder.length}, folder);
}

text junit_path(arena *pool, const report *done, text file) {
    char working[PATH_MAX];
    if (text_is(file, "-") || getcwd(working, sizeof working) == NULL) {
        return file;
    }
    buffer whole = {0};
    buffer base = {0};
    buffer out = {0};
    follow(&base, text_of(working));
    follow(&whole, text_of(working));
    if (done->folder != NULL &&
        (done->problem_file == NULL || !text_is(file, done->problem_file))) {
        follow(&whole, text_of(done->folder));
    }
    follow(&whole, file);
    while (buffer_text(&base).length > 0 && !lies_in(buffer_text(&whole), buffer_text(&base))) {
        follow(&base, text_of(".."));
        buffer_add_string(&out, "../");
    }
    if (lies_in(buffer_text(&whole), buffer_text(&base))) {
        buffer_add(&out, text_after(buffer_text(&whole), base.length + 1));
    }
    out.failed |= whole.failed || base.failed;
    buffer_clear(&whole);
    buffer_clear(&base);
    return phrase_keep(pool, &out);
}
