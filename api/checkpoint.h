/* A check that keeps its finished parts in a folder, and resumes from them. */
#ifndef API_CHECKPOINT_H
#define API_CHECKPOINT_H

#include "api/job.h"

/* The job has digests. The caller concludes or destroys *whole, even on failure. */
bool checkpoint_run(job *work, report **whole, shf_error *error);

#endif
