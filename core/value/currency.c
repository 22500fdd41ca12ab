#include "core/value/currency.h"

#include <utf8proc.h>

/* A sign is its code point. Codes follow the last one, with five bits for each character. */
enum {
    FIRST_CODE = 0x110000,
    CODE_LENGTH = 3,
    LETTER_BITS = 5,
    LETTER_MASK = (1 << LETTER_BITS) - 1,
    POUND = 0xa3,
    YEN = 0xa5
};

static const char LETTERS[] = " ABCDEFGHIJKLMNOPQRSTUVWXYZ$";

/* Those in use, those that ledgers of this century may hold, and two digital ones. */
static const char CODES[] =
    "USD EUR GBP JPY CHF CAD AUD CNY AED AFN ALL AMD ANG AOA ARS ATS AWG AZN BAM BBD BDT BEF BGN "
    "BHD BIF BMD BND BOB BRL BSD BTC BTN BWP BYN BYR BZD CDF CLF CLP CNH COP CRC CUC CUP CVE CYP "
    "CZK DEM DJF DKK DOP DZD EEK EGP ERN ESP ETB ETH FIM FJD FKP FRF GEL GHS GIP GMD GNF GRD GTQ "
    "GYD HKD HNL HRK HTG HUF IDR IEP ILS INR IQD IRR ISK ITL JMD JOD KES KGS KHR KMF KPW KRW KWD "
    "KYD KZT LAK LBP LKR LRD LSL LTL LUF LVL LYD MAD MDL MGA MKD MMK MNT MOP MRO MRU MTL MUR MVR "
    "MWK MXN MYR MZN NAD NGN NIO NLG NOK NPR NZD OMR PAB PEN PGK PHP PKR PLN PTE PYG QAR RON RSD "
    "RUB RWF SAR SBD SCR SDG SEK SGD SHP SIT SKK SLE SLL SOS SRD SSP STN SVC SYP SZL THB TJS TMT "
    "TND TOP TRY TTD TWD TZS UAH UGX UYU UZS VED VEF VES VND VUV WST XAF XAG XAU XCD XCG XDR XOF "
    "XPF YER ZAR ZMW ZWG ZWL";

/* The first of each list is the most likely. */
static const struct {
    currency sign;
    const char *codes;
} SHARED_SIGNS[] = {
    {'$', "USD AUD BBD BMD BND BSD BZD CAD FJD GYD HKD JMD KYD LRD NAD NZD SBD SGD SRD TTD TWD XCD "
          "ZWL"},
    {POUND, "GBP CYP EGP FKP GIP IEP LBP SDG SHP SSP SYP"},
    {YEN, "JPY CNY CNH"},
};

static const struct {
    const char *written;
    const char *meant;
} SYNONYMS[] = {
    {"€", "EUR"},   {"US$", "USD"}, {"A$", "AUD"},  {"AU$", "AUD"}, {"C$", "CAD"},  {"CA$", "CAD"},
    {"NZ$", "NZD"}, {"HK$", "HKD"}, {"S$", "SGD"},  {"SG$", "SGD"}, {"NT$", "TWD"}, {"R$", "BRL"},
    {"MX$", "MXN"}, {"₹", "INR"},   {"₽", "RUB"}, {"₺", "TRY"},   {"₪", "ILS"},   {"₫", "VND"},
    {"₴", "UAH"},   {"฿", "THB"},   {"₦", "NGN"},   {"₱", "PHP"},   {"₩", "KRW"},   {"₸", "KZT"},
    {"₿", "BTC"}, {"＄", "$"},    {"￡", "£"},    {"￥", "¥"},
};

static currency code_of(const char *letters, size_t length) {
    currency packed = 0;
    for (size_t i = 0; i < length; i++) {
        packed = packed << LETTER_BITS | (currency)(strchr(LETTERS, letters[i]) - LETTERS);
    }
    return FIRST_CODE + packed;
}

static void spell_code(char out[CODE_LENGTH + 1], currency code) {
    size_t length = 0;
    for (int shift = (CODE_LENGTH - 1) * LETTER_BITS; shift >= 0; shift -= LETTER_BITS) {
        char letter = LETTERS[(code - FIRST_CODE) >> shift & LETTER_MASK];
        if (letter != ' ') {
            out[length++] = letter;
        }
    }
    out[length] = '\0';
}

bool is_currency_code(currency unit) {
    return unit >= FIRST_CODE;
}

/* Sets `length` to the bytes that it takes. */
static currency read_as_written(text rest, size_t *length) {
    size_t letters = 0;
    while (letters < CODE_LENGTH && letters < rest.length && rest.bytes[letters] >= 'A' &&
           rest.bytes[letters] <= 'Z') {
        letters++;
    }
    if (letters == CODE_LENGTH) {
        *length = letters;
        bool is_known = memmem(CODES, sizeof CODES, rest.bytes, letters) != NULL;
        return is_known ? code_of(rest.bytes, letters) : NO_CURRENCY;
    }
    utf8proc_int32_t sign = 0;
    utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)rest.bytes + letters,
                                             (utf8proc_ssize_t)(rest.length - letters), &sign);
    if (size <= 0 || utf8proc_category(sign) != UTF8PROC_CATEGORY_SC ||
        (letters > 0 && sign != '$')) {
        return NO_CURRENCY;
    }
    *length = letters + (size_t)size;
    return letters > 0 ? code_of(rest.bytes, *length) : (currency)sign;
}

currency take_currency(text *rest) {
    text written = {rest->bytes, 0};
    currency unit = read_as_written(*rest, &written.length);
    if (unit == NO_CURRENCY) {
        return NO_CURRENCY;
    }
    *rest = text_after(*rest, written.length);
    for (size_t i = 0; unit != '$' && i < sizeof SYNONYMS / sizeof *SYNONYMS; i++) {
        if (text_is(written, SYNONYMS[i].written)) {
            return read_as_written(text_of(SYNONYMS[i].meant), &written.length);
        }
    }
    return unit;
}

static const char *codes_of(currency sign) {
    for (size_t i = 0; i < sizeof SHARED_SIGNS / sizeof *SHARED_SIGNS; i++) {
        if (SHARED_SIGNS[i].sign == sign) {
            return SHARED_SIGNS[i].codes;
        }
    }
    return "";
}

currency currency_meet(currency a, currency b) {
    currency wider = a < b ? a : b;
    currency narrower = a < b ? b : a;
    if (wider == narrower || wider == NO_CURRENCY) {
        return narrower;
    }
    if (narrower == MIXED_CURRENCIES || !is_currency_code(narrower)) {
        return MIXED_CURRENCIES;
    }
    char code[CODE_LENGTH + 1];
    spell_code(code, narrower);
    bool fits =
        strstr(codes_of(wider), code) != NULL || (wider == '$' && strchr(code, '$') != NULL);
    return fits ? narrower : MIXED_CURRENCIES;
}

currency currency_most_likely(currency unit) {
    const char *codes = codes_of(unit);
    return *codes == '\0' ? unit : code_of(codes, CODE_LENGTH);
}

void currency_write(buffer *out, currency unit) {
    char spelling[sizeof(utf8proc_int32_t) + 1] = {0};
    if (is_currency_code(unit)) {
        spell_code(spelling, unit);
    } else {
        utf8proc_encode_char((utf8proc_int32_t)unit, (utf8proc_uint8_t *)spelling);
    }
    buffer_format(out, "%s%s", unit == NO_CURRENCY ? "" : " ", spelling);
}
