#include "core/formats/csv_guard.h"

#include "core/formats/csv.h"
#include "core/value/numeral.h"
#include "core/value/scan.h"

static bool reads_as_number(text value) {
    const numeral_marks plain = {0};
    number amount = {0};
    numeral_reading reading = numeral_read(&amount, value, NUMERAL_NUMBER, &plain);
    number_clear(&amount);
    return numeral_found(reading);
}

static bool could_run_as_formula(text value) {
    /* Most text starts with a letter or digit, and all that matters here sorts before those. */
    if (value.length == 0 || (unsigned char)value.bytes[0] > '@' || is_digit(value.bytes[0])) {
        return false;
    }
    text start = text_trim(value);
    bool is_suspect =
        is_among(value.bytes[0], "\t\r") || (start.length > 0 && is_among(start.bytes[0], "=+-@"));
    return is_suspect && !reads_as_number(value);
}

bool csv_write_guarded(buffer *out, text value) {
    if (!could_run_as_formula(value)) {
        csv_write_field(out, value);
        return false;
    }
    buffer guarded = {0};
    buffer_add_char(&guarded, '\'');
    buffer_add(&guarded, value);
    csv_write_field(out, buffer_text(&guarded));
    out->failed |= guarded.failed;
    buffer_clear(&guarded);
    return true;
}
