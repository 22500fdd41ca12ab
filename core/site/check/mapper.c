#include "core/site/check/mapper.h"

#include "core/base/memory.h"
#include "core/base/threads.h"
#include "core/site/check/partial.h"

#include <stdlib.h>

enum {
    KEPT_EVALUATORS = 16,
    BATCH_ROWS = 512,
    /* In operations on one number. */
    COST_OF_ANY_MAPPING = 8,
    COST_OF_A_TASK = 1 << 16
};

typedef struct map_worker {
    evaluator *evaluators[KEPT_EVALUATORS];
    uint32_t evaluated_maps[KEPT_EVALUATORS];
} map_worker;

/* A run of the grouped mappings that one task applies. */
typedef struct map_task {
    size_t first;
    size_t end;
    number *outputs; /* room for all of theirs */
} map_task;

typedef struct map_plan {
    mapper *maps;
    map_task *tasks;
    size_t count;
    size_t capacity;
} map_plan;

bool mapper_init(mapper *maps, const site_job *job, shf_error *error) {
    const finite_site *site = job->site;
    *maps = (mapper){
        .job = job,
        .programs = allocate(site->map_count, sizeof(program *), error),
        .workers = allocate(job->options.threads, sizeof *maps->workers, error),
        .group_end = allocate(site->map_count, sizeof *maps->group_end, error),
        .first_there = allocate(site->open_count, sizeof *maps->first_there, error),
    };
    return maps->programs != NULL && maps->workers != NULL && maps->group_end != NULL &&
           maps->first_there != NULL;
}

void mapper_clear(mapper *maps) {
    for (size_t i = 0; maps->workers != NULL && i < maps->job->options.threads; i++) {
        for (size_t kept = 0; kept < KEPT_EVALUATORS; kept++) {
            evaluator_destroy(maps->workers[i].evaluators[kept]);
        }
    }
    for (size_t i = 0; maps->programs != NULL && i < maps->job->site->map_count; i++) {
        program_destroy(maps->programs[i]);
    }
    partial_maps_clear(maps);
    free(maps->programs);
    free(maps->workers);
    free(maps->group_end);
    free(maps->first_there);
    free(maps->grouped);
    *maps = (mapper){0};
}

/* NULL for a pick, and for a matrix that has not been compiled. */
static const program *program_of(const mapper *maps, uint32_t map) {
    const program *own = maps->job->site->maps[map].program;
    return own != NULL ? own : maps->programs[map];
}

/* The end of the run of grouped mappings that share a map with the one at `first`. */
static size_t end_of_group(const mapper *maps, size_t first, size_t end) {
    size_t next = first + 1;
    while (next < end && maps->grouped[next]->map == maps->grouped[first]->map) {
        next++;
    }
    return next;
}

static bool compile_shared_matrices(mapper *maps, shf_error *error) {
    const finite_site *site = maps->job->site;
    for (size_t first = 0, end = 0; first < maps->grouped_count; first = end) {
        end = end_of_group(maps, first, maps->grouped_count);
        uint32_t map = maps->grouped[first]->map;
        if (end - first >= MAP_SHARED_FROM && site->maps[map].kind == MAP_MATRIX &&
            maps->programs[map] == NULL &&
            !site_map_to_program(&site->maps[map], &site->numbers, &maps->programs[map], error)) {
            return false;
        }
    }
    return true;
}

typedef bool mapping_test(const mapping *item);

static bool is_waiting(const mapping *item) {
    return !item->is_done;
}

static bool has_no_guess(const mapping *item) {
    return item->output == NULL;
}

/* A counting sort that touches only the maps that occur. */
static bool group_by_map(mapper *maps, mapping *mappings, size_t count, mapping_test *is_chosen,
                         shf_error *error) {
    const uint32_t placed = 1U << 31;
    if (!reserve(&maps->grouped, &maps->grouped_capacity, count, sizeof(mapping *), error)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        maps->group_end[mappings[i].map] += is_chosen(&mappings[i]);
    }
    maps->grouped_count = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t *end = &maps->group_end[mappings[i].map];
        if (*end < placed) {
            size_t size = *end;
            *end = (uint32_t)maps->grouped_count | placed;
            maps->grouped_count += size;
        }
        if (is_chosen(&mappings[i])) {
            maps->grouped[(*end)++ - placed] = &mappings[i];
        }
    }
    for (size_t i = 0; i < count; i++) {
        maps->group_end[mappings[i].map] = 0;
    }
    return compile_shared_matrices(maps, error);
}

static bool fail_mapping(const mapper *maps, const mapping *failed, shf_error *error) {
    const finite_site *site = maps->job->site;
    if (error->status == SHF_BAD_INPUT) {
        face_name room;
        text open = site_open_name(site, failed->open, &room);
        error_set_input(error, site_position(site, site->maps[failed->map].origin),
                        "restricting the section of \"%.*s\" to \"%.*s\": %s",
                        TEXT_ARG(maps->job->found->view_names[failed->view]), TEXT_ARG(open),
                        error->message);
    }
    return false;
}

static evaluator *evaluator_for(const mapper *maps, map_worker *worker, uint32_t map,
                                shf_error *error) {
    size_t slot = map % KEPT_EVALUATORS;
    evaluator **kept = &worker->evaluators[slot];
    if (*kept == NULL || worker->evaluated_maps[slot] != map) {
        evaluator_destroy(*kept);
        *kept = NULL;
        worker->evaluated_maps[slot] = map;
        if (!evaluator_create(kept, program_of(maps, map), maps->job->options.isa, error)) {
            return NULL;
        }
    }
    return *kept;
}

/* Applies one map to at most BATCH_ROWS mappings. */
static bool apply_batch(const mapper *maps, map_worker *worker, mapping *const *group, size_t count,
                        number *room, shf_error *error) {
    const finite_site *site = maps->job->site;
    const site_map *map = &site->maps[group[0]->map];
    bool is_compiled = program_of(maps, group[0]->map) != NULL;
    const number *inputs[BATCH_ROWS];
    number *outputs[BATCH_ROWS];
    bool defined[BATCH_ROWS];
    for (size_t i = 0; i < count; i++) {
        inputs[i] = group[i]->input;
        outputs[i] = room + i * map->output_count;
        defined[i] = true;
        if (!is_compiled && !site_map_apply(map, &site->numbers, inputs[i], outputs[i], error)) {
            return fail_mapping(maps, group[i], error);
        }
    }
    if (is_compiled) {
        evaluator *runner = evaluator_for(maps, worker, group[0]->map, error);
        const map_rows rows = {count, inputs, outputs, defined};
        size_t failed = 0;
        if (runner == NULL || !evaluate_map_rows(runner, &rows, &failed, error)) {
            return fail_mapping(maps, group[failed < count ? failed : 0], error);
        }
    }
    for (size_t i = 0; i < count; i++) {
        group[i]->is_done = true;
        group[i]->is_defined = defined[i];
        group[i]->output = outputs[i];
    }
    return true;
}

static bool apply_task(void *shared, size_t index, size_t worker, shf_error *error) {
    const map_plan *plan = shared;
    const mapper *maps = plan->maps;
    map_task task = plan->tasks[index];
    while (task.first < task.end) {
        size_t most = task.end - task.first < BATCH_ROWS ? task.end : task.first + BATCH_ROWS;
        size_t count = end_of_group(maps, task.first, most) - task.first;
        mapping *const *group = maps->grouped + task.first;
        if (!apply_batch(maps, &maps->workers[worker], group, count, task.outputs, error)) {
            return false;
        }
        task.first += count;
        task.outputs += count * maps->job->site->maps[group[0]->map].output_count;
    }
    return true;
}

/* A task ends once it costs enough, but a group is not cut into runs too short for a batch. */
static size_t measure_task(const mapper *maps, map_task *task) {
    size_t output_count = 0;
    size_t cost = 0;
    for (task->end = task->first; task->end < maps->grouped_count; task->end++) {
        uint32_t id = maps->grouped[task->end]->map;
        if (cost >= COST_OF_A_TASK && (task->end - task->first >= MAP_SHARED_FROM ||
                                       id != maps->grouped[task->end - 1]->map)) {
            break;
        }
        const site_map *map = &maps->job->site->maps[id];
        cost += COST_OF_ANY_MAPPING +
                (map->program != NULL ? program_node_count(map->program) : map->entry_count);
        output_count += map->output_count;
    }
    return output_count;
}

static bool apply_grouped(mapper *maps, number_store *store, shf_error *error) {
    map_plan plan = {.maps = maps};
    bool ok = true;
    for (map_task task = {0}; ok && task.first < maps->grouped_count; task.first = task.end) {
        task.outputs = number_store_add(store, measure_task(maps, &task), error);
        ok = task.outputs != NULL &&
             reserve(&plan.tasks, &plan.capacity, plan.count + 1, sizeof task, error);
        if (ok) {
            plan.tasks[plan.count++] = task;
        }
    }
    ok = ok && run_tasks(maps->job->options.threads, plan.count, apply_task, &plan, error);
    free(plan.tasks);
    return ok;
}

/*
 * The guess for a mapping is the section where it arrives, or else what the first mapping to that
 * open gives, which the CPU computes.
 */
static bool make_guesses(mapper *maps, mapping *mappings, size_t count, number_store *store,
                         shf_error *error) {
    for (size_t i = 0; i < count; i++) {
        const site_section *section = site_section_of(maps->job->site, mappings[i].open);
        uint32_t *first = &maps->first_there[mappings[i].open];
        if (section != NULL) {
            mappings[i].output = section->values;
        } else if (*first != 0) {
            mappings[i].output = mappings[i].input; /* holds the place of the guess */
        } else {
            *first = (uint32_t)i + 1;
        }
    }
    bool ok = group_by_map(maps, mappings, count, has_no_guess, error) &&
              apply_grouped(maps, store, error);
    for (size_t i = count; i-- > 0;) {
        uint32_t *first = &maps->first_there[mappings[i].open];
        if (*first == i + 1) {
            *first = 0;
        } else if (*first != 0) {
            mappings[i].output = mappings[*first - 1].output;
        }
    }
    return ok;
}

static bool offer_to_device(mapper *maps, mapping *mappings, size_t count, number_store *store,
                            shf_error *error) {
    if (!make_guesses(maps, mappings, count, store, error) ||
        !group_by_map(maps, mappings, count, is_waiting, error)) {
        return false;
    }
    for (size_t first = 0, end = 0; first < maps->grouped_count; first = end) {
        end = end_of_group(maps, first, maps->grouped_count);
        const program *code = program_of(maps, maps->grouped[first]->map);
        if (end - first >= MAP_SHARED_FROM && code != NULL &&
            !confirm_on_device(&maps->job->options, code, maps->grouped + first, end - first,
                               error)) {
            return false;
        }
    }
    return true;
}

bool mapper_run(mapper *maps, mapping *mappings, size_t count, number_store *store,
                shf_error *error) {
    const finite_site *site = maps->job->site;
    for (size_t i = 0; site->has_unclaimed && i < count; i++) {
        mapping *item = &mappings[i];
        if (count_unclaimed(item->input, site->maps[item->map].input_count) > 0 &&
            !map_partial_value(maps, item, store, error)) {
            return fail_mapping(maps, item, error);
        }
    }
    if (maps->job->options.device != NULL && !site->has_unclaimed && count >= MAP_SHARED_FROM &&
        !offer_to_device(maps, mappings, count, store, error)) {
        return false;
    }
    return group_by_map(maps, mappings, count, is_waiting, error) &&
           apply_grouped(maps, store, error);
}
