/* What the steps of one walk over all the documents share. */
#ifndef CORE_DOCUMENTS_STATE_H
#define CORE_DOCUMENTS_STATE_H

#include "core/documents/open.h"
#include "core/result/finding.h"

#define NO_HOLDER SIZE_MAX

/* A view that has something at a pointer. */
typedef struct document_holder {
    const json_node *node;
    size_t view;
    size_t next; /* the next view's holder of the same pointer, or NO_HOLDER */
} document_holder;

/* The holders of one pointer. */
typedef struct holder_chain {
    size_t first;
    size_t last;
} holder_chain;

/* The objects or lists at a pointer, while the walk is inside them. */
typedef struct container_level {
    size_t first;          /* the holder of the first; the others are those of the same sort */
    const list_rule *rule; /* NULL for objects */
    size_t pointer_length;
    size_t first_child; /* in `chains`, which holds one for each child */
    size_t child_count;
    size_t child;     /* the one in hand, from 0 */
    name_table steps; /* the children's names, as far as they were needed */
    bool has_advice;  /* whether `advice` has been worked out */
    buffer advice;
    struct container_level *outer;
} container_level;

typedef struct document_walk {
    const open_documents *opened;
    const document_set *documents;
    const tolerance *allowed;
    result *found;
    const size_t *preference; /* for each view: its place in --prefer, or NOT_PREFERRED */

    buffer pointer; /* of the place in hand */
    buffer scratch;
    container_level *level;   /* the innermost */
    document_holder *holders; /* both lists are stacks, with a run for each level */
    size_t holder_count;
    size_t holder_capacity;
    holder_chain *chains;
    size_t chain_count;
    size_t chain_capacity;

    uint64_t *ignore_uses; /* for each glob */
    uint64_t *rule_uses;
    uint64_t *missing_counts; /* for each view */
} document_walk;

/* Whether the walk goes into it. `rule` is that for lists at its pointer. */
static inline bool is_walked(const json_node *node, const list_rule *rule) {
    return json_type_of(node) == JSON_OBJECT ||
           (json_type_of(node) == JSON_LIST && rule->matching >= LIST_BY_INDEX);
}

static inline bool is_same_sort(const json_node *a, const json_node *b) {
    return json_type_of(a) == json_type_of(b) && json_same_tag(a, b);
}

/* The next holder whose value is of the same sort, or NO_HOLDER. */
static inline size_t next_of_sort(const document_walk *walk, size_t holder) {
    const json_node *node = walk->holders[holder].node;
    do {
        holder = walk->holders[holder].next;
    } while (holder != NO_HOLDER && !is_same_sort(node, walk->holders[holder].node));
    return holder;
}

static inline size_t first_holder_of(const document_walk *walk, const container_level *level,
                                     size_t child) {
    return walk->chains[level->first_child + child].first;
}

/* Findings and witnesses keep the order in which the walk meets them. It uses the scratch space. */
text walk_order(document_walk *walk, uint64_t turn);
void walk_add_place(const document_walk *walk, entry *item);
/* Adds the provenance of a node of a view's document. */
datum *walk_add_source(const document_walk *walk, entry *item, size_t view, const json_node *node);

#endif
