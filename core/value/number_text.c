/* Numbers to text and back. */
#include "core/value/number.h"

#include "core/base/order.h"
#include "core/value/rational.h"
#include "core/value/scan.h"

/* More digits than this before the point always make more than NUMBER_MAX_BITS. */
#define MAX_WHOLE_DIGITS 315653

/* Puts a point in front of the last `places` of the digits that start at `start`. */
static void insert_point(buffer *out, size_t start, size_t places) {
    size_t count = out->length - start;
    size_t zeros = count > places ? 0 : places + 1 - count;
    if (places == 0 || buffer_extend(out, zeros + 1) == NULL) {
        return;
    }
    char *digits = out->bytes + start;
    memmove(digits + zeros, digits, count);
    memset(digits, '0', zeros);
    char *point = digits + zeros + count - places;
    memmove(point + 1, point, places);
    *point = '.';
}

text number_spell_inline(number_spelling *room, number value) {
    char *end = room->bytes + sizeof room->bytes;
    char *first = end;
    number_normalise(&value);
    uint64_t rest = magnitude_of(value.digits);
    for (int32_t place = 0; rest != 0 || place <= value.scale; place++, rest /= 10) {
        if (place == value.scale && place > 0) {
            *--first = '.';
        }
        *--first = (char)('0' + rest % 10);
    }
    if (value.digits < 0) {
        *--first = '-';
    }
    return (text){first, (size_t)(end - first)};
}

static void write_magnitude(buffer *out, mpz_srcptr value) {
    mpz_t magnitude;
    mpz_roinit_n(magnitude, mpz_limbs_read(value), (mp_size_t)mpz_size(value));
    size_t start = out->length;
    char *digits = buffer_extend(out, mpz_sizeinbase(value, 10) + 2);
    if (digits != NULL) {
        out->length = start + strlen(mpz_get_str(digits, 10, magnitude));
    }
}

static void write_big(buffer *out, mpq_srcptr value) {
    const mp_limb_t five_limb = 5;
    mpz_t five;
    mpz_t rest;
    mpz_init(rest);
    mp_bitcnt_t twos = mpz_scan1(mpq_denref(value), 0);
    mpz_fdiv_q_2exp(rest, mpq_denref(value), twos);
    mp_bitcnt_t fives = mpz_remove(rest, rest, mpz_roinit_n(five, &five_limb, 1));
    if (mpz_cmp_ui(rest, 1) == 0) {
        mp_bitcnt_t places = larger(twos, fives);
        mpz_ui_pow_ui(rest, 5, places - fives);
        mpz_mul_2exp(rest, rest, places - twos);
        mpz_mul(rest, rest, mpq_numref(value));
        size_t start = out->length;
        write_magnitude(out, rest);
        insert_point(out, start, places);
    } else {
        write_magnitude(out, mpq_numref(value));
        buffer_add_char(out, '/');
        write_magnitude(out, mpq_denref(value));
    }
    mpz_clear(rest);
}

void number_write(buffer *out, const number *value) {
    if (!value->is_big) {
        number_spelling room;
        buffer_add(out, number_spell_inline(&room, *value));
        return;
    }
    if (number_sign(value) < 0) {
        buffer_add_char(out, '-');
    }
    write_big(out, value->big);
}

/* Adds the digits of `part` to `digits`, as values from 0 to 9, without leading zeros. */
static size_t collect_digits(unsigned char *digits, size_t count, text part) {
    for (size_t i = 0; i < part.length; i++) {
        if (is_digit(part.bytes[i]) && (count > 0 || part.bytes[i] != '0')) {
            digits[count++] = (unsigned char)(part.bytes[i] - '0');
        }
    }
    return count;
}

/* The digits, of which the last is not 0, times 10^exponent. */
static bool set_significant(number *out, const unsigned char *digits, size_t count,
                            int64_t exponent) {
    /* The denominator keeps all the twos or all the fives of its power of ten. */
    if ((int64_t)count + exponent > MAX_WHOLE_DIGITS || -exponent >= (int64_t)NUMBER_MAX_BITS) {
        return false;
    }
    mpq_t value;
    mpq_init(value);
    mp_limb_t *limbs = mpz_limbs_write(mpq_numref(value), (mp_size_t)(count / 19 + 2));
    mpz_limbs_finish(mpq_numref(value), mpn_set_str(limbs, digits, count, 10));
    mpz_ui_pow_ui(mpq_denref(value), 10, magnitude_of(exponent));
    if (exponent > 0) {
        mpz_mul(mpq_numref(value), mpq_numref(value), mpq_denref(value));
        mpz_set_ui(mpq_denref(value), 1);
    }
    mpq_canonicalize(value);
    number_take_mpq(out, value);
    return number_within_limit(out);
}

static bool set_many_digits(number *out, text whole, text fraction, int64_t exponent) {
    /* The digits are GMP's working space, and come from its allocator. */
    mpz_t space;
    mpz_init(space);
    size_t limb_count = (whole.length + fraction.length) / sizeof(mp_limb_t) + 1;
    unsigned char *digits = (unsigned char *)mpz_limbs_write(space, (mp_size_t)limb_count);
    size_t count = collect_digits(digits, collect_digits(digits, 0, whole), fraction);
    while (count > 0 && digits[count - 1] == 0) {
        count--;
        exponent++;
    }
    number_clear(out);
    bool fits = count == 0 || set_significant(out, digits, count, exponent);
    mpz_clear(space);
    return fits;
}

/* Gives how many digits the part has. The sum is of use only if there are few. */
static int64_t accumulate_digits(uint128 *sum, text part) {
    int64_t count = 0;
    for (size_t i = 0; i < part.length; i++) {
        if (is_digit(part.bytes[i])) {
            *sum = *sum * 10 + (unsigned)(part.bytes[i] - '0');
            count++;
        }
    }
    return count;
}

bool number_set_digits(number *out, text whole, text fraction, int exponent) {
    uint128 digits = 0;
    int64_t count = accumulate_digits(&digits, whole);
    int64_t places = accumulate_digits(&digits, fraction);
    int64_t scale = places - exponent;
    count += places;
    if (scale < 0 && -scale <= NUMBER_MAX_SCALE) {
        digits *= (uint64_t)POWERS_OF_TEN[-scale];
        count -= scale;
        scale = 0;
    }
    if (count > 38 || scale < 0 || scale > NUMBER_MAX_SCALE + NUMBER_MAX_SCALE) {
        return set_many_digits(out, whole, fraction, exponent - places);
    }
    number_set_wide(out, (int128)digits, (int32_t)scale);
    return true;
}

static bool fail_spelling(text spelling, shf_error *error) {
    return fail_input(error, NOWHERE,
                      "\"%.*s\" is not a number; write an integer, a decimal or a fraction p/q",
                      TEXT_ARG(spelling));
}

static bool parse_fraction(number *out, text numerator, text rest, text spelling,
                           shf_error *error) {
    text denominator = take_digits(&rest);
    if (numerator.length == 0 || denominator.length == 0 || rest.length > 0) {
        return fail_spelling(spelling, error);
    }
    const text none = {"", 0};
    number divisor = {0};
    bool ok = (number_set_digits(out, numerator, none, 0) &&
               number_set_digits(&divisor, denominator, none, 0)) ||
              fail_number_limit(error);
    if (ok && number_sign(&divisor) == 0) {
        ok = fail_input(error, NOWHERE, "\"%.*s\" has a denominator of 0", TEXT_ARG(spelling));
    }
    if (ok) {
        number_divide(out, out, &divisor);
    }
    number_clear(&divisor);
    return ok;
}

static bool parse_decimal(number *out, text whole, text rest, text spelling, shf_error *error) {
    text fraction = take_char(&rest, '.') ? take_digits(&rest) : (text){"", 0};
    bool downward = false;
    text exponent_digits = {"0", 1};
    if (take_char(&rest, 'e') || take_char(&rest, 'E')) {
        downward = take_sign(&rest);
        exponent_digits = take_digits(&rest);
    }
    if (whole.length + fraction.length == 0 || exponent_digits.length == 0 || rest.length > 0) {
        return fail_spelling(spelling, error);
    }
    if (exponent_digits.length > MAX_EXPONENT_DIGITS) {
        return fail_input(error, NOWHERE, "the exponent of %.*s is past the limit of three digits",
                          TEXT_ARG(spelling));
    }
    int exponent = value_of_digits(exponent_digits);
    return number_set_digits(out, whole, fraction, downward ? -exponent : exponent) ||
           fail_number_limit(error);
}

bool number_parse(number *out, text spelling, shf_error *error) {
    text rest = text_trim(spelling);
    bool negative = take_sign(&rest);
    text whole = take_digits(&rest);
    bool ok = take_char(&rest, '/') ? parse_fraction(out, whole, rest, spelling, error)
                                    : parse_decimal(out, whole, rest, spelling, error);
    if (!ok) {
        number_clear(out);
    } else if (negative) {
        number_negate(out, out);
    }
    return ok;
}
