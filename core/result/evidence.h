/* What a run shows and what it does not, in sentences that hold for any back end. */
#ifndef CORE_RESULT_EVIDENCE_H
#define CORE_RESULT_EVIDENCE_H

#include "core/result/report.h"

/* Adds "evidence" and "non_claims" to done->fields. */
void evidence_state(report *done);

#endif
