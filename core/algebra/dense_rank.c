/*
 * Rows arrive one by one, still sparse, at a basis in reduced echelon form. The basis stores only
 * the columns that have no pivot, so a row costs less and less as the rank is approached.
 */
#include "core/algebra/dense_rank.h"

#include "core/base/cancel.h"
#include "core/base/memory.h"
#include "core/base/order.h"

#include <stdlib.h>

enum {
    LEAST_FILL = 1024,
    /* About this many dense entries are updated in the time of one sparse entry. */
    DENSE_SPEED = 48,
    /* Rows are padded to whole blocks, which compilers turn into vector instructions. */
    BLOCK = 8
};

typedef struct echelon {
    uint32_t prime;
    size_t stride;
    size_t rank;
    size_t free_count;
    /* Row i has its pivot in slot `column_count` - 1 - i. Its entries are not reduced modulo p. */
    uint32_t *basis;
    size_t column_count;
    uint32_t *slot_of;   /* for each column of the work matrix; free slots come first */
    uint32_t *column_in; /* for each free slot */
    uint64_t *sums;      /* the row in hand */
    uint32_t *residues;  /* the same, reduced */
} echelon;

static size_t padded(size_t count) {
    return (count + BLOCK - 1) / BLOCK * BLOCK;
}

bool dense_rank_pays(const elimination *work, uint64_t fill) {
    if (fill < LEAST_FILL) {
        return false;
    }
    const algebra *setting = &work->table.setting;
    const number *modulus = &setting->numbers->modulus;
    /* A queue lacks the line that was taken from it for the next pivot. */
    uint64_t columns = work->columns.waiting + 1;
    uint64_t rows = work->rows.waiting + 1;
    uint64_t most_pivots = smaller(rows, columns);
    uint64_t entries = most_pivots * padded(columns);
    if (setting->numbers->kind != RING_RESIDUES || modulus->is_big ||
        modulus->digits > UINT16_MAX || entries / DENSE_SPEED > fill) {
        return false;
    }
    /* Each pivot adds less than p^2 to an entry of the basis. */
    uint64_t greatest = (most_pivots + 1) * (uint64_t)(modulus->digits * modulus->digits);
    return greatest <= UINT32_MAX &&
           work->table.bytes + entries * sizeof(uint32_t) <= setting->budget;
}

static bool echelon_init(echelon *form, const work_matrix *table, shf_error *error) {
    *form = (echelon){.prime = (uint32_t)table->setting.numbers->modulus.digits};
    form->slot_of = allocate(table->column_count, sizeof *form->slot_of, error);
    form->column_in = allocate(table->column_count, sizeof *form->column_in, error);
    if (form->slot_of == NULL || form->column_in == NULL) {
        return false;
    }
    for (uint32_t column = 0; column < table->column_count; column++) {
        if (table->columns[column].live > 0) {
            form->slot_of[column] = (uint32_t)form->column_count;
            form->column_in[form->column_count++] = column;
        }
    }
    size_t rows = 0;
    for (size_t row = 0; row < table->row_count && rows < form->column_count; row++) {
        rows += !table->rows[row].retired && table->rows[row].live > 0;
    }
    form->free_count = form->column_count;
    form->stride = padded(form->column_count);
    form->basis = allocate(rows * form->stride, sizeof *form->basis, error);
    form->sums = allocate(form->stride, sizeof *form->sums, error);
    form->residues = allocate(form->stride, sizeof *form->residues, error);
    return form->basis != NULL && form->sums != NULL && form->residues != NULL;
}

static void echelon_clear(echelon *form) {
    free(form->basis);
    free(form->slot_of);
    free(form->column_in);
    free(form->sums);
    free(form->residues);
}

static void add_wide(uint64_t *restrict sums, uint32_t factor, const uint32_t *restrict terms,
                     size_t count) {
    for (size_t start = 0; start < count; start += BLOCK) {
        for (size_t i = 0; i < BLOCK; i++) {
            sums[start + i] += (uint64_t)factor * terms[start + i];
        }
    }
}

static void add_narrow(uint32_t *restrict sums, uint32_t factor, const uint32_t *restrict terms,
                       size_t count) {
    for (size_t start = 0; start < count; start += BLOCK) {
        for (size_t i = 0; i < BLOCK; i++) {
            sums[start + i] += factor * terms[start + i];
        }
    }
}

/* Leaves in `residues` what the basis does not cancel. Gives a slot that is not 0, if any is. */
static bool reduce_row(echelon *form, const work_matrix_row *row, size_t *lead) {
    memset(form->sums, 0, padded(form->free_count) * sizeof *form->sums);
    for (size_t i = 0; i < row->length; i++) {
        int64_t written = row->entries[i].value.digits;
        if (written == 0) {
            continue;
        }
        uint32_t value = (uint32_t)(written < 0 ? written + form->prime : written);
        size_t slot = form->slot_of[row->entries[i].column];
        if (slot < form->free_count) {
            form->sums[slot] += value;
        } else {
            const uint32_t *terms = form->basis + (form->column_count - 1 - slot) * form->stride;
            add_wide(form->sums, form->prime - value, terms, form->free_count);
        }
    }
    bool is_new = false;
    for (size_t slot = 0; slot < form->free_count; slot++) {
        form->residues[slot] = (uint32_t)(form->sums[slot] % form->prime);
        if (form->residues[slot] != 0) {
            *lead = slot;
            is_new = true;
        }
    }
    return is_new;
}

/* Makes `residues` a row of the basis. Its pivot's column changes slots with the last free one. */
static void extend_basis(echelon *form, size_t lead) {
    uint32_t inverse = integer_word_inverse(form->residues[lead], form->prime);
    size_t last = --form->free_count;
    uint32_t column = form->column_in[lead];
    form->column_in[lead] = form->column_in[last];
    form->slot_of[form->column_in[lead]] = (uint32_t)lead;
    form->slot_of[column] = (uint32_t)last;
    form->residues[lead] = form->residues[last];

    uint32_t *added = form->basis + form->rank++ * form->stride;
    for (size_t slot = 0; slot < last; slot++) {
        added[slot] = form->residues[slot] * inverse % form->prime;
    }
    for (uint32_t *row = form->basis; row < added; row += form->stride) {
        uint32_t value = row[lead] % form->prime;
        row[lead] = row[last];
        if (value != 0) {
            add_narrow(row, form->prime - value, added, last);
        }
    }
}

bool dense_rank_finish(elimination *work, shf_error *error) {
    work_matrix *table = &work->table;
    echelon form;
    bool ok = echelon_init(&form, table, error);
    for (uint32_t index = 0; ok && form.free_count > 0 && index < table->row_count; index++) {
        const work_matrix_row *row = &table->rows[index];
        if (row->retired || row->live == 0) {
            continue;
        }
        size_t touched = row->live;
        size_t lead = 0;
        if (reduce_row(&form, row, &lead)) {
            work->pivots[work->pivot_count++] = (pivot){index, form.column_in[lead]};
            extend_basis(&form, lead);
            touched += form.rank;
        }
        table->steps += touched * form.free_count / DENSE_SPEED;
        ok = cancel_check(error) && algebra_check_steps(&table->setting, table->steps, error);
    }
    echelon_clear(&form);
    return ok;
}
