/* The summary of documents: for each view, how often it is blamed and how many fields it lacks. */
#ifndef CORE_DOCUMENTS_SUMMARY_H
#define CORE_DOCUMENTS_SUMMARY_H

#include "core/result/pairs.h"

/* Parts store these by number. A tally's subject is a view. */
typedef enum document_topic {
    TALLY_BLAMED,
    TALLY_MISSING_FIELDS
} document_topic;

/* Blames the views that differ from the reference, or else from the majority, or else all. */
bool document_summary_count(result *found, const place_claims *mismatch, shf_error *error);
bool document_summary_finish(result *found, shf_error *error);

#endif
