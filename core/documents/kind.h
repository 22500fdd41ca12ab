/* Problems of the kind "documents". Their body is a `document_set`. */
#ifndef CORE_DOCUMENTS_KIND_H
#define CORE_DOCUMENTS_KIND_H

#include "core/problem/kind.h"

extern const problem_kind DOCUMENTS_KIND;

#endif
