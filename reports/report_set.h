/* The problems of one run. */
#ifndef REPORTS_REPORT_SET_H
#define REPORTS_REPORT_SET_H

#include "core/result/report.h"

typedef struct report_set {
    report **reports; /* assembled */
    size_t count;
    size_t unchecked;  /* further problems that got no verdict, so that the run cannot pass */
    report **failures; /* those of them that have a name and an error */
    size_t failure_count;
} report_set;

static inline bool is_several(const report_set *run) {
    return run->count != 1 || run->unchecked > 0;
}

#endif
