#include "readers/hdf5/filters.h"
#include "readers/hdf5/listing.h"

#include <stdlib.h>

/* Links can make a few groups stand for any number of paths. */
enum {
    MOST_DEPTH = 100,
    MOST_PATHS = 1 << 20
};

/* NetCDF-4 puts this before a variable that has a dimension's name and is not its coordinates. */
#define NOT_COORDINATES "_nc4_non_coord_"

typedef struct hdf5_group {
    hdf5_lister *job;
    const struct hdf5_group *parent;
    text path; /* with no '/' at either end */
    haddr_t address;
    size_t depth;
    size_t *paths; /* walked so far */
} hdf5_group;

void list_unreadable(hdf5_lister *job, const stored_array *named, const char *reason) {
    const stored_array array = {.name = named->name,
                                .is_attribute = named->is_attribute,
                                .owner_length = named->owner_length,
                                .unreadable = reason};
    array_listing_add(job->out, job->pool, &array);
}

void list_failure(hdf5_lister *job, const stored_array *named) {
    list_unreadable(job, named,
                    arena_format(job->pool, "cannot be read (%s)", hdf5_complaint()).bytes);
}

static stored_array attribute_of(const hdf5_group *owner, const char *name) {
    return (stored_array){.name = arena_format(owner->job->pool, "%s@%s", owner->path.bytes, name),
                          .is_attribute = true,
                          .owner_length = owner->path.length};
}

static herr_t visit_attribute(hid_t owner, const char *name, const H5A_info_t *facts, void *state) {
    const hdf5_group *place = state;
    (void)facts;
    if (!is_bookkeeping(place->job, owner, name)) {
        const hdf5_object attribute = {.id = H5Aopen(owner, name, H5P_DEFAULT),
                                       .whole = attribute_of(place, name)};
        list_fields(place->job, &attribute);
        hdf5_close(attribute.id);
    }
    return 0;
}

static void list_attributes(hdf5_group *place, hid_t owner) {
    if (H5Aiterate2(owner, H5_INDEX_NAME, H5_ITER_NATIVE, NULL, visit_attribute, place) < 0) {
        const stored_array all = attribute_of(place, "*");
        list_failure(place->job, &all);
    }
}

static bool has_own_storage(hid_t creation) {
    const H5D_layout_t layout = H5Pget_layout(creation);
    return layout >= 0 && layout != H5D_VIRTUAL && H5Pget_external_count(creation) == 0;
}

/* The library would give fill values in place of a source that it cannot find. */
static bool source_is_within(hdf5_lister *job, hid_t creation, size_t index) {
    char file[sizeof ".."] = "";
    const ssize_t length = H5Pget_virtual_dsetname(creation, index, NULL, 0);
    char *path = length < 0 ? NULL : arena_allocate(job->pool, (size_t)length + 1, 1);
    if (path == NULL || H5Pget_virtual_filename(creation, index, file, sizeof file) != 1 ||
        file[0] != '.' || H5Pget_virtual_dsetname(creation, index, path, (size_t)length + 1) < 0 ||
        strchr(path, '%') != NULL) {
        return false;
    }
    const hid_t source = H5Oopen(job->file, path, job->links);
    const hid_t own = H5Dget_create_plist(source);
    const bool is_within = has_own_storage(own);
    hdf5_close(own);
    hdf5_close(source);
    return is_within;
}

static bool stays_in_file(hdf5_lister *job, hid_t creation) {
    size_t count = 0;
    if (H5Pget_layout(creation) != H5D_VIRTUAL) {
        return has_own_storage(creation);
    }
    bool stays = H5Pget_virtual_count(creation, &count) >= 0;
    for (size_t i = 0; stays && i < count; i++) {
        stays = source_is_within(job, creation, i);
    }
    return stays;
}

/* NULL if the library has every filter. */
static const char *describe_absent_filter(hdf5_lister *job, hid_t creation) {
    for (int i = 0; i < H5Pget_nfilters(creation); i++) {
        char name[32] = "";
        const H5Z_filter_t id =
            H5Pget_filter2(creation, (unsigned)i, NULL, NULL, NULL, sizeof name, name, NULL);
        if (!filter_is_available(id)) {
            return arena_format(
                       job->pool,
                       "needs the filter %d (%s), and no plugin in HDF5_PLUGIN_PATH has it", id,
                       name)
                .bytes;
        }
    }
    return NULL;
}

static void list_dataset(hdf5_group *place, hid_t id) {
    hdf5_lister *job = place->job;
    const hdf5_object dataset = {
        id, place->address, {.name = place->path}, H5Dget_create_plist(id)};
    const size_t first = job->out->count;
    const char *absent = describe_absent_filter(job, dataset.creation);
    if (dataset.creation < 0) {
        list_failure(job, &dataset.whole);
    } else if (!stays_in_file(job, dataset.creation)) {
        list_unreadable(job, &dataset.whole,
                        "has external storage or virtual sources that this file does not hold, "
                        "which are not followed");
    } else if (absent != NULL) {
        list_unreadable(job, &dataset.whole, absent);
    } else if (note_scale(job, &dataset)) {
        list_fields(job, &dataset);
        note_axes(job, &dataset, first);
    }
    list_attributes(place, id);
    hdf5_close(dataset.creation);
}

static herr_t visit_link(hid_t group, const char *name, const H5L_info_t *link, void *state);

static void list_group(hdf5_group *place, hid_t id) {
    const stored_array named = {.name = place->path};
    for (const hdf5_group *outer = place->parent; outer != NULL; outer = outer->parent) {
        if (outer->address == place->address) {
            list_unreadable(place->job, &named, "is a link back to a group that holds it");
            return;
        }
    }
    if (place->depth > MOST_DEPTH) {
        list_unreadable(place->job, &named, "lies deeper than the limit of 100 groups");
        return;
    }
    list_attributes(place, id);
    if (H5Literate(id, H5_INDEX_NAME, H5_ITER_NATIVE, NULL, visit_link, place) < 0) {
        list_failure(place->job, &named);
    }
}

static void list_object(hdf5_group *place, hid_t id) {
    H5O_info_t facts;
    if (id < 0 || H5Oget_info2(id, &facts, H5O_INFO_BASIC) < 0) {
        list_failure(place->job, &(stored_array){.name = place->path});
        return;
    }
    place->address = facts.addr;
    if (facts.type == H5O_TYPE_GROUP) {
        list_group(place, id);
    } else if (facts.type == H5O_TYPE_DATASET) {
        list_dataset(place, id);
    } else {
        list_attributes(place, id);
    }
}

static herr_t visit_link(hid_t group, const char *name, const H5L_info_t *link, void *state) {
    const hdf5_group *outer = state;
    hdf5_lister *job = outer->job;
    if (++*outer->paths > MOST_PATHS || job->pool->failed) {
        return 1;
    }
    const bool is_escaped = job->is_netcdf && text_starts_with(text_of(name), NOT_COORDINATES);
    hdf5_group place = {
        .job = job, .parent = outer, .depth = outer->depth + 1, .paths = outer->paths};
    place.path = arena_format(job->pool, "%s%s%s", outer->path.bytes, outer->depth > 0 ? "/" : "",
                              name + (is_escaped ? strlen(NOT_COORDINATES) : 0));
    const stored_array named = {.name = place.path};
    if (link->type != H5L_TYPE_HARD && link->type != H5L_TYPE_SOFT) {
        list_unreadable(job, &named, "is an external link, which is not followed");
        return 0;
    }
    const hid_t id = H5Oopen(group, name, job->links);
    if (id < 0 && link->type == H5L_TYPE_SOFT) {
        list_unreadable(job, &named, "is a link to nothing that this file holds");
        return 0;
    }
    list_object(&place, id);
    hdf5_close(id);
    return 0;
}

/* A soft link may lead through an external one. */
static herr_t refuse_link(const char *from_file, const char *from_group, const char *to_file,
                          const char *to_object,
                          unsigned *flags, /* NOLINT(readability-non-const-parameter) */
                          hid_t access, void *state) {
    (void)from_file;
    (void)from_group;
    (void)to_file;
    (void)to_object;
    (void)flags;
    (void)access;
    (void)state;
    return -1;
}

static bool list_root(hdf5_lister *job, shf_error *error) {
    const position at = {.file = job->source->shown};
    const text name = text_of(job->source->shown);
    size_t paths = 0;
    hdf5_group root = {.job = job, .path = text_of(""), .paths = &paths};
    job->links = H5Pcreate(H5P_LINK_ACCESS);
    if (H5Pset_elink_cb(job->links, refuse_link, NULL) < 0) {
        return fail_memory(error);
    }
    const hid_t id = H5Oopen(job->file, "/", job->links);
    job->is_netcdf = H5Aexists(id, "_NCProperties") > 0 || text_has_extension(name, ".nc") ||
                     text_has_extension(name, ".nc4");
    list_object(&root, id);
    hdf5_close(id);
    if (!job->pool->failed) {
        name_dimensions(job);
    }
    if (!arena_check(job->pool, error)) {
        return false;
    }
    const stored_array *last = job->out->count > 0 ? &job->out->arrays[job->out->count - 1] : NULL;
    if (last != NULL && last->name.length == 0 && last->unreadable != NULL) {
        return fail_input(error, at, "its root group %s; write or copy it again", last->unreadable);
    }
    return paths <= MOST_PATHS ||
           fail_input(error, at, "its groups and datasets pass the limit of 2^20 paths");
}

bool hdf5_list(const array_source *source, arena *pool, array_listing *out, shf_error *error) {
    *out = (array_listing){0};
    hdf5_lock();
    hdf5_lister job = {
        .source = source, .pool = pool, .out = out, .file = hdf5_open(source, error)};
    const bool ok = job.file >= 0 && list_root(&job, error);
    hdf5_close(job.links);
    hdf5_close(job.file);
    hdf5_unlock();
    name_table_clear(&job.scale_keys);
    free(job.scales);
    return ok;
}
