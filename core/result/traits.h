/* What results and writers may know of a kind or a command. They never compare names. */
#ifndef CORE_RESULT_TRAITS_H
#define CORE_RESULT_TRAITS_H

#include <stdbool.h>

typedef struct kind_traits {
    bool has_restrictions;      /* claims come through maps, so there is a consistency radius */
    bool has_filter;            /* not every overlap goes to the exact judge */
    bool omits_some_gaps;       /* so a max_gap of 0 does not show that all claims were equal */
    bool claims_numbers;        /* and never text */
    const char *place_parts[3]; /* the fields of a finding's "at", less any key; ended by NULL */
} kind_traits;

typedef struct command_traits {
    const char *name;
    const char *success; /* its verdict with no obstruction; NULL if it compares no views */
    bool is_check;       /* every view must be compared, and a baseline applies */
    bool glues;          /* it allows no tolerance, and writes the whole */
    bool repairs;        /* it moves the views, and does not compare them */
} command_traits;

extern const command_traits CHECK_COMMAND;
extern const command_traits GLUE_COMMAND;
extern const command_traits REPAIR_COMMAND;
extern const command_traits COHOMOLOGY_COMMAND;

#endif
