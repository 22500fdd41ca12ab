/* The command line, cut into a request. The library knows the commands and options. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "sheafcheck.h"

typedef struct arguments {
    const shf_command *command; /* NULL if none was named */
    shf_command_id id;
    bool wants_version;
    bool keeps_answer; /* the caller reads the result itself, so --out may be left out */
    bool wants_help;
    shf_request *request;  /* NULL if only the version or help is wanted */
    const char **operands; /* the strings belong to argv */
    size_t operand_count;
} arguments;

/* It cuts argv's options at their '='. Call arguments_clear afterwards, even if it fails. */
bool arguments_parse(arguments *parsed, int argc, char **argv, shf_error *error);
void arguments_clear(arguments *parsed);

/* NULL if the option was not given. */
static inline const char *option_value(const arguments *parsed, const char *name) {
    return shf_request_value(parsed->request, name, 0);
}

static inline bool option_given(const arguments *parsed, const char *name) {
    return option_value(parsed, name) != NULL;
}

/* Reads the digits at the start, and gives what follows them; NULL if there is no such number. */
const char *read_count(const char *spelling, size_t *count);

/* Both return false. */
bool usage_error(shf_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool out_of_memory(shf_error *error);

#endif
