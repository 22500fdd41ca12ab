/* The commands and options. Parsing, problems, hints, help and completion all read these tables. */
#ifndef API_REQUEST_OPTIONS_H
#define API_REQUEST_OPTIONS_H

#include "core/formats/file_format.h"
#include "sheafcheck.h"

typedef enum operand_role {
    OPERANDS_ARE_VIEWS,
    OPERANDS_ARE_PROBLEMS,
    OPERANDS_ARE_OTHER
} operand_role;

typedef struct command_row {
    shf_command shown;
    size_t least_operands;
    size_t most_operands;
    operand_role operands;
    /* Where the operands are views: */
    int version;
    file_content content; /* FILE_UNKNOWN if the operands tell */
} command_row;

enum {
    COMMAND_COUNT = SHF_COMMAND_KERNELS + 1
};

extern const command_row COMMAND_ROWS[COMMAND_COUNT];
/* The command for each content. It has the name of the kind, and takes that kind's options. */
extern const shf_command_id COMMAND_FOR_CONTENT[FILE_CONTENT_COUNT];

typedef enum option_use {
    USE_ONCE,
    USE_REPEATED,
    USE_LIST /* repeated, and each value is split at commas */
} option_use;

/* How an option's values become the value of its field. */
typedef enum field_form {
    FORM_TEXT,
    FORM_COUNT,
    FORM_LIST,
    FORM_BLANKS,    /* a list that also holds "" */
    FORM_LIST_RULE, /* a word, or KEY_RULE and the members of a key */
    FORM_CONSTANT   /* for a switch */
} field_form;

#define KEY_RULE "key:"

/* In a field's path, the NAME of an option whose values are NAME=VALUE. */
#define NAME_STEP "="
/* A path that starts so is within every view. */
#define VIEWS_STEP "views/"

typedef struct option_row {
    shf_option shown;
    option_use use;
    field_form form;
    const char *field;       /* its path in a problem file, between slashes; NULL if it has none */
    const char *array_field; /* if that differs for arrays */
    const char *constant;    /* compact JSON */
} option_row;

extern const option_row OPTION_ROWS[];
extern const size_t OPTION_COUNT;

static inline bool option_applies(const option_row *option, shf_command_id id) {
    return (option->shown.commands >> id & 1U) != 0;
}

/* NULL if it has no field in a problem of that content. */
const char *option_field(const option_row *option, file_content content);
/* NULL if there is none. '_' serves for '-'. */
const option_row *option_named(const char *name);

#endif
