#include "core/tables/scan/total.h"

/* In place of a scale. */
enum {
    SPELLED_OUT = NUMBER_MAX_SCALE + 1
};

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
    ok = ok && (count == 0 || total_add(running, word, &amount, count, error));
    number_clear(&amount);
    return ok;
}

cell total_to_cell(total *running, const view_slot *slot, uint64_t rows, workspace *room) {
    cell_value value = {.type = VALUE_NUMBER, .amount = running->amount};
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
