#include "api/kinds.h"

#include "core/arrays/kind.h"
#include "core/documents/kind.h"
#include "core/site/kind.h"
#include "core/tables/kind.h"

const problem_kind *const KINDS[] = {&SITE_KIND, &DOCUMENTS_KIND, &TABLES_KIND, &ARRAYS_KIND, NULL};
