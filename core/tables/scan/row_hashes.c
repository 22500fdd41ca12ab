/* With no key, a row goes to its partition by a hash of all its values. */
#include "core/tables/key.h"
#include "core/tables/scan/scan.h"
#include "core/tables/summary.h"
#include "core/tables/whole_row.h"

enum {
    SAMPLED_ROWS = 4096
};

/* Counts the values that keep a column from being a key: blanks, and those seen before. */
static bool sample_column(scanner *self, size_t column, const uint64_t *hashes, shf_error *error) {
    const size_t known = self->sampled_values.count;
    const size_t count = self->rows.kept_count;
    for (size_t i = 0; i < count; i++) {
        const uint64_t value[] = {column, hashes[i]};
        uint32_t id = 0;
        if (self->cells[i].form != CELL_BLANK &&
            !name_table_add(&self->sampled_values, (text){(const char *)value, sizeof value}, &id,
                            error)) {
            return false;
        }
    }
    size_t distinct = self->sampled_values.count - known;
    return tally_add(&self->tallies, (tally_key){TALLY_SAMPLED_CELLS, column, 0}, count, error) &&
           tally_add(&self->tallies, (tally_key){TALLY_SAMPLED_REPEATS, column, 0},
                     count - distinct, error);
}

bool scanner_hash_rows(scanner *self, shf_error *error) {
    batch_of_rows *rows = &self->rows;
    const row_reading reading = {&self->shared->job->plan, &self->source->style, &rows->room};
    const size_t count = rows->kept_count;
    const bool samples = self->samples_chunk && self->row_count < SAMPLED_ROWS;
    uint64_t hashes[BATCH_ROWS];
    for (size_t i = 0; i < count; i++) {
        self->keys[i] = text_of("");
        self->hashes[i] = 0;
    }
    for (size_t k = 0; k < rows->view->slot_count; k++) {
        const view_slot *slot = &rows->view->slots[k];
        batch_read_column(rows, slot->term, &slot->reading, self->cells);
        if (!row_hash_cells(&reading, slot->column, self->cells, count, hashes, error)) {
            self->failed_term = slot->term;
            return false;
        }
        for (size_t i = 0; i < count; i++) {
            self->hashes[i] = hash_combine(self->hashes[i], hashes[i]);
        }
        if (samples && !sample_column(self, slot->column, hashes, error)) {
            return false;
        }
    }
    return true;
}
