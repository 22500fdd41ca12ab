/* Settings that apply to the arrays whose names match a glob. */
#ifndef CORE_ARRAYS_RULES_H
#define CORE_ARRAYS_RULES_H

#include "core/base/glob_set.h"
#include "core/compare/judge.h"
#include "core/formats/json.h"
#include "core/value/dtype.h"

typedef enum nodata_kind {
    NODATA_NONE,
    NODATA_NUMBER,
    NODATA_NAN
} nodata_kind;

typedef struct nodata_value {
    nodata_kind kind;
    number value;
} nodata_value;

/* The error has no position. */
bool nodata_parse(nodata_value *nodata, text spelling, shf_error *error);
/* The bits that stand for it in a type; false if no element of the type does. */
bool nodata_bits(const nodata_value *nodata, shf_dtype dtype, uint64_t *bits);

/* Each list uses only the fields that name it. */
typedef struct name_rule {
    const json_node *node; /* NULL unless a problem file states it */
    size_t serial;         /* among all the rules of a model */

    size_t axis;         /* "sharded" */
    text replacement;    /* "rename" */
    const int64_t *axes; /* "transpose" */
    size_t axis_count;
    bool has_tolerance; /* "arrays" */
    tolerance allowed;
    bool has_nodata;
    nodata_value nodata;
} name_rule;

/* A zeroed list is empty. */
typedef struct rule_list {
    glob_set globs;
    name_rule *rules; /* one for each glob */
    size_t capacity;
} rule_list;

/* An exact name wins, then the earlier glob. NULL if none matches. */
const name_rule *rule_for(const rule_list *list, text name);
text rule_glob(const rule_list *list, const name_rule *rule);
void rule_list_clear(rule_list *list);

/* What the views of one item of "views" do with their arrays, in this order. */
typedef struct view_rules {
    rule_list sharded;
    rule_list rename;
    rule_list transpose;
    struct view_rules *next;
} view_rules;

#endif
