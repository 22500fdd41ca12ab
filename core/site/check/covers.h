/* The obstructions that lie in covers and intersections, whatever the values are. */
#ifndef CORE_SITE_CHECK_COVERS_H
#define CORE_SITE_CHECK_COVERS_H

#include "core/site/check/job.h"

bool site_check_covers(site_job *job, shf_error *error);

#endif
