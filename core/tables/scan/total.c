#include "core/tables/scan/total.h"

/* In place of a scale. */
enum {
    SPELLED_OUT = NUMBER_MAX_SCALE + 1
};

static currency currency_in(uint64_t count) {
    return (currency)(count >> TOTAL_COUNT_BITS);
}

static uint64_t cells_in(uint64_t count) {
    return count & (UINT64_MAX >> CURRENCY_BITS);
}

void total_add_currency(total *running, currency unit) {
    uint64_t common = currency_meet(currency_in(running->count), unit);
    running->count = cells_in(running->count) | common << TOTAL_COUNT_BITS;
}

void total_pack(buffer *out, const total *running, workspace *room) {
    wire_put_integer(out, running->count);
    if (running->amount.is_big) {
        number_write(workspace_begin(room), &running->amount);
        wire_put_integer(out, SPELLED_OUT);
        wire_put_text(out, workspace_keep(room));
    } else {
        wire_put_integer(out, (uint64_t)running->amount.scale);
        wire_put_integer(out, (uint64_t)running->amount.digits);
    }
}

bool total_add_packed(total *running, rollup_word word, wire_reader *in, shf_error *error) {
    uint64_t count = wire_get_integer(in);
    uint64_t scale = wire_get_integer(in);
    number amount = {0};
    bool ok = true;
    if (scale == SPELLED_OUT) {
        ok = number_parse(&amount, wire_get_text(in), error);
    } else {
        amount = number_decimal((int64_t)wire_get_integer(in), (int32_t)scale);
    }
    ok = ok && (count == 0 || total_add(running, word, &amount, cells_in(count), error));
    number_clear(&amount);
    if (ok && currency_in(count) != NO_CURRENCY) {
        total_add_currency(running, currency_in(count));
        return currency_in(running->count) != MIXED_CURRENCIES ||
               fail_input(error, NOWHERE,
                          "the rows of this key are in different currencies, so they have no %s; "
                          "\"define\" a column for the currency and add it to \"key\"",
                          ROLLUP_NAMES[word]);
    }
    return ok;
}

cell total_to_cell(total *running, const view_slot *slot, uint64_t rows, workspace *room) {
    cell_value value = {.type = VALUE_NUMBER, .amount = running->amount};
    value.unit =
        currency_in(running->count) == MIXED_CURRENCIES ? NO_CURRENCY : currency_in(running->count);
    running->count = cells_in(running->count);
    number count = number_decimal((int64_t)running->count, 0);
    bool unknown = slot->reading.blank_is_unknown && running->count < rows;
    running->amount = number_decimal(0, 0);
    if (slot->word == ROLLUP_COUNT) {
        number_set(&value.amount, &count);
    } else if (running->count == 0 || unknown) {
        value.type = VALUE_BLANK;
    } else if (slot->word == ROLLUP_MEAN) {
        number_divide(&value.amount, &value.amount, &count);
    }
    text spelling = cell_value_spell(&slot->reading, &value, room);
    number_clear(&value.amount);
    return (cell){spelling.bytes, (uint32_t)spelling.length,
                  value.type == VALUE_BLANK ? CELL_BLANK : CELL_COMPUTED};
}
