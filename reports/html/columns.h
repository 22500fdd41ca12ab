/* The columns of a table of findings: one for each part of their places, and one for each view. */
#ifndef REPORTS_HTML_COLUMNS_H
#define REPORTS_HTML_COLUMNS_H

#include "core/result/report.h"

#define MOST_PLACE_COLUMNS 40
#define MOST_VIEW_COLUMNS 8
#define WHOLE_FIELD SIZE_MAX

typedef struct place_column {
    const char *field; /* of "at", or the finding's "cover" */
    size_t part;       /* of a key or row; else WHOLE_FIELD */
    text heading;
} place_column;

typedef struct finding_columns {
    place_column places[MOST_PLACE_COLUMNS];
    size_t place_count;
    bool has_gap;
    text views[MOST_VIEW_COLUMNS]; /* in the problem's order */
    const text *labels;
    size_t view_count; /* 0 if one column tells each finding in words */
} finding_columns;

void finding_columns_of(arena *pool, const report *done, obstruction_kind kind,
                        const datum *findings, finding_columns *columns);
/* The phrase for a finding's cell in that column. */
text place_column_cell(arena *pool, const place_column *column, const datum *finding);

/* Adds the name of every view that the finding mentions. A failure marks the pool. */
void finding_collect_views(arena *pool, const datum *finding, name_table *views);

#endif
