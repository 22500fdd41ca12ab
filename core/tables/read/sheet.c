/* Opens a workbook's sheet through its module, and finds its header as that of a CSV file. */
#include "core/base/module.h"
#include "core/tables/read/typed.h"

typedef struct sheet_search {
    table_source *source;
    const source_request *request;
} sheet_search;

static bool find_header(void *state, text first_rows, sheet_header *out, shf_error *error) {
    const sheet_search *search = state;
    table_source *source = search->source;
    table_view view = *search->request->view;
    source_request request = *search->request;
    view.syntax = (csv_syntax){.delimiter = ','};
    request.view = &view;
    /* The rows stand in for the file, and stay, since the plan reviews those above the header. */
    const input_file workbook = source->file;
    source->file = (input_file){.contents = arena_copy(request.pool, first_rows), .borrowed = true};
    source->kernels = csv_kernels_for(request.options->isa);
    const bool ok = arena_check(request.pool, error) && csv_find_header(source, &request, error);
    source->file = workbook;
    *out = (sheet_header){source->header_line, source->written_names, source->name_count};
    return ok;
}

static bool open_sheet(table_source *source, const source_request *request, shf_error *error) {
    const table_module *module = module_load(MODULE_XLSX, (position){.file = source->shown}, error);
    sheet_search search = {source, request};
    table_request asked = {.sheet = request->view->sheet.bytes,
                           .sheet_is_number = request->view->sheet_is_number,
                           .header_row = request->view->header_line,
                           .find_header = find_header,
                           .state = &search};
    const bool ok = module != NULL && typed_open(source, request, module, &asked, error);
    /* A formula's "" is how a sheet shows a blank. */
    source->marks_empty_text = false;
    return ok;
}

const table_reader SHEET_READER = {.open = open_sheet, TYPED_READER_FUNCTIONS};
