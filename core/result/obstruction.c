#include "core/result/obstruction.h"

const char *const OBSTRUCTION_NAMES[OBSTRUCTION_KIND_COUNT] = {
    [OBSTRUCTION_INVALID_COVER] = "invalid_cover",
    [OBSTRUCTION_INVALID_OVERLAP] = "invalid_overlap",
    [OBSTRUCTION_SHAPE_MISMATCH] = "shape_mismatch",
    [OBSTRUCTION_UNCOVERED] = "uncovered",
    [OBSTRUCTION_NO_GLUING] = "no_gluing",
    [OBSTRUCTION_MISMATCH] = "mismatch",
    [OBSTRUCTION_PATH_DEPENDENT] = "path_dependent",
    [OBSTRUCTION_UNDEFINED_VALUE] = "undefined_value",
    [OBSTRUCTION_MISSING_SECTION] = "missing_section",
    [OBSTRUCTION_MISSING_OVERLAP] = "missing_overlap",
    [OBSTRUCTION_MISSING_ARRAY] = "missing_array",
    [OBSTRUCTION_NOTHING_COMPARED] = "nothing_compared",
    [OBSTRUCTION_DUPLICATE_KEY] = "duplicate_key",
    [OBSTRUCTION_MISSING_ROW] = "missing_row",
    [OBSTRUCTION_MISSING_COLUMN] = "missing_column",
    [OBSTRUCTION_MISSING_FIELD] = "missing_field",
    [OBSTRUCTION_UNCOMPARED_ARRAY] = "uncompared_array",
    [OBSTRUCTION_DTYPE_MISMATCH] = "dtype_mismatch",
    [OBSTRUCTION_UNMATCHED_ROW] = "unmatched_row",
    [OBSTRUCTION_MISSING_FILE] = "missing_file",
};
