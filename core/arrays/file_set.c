#include "core/arrays/file_set.h"

#include "core/base/memory.h"
#include "core/formats/json_fields.h"
#include "core/problem/folder.h"

#include <stdlib.h>

typedef struct match_collector {
    const file_pattern *pattern;
    arena *pool;
    match_list *found;
} match_collector;

/* It accepts none, since a folder is no input. A failure marks the pool. */
static bool collect_match(const void *state, text path) {
    const match_collector *job = state;
    match_list *found = job->found;
    text numerals[PATTERN_MAX_NAMES];
    if (job->pattern->name_count > 0 && !file_pattern_matches(job->pattern, path, numerals)) {
        return false;
    }
    buffer set = {0};
    shf_error error;
    if (job->pattern->name_count > 0) {
        file_pattern_fill(job->pattern, numerals, &set);
    } else {
        buffer_add(&set, job->pattern->written);
    }
    if (set.failed ||
        !reserve(&found->items, &found->capacity, found->count + 1, sizeof(set_match), &error)) {
        job->pool->failed = true;
    } else {
        found->items[found->count++] =
            (set_match){arena_copy(job->pool, buffer_text(&set)), arena_copy(job->pool, path)};
    }
    buffer_clear(&set);
    return false;
}

static int compare_matches(const void *left, const void *right) {
    const set_match *a = left;
    const set_match *b = right;
    const int by_set = strverscmp(a->set.bytes, b->set.bytes);
    return by_set != 0 ? by_set : strverscmp(a->path.bytes, b->path.bytes);
}

bool file_set_find(shf_problem *problem, const file_pattern *pattern, match_list *found,
                   shf_error *error) {
    const match_collector job = {pattern, &problem->pool, found};
    input_list none = {0};
    if (pattern->glob.length == 0) {
        collect_match(&job, pattern->written);
    } else if (!refuse_descending_glob(pattern->written, NOWHERE, error) ||
               !problem_add_some_inputs(problem, pattern->glob, NOWHERE, collect_match, &job, &none,
                                        error)) {
        return false;
    }
    if (!arena_check(&problem->pool, error)) {
        return false;
    }
    if (found->count == 0) {
        return file_pattern_fail(pattern, error);
    }
    qsort(found->items, found->count, sizeof *found->items, compare_matches);
    return true;
}

static text folder_of(text path) {
    const char *slash = memrchr(path.bytes, '/', path.length);
    return (text){path.bytes, slash == NULL ? 0 : (size_t)(slash - path.bytes) + 1};
}

bool checkpoint_index_open(checkpoint_index *index, shf_problem *problem, size_t input,
                           shf_error *error) {
    const char *shown = problem->inputs[input].shown;
    const json_document *document = &index->document;
    index->folder = folder_of(text_of(shown));
    bool ok = problem_open_input(problem, input, &index->file, error) &&
              json_parse(&index->document, shown, index->file.contents, error) &&
              json_expect(document, document->nodes, JSON_OBJECT, "a checkpoint's index", error) &&
              json_require(document, document->nodes, "weight_map", &index->weights, error) &&
              json_expect(document, index->weights, JSON_OBJECT, "weight_map", error);
    for (const json_node *entry = ok ? json_first(index->weights) : NULL; ok && entry != NULL;
         entry = json_next(entry)) {
        ok = json_expect(document, entry, JSON_STRING, "a tensor's file", error);
    }
    return ok && (json_count(index->weights) > 0 ||
                  fail_input(error, json_position(document, index->weights),
                             "this index lists no tensor; write the checkpoint again"));
}

void checkpoint_index_close(checkpoint_index *index) {
    json_document_clear(&index->document);
    input_file_close(&index->file);
}

/* Gives the file's place in the set, whether or not it is new. */
static bool add_file(file_set *set, const shf_problem *problem, size_t input, size_t folder_length,
                     uint32_t *place, shf_error *error) {
    const text shown = text_of(problem->inputs[input].shown);
    if (!reserve(&set->files, &set->capacity, set->count + 1, sizeof *set->files, error) ||
        !name_table_add(&set->paths, shown, place, error)) {
        return false;
    }
    if (*place == set->count) {
        text within = text_after(shown, folder_length);
        within = text_after(within, text_starts_with(within, "/") ? 1 : 0);
        set->files[set->count++] = (array_file){.input = input, .name = file_stem(within)};
    }
    return true;
}

static bool add_input(file_set *set, const shf_problem *problem, size_t input, size_t folder_length,
                      shf_error *error) {
    input_list *indexes = &set->indexes;
    uint32_t place = 0;
    if (!text_has_extension(text_of(problem->inputs[input].shown), ".index.json")) {
        return add_file(set, problem, input, folder_length, &place, error);
    }
    if (!reserve(&indexes->items, &indexes->capacity, indexes->count + 1, sizeof input, error)) {
        return false;
    }
    indexes->items[indexes->count++] = input;
    return true;
}

bool file_set_add(file_set *set, shf_problem *problem, text path, text folder, shf_error *error) {
    if (!problem_names_folder(problem, path)) {
        size_t input = 0;
        return problem_add_input(problem, path, NOWHERE, &input, error) &&
               add_input(set, problem, input, folder.length, error);
    }
    input_list found = {0};
    bool ok = problem_add_folder(problem, path, FILE_ARRAYS, NOWHERE, &found, error);
    for (size_t i = 0; ok && i < found.count; i++) {
        ok = add_input(set, problem, found.items[i], path.length, error);
    }
    free(found.items);
    return ok;
}

/* It also answers for the files beside it that it does not name, so that none goes unnoticed. */
static bool follow_index(file_set *set, shf_problem *problem, size_t input, shf_error *error) {
    checkpoint_index index = {0};
    buffer path = {0};
    bool ok = checkpoint_index_open(&index, problem, input, error);
    for (const json_node *entry = ok ? json_first(index.weights) : NULL; ok && entry != NULL;
         entry = json_next(entry)) {
        size_t named = 0;
        uint32_t place = 0;
        path.length = 0;
        buffer_add(&path, index.folder);
        buffer_add(&path, json_text(entry));
        ok = buffer_check(&path, error) &&
             problem_add_input(problem, buffer_text(&path), NOWHERE, &named, error) &&
             add_file(set, problem, named, index.folder.length, &place, error);
        if (ok) {
            set->files[place].index = input + 1;
        }
    }
    for (size_t i = 0; ok && i < set->count; i++) {
        const text shown = set->paths.names[i];
        if (set->files[i].index == 0 && text_equal(folder_of(shown), index.folder) &&
            text_has_extension(shown, ".safetensors")) {
            set->files[i].index = input + 1;
        }
    }
    buffer_clear(&path);
    checkpoint_index_close(&index);
    return ok;
}

static int compare_naturally(const void *a, const void *b, void *problem) {
    const problem_input *inputs = ((const shf_problem *)problem)->inputs;
    return strverscmp(inputs[((const array_file *)a)->input].shown,
                      inputs[((const array_file *)b)->input].shown);
}

bool file_set_give(file_set *set, shf_problem *problem, shf_error *error) {
    for (size_t i = 0; i < set->indexes.count; i++) {
        if (!follow_index(set, problem, set->indexes.items[i], error)) {
            return false;
        }
    }
    qsort_r(set->files, set->count, sizeof *set->files, compare_naturally, problem);
    for (size_t i = 0; i < set->count; i++) {
        if (!arrays_extend_view(problem, set->files[i], error)) {
            return false;
        }
    }
    return true;
}

void file_set_clear(file_set *set) {
    free(set->files);
    free(set->indexes.items);
    name_table_clear(&set->paths);
    *set = (file_set){0};
}
