/* For each open, the consistency radius of the opens at or below it. Covers play no part. */
#ifndef CORE_SITE_CHECK_FILTRATION_H
#define CORE_SITE_CHECK_FILTRATION_H

#include "core/site/check/job.h"

/* Adds the section "filtration". */
bool site_report_filtration(site_job *job, shf_error *error);

#endif
