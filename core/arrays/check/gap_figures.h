/*
 * How large one array's mismatches are, over those whose claims are all finite: a histogram of gaps
 * by decade, and the largest relative and ULP gaps. Each is exact or exactly rounded, so that the
 * vector code and the judge give the same.
 */
#ifndef CORE_ARRAYS_CHECK_GAP_FIGURES_H
#define CORE_ARRAYS_CHECK_GAP_FIGURES_H

#include "core/arrays/read/reader.h"
#include "core/result/tally.h"

#define LEAST_DECADE (-326)
#define DECADE_COUNT 640

/* Start it zeroed. */
typedef struct gap_figures {
    tally_set *tallies;
    uint32_t array;
    bool counts_steps; /* only if every view holds plain floats */
    shf_dtype coarse;
    bool has_gaps;
    uint64_t most_steps;
    number relative;      /* to three significant digits */
    double next_relative; /* no smaller ratio rounds to more than that */

    uint64_t counts[DECADE_COUNT]; /* for the decades that doubles reach */
    size_t first_row;              /* the others are 0 */
    size_t end_row;
    int64_t last_decade; /* of the last estimate */
    number last_gap;     /* the last that lay close to a power of ten, or 0 */
    int64_t last_gap_decade;

    double below_powers[DECADE_COUNT]; /* the greatest double below each power of ten, or 0 */
} gap_figures;

void gap_figures_begin(gap_figures *figures, const array_plan *plan, uint32_t array,
                       tally_set *tallies);
/* For places of the reader's block, which `gaps` describes. */
bool gap_figures_add_block(gap_figures *figures, slab_reader *reader, const place_set *places,
                           const block_spread *gaps, shf_error *error);
/* For a gap and a greater magnitude of which only bounds are known. False if they are too loose. */
bool gap_figures_add_estimate(gap_figures *figures, double low, double high, double least_size);
/* For the place whose claims the reader holds. */
bool gap_figures_add_place(gap_figures *figures, const slab_reader *reader, const number *gap,
                           shf_error *error);
bool gap_figures_flush(gap_figures *figures, shf_error *error);
void gap_figures_clear(gap_figures *figures);

#endif
