#include "core/result/datum_wire.h"

enum {
    DEEPEST = 16
};

void datum_put(buffer *out, const datum *value) {
    wire_put_integer(out, value->type);
    if (value->type == SHF_FIELD_BOOL) {
        wire_put_integer(out, value->truth);
    } else if (value->type == SHF_FIELD_NUMBER || value->type == SHF_FIELD_TEXT) {
        wire_put_text(out, value->spelling);
    } else if (value->type != SHF_FIELD_NULL) {
        wire_put_integer(out, datum_count(value));
        for (const datum *item = value->first; item != NULL; item = item->next) {
            if (value->type == SHF_FIELD_RECORD) {
                wire_put_text(out, text_of(item->name));
            }
            datum_put(out, item);
        }
    }
}

static datum *take_value(wire_reader *in, arena *pool, size_t depth) {
    uint64_t type = wire_get_integer(in);
    in->damaged |= type > SHF_FIELD_RECORD || depth > DEEPEST;
    datum *value = in->damaged ? NULL : arena_allocate(pool, 1, sizeof *value);
    if (value == NULL) {
        return NULL;
    }
    value->type = (shf_field_type)type;
    if (type == SHF_FIELD_BOOL) {
        value->truth = wire_get_integer(in) != 0;
    } else if (type == SHF_FIELD_NUMBER || type == SHF_FIELD_TEXT) {
        value->spelling = arena_copy(pool, wire_get_text(in));
        /* Writers copy a number's digits without escaping them. */
        in->damaged |= type == SHF_FIELD_NUMBER &&
                       strspn(value->spelling.bytes, "+-.0123456789eE") != value->spelling.length;
    } else if (type != SHF_FIELD_NULL) {
        for (size_t left = wire_get_count(in); left > 0 && !in->damaged && !pool->failed; left--) {
            const char *name = NULL;
            if (type == SHF_FIELD_RECORD) {
                name = arena_copy(pool, wire_get_text(in)).bytes;
            }
            datum_attach(value, name, take_value(in, pool, depth + 1));
        }
    }
    return value;
}

datum *datum_take(wire_reader *in, arena *pool, shf_field_type type) {
    datum *value = take_value(in, pool, 0);
    in->damaged |= value != NULL && value->type != type;
    return in->damaged ? NULL : value;
}
