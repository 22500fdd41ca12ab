/* The builders of problems of documents. */
#include "api/handles.h"

#include "core/documents/documents.h"
#include "core/documents/kind.h"

shf_status shf_documents_add_file(shf_problem *documents, const char *name, const char *path,
                                  const char *pointer, shf_error *error) {
    shf_error seen;
    document_view view = {.source = DOCUMENT_IN_FILE,
                          .pointer = text_of(pointer == NULL ? "" : pointer)};
    bool ok = api_expect_kind(documents, &DOCUMENTS_KIND, &seen) &&
              api_expect(path, "path", &seen) &&
              problem_add_input(documents, text_of(path), NOWHERE, &view.input, &seen) &&
              documents_add_view(documents, text_of(name == NULL ? path : name), view, &seen);
    ok = ok &&
         api_record(documents, (builder_call){__func__, .strings = {name, path, pointer}}, &seen);
    return api_built(documents, ok, &seen, error);
}

shf_status shf_documents_add_buffer(shf_problem *documents, const char *name, const char *json,
                                    size_t length, shf_error *error) {
    shf_error seen;
    document_view view = {.source = DOCUMENT_IN_BUFFER, .json = {json, length}};
    bool ok = api_expect_kind(documents, &DOCUMENTS_KIND, &seen) &&
              api_expect(name, "name", &seen) && api_expect(json, "json", &seen) &&
              documents_add_view(documents, text_of(name), view, &seen);
    ok = ok && api_record(documents,
                          (builder_call){__func__, .strings = {name}, .bytes = {view.json}}, &seen);
    return api_built(documents, ok, &seen, error);
}

shf_status shf_documents_ignore(shf_problem *documents, const char *glob, shf_error *error) {
    shf_error seen;
    bool ok = api_expect_kind(documents, &DOCUMENTS_KIND, &seen) &&
              api_expect(glob, "glob", &seen) && documents_ignore(documents, text_of(glob), &seen);
    ok = ok && api_record(documents, (builder_call){__func__, .strings = {glob}}, &seen);
    return api_built(documents, ok, &seen, error);
}
