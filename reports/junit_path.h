/* CI servers look for a failure's file from the folder that the job runs in. */
#ifndef REPORTS_JUNIT_PATH_H
#define REPORTS_JUNIT_PATH_H

#include "core/result/report.h"

/* A file as a finding names it, as a path from the working folder. It lives in `pool`. */
text junit_path(arena *pool, const report *done, text file);

#endif
