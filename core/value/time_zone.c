#include "core/value/time_zone.h"

#include "core/base/input_file.h"
#include "core/value/calendar.h"
#include "core/value/scan.h"

#include <stdlib.h>

enum {
    HEADER_BYTES = 44,
    TYPE_BYTES = 6,
    SECONDS_PER_HOUR = 3600,
    USUAL_CHANGE_TIME = 2 * SECONDS_PER_HOUR,
    MARCH_FIRST = 60 /* in a year without a leap day, from 1 */
};

/* When the clocks change each year, as a POSIX TZ string says it. */
typedef struct yearly_change {
    char form; /* 'M' for a month's weekday, 'J' for a day from 1 but no leap day, else 0 */
    int month;
    int week; /* 5 is the last */
    int day;
    int time; /* on the clock before the change */
} yearly_change;

typedef struct zone_change {
    int64_t instant;
    int offset; /* from then on, in seconds ahead of UTC */
} zone_change;

struct time_zone {
    const char *name;
    zone_change *changes; /* the first is at the start of time */
    size_t change_count;
    /* After the last of those. */
    bool has_summer;
    int standard_offset;
    int summer_offset;
    yearly_change summer_start;
    yearly_change summer_end;
};

/* Big-endian, in two's complement. */
static int64_t signed_at(const char *bytes, size_t size) {
    uint64_t value = (signed char)bytes[0] < 0 ? UINT64_MAX : 0;
    for (size_t i = 0; i < size; i++) {
        value = value << 8 | (unsigned char)bytes[i];
    }
    return (int64_t)value;
}

typedef struct tzif_block {
    size_t change_count;
    size_t type_count;
    const char *instants;
    const char *type_numbers;
    const char *types;
} tzif_block;

/* Files with leap seconds count another kind of time, and are refused. */
static bool take_block(text *rest, size_t instant_size, tzif_block *out) {
    enum {
        UT_FLAGS,
        STANDARD_FLAGS,
        LEAPS,
        CHANGES,
        TYPES,
        LETTERS,
        COUNTS
    };
    if (rest->length < HEADER_BYTES || !text_starts_with(*rest, "TZif")) {
        return false;
    }
    size_t counts[COUNTS];
    for (size_t i = 0; i < COUNTS; i++) {
        counts[i] = (uint32_t)signed_at(rest->bytes + HEADER_BYTES - 4 * (COUNTS - i), 4);
    }
    size_t size = HEADER_BYTES + counts[CHANGES] * (instant_size + 1) + counts[TYPES] * TYPE_BYTES +
                  counts[LETTERS] + counts[STANDARD_FLAGS] + counts[UT_FLAGS];
    if (counts[LEAPS] > 0 || counts[TYPES] == 0 || size > rest->length) {
        return false;
    }
    const char *instants = rest->bytes + HEADER_BYTES;
    *out = (tzif_block){counts[CHANGES], counts[TYPES], instants,
                        instants + counts[CHANGES] * instant_size,
                        instants + counts[CHANGES] * (instant_size + 1)};
    *rest = text_after(*rest, size);
    return true;
}

static bool take_abbreviation(text *rest) {
    bool bracketed = take_char(rest, '<');
    size_t length = 0;
    while (length < rest->length && !is_among(rest->bytes[length], bracketed ? ">" : ",\n") &&
           (bracketed || rest->bytes[length] >= 'A')) {
        length++;
    }
    *rest = text_after(*rest, length);
    return bracketed ? take_char(rest, '>') : length > 0;
}

static bool take_small_number(text *rest, int *value) {
    text digits = take_digits(rest);
    *value = digits.length <= 3 ? value_of_digits(digits) : 0;
    return digits.length >= 1 && digits.length <= 3;
}

static bool take_duration(text *rest, int *seconds) {
    int sign = take_sign(rest) ? -1 : 1;
    int unit = SECONDS_PER_HOUR;
    int part = 0;
    *seconds = 0;
    do {
        if (!take_small_number(rest, &part)) {
            return false;
        }
        *seconds += sign * part * unit;
        unit /= 60;
    } while (unit > 0 && take_char(rest, ':'));
    return true;
}

static bool take_change(text *rest, yearly_change *out) {
    *out = (yearly_change){.time = USUAL_CHANGE_TIME};
    bool ok = take_char(rest, ',');
    if (take_char(rest, 'M')) {
        out->form = 'M';
        ok = ok && take_small_number(rest, &out->month) && out->month >= 1 && out->month <= 12 &&
             take_char(rest, '.') && take_small_number(rest, &out->week) && take_char(rest, '.');
    } else if (take_char(rest, 'J')) {
        out->form = 'J';
    }
    return ok && take_small_number(rest, &out->day) &&
           (!take_char(rest, '/') || take_duration(rest, &out->time));
}

/* Such as "CET-1CEST,M3.5.0,M10.5.0/3" on a line. Its offsets count westward. */
static bool read_footer(time_zone *zone, text rest) {
    int west = 0;
    if (!take_char(&rest, '\n') || text_is(rest, "\n")) {
        return rest.length > 0;
    }
    if (!take_abbreviation(&rest) || !take_duration(&rest, &west)) {
        return false;
    }
    zone->standard_offset = -west;
    zone->has_summer = take_abbreviation(&rest);
    if (!zone->has_summer) {
        return true;
    }
    zone->summer_offset =
        take_duration(&rest, &west) ? -west : zone->standard_offset + SECONDS_PER_HOUR;
    return take_change(&rest, &zone->summer_start) && take_change(&rest, &zone->summer_end);
}

/* The block with 32-bit instants comes first, and is skipped. */
static bool read_tzif(time_zone *zone, text rest, arena *pool) {
    tzif_block block;
    if (!take_block(&rest, sizeof(int32_t), &block) ||
        !take_block(&rest, sizeof(int64_t), &block)) {
        return false;
    }
    zone->change_count = block.change_count + 1;
    zone->changes = arena_allocate(pool, zone->change_count, sizeof *zone->changes);
    for (size_t i = 0; zone->changes != NULL && i < zone->change_count; i++) {
        size_t type = i == 0 ? 0 : (unsigned char)block.type_numbers[i - 1];
        if (type >= block.type_count) {
            return false;
        }
        zone->changes[i] = (zone_change){
            i == 0 ? INT64_MIN : signed_at(block.instants + (i - 1) * sizeof(int64_t), 8),
            (int)signed_at(block.types + type * TYPE_BYTES, 4)};
    }
    return read_footer(zone, rest);
}

/* The machine's own zone would make a verdict depend on the machine. */
static bool is_zone_name(text name) {
    return name.length > 0 && name.bytes[0] >= 'A' && name.bytes[0] <= 'Z' &&
           memchr(name.bytes, '.', name.length) == NULL &&
           memchr(name.bytes, '\0', name.length) == NULL;
}

bool time_zone_load(const time_zone **out, text name, arena *pool, shf_error *error) {
    const char *folder = getenv("TZDIR");
    folder = folder == NULL || *folder == '\0' ? "/usr/share/zoneinfo" : folder;
    time_zone *zone = arena_allocate(pool, 1, sizeof *zone);
    const char *kept = arena_copy(pool, name).bytes;
    const char *path = arena_format(pool, "%s/%s", folder, kept).bytes;
    if (!arena_check(pool, error)) {
        return false;
    }
    zone->name = kept;
    *out = zone;
    input_file file = {0};
    bool is_named = is_zone_name(name);
    bool opened = is_named && input_file_open(&file, path, path, error);
    if (is_named && !opened && error->status != SHF_BAD_INPUT) {
        return false;
    }
    bool ok = opened && read_tzif(zone, file.contents, pool);
    input_file_close(&file);
    return arena_check(pool, error) &&
           (ok || fail_input(error, NOWHERE,
                             "unknown time zone \"%.*s\"; give an IANA name such as "
                             "\"Europe/Berlin\" that is in %s (from the package tzdata)",
                             TEXT_ARG(name), folder));
}

const char *time_zone_name(const time_zone *zone) {
    return zone->name;
}

static int64_t day_of_change(const yearly_change *change, int year) {
    if (change->form != 'M') {
        bool after_february = change->form == 'J' && change->day >= MARCH_FIRST;
        moment start = {.year = year, .month = after_february ? 3 : 1, .day = 1};
        return moment_day_number(&start) + change->day -
               (after_february ? MARCH_FIRST : change->form == 'J');
    }
    int64_t first = moment_day_number(&(moment){.year = year, .month = change->month, .day = 1});
    int64_t end = moment_day_number(&(moment){.year = year, .month = change->month + 1, .day = 1});
    /* Day 0 was a Thursday, which is weekday 4. */
    int64_t day = first + ((change->day - 4 - first) % 7 + 7) % 7 + 7 * (int64_t)(change->week - 1);
    return day < end ? day : day - 7;
}

/* The last time at or before `instant` that the clocks change so. */
static int64_t last_change(const yearly_change *change, int offset, int64_t instant) {
    moment near = {0};
    moment_set_day(&near, instant / SECONDS_PER_DAY);
    for (int year = near.year + 1;; year--) {
        int64_t changed = day_of_change(change, year) * SECONDS_PER_DAY + change->time - offset;
        if (changed <= instant) {
            return changed;
        }
    }
}

static int offset_at(const time_zone *zone, int64_t instant) {
    size_t low = 0;
    size_t high = zone->change_count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(zone->changes[middle].instant <= instant ? &low : &high) = middle;
    }
    if (high < zone->change_count || !zone->has_summer) {
        return zone->changes[low].offset;
    }
    bool is_summer = last_change(&zone->summer_start, zone->standard_offset, instant) >=
                     last_change(&zone->summer_end, zone->summer_offset, instant);
    return is_summer ? zone->summer_offset : zone->standard_offset;
}

/* No offset reaches a day, so the right one holds a day before or a day after. */
bool time_zone_apply(const time_zone *zone, moment *when, text cell, shf_error *error) {
    int64_t clock = moment_day_number(when) * SECONDS_PER_DAY + when->second;
    int before = offset_at(zone, clock - SECONDS_PER_DAY);
    int after = offset_at(zone, clock + SECONDS_PER_DAY);
    when->zone = before;
    if (before == after) {
        return true;
    }
    bool fits_before = offset_at(zone, clock - before) == before;
    bool fits_after = offset_at(zone, clock - after) == after;
    when->zone = fits_before ? before : after;
    return fits_before != fits_after ||
           fail_input(error, NOWHERE,
                      "the time \"%.*s\" %s in %s, where the clocks change then; write it with "
                      "its offset, such as +01:00, or export in UTC",
                      TEXT_ARG(cell), fits_before ? "occurs twice" : "does not exist", zone->name);
}
