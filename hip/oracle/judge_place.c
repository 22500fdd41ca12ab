#include "hip/oracle/judge_place.h"

#include "core/compare/judge.h"
#include "core/value/dtype_exact.h"

/* Whether the operands are all of one class, with no nodata, and identical if they must be. */
static bool are_alike(const box *shape, uint64_t place, element_class *common) {
    const batch *work = shape->work;
    uint64_t first = box_element(shape, 0, place);
    *common = element_classify(work->operands[0].dtype, first);
    for (size_t k = 0; k < work->operand_count; k++) {
        const operand *source = &work->operands[k];
        uint64_t bits = box_element(shape, k, place);
        bool nodata = source->has_nodata &&
                      pattern_matches(pattern_of_value(source->dtype, source->nodata_bits), bits);
        if (nodata || element_classify(source->dtype, bits) != *common ||
            (work->rule.by_bits && bits != first)) {
            return false;
        }
    }
    return true;
}

static bool judge_finite(const box *shape, uint64_t place, number *gap) {
    const batch *work = shape->work;
    number value = {0};
    number least = {0};
    number greatest = {0};
    tolerance allowed = {0};
    for (size_t k = 0; k < work->operand_count; k++) {
        element_to_number(&value, work->operands[k].dtype, box_element(shape, k, place));
        if (k == 0 || number_compare(&value, &least) < 0) {
            number_set(&least, &value);
        }
        if (k == 0 || number_compare(&value, &greatest) > 0) {
            number_set(&greatest, &value);
        }
    }
    number_set_double(&allowed.absolute, work->rule.absolute);
    number_set_double(&allowed.relative, work->rule.relative);
    bool agree = judge_spread(&(spread){&least, &greatest, work->operand_count}, &allowed, gap);
    tolerance_clear(&allowed);
    number_clear(&value);
    number_clear(&least);
    number_clear(&greatest);
    return agree;
}

void rule_on_place(const box *shape, uint64_t place, ruling *out) {
    element_class common = ELEMENT_FINITE;
    number_clear(&out->gap);
    bool alike = are_alike(shape, place, &common);
    out->all_nan = alike && common == ELEMENT_NAN;
    out->may_clear = alike && (common != ELEMENT_FINITE || judge_finite(shape, place, &out->gap));
}
