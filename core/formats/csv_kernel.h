/*
 * The splitter, written once over bit masks. A file for each instruction set includes this and
 * defines the three functions that are only declared here.
 */
#ifndef CORE_FORMATS_CSV_KERNEL_H
#define CORE_FORMATS_CSV_KERNEL_H

#include "core/base/memory.h"
#include "core/formats/csv.h"

#if defined(__PCLMUL__)
#include <immintrin.h>
#endif

extern const csv_kernels CSV_PORTABLE_KERNELS;
extern const csv_kernels CSV_AVX2_KERNELS;
extern const csv_kernels CSV_AVX512_KERNELS;

enum {
    READ_AHEAD = 2048,
    STRETCH = 64 * CSV_BLOCK
};

/* Bit i of each mask stands for byte i of a block. */
typedef struct block_masks {
    uint64_t quotes;
    uint64_t delimiters;
    uint64_t feeds;
    uint64_t returns;
    uint64_t non_ascii;
} block_masks;

static inline block_masks classify_block(const char *block, char delimiter);
/* The bytes from 0x80 up to `end`. It only saves time, and may always give 0. */
static inline uint64_t high_bytes_below(const char *block, unsigned char end);
/* Lists `offset` plus the position of each set bit. It may write up to 16 more. */
static inline void list_positions(uint32_t *out, uint64_t mask, uint32_t offset);

/* What one block passes to the next. */
typedef struct quote_state {
    uint64_t inside;      /* all ones within quotes */
    uint64_t may_open;    /* 1 after a separator or a closing quote */
    uint64_t just_closed; /* 1 after a closing quote */
} quote_state;

#define AT_ROW_START ((quote_state){.may_open = 1})

static inline uint32_t count_bits(uint64_t mask) {
    return (uint32_t)__builtin_popcountll(mask);
}

static inline uint32_t lowest_position(uint64_t mask) {
    return (uint32_t)__builtin_ctzll(mask | 1ULL << 63);
}

static inline uint64_t bits_before_lowest(uint64_t mask) {
    return ~mask & (mask - 1);
}

/* Bit i is the parity of the bits up to i: a carry-less product with all ones. */
static inline uint64_t running_parity(uint64_t mask) {
#if defined(__PCLMUL__)
    __m128i bits = _mm_cvtsi64_si128((long long)mask);
    return (uint64_t)_mm_cvtsi128_si64(_mm_clmulepi64_si128(bits, _mm_set1_epi8(-1), 0));
#else
    mask ^= mask << 1;
    mask ^= mask << 2;
    mask ^= mask << 4;
    mask ^= mask << 8;
    mask ^= mask << 16;
    return mask ^ mask << 32;
#endif
}

/* Both bytes of valid two-byte characters, such as accented letters. */
static inline uint64_t find_byte_pairs(const char *block) {
    uint64_t leads = high_bytes_below(block, 0xe0) & ~high_bytes_below(block, 0xc2);
    leads &= high_bytes_below(block, 0xc0) >> 1;
    return leads | leads << 1;
}

/* The bytes within quotes. `misplaced` gets those that wrongly follow a closing quote. */
static inline uint64_t find_quoted(quote_state *state, uint64_t quotes, uint64_t separators,
                                   uint64_t *misplaced) {
    uint64_t inside = 0;
    uint64_t closers = 0;
    uint64_t strays = 0;
    /* Parity pairs the quotes, and is right up to the first stray one: drop that, and repeat. */
    do {
        quotes ^= strays & (0 - strays);
        inside = running_parity(quotes) ^ state->inside;
        closers = quotes & ~inside;
        strays = quotes & inside & ~((separators | closers) << 1 | state->may_open);
    } while (strays != 0);
    *misplaced = (closers << 1 | state->just_closed) & ~(separators | quotes);
    state->inside = 0 - (inside >> 63);
    state->may_open = (separators | closers) >> 63;
    state->just_closed = closers >> 63;
    return inside;
}

/*
 * Writes in fours, also past the last bit, since a loop for each bit would mispredict. The stores
 * are volatile only to keep the compiler from gathering them in a vector, which is slower.
 */
static inline void list_in_fours(volatile uint32_t *out, uint64_t mask, uint32_t offset) {
    uint32_t count = count_bits(mask);
    uint32_t done = 0;
    do {
#pragma GCC unroll 4
        for (uint32_t i = 0; i < 4; i++) {
            out[done + i] = offset + lowest_position(mask);
            mask &= mask - 1;
        }
        done += 4;
    } while (done < count);
}

/* The length of the character that starts with a byte above 127, or 0 if it is invalid. */
static inline size_t sequence_length(text rest) {
    unsigned char lead = (unsigned char)rest.bytes[0];
    size_t length = lead >= 0xf0 ? 4 : 2 + (lead >= 0xe0);
    if (length > rest.length) {
        return 0;
    }
    if (length == 2) {
        return lead >= 0xc2 && is_continuation_byte(rest.bytes[1]) ? 2 : 0;
    }
    return text_utf8_prefix((text){rest.bytes, length}) == length ? length : 0;
}

typedef struct split_cursor {
    size_t offset;     /* of the block */
    size_t valid_upto; /* the end of the last character that was checked */
    uint32_t field_count;
    uint32_t line;
    uint64_t after_return;
    quote_state quoting;
} split_cursor;

/* The bit of the first byte that is not valid UTF-8, or 0. */
static inline uint64_t find_invalid(split_cursor *at, text rest, uint64_t non_ascii) {
    if (at->valid_upto > at->offset) {
        non_ascii &= ~0ULL << (at->valid_upto - at->offset);
    }
    while (non_ascii != 0) {
        uint32_t bit = lowest_position(non_ascii);
        size_t length = sequence_length(text_after(rest, at->offset + bit));
        if (length == 0) {
            return 1ULL << bit;
        }
        at->valid_upto = at->offset + bit + length;
        non_ascii &= ~(((1ULL << length) - 1) << bit);
    }
    return 0;
}

/* The text's last block is completed with a line feed, so that its last row ends. */
static inline block_masks classify_at(text rest, size_t offset, char delimiter) {
    char padded[CSV_BLOCK];
    const char *block = rest.bytes + offset;
    /* The processor's own prefetching stops at the end of each page. */
    __builtin_prefetch(rest.length - offset > READ_AHEAD ? block + READ_AHEAD : block);
    if (rest.length - offset < CSV_BLOCK) {
        memset(padded, 0, sizeof padded);
        memcpy(padded, block, rest.length - offset);
        padded[rest.length - offset] = '\n';
        block = padded;
    }
    block_masks found = classify_block(block, delimiter);
    /* One at a time, each of these would cost a mispredicted branch. */
    found.non_ascii &= ~find_byte_pairs(block);
    return found;
}

static inline uint32_t after_line_end(text rest, size_t end) {
    if (end + 1 >= rest.length) {
        return (uint32_t)rest.length;
    }
    return (uint32_t)(end + 1) + (rest.bytes[end] == '\r' && rest.bytes[end + 1] == '\n');
}

static inline bool make_room(csv_index *index, size_t field_count, shf_error *error) {
    size_t ends = field_count + STRETCH + 2 * (size_t)CSV_BLOCK;
    size_t rows = index->row_count + STRETCH + 2 * (size_t)CSV_BLOCK;
    return (ends <= index->end_capacity && rows <= index->row_capacity) ||
           (reserve(&index->ends, &index->end_capacity, ends, sizeof *index->ends, error) &&
            reserve(&index->rows, &index->row_capacity, rows, sizeof *index->rows, error));
}

/* Indexes one block. False once the rows are enough, or a comment or a fault comes next. */
static inline bool split_block(csv_index *index, const csv_syntax *syntax, text rest, size_t wanted,
                               split_cursor *at) {
    block_masks found = classify_at(rest, at->offset, syntax->delimiter);
    uint64_t misplaced = 0;
    uint64_t quoted = find_quoted(&at->quoting, found.quotes,
                                  found.delimiters | found.feeds | found.returns, &misplaced);
    uint64_t invalid = find_invalid(at, rest, found.non_ascii);
    uint64_t faults = misplaced | invalid;
    uint64_t line_ends = found.returns | (found.feeds & ~(found.returns << 1 | at->after_return));
    uint64_t ends = (found.delimiters | line_ends) & ~quoted & bits_before_lowest(faults);
    list_positions(index->ends + at->field_count, ends, (uint32_t)at->offset);

    for (uint64_t row_ends = ends & line_ends; row_ends != 0; row_ends &= row_ends - 1) {
        uint64_t upto = row_ends ^ (row_ends - 1);
        csv_row next = {after_line_end(rest, at->offset + lowest_position(row_ends)),
                        at->field_count + count_bits(ends & upto),
                        at->line + count_bits(line_ends & upto)};
        index->rows[++index->row_count] = next;
        if (next.start >= wanted || csv_starts_comment(syntax, rest, next.start)) {
            return false;
        }
    }
    if (faults != 0) {
        bool is_misplaced = (misplaced & ~(faults - 1)) != 0;
        index->fault = is_misplaced ? CSV_TEXT_AFTER_QUOTE : CSV_NOT_UTF8;
        index->fault_offset = (uint32_t)at->offset + lowest_position(faults);
        return false;
    }
    at->field_count += count_bits(ends);
    at->line += count_bits(line_ends);
    at->after_return = found.returns >> 63;
    at->offset += CSV_BLOCK;
    return true;
}

/*
 * Like split_block for up to a stretch of blocks, but only while they are ASCII without quotes,
 * which takes half the work. Out of line, it keeps its state in registers.
 */
__attribute__((noinline)) static void split_plain_blocks(csv_index *index, const char *bytes,
                                                         char delimiter, split_cursor *at) {
    uint32_t *const field_ends = index->ends;
    csv_row *row = index->rows + index->row_count;
    uint32_t field_count = at->field_count;
    uint32_t line = at->line;
    uint64_t after_return = at->after_return;
    size_t offset = at->offset;
    for (const size_t end = offset + STRETCH; offset < end; offset += CSV_BLOCK) {
        __builtin_prefetch(bytes + offset + READ_AHEAD);
        block_masks found = classify_block(bytes + offset, delimiter);
        if ((found.quotes | found.non_ascii) != 0) {
            break;
        }
        uint64_t line_ends = found.returns | (found.feeds & ~(found.returns << 1 | after_return));
        uint64_t feed_follows = (uint64_t)(bytes[offset + CSV_BLOCK] == '\n') << 63;
        uint64_t pairs = found.returns & (found.feeds >> 1 | feed_follows);
        uint64_t ends = found.delimiters | line_ends;
        list_positions(field_ends + field_count, ends, (uint32_t)offset);
        /* In threes, also past the last row, for the same reason as list_in_fours. */
        csv_row *const last = row + count_bits(line_ends);
        do {
#pragma GCC unroll 3
            for (int i = 0; i < 3; i++) {
                uint64_t upto = line_ends ^ (line_ends - 1);
                uint32_t bit = lowest_position(line_ends);
                *++row = (csv_row){(uint32_t)(offset + bit + 1 + (pairs >> bit & 1)),
                                   field_count + count_bits(ends & upto), ++line};
                line_ends &= line_ends - 1;
            }
        } while (row < last);
        line -= (uint32_t)(row - last);
        row = last;
        field_count += count_bits(ends);
        after_return = found.returns >> 63;
    }
    if (offset > at->offset) {
        char last = bytes[offset - 1];
        at->quoting.may_open = last == delimiter || last == '\n' || last == '\r';
    }
    index->row_count = (size_t)(row - index->rows);
    *at = (split_cursor){offset, at->valid_upto, field_count, line, after_return, at->quoting};
}

/* Whether the next stretch lies outside quotes, and no row in it can end the split. */
static inline bool may_be_plain(const csv_syntax *syntax, size_t wanted, const split_cursor *at) {
    return syntax->comment.length == 0 && (at->quoting.inside | at->quoting.just_closed) == 0 &&
           at->offset + STRETCH + READ_AHEAD < wanted;
}

/* Whether the field under way has run to the end of the text, or is too long to hold a cell. */
static inline bool runs_away(csv_index *index, text rest, const split_cursor *at) {
    const csv_row *row = &index->rows[index->row_count];
    uint32_t start = row->start;
    if (at->field_count > row->first_field) {
        start = index->ends[at->field_count - 1] + 1;
    }
    if (at->offset <= rest.length && at->offset <= start + 2 * (size_t)CSV_MAX_CELL + 2) {
        return false;
    }
    index->fault = at->offset > rest.length ? CSV_UNCLOSED_QUOTE : CSV_LONG_CELL;
    index->fault_offset = start;
    return true;
}

/* False once the rows are enough, or a comment or a fault comes next. */
static inline bool split_stretch(csv_index *index, const csv_syntax *syntax, text rest,
                                 size_t wanted, split_cursor *at) {
    const size_t end = at->offset + STRETCH;
    if (may_be_plain(syntax, wanted, at)) {
        split_cursor moved = *at; /* so that `at` can stay in registers */
        split_plain_blocks(index, rest.bytes, syntax->delimiter, &moved);
        *at = moved;
    }
    while (at->offset < end) {
        if (!split_block(index, syntax, rest, wanted, at) ||
            (at->offset > wanted && runs_away(index, rest, at))) {
            return false;
        }
    }
    return true;
}

static bool split_rows(csv_index *index, const csv_syntax *syntax, text rest, size_t wanted,
                       shf_error *error) {
    while (index->fault == CSV_SOUND && index->rows[index->row_count].start < wanted) {
        if (csv_skip_comment(index, syntax, rest)) {
            continue;
        }
        const csv_row *next = &index->rows[index->row_count];
        split_cursor at = {.offset = next->start,
                           .field_count = next->first_field,
                           .line = next->line,
                           .quoting = AT_ROW_START};
        do {
            if (at.field_count - index->rows[index->row_count].first_field > CSV_MAX_COLUMNS) {
                index->fault = CSV_WIDE_ROW;
                index->fault_offset = index->rows[index->row_count].start;
                return true;
            }
            if (!make_room(index, at.field_count, error)) {
                return false;
            }
        } while (split_stretch(index, syntax, rest, wanted, &at));
    }
    return true;
}

static size_t split_one_row(text row, char delimiter, uint32_t *ends, size_t most) {
    quote_state quoting = AT_ROW_START;
    size_t count = 0;
    for (size_t offset = 0; offset < row.length && count < most; offset += CSV_BLOCK) {
        size_t left = row.length - offset;
        uint64_t within = left >= CSV_BLOCK ? ~0ULL : (1ULL << left) - 1;
        /* A long row's last block overlaps the one before, to stay off the next cache line. */
        size_t overlap = offset > 0 && left < CSV_BLOCK ? CSV_BLOCK - left : 0;
        block_masks found = classify_block(row.bytes + offset - overlap, delimiter);
        uint64_t separators = found.delimiters >> overlap & within;
        uint64_t misplaced = 0;
        separators &=
            ~find_quoted(&quoting, found.quotes >> overlap & within, separators, &misplaced);
        list_positions(ends + count, separators, (uint32_t)offset);
        count += count_bits(separators);
    }
    ends[count] = (uint32_t)row.length;
    return count + 1;
}

#endif
