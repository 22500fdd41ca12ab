/* Which of a workbook's sheets a view means. */
#ifndef READERS_XLSX_CHOICE_H
#define READERS_XLSX_CHOICE_H

#include "readers/xlsx/workbook.h"

/* The one that the request names, or else the only one that holds cells. NULL on failure. */
const sheet_entry *choose_sheet(const workbook *book, const table_request *request,
                                shf_error *error);

#endif
