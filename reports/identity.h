/* What makes two findings the same one, for a baseline. */
#ifndef REPORTS_IDENTITY_H
#define REPORTS_IDENTITY_H

#include "core/result/datum.h"

/*
 * Every field counts but those that only explain a finding or say where it stands in a file, as a
 * cover's number does. So a field that a kind adds can make a baseline accept less, and never more.
 */
bool is_identifying_field(const datum *field);

/*
 * Equal texts for findings with equal identifying fields, whatever the order of the fields, the
 * views and the groups of values, and however a document spells a value. It lives in `pool`, which
 * records failure.
 */
text finding_identity(arena *pool, const datum *finding);

#endif
