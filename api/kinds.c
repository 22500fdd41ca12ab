#include "api/kinds.h"

extern const problem_kind SITE_KIND, DOCUMENTS_KIND, TABLES_KIND, ARRAYS_KIND;

const problem_kind *const KINDS[] = {
#ifdef HAVE_SITE_KIND
    &SITE_KIND,
#endif
#ifdef HAVE_DOCUMENTS_KIND
    &DOCUMENTS_KIND,
#endif
#ifdef HAVE_TABLES_KIND
    &TABLES_KIND,
#endif
#ifdef HAVE_ARRAYS_KIND
    &ARRAYS_KIND,
#endif
    NULL};
