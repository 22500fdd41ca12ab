#include "core/formats/json_write.h"
#include "tests/fuzz/fuzz.h"

void fuzz_one(text input) {
    shf_error error;
    json_document first = {0};
    json_document second = {0};
    buffer once = {0};
    buffer twice = {0};
    if (json_parse(&first, "fuzz", input, &error)) {
        json_write_compact(&once, first.nodes);
        require(json_parse(&second, "fuzz", buffer_text(&once), &error), "written JSON parses");
        json_write_compact(&twice, second.nodes);
        require(text_equal(buffer_text(&once), buffer_text(&twice)), "JSON survives a round trip");
    }
    json_document_clear(&first);
    json_document_clear(&second);
    buffer_clear(&once);
    buffer_clear(&twice);
}
