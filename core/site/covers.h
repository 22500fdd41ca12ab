/* The obstructions that lie in covers and intersections, whatever the values are. */
#ifndef CORE_SITE_COVERS_H
#define CORE_SITE_COVERS_H

#include "core/site/inspection.h"

bool site_inspect_covers(inspection *job, shf_error *error);

#endif
