/* It recurses once for each level of a document, which the parsers limit. */
#include "core/documents/walk.h"

#include "core/base/cancel.h"
#include "core/base/memory.h"
#include "core/base/plural.h"
#include "core/documents/children.h"
#include "core/documents/lists.h"
#include "core/documents/missing.h"
#include "core/documents/overlap.h"
#include "core/documents/summary.h"

#include <inttypes.h>
#include <stdlib.h>

static bool visit(document_walk *walk, size_t first, json_builder *out, shf_error *error);

static bool is_ignored(document_walk *walk) {
    return glob_set_count_uses(&walk->documents->ignored, buffer_text(&walk->pointer),
                               walk->ignore_uses);
}

/* A member's name, or a null for each ignored item before this one, so that it keeps its index. */
static bool begin_child(const container_level *level, const json_node *child, size_t written,
                        json_builder *out, shf_error *error) {
    if (level->rule == NULL) {
        return json_build_copy(out, json_name(child), error);
    }
    bool ok = true;
    for (; ok && level->rule->matching == LIST_BY_INDEX && written < level->child; written++) {
        ok = json_build_add(out, (json_piece){.type = JSON_NULL, .spelling = text_of("null")},
                            error);
    }
    return ok;
}

static bool visit_each_child(document_walk *walk, container_level *level, json_builder *out,
                             shf_error *error) {
    missing_counter lacks = missing_begin(walk);
    size_t written = 0;
    bool ok = true;
    for (; ok && level->child < level->child_count; level->child++) {
        size_t first = first_holder_of(walk, level, level->child);
        const json_node *child = walk->holders[first].node;
        walk->pointer.length = level->pointer_length;
        children_add_step(walk, level);
        if (!buffer_check(&walk->pointer, error)) {
            return false;
        }
        if (!is_ignored(walk)) {
            ok = missing_report(walk, &lacks, first, error) &&
                 (out == NULL || begin_child(level, child, written, out, error)) &&
                 visit(walk, first, out, error);
            written = level->child + 1;
        } else if (out != NULL && list_key_lies_in(walk, first)) {
            /* Without its key, the merged item would match none of those that it came from. */
            ok = begin_child(level, child, written, out, error) &&
                 json_build_copy(out, child, error);
        }
    }
    walk->pointer.length = level->pointer_length;
    missing_end(walk, &lacks);
    return ok;
}

/* Goes into the value of `first`, together with the later values of its sort. */
static bool visit_children(document_walk *walk, size_t first, const list_rule *rule,
                           json_builder *out, shf_error *error) {
    const json_node *node = walk->holders[first].node;
    size_t holder_count = walk->holder_count;
    container_level level = {.first = first,
                             .rule = json_type_of(node) == JSON_LIST ? rule : NULL,
                             .pointer_length = walk->pointer.length,
                             .first_child = walk->chain_count,
                             .outer = walk->level};
    walk->level = &level;
    bool ok = children_match(walk, &level, error) &&
              (out == NULL || json_build_add(out, json_piece_of(node), error)) &&
              visit_each_child(walk, &level, out, error) &&
              (out == NULL || json_build_close(out, error));
    name_table_clear(&level.steps);
    buffer_clear(&level.advice);
    walk->level = level.outer;
    walk->chain_count = level.first_child;
    walk->holder_count = holder_count;
    return ok;
}

static bool is_first_of_sort(const document_walk *walk, size_t first, size_t holder) {
    while (!is_same_sort(walk->holders[first].node, walk->holders[holder].node)) {
        first = walk->holders[first].next;
    }
    return first == holder;
}

static bool visit(document_walk *walk, size_t first, json_builder *out, shf_error *error) {
    if (!cancel_check(error)) {
        return false;
    }
    const list_rule *rule = list_rule_at(walk, first);
    const json_node *node = walk->holders[first].node;
    bool has_claims = !is_walked(node, rule);
    for (size_t i = walk->holders[first].next; !has_claims && i != NO_HOLDER;
         i = walk->holders[i].next) {
        has_claims = !is_same_sort(node, walk->holders[i].node);
    }
    if (!has_claims) {
        return visit_children(walk, first, rule, out, error);
    }
    size_t chosen = first;
    if (walk->holders[first].next == NO_HOLDER) {
        walk->found->coverage[walk->holders[first].view].claims++;
    } else if (!judge_overlap(walk, first, rule, &chosen, error)) {
        return false;
    }
    const json_node *winner = walk->holders[chosen].node;
    bool ok = out == NULL || is_walked(winner, rule) || json_build_copy(out, winner, error);
    for (size_t i = first; ok && i != NO_HOLDER; i = walk->holders[i].next) {
        node = walk->holders[i].node;
        if (is_walked(node, rule) && is_first_of_sort(walk, first, i)) {
            ok = visit_children(walk, i, rule, is_same_sort(node, winner) ? out : NULL, error);
        }
    }
    return ok;
}

static bool warn_of_globs(const document_walk *walk, shf_error *error) {
    const document_set *documents = walk->documents;
    result *found = walk->found;
    bool ok = true;
    for (size_t i = 0; ok && i < documents->ignored.count; i++) {
        text glob = glob_set_text(&documents->ignored, i);
        uint64_t count = walk->ignore_uses[i];
        if (count > 0) {
            ok = result_warn(found, error, "ignored_pointers",
                             "The pattern \"%.*s\" left out %" PRIu64 " pointer%s.", TEXT_ARG(glob),
                             count, plural_ending(count));
        } else {
            ok = result_warn(found, error, "unused_ignore",
                             "The pattern \"%.*s\" left out nothing; a pointer starts with a "
                             "slash, and does not lead into a list%s.",
                             TEXT_ARG(glob),
                             walk->opened->problem->lists_by_order ? " that is one value" : "");
        }
    }
    for (size_t i = 0; ok && i < documents->list_globs.count; i++) {
        bool has_key = documents->list_rules[i].matching == LIST_BY_KEY;
        /* A rule for every list, such as `migrate` writes, is no slip where there are none. */
        text glob = glob_set_text(&documents->list_globs, i);
        ok = walk->rule_uses[i] > 0 || (!has_key && (text_is(glob, "*") || text_is(glob, "**"))) ||
             result_warn(found, error, "unused_list_rule",
                         "The rule for lists at \"%.*s\" applied to none%s.", TEXT_ARG(glob),
                         has_key ? "; every item of a list must have the key" : "");
    }
    return ok;
}

static bool visit_roots(document_walk *walk, json_builder *merged, shf_error *error) {
    const open_documents *opened = walk->opened;
    uint64_t filled = 0;
    for (size_t view = 0; view < opened->view_count; view++) {
        const json_node *root = opened->views[view].root;
        filled += !json_is_container(root) || json_first(root) != NULL;
        if (!children_add_holder(walk, 0, view, root, error)) {
            return false;
        }
    }
    if (!waiver_count_contents(opened->problem, walk->found, filled, error)) {
        return false;
    }
    if (!is_ignored(walk)) {
        return visit(walk, 0, merged, error);
    }
    return merged == NULL || (json_build_add(merged, (json_piece){.type = JSON_OBJECT}, error) &&
                              json_build_close(merged, error));
}

bool documents_walk(document_walk *walk, json_builder *merged, shf_error *error) {
    walk->ignore_uses = allocate(walk->documents->ignored.count, sizeof(uint64_t), error);
    walk->rule_uses = allocate(walk->documents->list_globs.count, sizeof(uint64_t), error);
    walk->missing_counts = allocate(walk->opened->view_count, sizeof(uint64_t), error);
    bool ok = walk->ignore_uses != NULL && walk->rule_uses != NULL &&
              walk->missing_counts != NULL && visit_roots(walk, merged, error) &&
              buffer_check(&walk->scratch, error) && warn_of_globs(walk, error);
    for (size_t view = 0; ok && view < walk->opened->view_count; view++) {
        ok = tally_add(&walk->found->tallies, (tally_key){TALLY_MISSING_FIELDS, view, 0},
                       walk->missing_counts[view], error);
    }
    free(walk->missing_counts);
    free(walk->ignore_uses);
    free(walk->rule_uses);
    free(walk->chains);
    free(walk->holders);
    buffer_clear(&walk->pointer);
    buffer_clear(&walk->scratch);
    return ok;
}
