/* The file that glue writes for documents: YAML if its name says so, else JSON. */
#ifndef CORE_DOCUMENTS_WRITE_H
#define CORE_DOCUMENTS_WRITE_H

#include "core/base/output_file.h"
#include "core/formats/json.h"

/* Refuses a value that JSON cannot hold. */
bool merged_document_write(output_file *file, const char *path, const json_document *merged,
                           shf_error *error);

#endif
