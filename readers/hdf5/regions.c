#include "core/base/memory.h"
#include "core/base/module.h"
#include "readers/hdf5/filters.h"

#include <stdlib.h>

/* One thread's way into one file, with the dataset that it read last. */
typedef struct hdf5_handle {
    array_source source;
    chunk_cache *recent;
    hid_t file;
    const hdf5_field *field;
    hid_t dataset;
    hid_t type;
    hid_t creation;
    size_t record_size;
    bool decodes; /* its chunks are decoded here */
    filter_pipeline pipeline;
} hdf5_handle;

typedef struct index_box {
    int64_t start[ARRAY_MAX_RANK];
    int64_t extents[ARRAY_MAX_RANK];
} index_box;

typedef struct region_request {
    hdf5_handle *handle;
    const stored_array *array;
    const hdf5_field *field;
    const int64_t *start;
    unsigned char *out;
    int64_t strides[ARRAY_MAX_RANK]; /* of `out` */
} region_request;

static void close_dataset(hdf5_handle *handle) {
    hdf5_close(handle->creation);
    hdf5_close(handle->type);
    hdf5_close(handle->dataset);
}

static void close_file(void *state) {
    hdf5_handle *handle = state;
    hdf5_lock();
    close_dataset(handle);
    hdf5_close(handle->file);
    hdf5_unlock();
    free(handle);
}

static bool open_file(const array_source *source, chunk_cache *recent, void **state,
                      shf_error *error) {
    hdf5_handle *handle = allocate(1, sizeof *handle, error);
    if (handle == NULL) {
        return false;
    }
    hdf5_lock();
    *handle = (hdf5_handle){.source = *source, .recent = recent, .file = hdf5_open(source, error)};
    hdf5_unlock();
    if (handle->file < 0) {
        free(handle);
        return false;
    }
    *state = handle;
    return true;
}

static bool fail_damaged(const region_request *request, const int64_t *start, const char *cause,
                         shf_error *error) {
    buffer index = {0};
    write_indices(&index, start, request->field->rank);
    if (buffer_check(&index, error)) {
        error_set_input(
            error, (position){.file = request->handle->source.shown},
            "\"%.*s\" is damaged in the chunk at %s (%s); write or copy the file again, "
            "or to leave the array unchecked, name it in \"ignore\"",
            TEXT_ARG(request->array->name), buffer_string(&index), cause);
    }
    buffer_clear(&index);
    return false;
}

static bool turn_to_dataset(const region_request *request, shf_error *error) {
    hdf5_handle *handle = request->handle;
    const hdf5_field *field = request->field;
    if (handle->field == field) {
        return true;
    }
    hdf5_lock();
    close_dataset(handle);
    handle->dataset = H5Oopen_by_addr(handle->file, field->address);
    handle->type = H5Dget_type(handle->dataset);
    handle->creation = H5Dget_create_plist(handle->dataset);
    handle->record_size = H5Tget_size(handle->type);
    handle->pipeline = (filter_pipeline){0};
    const bool ok = (handle->creation >= 0 && handle->record_size > 0) ||
                    fail_damaged(request, request->start, hdf5_complaint(), error);
    handle->decodes = ok && field->is_flat && H5Pget_layout(handle->creation) == H5D_CHUNKED &&
                      pipeline_read(&handle->pipeline, handle->creation) &&
                      dense_length(handle->record_size, field->rank, request->array->chunk_shape,
                                   &handle->pipeline.chunk_bytes);
    handle->field = ok ? field : NULL;
    hdf5_unlock();
    return ok;
}

static void copy_strided(unsigned char *to, const int64_t *to_strides, const unsigned char *from,
                         const int64_t *from_strides, size_t rank, const int64_t *extents,
                         size_t width) {
    if (rank == 0) {
        memcpy(to, from, width);
    } else if (rank == 1 && *from_strides == (int64_t)width) {
        memcpy(to, from, (size_t)*extents * width);
    } else {
        for (int64_t i = 0; i < *extents; i++) {
            copy_strided(to + i * *to_strides, to_strides + 1, from + i * *from_strides,
                         from_strides + 1, rank - 1, extents + 1, width);
        }
    }
}

/* Copies a part out of the dense records of `held`, or out of one record for all if it is NULL. */
static void copy_part(const region_request *request, const index_box *part, const void *records,
                      const index_box *held) {
    const stored_array *array = request->array;
    const hdf5_field *field = request->field;
    const unsigned char *from = (const unsigned char *)records + field->offset;
    unsigned char *to = request->out;
    int64_t strides[ARRAY_MAX_RANK] = {0};
    if (held != NULL) {
        fill_dense_strides(strides, request->handle->record_size, field->rank, held->extents);
    }
    for (size_t axis = 0; axis < array->rank; axis++) {
        const bool is_inner = axis >= field->rank;
        strides[axis] = is_inner ? field->strides[axis] : strides[axis];
        from += (part->start[axis] - (is_inner || held == NULL ? 0 : held->start[axis])) *
                strides[axis];
        to += (part->start[axis] - request->start[axis]) * request->strides[axis];
    }
    copy_strided(to, request->strides, from, strides, array->rank, part->extents,
                 element_width(array->dtype, array->form));
}

static void to_sizes(hsize_t *sizes, const int64_t *indices, size_t count) {
    for (size_t axis = 0; axis < count; axis++) {
        sizes[axis] = (hsize_t)indices[axis];
    }
}

/* With `fills`, the part gets the dataset's fill value. Under the lock. */
static bool read_records(const region_request *request, const index_box *part, bool fills,
                         void *records) {
    const hdf5_handle *handle = request->handle;
    const size_t rank = fills ? 0 : request->field->rank;
    hsize_t start[H5S_MAX_RANK];
    hsize_t extents[H5S_MAX_RANK] = {0};
    to_sizes(start, part->start, rank);
    to_sizes(extents, part->extents, rank);
    const hid_t to = H5Screate_simple((int)rank, extents, NULL);
    const hid_t from = H5Dget_space(handle->dataset);
    bool ok =
        rank == 0 || H5Sselect_hyperslab(from, H5S_SELECT_SET, start, NULL, extents, NULL) >= 0;
    ok =
        ok && (fills ? H5Pget_fill_value(handle->creation, handle->type, records)
                     : H5Dread(handle->dataset, handle->type, to, from, H5P_DEFAULT, records)) >= 0;
    if (ok && !request->field->is_flat) {
        hdf5_reclaim(handle->type, to, records);
    }
    hdf5_close(from);
    hdf5_close(to);
    return ok;
}

static bool read_by_library(const region_request *request, const index_box *part, bool fills,
                            shf_error *error) {
    uint64_t count = 0;
    dense_length(1, fills ? 0 : request->field->rank, part->extents, &count);
    /* Zeroed, since the library leaves alone what was never written and has no fill value. */
    void *records = allocate(count, request->handle->record_size, error);
    if (records == NULL) {
        return false;
    }
    hdf5_lock();
    const bool ok = read_records(request, part, fills, records) ||
                    fail_damaged(request, part->start, hdf5_complaint(), error);
    hdf5_unlock();
    if (ok) {
        copy_part(request, part, records, fills ? NULL : part);
    }
    free(records);
    return ok;
}

/* Puts the chunk's bytes and then its pipeline in `encoded`. False if the file does not give it. */
static bool fetch_chunk(hdf5_handle *handle, const index_box *chunk, buffer *encoded) {
    hsize_t start[H5S_MAX_RANK];
    hsize_t size = 0;
    to_sizes(start, chunk->start, handle->field->rank);
    encoded->length = 0;
    hdf5_lock();
    const bool found = H5Dget_chunk_storage_size(handle->dataset, start, &size) >= 0 && size > 0 &&
                       size <= handle->source.size && buffer_extend(encoded, size) != NULL &&
                       H5Dread_chunk(handle->dataset, H5P_DEFAULT, start, &handle->pipeline.skipped,
                                     encoded->bytes) >= 0;
    hdf5_unlock();
    buffer_add_bytes(encoded, &handle->pipeline, sizeof handle->pipeline);
    return found;
}

static bool read_chunk(const region_request *request, const index_box *chunk, const index_box *part,
                       shf_error *error) {
    hdf5_handle *handle = request->handle;
    chunk_cache *recent = handle->recent;
    cached_chunk *next = &recent->next;
    const bool found = fetch_chunk(handle, chunk, &next->encoded);
    if (!buffer_check(&next->encoded, error)) {
        return false;
    }
    /* The library tells a chunk that was never written from one that is lost. */
    if (!found) {
        return read_by_library(request, part, false, error);
    }
    const cached_chunk *known = chunk_cache_find(recent);
    if (known == NULL) {
        const text encoded = {next->encoded.bytes, next->encoded.length - sizeof handle->pipeline};
        const char *fault =
            pipeline_decode(&handle->pipeline, encoded, &next->decoded, &recent->scratch);
        if (!buffer_check(&next->decoded, error) || !buffer_check(&recent->scratch, error) ||
            !(fault == NULL || fail_damaged(request, chunk->start, fault, error))) {
            return false;
        }
        known = chunk_cache_keep(recent);
    }
    copy_part(request, part, known->decoded.bytes, chunk);
    return true;
}

static int64_t lesser(int64_t a, int64_t b) {
    return a < b ? a : b;
}

/* Each call cuts `part` along one more axis. */
static bool read_chunks(const region_request *request, size_t axis, index_box *chunk,
                        index_box *part, shf_error *error) {
    if (axis == request->field->rank) {
        return read_chunk(request, chunk, part, error);
    }
    const int64_t step = request->array->chunk_shape[axis];
    const int64_t start = part->start[axis];
    const int64_t end = start + part->extents[axis];
    bool ok = true;
    chunk->extents[axis] = step;
    for (int64_t at = start; ok && at < end; at = chunk->start[axis] + step) {
        chunk->start[axis] = at - at % step;
        part->start[axis] = at;
        part->extents[axis] = lesser(chunk->start[axis] + step, end) - at;
        ok = read_chunks(request, axis + 1, chunk, part, error);
    }
    part->start[axis] = start;
    part->extents[axis] = end - start;
    return ok;
}

static bool read_region(void *handle, const stored_array *array, const int64_t *start,
                        const int64_t *extents, unsigned char *out, shf_error *error) {
    region_request request = {handle, array, array->locator, start, NULL, {0}};
    index_box whole = {0};
    index_box written = {0};
    index_box chunk = {0};
    bool is_all_written = true;
    bool is_any_written = true;
    request.out = out;
    fill_dense_strides(request.strides, element_width(array->dtype, array->form), array->rank,
                       extents);
    for (size_t axis = 0; axis < array->rank; axis++) {
        whole.start[axis] = written.start[axis] = start[axis];
        whole.extents[axis] = extents[axis];
        written.extents[axis] = lesser(extents[axis], request.field->extents[axis] - start[axis]);
        is_all_written &= written.extents[axis] == extents[axis];
        is_any_written &= written.extents[axis] > 0;
    }
    if (!turn_to_dataset(&request, error) ||
        !(is_all_written || read_by_library(&request, &whole, true, error))) {
        return false;
    }
    if (!is_any_written) {
        return true;
    }
    return request.handle->decodes ? read_chunks(&request, 0, &chunk, &written, error)
                                   : read_by_library(&request, &written, false, error);
}

static const array_format HDF5_FORMAT = {
    .list = hdf5_list, .open = open_file, .read = read_region, .close = close_file};

const module_export sheafcheck_module = {SHF_VERSION, &HDF5_FORMAT};
