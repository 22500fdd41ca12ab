/* A loaded baseline, for the files that read and apply it. */
#ifndef REPORTS_BASELINE_ENTRIES_H
#define REPORTS_BASELINE_ENTRIES_H

#include "reports/baseline.h"

typedef struct recorded_finding {
    uint32_t problem;  /* in `problems` */
    uint32_t identity; /* in `identities` */
    uint32_t file;     /* in `files`; NO_NAME unless its problem shares its name with another */
    const char *start; /* in the file, while that is being read */
    text source;       /* its fields as compact JSON, in `pool` */
} recorded_finding;

struct baseline {
    name_table problems;
    name_table files;
    name_table identities;
    recorded_finding *findings; /* in the order of the file */
    size_t count;
    size_t capacity;
    size_t placed; /* how many know their problem; all of them once it is loaded */
    arena pool;
};

/* Appends the entry's fields to a list in `pool`. */
bool recorded_unpack(const recorded_finding *recorded, arena *pool, datum *list, shf_error *error);

#endif
