/* The command line, parsed against the option table. Functions that fail fill `error`. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "cli/options.h"
#include "sheafcheck.h"

/* The strings belong to argv, which parsing cuts at commas and equals signs. */
typedef struct words {
    char **items;
    size_t count;
} words;

typedef struct arguments {
    command_id command; /* COMMAND_COUNT if none was named */
    bool version;
    words operands;
    words given[OPTION_COUNT]; /* a switch holds its own name */
} arguments;

/* Call arguments_clear afterwards, even if it fails. */
bool arguments_parse(arguments *parsed, int argc, char **argv, shf_error *error);
void arguments_clear(arguments *parsed);

/* NULL if the option was not given. */
const char *option_value(const arguments *parsed, option_id id);
static inline bool option_given(const arguments *parsed, option_id id) {
    return parsed->given[id].count > 0;
}
/* The place of a USE_CHOICE option's value among its choices; 0 if it was not given. */
size_t option_choice(const arguments *parsed, option_id id);

/* Splits at commas, in place. The caller frees list->items. */
bool words_add_list(words *list, char *joined, shf_error *error);
/* Reads the digits at the start, and gives what follows them; NULL if there is no such number. */
const char *read_count(const char *spelling, size_t *count);

/* Both return false. */
bool usage_error(shf_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool out_of_memory(shf_error *error);

#endif
