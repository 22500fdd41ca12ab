/* The commands and options. Parsing, help, the man page and completion all read these tables. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>

typedef enum command_id {
    COMMAND_CHECK,
    COMMAND_DOCUMENTS,
    COMMAND_TABLES,
    COMMAND_ARRAYS,
    COMMAND_GLUE,
    COMMAND_COHOMOLOGY,
    COMMAND_MERGE_PARTS,
    COMMAND_DEVICES,
    COMMAND_KERNELS,
    COMMAND_COUNT
} command_id;

typedef enum command_role {
    ROLE_CHECKS_FILES,    /* its operands are the views of one problem */
    ROLE_CHECKS_PROBLEMS, /* each operand is a problem file */
    ROLE_REPORTS,         /* it gives one report, which is rank 0's work alone */
    ROLE_INFORMS          /* it gives no report */
} command_role;

typedef struct command {
    const char *name;
    command_role role;
    const char *operands;
    size_t least_operands;
    size_t most_operands;
    const char *summary;
    const char *example;
} command;

extern const command COMMANDS[COMMAND_COUNT];

typedef enum option_id {
    OPTION_KEY,
    OPTION_COMPARE,
    OPTION_IGNORE,
    OPTION_KEYS_ONLY,
    OPTION_PARTIAL,
    OPTION_TYPE,
    OPTION_FOLD,
    OPTION_BLANK,
    OPTION_BLANKS,
    OPTION_INPUT_FORMAT,
    OPTION_DELIMITER,
    OPTION_COMMENT,
    OPTION_ENCODING,
    OPTION_DECIMAL,
    OPTION_THOUSANDS,
    OPTION_DATE_FORMAT,
    OPTION_POINTER,
    OPTION_NODATA,
    OPTION_FLOATS,
    OPTION_SHARDED,
    OPTION_ALLOW_DISJOINT,
    OPTION_NAME,
    OPTION_PART,
    OPTION_OUT,
    OPTION_CHECKPOINT,
    OPTION_PREFER,
    OPTION_VERBATIM,
    OPTION_RING,
    OPTION_COVER,
    OPTION_GENERATORS,
    OPTION_ARCH,
    OPTION_ALL,
    OPTION_ABS_TOL,
    OPTION_REL_TOL,
    OPTION_FORMAT,
    OPTION_REPORT,
    OPTION_MAX_FINDINGS,
    OPTION_WITNESSES,
    OPTION_BASELINE,
    OPTION_WRITE_BASELINE,
    OPTION_NO_DIGEST,
    OPTION_TIMINGS,
    OPTION_THREADS,
    OPTION_MEMORY,
    OPTION_BACKEND,
    OPTION_ORACLE,
    OPTION_INSTRUCTION_SET,
    OPTION_HELP,
    OPTION_COUNT
} option_id;

typedef enum option_use {
    USE_ONCE, /* the last value counts */
    USE_REPEATED,
    USE_LIST,  /* repeated, and each value is split at commas */
    USE_CHOICE /* once; `value` lists the choices between bars */
} option_use;

typedef struct option {
    const char *name;  /* without its dashes */
    const char *value; /* NULL for a switch */
    option_use use;
    unsigned commands; /* one bit for each command_id */
    const char *help;
} option;

extern const option OPTIONS[OPTION_COUNT];

static inline bool option_applies(const option *known, command_id id) {
    return (known->commands & (1U << id)) != 0;
}

extern const char TAGLINE[];
extern const char EXIT_STATUSES[];

#endif
