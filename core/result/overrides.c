#include "core/result/overrides.h"

bool override_begin(override_log *settled, const result *found, entry *item) {
    if (settled->count++ >= found->findings.limit) {
        return false;
    }
    *item = (entry){0};
    item->record = datum_new_record(&item->pool);
    return true;
}

bool override_keep(override_log *settled, result *found, entry *item, shf_error *error) {
    bool ok = arena_check(&item->pool, error);
    if (settled->listed == NULL) {
        settled->listed = datum_add_list(&found->pool, found->sections, "overridden");
    }
    if (ok) {
        datum_add_copy(&found->pool, settled->listed, NULL, item->record);
    }
    arena_clear(&item->pool);
    return ok && arena_check(&found->pool, error);
}

bool overrides_conclude(const override_log *settled, result *found, shf_error *error) {
    if (settled->count > 0) {
        if (settled->listed == NULL) {
            datum_add_list(&found->pool, found->sections, "overridden");
        }
        datum_add_count(&found->pool, found->sections, "overridden_count", settled->count);
    }
    return arena_check(&found->pool, error);
}
