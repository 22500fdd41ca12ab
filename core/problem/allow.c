#include "core/problem/allow.h"

#include "core/base/hash.h"
#include "core/base/order.h"
#include "core/base/suggest.h"
#include "core/formats/json_fields.h"
#include "core/problem/problem.h"
#include "core/result/result.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    /* Far above the topics of any kind. Parts store them. */
    TOPIC_WAIVER_USES = 1 << 30,
    TOPIC_CONTENTS,
    /* Each slot keeps the least example that hashes to it, which bounds the tallies. */
    EXAMPLE_SLOTS = 4096,
    QUOTED_EXAMPLES = 10
};

typedef struct waiver_rule {
    const char *word;
    const char *counted; /* what its warning counts */
    const char *hint;
} waiver_rule;

#define RULE(word, counted, intent, unchecked)                                                     \
    { word, counted, "If " intent ", set \"allow\": [\"" word "\"]; " unchecked "." }

static const waiver_rule RULES[WAIVER_COUNT] = {
    [ALLOW_MISSING_COLUMNS] =
        RULE("missing_columns", "Columns that a view lacks", "views may differ in their columns",
             "a column that is lost or renamed would then go unchecked"),
    [ALLOW_MISSING_FIELDS] = RULE("missing_fields", "Fields that a document lacks",
                                  "documents may differ in their fields",
                                  "a field that is lost or misspelt would then go unchecked"),
    [ALLOW_UNCOMPARED_ARRAYS] =
        RULE("uncompared_arrays", "Arrays of which no element was compared",
             "arrays may overlap nothing", "every value of such an array would then go unchecked"),
    [ALLOW_DTYPE_CHANGES] =
        RULE("dtype_changes", "Arrays or columns whose views differ in type", "types may differ",
             "values would still be compared, but a cast would go unchecked"),
    [ALLOW_ONE_SIDED_NODATA] =
        RULE("one_sided_nodata", "Places where one view has nodata and another a value",
             "a view may have nodata where another has a value",
             "values that turned into nodata would then go unchecked"),
    [ALLOW_EMPTY_AS_BLANK] =
        RULE("empty_as_blank", "Cells of empty text that were read as blank",
             "empty text means the same as null",
             "a null that became empty text, or the reverse, would then go unchecked"),
    [ALLOW_CODE_SPELLINGS] =
        RULE("code_spellings", "Cells such as +4412 or 12E3 that were read as numbers",
             "cells such as +4412 and 12E3 are numbers",
             "a code that a spreadsheet turned into a number would then go unchecked"),
    [ALLOW_BLANK_TERMS] =
        RULE("blank_terms", "Rows in which a blank term made a sum blank",
             "a blank term should make the sum blank", "the other term would then go unchecked"),
    [ALLOW_UNNAMED_COLUMNS] =
        RULE("unnamed_columns", "Columns with an empty header that were left out",
             "columns with no header do not matter", "their cells would then go unchecked"),
    [ALLOW_REPEATED_KEYS] =
        RULE("repeated_keys", "Repeated keys whose rows were compared as a multiset",
             "a key may name several rows",
             "a row that every view repeats by mistake would then go unchecked"),
    [ALLOW_EMPTY] = RULE("empty", "Views with no rows or elements", "all views may be empty",
                         "exports that all came out empty would then go unchecked"),
};

const char *waiver_word(waiver rule) {
    return RULES[rule].word;
}

const char *waiver_hint(waiver rule) {
    return RULES[rule].hint;
}

bool waivers_add(waiver_set *waived, text word, shf_error *error) {
    const char *words[WAIVER_COUNT + 1] = {0};
    for (size_t rule = 0; rule < WAIVER_COUNT; rule++) {
        words[rule] = RULES[rule].word;
    }
    size_t chosen = 0;
    if (!choose_word(word, words, "rule to allow", NOWHERE, &chosen, error)) {
        return false;
    }
    *waived |= 1U << chosen;
    return true;
}

static bool read_words(const json_document *document, const json_node *node, waiver_set permitted,
                       waiver_set *waived, shf_error *error) {
    if (node == NULL) {
        return true;
    }
    if (!json_expect(document, node, JSON_LIST, "allow", error)) {
        return false;
    }
    for (const json_node *item = json_first(node); item != NULL; item = json_next(item)) {
        waiver_set named = 0;
        if (!json_expect(document, item, JSON_STRING, "a rule to allow", error)) {
            return false;
        }
        if (!waivers_add(&named, json_text(item), error)) {
            return json_locate_error(document, item, error);
        }
        if ((named & permitted) == 0) {
            return fail_input(error, json_position(document, item),
                              "a view may allow only missing_columns and missing_fields; allow "
                              "%.*s for the whole problem",
                              TEXT_ARG(json_text(item)));
        }
        *waived |= named;
    }
    return true;
}

bool waivers_read(const json_document *document, const json_node *node, waiver_set *waived,
                  shf_error *error) {
    return read_words(document, node, UINT32_MAX, waived, error);
}

bool waivers_read_for_view(const json_document *document, const json_node *node, waiver_set *waived,
                           shf_error *error) {
    const waiver_set permitted = 1U << ALLOW_MISSING_COLUMNS | 1U << ALLOW_MISSING_FIELDS;
    return read_words(document, node, permitted, waived, error);
}

bool waiver_count(result *found, waiver rule, uint64_t uses, text example, shf_error *error) {
    if (uses == 0) {
        return true;
    }
    tally_key key = {TOPIC_WAIVER_USES, rule, hash_text(example) % EXAMPLE_SLOTS};
    tally *figure = tally_at(&found->tallies, key, error);
    if (figure == NULL) {
        return false;
    }
    figure->count += uses;
    return tally_offer_example(figure, example, error);
}

bool waiver_count_contents(const shf_problem *problem, result *found, uint64_t items,
                           shf_error *error) {
    return !allows(problem->waived, ALLOW_EMPTY) ||
           tally_add(&found->tallies, (tally_key){.topic = TOPIC_CONTENTS}, items, error);
}

static bool excuse_empty_views(result *found, shf_error *error) {
    const tally *contents = tally_find(&found->tallies, (tally_key){.topic = TOPIC_CONTENTS});
    if (contents == NULL || contents->count > 0) {
        return true;
    }
    for (size_t view = 0; view < found->view_count; view++) {
        found->coverage[view].met = true;
        result_link_views(found, 0, view);
    }
    return waiver_count(found, ALLOW_EMPTY, found->view_count, text_of(""), error);
}

/* Keeps the first few in byte order. `first` has room for one more than that. */
static void keep_example(text *first, size_t *count, text example) {
    first[*count] = example;
    qsort(first, *count + 1, sizeof *first, compare_texts);
    *count = smaller(*count + 1, QUOTED_EXAMPLES);
}

static bool warn_of_uses(result *found, waiver rule, shf_error *error) {
    text examples[QUOTED_EXAMPLES + 1];
    size_t count = 0;
    uint64_t uses = 0;
    for (size_t i = 0; i < found->tallies.count; i++) {
        const tally *figure = &found->tallies.tallies[i];
        if (figure->key.topic != TOPIC_WAIVER_USES || figure->key.subject != rule) {
            continue;
        }
        uses += figure->count;
        if (figure->example.length > 0) {
            keep_example(examples, &count, buffer_text(&figure->example));
        }
    }
    if (uses == 0) {
        return true;
    }
    buffer quoted = {0};
    for (size_t i = 0; i < count; i++) {
        const char *opening = uses == count ? ", namely " : ", such as ";
        buffer_format(&quoted, "%s%.*s", i == 0 ? opening : ", ", TEXT_ARG(examples[i]));
    }
    bool ok = buffer_check(&quoted, error) &&
              result_warn(found, error, RULES[rule].word, "%s (allowed as %s): %" PRIu64 "%s.",
                          RULES[rule].counted, RULES[rule].word, uses, buffer_string(&quoted));
    buffer_clear(&quoted);
    return ok;
}

bool waivers_conclude(result *found, shf_error *error) {
    bool ok = excuse_empty_views(found, error);
    const bool has_uses = tally_topic_count(&found->tallies, TOPIC_WAIVER_USES) > 0;
    for (waiver rule = 0; ok && has_uses && rule < WAIVER_COUNT; rule++) {
        ok = warn_of_uses(found, rule, error);
    }
    return ok;
}
