#include "core/formats/json_write.h"
#include "core/formats/yaml/yaml.h"
#include "tests/fuzz/fuzz.h"

void fuzz_one(text input) {
    shf_error error;
    position octal;
    json_document document = {0};
    buffer written = {0};
    if (yaml_read(&document, "fuzz", input, &octal, &error)) {
        for (size_t i = 0; i < document.node_count; i++) {
            require(json_offset(&document, &document.nodes[i]) <= input.length,
                    "each value has a place in the file");
        }
        json_write_compact(&written, document.nodes);
    }
    json_document_clear(&document);
    buffer_clear(&written);
}
