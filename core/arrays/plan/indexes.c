/* Holds each checkpoint's index against the headers of its files. */
#include "core/arrays/plan/plan.h"

#include "core/arrays/file_set.h"

typedef struct index_check {
    const array_plan *plan;
    checkpoint_index index;
    name_table listed; /* the tensors that the index names */
    name_table held;   /* each is a file, a NUL and a tensor */
    buffer key;
} index_check;

static text key_of(index_check *job, text folder, text file, text tensor) {
    job->key.length = 0;
    buffer_add(&job->key, folder);
    buffer_add(&job->key, file);
    buffer_add_char(&job->key, '\0');
    buffer_add(&job->key, tensor);
    return buffer_text(&job->key);
}

static bool check_file(index_check *job, size_t file, shf_error *error) {
    const array_plan *plan = job->plan;
    const char *shown = plan->problem->inputs[plan->model->files[file].input].shown;
    const array_listing *tensors = &plan->headers[file].listing;
    for (size_t i = 0; i < tensors->count; i++) {
        const text name = tensors->arrays[i].name;
        uint32_t id = 0;
        if (name_table_find(&job->listed, name) == NO_NAME) {
            return fail_input(error, (position){.file = shown},
                              "it holds \"%.*s\", which %s does not list; write the checkpoint "
                              "again, or name its files with a glob to do without the index",
                              TEXT_ARG(name), job->index.document.file);
        }
        if (!name_table_add(&job->held, key_of(job, text_of(""), text_of(shown), name), &id,
                            error)) {
            return false;
        }
    }
    return true;
}

static bool check_entry(index_check *job, const json_node *entry, shf_error *error) {
    const text name = json_text(json_name(entry));
    const text key = key_of(job, job->index.folder, json_text(entry), name);
    return buffer_check(&job->key, error) &&
           (name_table_find(&job->held, key) != NO_NAME ||
            fail_input(error, json_position(&job->index.document, entry),
                       "the index puts \"%.*s\" in \"%.*s\", which does not hold it; write the "
                       "checkpoint again, or name its files with a glob to do without the index",
                       TEXT_ARG(name), TEXT_ARG(json_text(entry))));
}

/* `first` is the first of its files. */
static bool check_index(const array_plan *plan, size_t first, shf_error *error) {
    const array_model *model = plan->model;
    const array_file own = model->files[first];
    index_check job = {.plan = plan};
    bool ok = checkpoint_index_open(&job.index, plan->problem, own.index - 1, error);
    const json_node *entries = ok ? json_first(job.index.weights) : NULL;
    for (const json_node *entry = entries; ok && entry != NULL; entry = json_next(entry)) {
        uint32_t id = 0;
        ok = name_table_add(&job.listed, json_text(json_name(entry)), &id, error);
    }
    for (size_t i = first; ok && i < model->file_count && model->files[i].view == own.view; i++) {
        ok = model->files[i].index != own.index || check_file(&job, i, error);
    }
    for (const json_node *entry = entries; ok && entry != NULL; entry = json_next(entry)) {
        ok = check_entry(&job, entry, error);
    }
    checkpoint_index_close(&job.index);
    name_table_clear(&job.listed);
    name_table_clear(&job.held);
    buffer_clear(&job.key);
    return ok;
}

bool plan_check_indexes(array_plan *plan, shf_error *error) {
    const array_model *model = plan->model;
    /* For each input, 1 plus the last view for which it was checked. */
    uint32_t *checked = arena_allocate(&plan->pool, plan->problem->input_count, sizeof *checked);
    bool ok = arena_check(&plan->pool, error);
    for (size_t i = 0; ok && i < model->file_count; i++) {
        const array_file *file = &model->files[i];
        if (file->index != 0 && checked[file->index - 1] != file->view + 1) {
            checked[file->index - 1] = file->view + 1;
            ok = check_index(plan, i, error);
        }
    }
    return ok;
}
