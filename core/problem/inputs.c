/* The files that a problem reads. */
#include "core/problem/problem.h"

#include "core/base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdlib.h>
#include <unistd.h>

static const char GLOB_CHARACTERS[] = "*?[\\";

static const char *folder_for(const shf_problem *problem, text name) {
    return text_starts_with(name, "/") || text_is(name, "-") ? "" : problem->folder;
}

static bool check_name(text name, position at, shf_error *error) {
    if (name.length == 0 || memchr(name.bytes, '\0', name.length) != NULL) {
        return fail_input(error, at, "a file name must not be empty or hold a NUL");
    }
    return true;
}

static bool add_path(shf_problem *problem, text path, size_t folder_length, size_t *index,
                     shf_error *error) {
    uint32_t id = 0;
    if (!reserve(&problem->inputs, &problem->input_capacity, problem->input_count + 1,
                 sizeof *problem->inputs, error) ||
        !name_table_add(&problem->input_paths, path, &id, error)) {
        return false;
    }
    if (id == problem->input_count) {
        const char *kept = problem->input_paths.names[id].bytes;
        problem->inputs[problem->input_count++] =
            (problem_input){.shown = kept + folder_length, .path = kept};
    }
    *index = id;
    return true;
}

bool problem_add_input(shf_problem *problem, text name, position at, size_t *index,
                       shf_error *error) {
    const char *folder = folder_for(problem, name);
    buffer path = {0};
    buffer_add_string(&path, folder);
    buffer_add(&path, name);
    bool ok = check_name(name, at, error) && buffer_check(&path, error) &&
              add_path(problem, buffer_text(&path), strlen(folder), index, error);
    buffer_clear(&path);
    return ok;
}

bool problem_add_database(shf_problem *problem, const char *path, text shown, size_t *index,
                          shf_error *error) {
    /* What follows the NUL keeps it apart from other inputs of that path. */
    const text unique = arena_format(&problem->pool, "%s%c%zu", path, '\0', problem->input_count);
    const char *kept = arena_copy(&problem->pool, shown).bytes;
    if (!arena_check(&problem->pool, error) || !add_path(problem, unique, 0, index, error)) {
        return false;
    }
    problem->inputs[*index].shown = kept;
    problem->inputs[*index].is_database = true;
    return true;
}

bool problem_reads_database(const shf_problem *problem) {
    bool found = false;
    for (size_t i = 0; i < problem->input_count; i++) {
        found |= problem->inputs[i].is_database;
    }
    return found;
}

static bool append(shf_problem *problem, const char *path, const char *folder, input_list *found,
                   shf_error *error) {
    return reserve(&found->items, &found->capacity, found->count + 1, sizeof(size_t), error) &&
           add_path(problem, text_of(path), strlen(folder), &found->items[found->count++], error);
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

bool problem_add_some_inputs(shf_problem *problem, text pattern, position at, path_filter *accepts,
                             const void *state, input_list *found, shf_error *error) {
    const char *folder = folder_for(problem, pattern);
    buffer full = {0};
    for (const char *character = folder; *character != '\0'; character++) {
        buffer_add_string(&full, strchr(GLOB_CHARACTERS, *character) == NULL ? "" : "\\");
        buffer_add_char(&full, *character);
    }
    buffer_add(&full, pattern);
    glob_t matches = {0};
    /* glob's own sorting follows the locale. */
    int status =
        full.failed ? GLOB_NOSPACE : glob(buffer_string(&full), GLOB_NOSORT, NULL, &matches);
    bool ok = status == 0;
    if (ok) {
        qsort(matches.gl_pathv, matches.gl_pathc, sizeof *matches.gl_pathv, compare_paths);
    } else if (status == GLOB_NOSPACE) {
        ok = fail_memory(error);
    } else {
        problem->lacks_data = true;
        ok = fail_input(error, at, "no file matches \"%s%.*s\"%s", folder, TEXT_ARG(pattern),
                        *folder == '\0' ? "" : "; paths are relative to the problem file");
    }
    for (size_t i = 0; ok && i < matches.gl_pathc; i++) {
        const char *path = matches.gl_pathv[i];
        if (accepts == NULL || accepts(state, text_of(path + strlen(folder)))) {
            ok = append(problem, path, folder, found, error);
        }
    }
    globfree(&matches);
    buffer_clear(&full);
    return ok;
}

bool refuse_descending_glob(text pattern, position at, shf_error *error) {
    bool descends = memmem(pattern.bytes, pattern.length, "**/", strlen("**/")) != NULL ||
                    text_has_extension(pattern, "**");
    return !descends || fail_input(error, at,
                                   "\"**\" in \"%.*s\" would match one level of folders, not all; "
                                   "write \"*\", with a view for each level",
                                   TEXT_ARG(pattern));
}

bool problem_expand_path(const shf_problem *problem, text written, bool for_glob, position at,
                         buffer *out, shf_error *error) {
    if (!problem->expands_paths) {
        buffer_add(out, written);
    } else if (!variables_expand(&problem->settings, written, for_glob, out, error)) {
        error_locate(error, at);
        return false;
    }
    return buffer_check(out, error);
}

static bool add_matches(shf_problem *problem, text written, position at, input_list *found,
                        shf_error *error) {
    if (!problem->expands_paths && problem->settings.names.count > 0 &&
        memmem(written.bytes, written.length, "${", strlen("${")) != NULL) {
        return fail_input(error, at,
                          "there is no file \"%.*s\"; ${NAME} in a path needs \"sheafcheck\": 2",
                          TEXT_ARG(written));
    }
    buffer pattern = {0};
    bool ok = refuse_descending_glob(written, at, error) &&
              problem_expand_path(problem, written, true, at, &pattern, error) &&
              problem_add_some_inputs(problem, buffer_text(&pattern), at, NULL, NULL, found, error);
    buffer_clear(&pattern);
    return ok;
}

bool problem_add_inputs(shf_problem *problem, text pattern, position at, input_list *found,
                        shf_error *error) {
    buffer name = {0};
    buffer path = {0};
    bool ok = problem_expand_path(problem, pattern, false, at, &name, error) &&
              check_name(buffer_text(&name), at, error);
    const char *folder = folder_for(problem, buffer_text(&name));
    buffer_add_string(&path, folder);
    buffer_add(&path, buffer_text(&name));
    ok = ok && buffer_check(&path, error);
    if (ok && (text_is(buffer_text(&name), "-") || access(buffer_string(&path), F_OK) == 0)) {
        ok = append(problem, buffer_string(&path), folder, found, error);
    } else if (ok) {
        ok = add_matches(problem, pattern, at, found, error);
    }
    buffer_clear(&name);
    buffer_clear(&path);
    return ok;
}

bool fail_changed_input(const problem_input *input, shf_error *error) {
    return fail_run(error, "%s: it changed while it was being checked; run again", input->shown);
}

static bool check_stamp(const shf_problem *problem, problem_input *input, int descriptor,
                        shf_error *error) {
    struct stat status;
    if (fstat(descriptor, &status) != 0) {
        return fail_reading(error, input->shown, errno);
    }
    if (problem->is_running || input->shaped_problem) {
        return file_stamp_matches(&input->stamp, &status) || fail_changed_input(input, error);
    }
    if (S_ISREG(status.st_mode)) {
        input->stamp = file_stamp_of(&status);
        input->shaped_problem = true;
    }
    return true;
}

bool problem_open_descriptor(shf_problem *problem, size_t index, int *descriptor,
                             shf_error *error) {
    problem_input *input = &problem->inputs[index];
    *descriptor = open(input->path, O_RDONLY | O_CLOEXEC);
    if (*descriptor < 0) {
        return fail_reading(error, input->shown, errno);
    }
    if (!check_stamp(problem, input, *descriptor, error)) {
        close(*descriptor);
        *descriptor = -1;
    }
    return *descriptor >= 0;
}

static bool open_afresh(shf_problem *problem, size_t index, input_file *file, shf_error *error) {
    const problem_input *input = &problem->inputs[index];
    if (strcmp(input->path, "-") == 0) {
        return input_file_open(file, input->path, input->shown, error);
    }
    int descriptor = -1;
    if (!problem_open_descriptor(problem, index, &descriptor, error)) {
        return false;
    }
    bool ok = input_file_from(file, descriptor, input->shown, error);
    close(descriptor);
    return ok;
}

bool problem_open_input(shf_problem *problem, size_t index, input_file *file, shf_error *error) {
    problem_input *input = &problem->inputs[index];
    *file = (input_file){0};
    if (input->stream.contents.bytes == NULL) {
        if (!open_afresh(problem, index, file, error)) {
            return false;
        }
        if (file->mapped || problem->is_running) {
            return true;
        }
        input->stream = *file;
    }
    *file = input->stream;
    file->borrowed = true;
    return true;
}
