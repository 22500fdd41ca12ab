/* It recurses once for each level of objects, which the parser limits. */
#include "core/documents/merge.h"

#include "core/base/memory.h"
#include "core/base/plural.h"
#include "core/formats/json_write.h"

#include <inttypes.h>
#include <stdlib.h>

/* The holders of one name among the members of the objects at a pointer. */
typedef struct member_group {
    size_t first;
    size_t last;
} member_group;

typedef struct document_merger {
    document_walk *walk;
    const document_set *documents;
    uint64_t *ignored_places; /* for each pattern */
    member_group *groups;     /* of every object that the walk is in */
    size_t group_count;
    size_t group_capacity;
} document_merger;

static bool visit(document_merger *state, size_t first, size_t depth, buffer *out,
                  shf_error *error);

static text name_of(const document_merger *state, size_t group) {
    return json_text(json_name(state->walk->holders[state->groups[group].first].node));
}

/* Adds a holder to a group, or starts one if `group` is the next free one. */
static bool add_holder(document_merger *state, size_t group, size_t view, const json_node *node,
                       shf_error *error) {
    document_walk *walk = state->walk;
    if (!reserve(&walk->holders, &walk->holder_capacity, walk->holder_count + 1,
                 sizeof *walk->holders, error) ||
        !reserve(&state->groups, &state->group_capacity, group + 1, sizeof *state->groups, error)) {
        return false;
    }
    size_t added = walk->holder_count++;
    walk->holders[added] = (document_holder){node, view, NO_HOLDER};
    if (group == state->group_count) {
        state->groups[state->group_count++].first = added;
    } else {
        walk->holders[state->groups[group].last].next = added;
    }
    state->groups[group].last = added;
    return true;
}

/* The groups from `base` on are hashed only when members come in another order than before. */
static bool find_group(const document_merger *state, size_t base, name_table *names, text name,
                       size_t *group, shf_error *error) {
    if (*group < state->group_count && text_equal(name_of(state, *group), name)) {
        return true;
    }
    uint32_t id = 0;
    while (base + names->count < state->group_count) {
        if (!name_table_add(names, name_of(state, base + names->count), &id, error)) {
            return false;
        }
    }
    id = name_table_find(names, name);
    *group = id == NO_NAME ? state->group_count : base + id;
    return true;
}

static bool group_members(document_merger *state, size_t first, shf_error *error) {
    size_t base = state->group_count;
    name_table names = {0};
    bool ok = true;
    for (size_t i = first; ok && i != NO_HOLDER; i = state->walk->holders[i].next) {
        document_holder object = state->walk->holders[i];
        if (json_type_of(object.node) != JSON_OBJECT) {
            continue;
        }
        bool all_are_new = state->group_count == base;
        size_t group = base;
        for (const json_node *value = json_first(object.node); ok && value != NULL;
             value = json_next(value), group++) {
            text name = json_text(json_name(value));
            ok = (all_are_new || find_group(state, base, &names, name, &group, error)) &&
                 add_holder(state, group, object.view, value, error);
        }
    }
    name_table_clear(&names);
    return ok;
}

static void add_token(buffer *pointer, text name) {
    buffer_add_char(pointer, '/');
    size_t plain = 0;
    for (size_t i = 0; i < name.length; i++) {
        if (name.bytes[i] == '~' || name.bytes[i] == '/') {
            buffer_add_bytes(pointer, name.bytes + plain, i - plain);
            buffer_add_string(pointer, name.bytes[i] == '~' ? "~0" : "~1");
            plain = i + 1;
        }
    }
    buffer_add(pointer, text_after(name, plain));
}

static bool is_ignored(document_merger *state) {
    bool ignored = false;
    for (size_t i = 0; i < state->documents->ignored_count; i++) {
        if (text_matches_glob(buffer_text(&state->walk->pointer), state->documents->ignored[i])) {
            state->ignored_places[i]++;
            ignored = true;
        }
    }
    return ignored;
}

/* These accept a NULL `out`, when nothing is being written. */
static void write_mark(buffer *out, const char *mark) {
    if (out != NULL) {
        buffer_add_string(out, mark);
    }
}

static void write_line_start(buffer *out, size_t depth) {
    if (out != NULL) {
        buffer_format(out, "\n%*s", 2 * (int)depth, "");
    }
}

static void write_name(buffer *out, text name, size_t depth) {
    if (out != NULL) {
        write_line_start(out, depth);
        json_write_string(out, name);
        buffer_add_string(out, ": ");
    }
}

static bool visit_members(document_merger *state, size_t first, size_t depth, buffer *out,
                          shf_error *error) {
    document_walk *walk = state->walk;
    size_t group_base = state->group_count;
    size_t holder_base = walk->holder_count;
    size_t pointer_length = walk->pointer.length;
    bool ok = group_members(state, first, error);
    bool is_empty = true;
    write_mark(out, "{");
    for (size_t group = group_base; ok && group < state->group_count; group++) {
        add_token(&walk->pointer, name_of(state, group));
        ok = buffer_check(&walk->pointer, error);
        if (ok && !is_ignored(state)) {
            write_mark(out, is_empty ? "" : ",");
            write_name(out, name_of(state, group), depth + 1);
            is_empty = false;
            ok = visit(state, state->groups[group].first, depth + 1, out, error);
        }
        walk->pointer.length = pointer_length;
    }
    write_line_start(is_empty ? NULL : out, depth);
    write_mark(out, "}");
    state->group_count = group_base;
    walk->holder_count = holder_base;
    return ok;
}

static bool visit(document_merger *state, size_t first, size_t depth, buffer *out,
                  shf_error *error) {
    document_walk *walk = state->walk;
    size_t count = 0;
    size_t objects = 0;
    for (size_t i = first; i != NO_HOLDER; i = walk->holders[i].next, count++) {
        objects += json_type_of(walk->holders[i].node) == JSON_OBJECT;
    }
    size_t chosen = first;
    if (objects < count && count == 1) {
        walk->found->coverage[walk->holders[first].view].claims++;
    } else if (objects < count && !judge_overlap(walk, first, &chosen, error)) {
        return false;
    }
    if (out != NULL && json_type_of(walk->holders[chosen].node) != JSON_OBJECT) {
        json_write_compact(out, walk->holders[chosen].node);
        out = NULL;
    }
    return objects == 0 || visit_members(state, first, depth, out, error);
}

static bool warn_of_ignored(const document_merger *state, shf_error *error) {
    result *found = state->walk->found;
    bool ok = true;
    for (size_t i = 0; ok && i < state->documents->ignored_count; i++) {
        text glob = state->documents->ignored[i];
        uint64_t count = state->ignored_places[i];
        if (count > 0) {
            ok = result_warn(found, error, "ignored_pointers",
                             "The pattern \"%.*s\" left out %" PRIu64 " pointer%s.", TEXT_ARG(glob),
                             count, plural_ending(count));
        } else {
            ok = result_warn(found, error, "unused_ignore",
                             "The pattern \"%.*s\" left out nothing; a pointer starts with a "
                             "slash, and does not lead into a list.",
                             TEXT_ARG(glob));
        }
    }
    return ok;
}

bool documents_merge(document_walk *walk, buffer *merged, shf_error *error) {
    const open_documents *opened = walk->opened;
    document_merger state = {.walk = walk, .documents = opened->problem->body};
    state.ignored_places =
        allocate(state.documents->ignored_count, sizeof *state.ignored_places, error);
    bool ok = state.ignored_places != NULL;
    for (size_t view = 0; ok && view < opened->view_count; view++) {
        ok = add_holder(&state, 0, view, opened->views[view].root, error);
    }
    if (ok && is_ignored(&state)) {
        write_mark(merged, "{}");
    } else if (ok) {
        ok = visit(&state, 0, 0, merged, error);
    }
    write_mark(merged, "\n");
    ok = ok && buffer_check(&walk->scratch, error) && warn_of_ignored(&state, error);
    free(state.ignored_places);
    free(state.groups);
    free(walk->holders);
    buffer_clear(&walk->pointer);
    buffer_clear(&walk->scratch);
    return ok;
}
