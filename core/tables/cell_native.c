#include "core/tables/cell_native.h"

#include "core/value/calendar.h"
#include "core/value/dtype.h"
#include "core/value/shortest.h"

#include <inttypes.h>
#include <math.h>

enum {
    FIRST_DAY = -719528, /* 0000-01-01 */
    LAST_DAY = 2932896,  /* 9999-12-31 */
    DAYS_IN_CYCLE = 146097,
    YEARS_IN_CYCLE = 400
};

static shf_dtype width_of(cell item) {
    if (item.length == sizeof(double)) {
        return SHF_FLOAT64;
    }
    return item.length == sizeof(float) ? SHF_FLOAT32 : SHF_FLOAT16;
}

static double float_in(cell item) {
    return element_to_double(width_of(item), load_short(item.bytes, item.length));
}

/* The quotient rounds down, so that what is left is never negative. */
static int64_t take_whole(int64_t *count, int64_t unit) {
    const int64_t whole = *count / unit - (*count % unit < 0);
    *count = (*count % unit + unit) % unit;
    return whole;
}

typedef struct clock_reading {
    int64_t day;
    int64_t second;
    int64_t fraction; /* in the count's own unit */
} clock_reading;

static clock_reading clock_in(cell item) {
    const number count = count_in(item);
    if (item.form == CELL_DAY) {
        return (clock_reading){.day = count.digits};
    }
    clock_reading clock = {.fraction = count.digits};
    clock.second = take_whole(&clock.fraction, POWERS_OF_TEN[count.scale]);
    clock.day = take_whole(&clock.second, SECONDS_PER_DAY);
    return clock;
}

static bool read_time(const column_rule *rule, const dialect *style, cell item, number *out) {
    const int64_t day = clock_in(item).day;
    const bool needs_zone =
        rule->type == COLUMN_TIMESTAMP && style->zone != NULL && item.form != CELL_INSTANT;
    if (day < FIRST_DAY || day > LAST_DAY || needs_zone) {
        return false;
    }
    if (item.form == CELL_DAY) {
        number_set_int64(out, day * SECONDS_PER_DAY);
        return true;
    }
    const number seconds = count_in(item);
    number_set(out, &seconds);
    return rule->type == COLUMN_TIMESTAMP;
}

bool native_cell_read(const column_rule *rule, const dialect *style, cell item, number *out) {
    if (item.form >= CELL_DAY) {
        return is_time_type(rule->type) && read_time(rule, style, item, out);
    }
    if (rule->type != COLUMN_AUTO && !is_number_type(rule->type)) {
        return false;
    }
    if (item.form == CELL_DECIMAL) {
        const number amount = count_in(item);
        number_set(out, &amount);
    } else if (isfinite(float_in(item))) {
        number_set_shortest(out, float_in(item), width_of(item));
    } else {
        return false;
    }
    return (rule->type != COLUMN_FLOAT32 && rule->type != COLUMN_FLOAT64) ||
           number_round_to_float(out, rule->type == COLUMN_FLOAT32 ? SHF_FLOAT32 : SHF_FLOAT64);
}

/* A decimal keeps its zeros, as a database writes it. */
static void write_decimal(buffer *out, number amount) {
    int32_t zeros = amount.scale;
    number_normalise(&amount);
    number_write(out, &amount);
    zeros -= amount.scale;
    if (zeros > 0) {
        buffer_format(out, "%s%0*d", amount.scale == 0 ? "." : "", zeros, 0);
    }
}

static void write_float(buffer *out, cell item) {
    const double value = float_in(item);
    if (isnan(value)) {
        buffer_add_string(out, "NaN");
    } else if (isinf(value)) {
        buffer_add_string(out, value < 0 ? "-inf" : "inf");
    } else {
        number amount = {0};
        number_set_shortest(&amount, value, width_of(item));
        number_write(out, &amount);
        number_clear(&amount);
    }
}

/* The calendar repeats itself, so any year can be spelled. */
static void write_day(buffer *out, int64_t day) {
    if (day >= FIRST_DAY && day <= LAST_DAY) {
        day_number_write(out, day);
        return;
    }
    const int64_t cycles = take_whole(&day, DAYS_IN_CYCLE);
    moment when = {0};
    moment_set_day(&when, day);
    buffer_format(out, "%+05" PRId64 "-%02d-%02d", when.year + cycles * YEARS_IN_CYCLE, when.month,
                  when.day);
}

void time_of_day_write(buffer *out, number seconds) {
    const int64_t minutes = take_whole(&seconds.digits, 60 * POWERS_OF_TEN[seconds.scale]);
    buffer_format(out, "%02" PRId64 ":%02" PRId64 ":%s", minutes / 60, minutes % 60,
                  seconds.digits < 10 * POWERS_OF_TEN[seconds.scale] ? "0" : "");
    number_write(out, &seconds);
}

static void write_time(buffer *out, cell item) {
    const number count = count_in(item);
    const clock_reading clock = clock_in(item);
    /* DuckDB and PostgreSQL keep the greatest counts for a time beyond all others. */
    const int64_t greatest = item.form == CELL_DAY ? INT32_MAX : INT64_MAX;
    if ((count.digits == greatest || count.digits == -greatest) &&
        (clock.day < FIRST_DAY || clock.day > LAST_DAY)) {
        buffer_add_string(out, count.digits < 0 ? "-infinity" : "infinity");
        return;
    }
    write_day(out, clock.day);
    if (item.form != CELL_DAY) {
        const int64_t ticks = clock.second * POWERS_OF_TEN[count.scale] + clock.fraction;
        buffer_add_char(out, item.form == CELL_INSTANT ? 'T' : ' ');
        time_of_day_write(out, number_decimal(ticks, count.scale));
        buffer_add_string(out, item.form == CELL_INSTANT ? "Z" : "");
    }
}

void native_cell_write(buffer *out, cell item) {
    if (item.form == CELL_DECIMAL) {
        write_decimal(out, count_in(item));
    } else if (item.form == CELL_FLOAT) {
        write_float(out, item);
    } else {
        write_time(out, item);
    }
}

cell cell_spelled(cell item, workspace *room) {
    if (!is_native(item)) {
        return item;
    }
    native_cell_write(workspace_begin(room), item);
    const text spelling = workspace_keep(room);
    return (cell){spelling.bytes, (uint32_t)spelling.length,
                  item.form >= CELL_DAY ? CELL_ISO_DATE : CELL_LITERAL};
}

column_type cell_own_type(cell item) {
    switch (item.form) {
    case CELL_WRITTEN:
        return COLUMN_TEXT;
    case CELL_NESTED:
        return COLUMN_JSON;
    case CELL_LITERAL:
        if (text_is(cell_text(item), "true") || text_is(cell_text(item), "false")) {
            return COLUMN_BOOLEAN;
        }
        return text_starts_with(cell_text(item), "0x") ? COLUMN_BYTES : COLUMN_NUMBER;
    case CELL_DECIMAL:
    case CELL_FLOAT:
        return COLUMN_NUMBER;
    case CELL_DAY:
        return COLUMN_DATE;
    case CELL_ISO_DATE:
    case CELL_INSTANT:
    case CELL_LOCAL_TIME:
        return COLUMN_TIMESTAMP;
    default:
        return COLUMN_AUTO;
    }
}
