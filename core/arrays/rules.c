#include "core/arrays/rules.h"

#include "core/value/dtype_exact.h"

#include <stdlib.h>
#include <strings.h>

bool nodata_parse(nodata_value *nodata, text spelling, shf_error *error) {
    const bool is_nan = spelling.length == 3 && strncasecmp(spelling.bytes, "nan", 3) == 0;
    nodata->kind = is_nan ? NODATA_NAN : NODATA_NUMBER;
    return is_nan || number_parse(&nodata->value, spelling, error);
}

bool nodata_bits(const nodata_value *nodata, shf_dtype dtype, uint64_t *bits) {
    if (nodata->kind == NODATA_NAN) {
        return element_of_class(dtype, ELEMENT_NAN, bits);
    }
    return nodata->kind == NODATA_NUMBER && element_round(dtype, &nodata->value, bits);
}

const name_rule *rule_for(const rule_list *list, text name) {
    const uint32_t found = glob_set_find(&list->globs, name);
    return found == NO_GLOB ? NULL : &list->rules[found];
}

text rule_glob(const rule_list *list, const name_rule *rule) {
    return glob_set_text(&list->globs, (size_t)(rule - list->rules));
}

void rule_list_clear(rule_list *list) {
    for (size_t i = 0; i < list->globs.count; i++) {
        tolerance_clear(&list->rules[i].allowed);
        number_clear(&list->rules[i].nodata.value);
    }
    free(list->rules);
    glob_set_clear(&list->globs);
}
