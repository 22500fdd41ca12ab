#include "core/documents/write.h"

#include "core/formats/json_write.h"
#include "core/formats/yaml/yaml.h"

/* A line for each member, and a list on one line. */
static void write_indented(buffer *out, const json_node *node, int depth) {
    if (json_type_of(node) != JSON_OBJECT || json_first(node) == NULL) {
        json_write_compact(out, node);
        return;
    }
    for (const json_node *value = json_first(node); value != NULL; value = json_next(value)) {
        buffer_format(out, "%c\n%*s", value == json_first(node) ? '{' : ',', 2 * (depth + 1), "");
        json_write_string(out, json_text(json_name(value)));
        buffer_add_string(out, ": ");
        write_indented(out, value, depth + 1);
    }
    buffer_format(out, "\n%*s}", 2 * depth, "");
}

static bool write_json(buffer *out, const char *path, const json_document *merged,
                       shf_error *error) {
    for (const json_node *node = merged->nodes; node < merged->nodes + merged->node_count; node++) {
        if (*json_tag(node) != '\0') {
            return fail_input(error, (position){.file = path},
                              "JSON cannot hold %s%s%.*s; write the result to a .yaml file",
                              json_tag(node), json_is_container(node) ? "" : " ",
                              TEXT_ARG(json_text(node)));
        }
    }
    write_indented(out, merged->nodes, 0);
    buffer_add_char(out, '\n');
    return true;
}

bool merged_document_write(output_file *file, const char *path, const json_document *merged,
                           shf_error *error) {
    bool is_yaml =
        text_has_extension(text_of(path), ".yaml") || text_has_extension(text_of(path), ".yml");
    buffer out = {0};
    bool ok =
        is_yaml ? yaml_write(&out, merged->nodes, error) : write_json(&out, path, merged, error);
    ok = ok && buffer_check(&out, error) && output_file_open(file, path, error) &&
         output_file_write(file, buffer_text(&out), error);
    buffer_clear(&out);
    return ok;
}
