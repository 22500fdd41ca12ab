#include "core/arrays/glue/glue.h"

#include "core/arrays/glue/assemble.h"
#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/formats/npy.h"
#include "core/formats/safetensors.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/statvfs.h>

/* Narrowest first, and of one size the integers first. */
static const shf_dtype BY_SIZE[DTYPE_COUNT] = {
    SHF_BOOL,   SHF_UINT8,   SHF_INT8,    SHF_FLOAT8_E4M3FN, SHF_FLOAT8_E5M2,
    SHF_UINT16, SHF_INT16,   SHF_FLOAT16, SHF_BFLOAT16,      SHF_UINT32,
    SHF_INT32,  SHF_FLOAT32, SHF_INT64,   SHF_UINT64,        SHF_FLOAT64};

typedef struct glue_job {
    const array_plan *plan;
    const char *path;
    bool as_npy;
    array_assembler assembler;
    /* In the order of the file. The header needs no `offset`, so it holds the array's number. */
    stored_array *outputs;
    size_t count;
    output_file *file; /* the caller commits it */
    buffer header;
} glue_job;

bool glue_prepare(const shf_problem *problem, const shf_glue_options *request, size_t **standing,
                  shf_error *error) {
    const array_model *model = problem->body;
    if (!text_has_extension(text_of(request->out), ".npy") &&
        !text_has_extension(text_of(request->out), ".safetensors")) {
        return fail_input(error, (position){.file = request->out},
                          "arrays are glued to a .npy or .safetensors file; change the extension");
    }
    if (request->prefer_count == 0) {
        return true;
    }
    *standing = rank_preferred_views(&model->view_names, request, "view", error);
    return *standing != NULL;
}

/* Whether every value of the narrow type is one of the wide type. */
static bool type_holds(shf_dtype wide, shf_dtype narrow) {
    const dtype_layout *outer = &DTYPE_LAYOUTS[wide];
    const dtype_layout *inner = &DTYPE_LAYOUTS[narrow];
    if (dtype_is_float(narrow)) {
        return outer->fraction_bits >= inner->fraction_bits && outer->bias >= inner->bias;
    }
    if (dtype_is_float(wide)) {
        return inner->max_finite >> (outer->fraction_bits + 1) == 0;
    }
    return outer->max_finite >= inner->max_finite && outer->is_signed >= inner->is_signed;
}

static bool holds_pieces(shf_dtype dtype, const global_array *array) {
    for (size_t i = 0; i < array->piece_count; i++) {
        if (!type_holds(dtype, array->pieces[i].dtype)) {
            return false;
        }
    }
    return true;
}

static bool can_use(const glue_job *job, const global_array *array, shf_dtype dtype) {
    uint64_t nodata = 0;
    return (!job->as_npy || npy_supports(dtype)) &&
           (array->first_uncovered == NULL || nodata_bits(array->nodata, dtype, &nodata));
}

/*
 * The narrowest type that holds the views' types comes first. Where there is none, or where an
 * expression leaves it, a 64-bit type may still hold the values themselves.
 */
static size_t list_candidates(const glue_job *job, const global_array *array, shf_dtype *out) {
    size_t count = 0;
    for (size_t i = 0; i < DTYPE_COUNT && count == 0; i++) {
        if (can_use(job, array, BY_SIZE[i]) && holds_pieces(BY_SIZE[i], array)) {
            out[count++] = BY_SIZE[i];
        }
    }
    for (size_t i = 0; i < DTYPE_COUNT; i++) {
        if (dtype_size(BY_SIZE[i]) == sizeof(uint64_t) && can_use(job, array, BY_SIZE[i]) &&
            (count == 0 || BY_SIZE[i] != out[0])) {
            out[count++] = BY_SIZE[i];
        }
    }
    return count;
}

static bool choose_dtype(glue_job *job, const global_array *array, shf_dtype *chosen,
                         shf_error *error) {
    shf_dtype candidates[DTYPE_COUNT];
    const size_t count = list_candidates(job, array, candidates);
    if (count == 0) {
        return fail_input(error, (position){.file = job->path},
                          "uncovered elements need a \"nodata\" value that a dtype can hold; set "
                          "one in the problem");
    }
    for (size_t i = 0; i < count; i++) {
        *chosen = candidates[i];
        if (assembler_copies_only(array, *chosen) ||
            assembler_fill(&job->assembler, array, *chosen, NULL, error)) {
            return true;
        }
        if (!job->assembler.found_misfit) {
            return false;
        }
    }
    return false;
}

/* What is not a real number is only ever copied. */
static bool keep_type(const glue_job *job, const global_array *array, const array_piece *special,
                      stored_array *out, shf_error *error) {
    out->dtype = special->dtype;
    out->form = special->form;
    out->bits_type = special->bits_type;
    bool can_write = job->as_npy ? out->form == FORM_COMPLEX : safetensors_type_code(out) != NULL;
    for (size_t i = 0; i < array->piece_count; i++) {
        can_write &= pieces_share_type(special, &array->pieces[i]);
    }
    return can_write ||
           fail_input(
               error, (position){.file = job->path},
               "\"%.*s\" has the dtype %s, which glue cannot write in this format or convert; "
               "leave it out with \"ignore\"",
               TEXT_ARG(array->name), piece_type_name(special));
}

static bool choose_type(glue_job *job, const global_array *array, stored_array *out,
                        shf_error *error) {
    for (size_t i = 0; i < array->piece_count; i++) {
        if (array->pieces[i].form != FORM_NUMBER) {
            return keep_type(job, array, &array->pieces[i], out, error);
        }
    }
    return choose_dtype(job, array, &out->dtype, error);
}

/* Wider elements first, so that every tensor is aligned. */
static int compare_outputs(const void *left, const void *right) {
    const stored_array *a = left;
    const stored_array *b = right;
    const int by_width =
        compare_unsigned(element_width(b->dtype, b->form), element_width(a->dtype, a->form));
    return by_width != 0 ? by_width : text_compare(a->name, b->name);
}

static bool lay_out(glue_job *job, uint64_t *total, shf_error *error) {
    const array_plan *plan = job->plan;
    const position at = {.file = job->path};
    for (size_t i = 0; i < plan->array_count; i++) {
        const global_array *array = &plan->arrays[i];
        if (array->is_attribute) {
            continue;
        }
        stored_array *out = &job->outputs[job->count++];
        *out = (stored_array){
            .name = array->name, .rank = array->rank, .shape = array->shape, .offset = i};
        bool fits = dense_length(sizeof(double), out->rank, out->shape, &out->length) &&
                    out->length <= ARRAY_MAX_INDEX - *total;
        if (!fits) {
            return fail_input(error, at, "the glued arrays would pass the limit of 2^59 elements");
        }
        if (!choose_type(job, array, out, error)) {
            return false;
        }
        dense_length(element_width(out->dtype, out->form), out->rank, out->shape, &out->length);
        *total += out->length;
    }
    qsort(job->outputs, job->count, sizeof *job->outputs, compare_outputs);
    return true;
}

/* A sparse grid can be vast, and filling the disk with nodata would help nobody. */
static bool check_room(const glue_job *job, uint64_t total, shf_error *error) {
    struct statvfs disk;
    if (fstatvfs(job->file->descriptor, &disk) != 0 || disk.f_blocks == 0 || disk.f_frsize == 0 ||
        job->file->target == NULL || total / disk.f_frsize <= disk.f_bfree) {
        return true;
    }
    return fail_run(error, "%s: cannot write it: it needs %" PRIu64 " bytes, more than is free",
                    job->path, total);
}

static bool write_arrays(glue_job *job, shf_error *error) {
    const array_plan *plan = job->plan;
    const stored_array *first = job->outputs;
    uint64_t total = 0;
    if (!lay_out(job, &total, error)) {
        return false;
    }
    if (job->as_npy) {
        npy_write_header(&job->header, stated_dtype(first->dtype, first->form), first->rank,
                         first->shape);
    } else {
        safetensors_write_header(&job->header, job->outputs, job->count);
    }
    bool ok = buffer_check(&job->header, error) && output_file_open(job->file, job->path, error) &&
              check_room(job, total, error) &&
              output_file_write(job->file, buffer_text(&job->header), error);
    for (size_t i = 0; ok && i < job->count; i++) {
        const stored_array *out = &job->outputs[i];
        ok = assembler_fill(&job->assembler, &plan->arrays[out->offset], out->dtype, job->file,
                            error);
    }
    return ok;
}

size_t glue_count_attributes(const array_plan *plan) {
    size_t count = 0;
    for (size_t i = 0; i < plan->array_count; i++) {
        count += plan->arrays[i].is_attribute;
    }
    return count;
}

bool glue_write(const array_plan *plan, const run *options, const char *path,
                const size_t *standing, shf_error *error) {
    glue_job job = {.plan = plan,
                    .path = path,
                    .file = options->output,
                    .as_npy = text_has_extension(text_of(path), ".npy")};
    const size_t count = plan->array_count - glue_count_attributes(plan);
    if (job.as_npy && count != 1) {
        return fail_input(error, (position){.file = path},
                          "a .npy file holds one array, and the views have %zu; write "
                          ".safetensors, or pick one with \"compare\"",
                          count);
    }
    job.outputs = allocate(count, sizeof *job.outputs, error);
    bool ok = job.outputs != NULL &&
              assembler_init(&job.assembler, plan, options, standing, error) &&
              write_arrays(&job, error);
    buffer_clear(&job.header);
    assembler_clear(&job.assembler);
    free(job.outputs);
    return ok;
}
