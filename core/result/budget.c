#include "core/result/budget.h"

#include "core/result/deferred.h"

static const number HUNDRED = {.digits = 100};

bool mismatch_budget_parse(mismatch_budget *budget, text spelling, shf_error *error) {
    bool is_percentage = spelling.length > 0 && spelling.bytes[spelling.length - 1] == '%';
    number limit = {0};
    bool ok =
        number_parse(&limit, (text){spelling.bytes, spelling.length - is_percentage}, error) &&
        number_sign(&limit) >= 0 &&
        (is_percentage ? number_compare(&limit, &HUNDRED) <= 0 : number_is_integer(&limit));
    if (ok) {
        number_set(&budget->limit, &limit);
        budget->is_set = true;
        budget->is_percentage = is_percentage;
    }
    number_clear(&limit);
    return ok || fail_input(error, NOWHERE,
                            "\"%.*s\" is no limit on mismatches; give a whole number such as 10, "
                            "or a percentage up to 100 such as 0.5%%",
                            TEXT_ARG(spelling));
}

static bool is_within(const mismatch_budget *budget, uint64_t mismatches, uint64_t overlaps) {
    number spent = {0};
    number allowed = {0};
    number_set_uint64(&spent, mismatches);
    number_set_uint64(&allowed, budget->is_percentage ? overlaps : 1);
    number_multiply(&allowed, &allowed, &budget->limit);
    if (budget->is_percentage) {
        number_multiply(&spent, &spent, &HUNDRED);
    }
    bool within = number_compare(&spent, &allowed) <= 0;
    number_clear(&spent);
    number_clear(&allowed);
    return within;
}

bool mismatch_budget_apply(const mismatch_budget *budget, report *done, shf_error *error) {
    result *found = &done->found;
    if (!budget->is_set) {
        return true;
    }
    if (!report_fill(done, DEFERRED_SUMMARY, error)) {
        return false;
    }
    uint64_t mismatches = report_new_count(done, OBSTRUCTION_MISMATCH);
    bool within = result_obstructions(found) - done->accepted == mismatches &&
                  is_within(budget, mismatches, found->checked_overlaps);
    const datum *subjects = summary_subjects(datum_get(found->sections, "summary"));
    for (const datum *row = datum_first(subjects); row != NULL && within; row = row->next) {
        within = is_within(budget, summary_new_mismatches(row),
                           (uint64_t)datum_integer(datum_get(row, "checked_overlaps")));
    }
    buffer spelling = {0};
    number_write(&spelling, &budget->limit);
    buffer_add_string(&spelling, budget->is_percentage ? "%" : "");
    done->budget = arena_copy(&found->pool, buffer_text(&spelling)).bytes;
    done->within_budget = within;
    bool ok = buffer_check(&spelling, error) && arena_check(&found->pool, error);
    buffer_clear(&spelling);
    return ok;
}
