#include "core/problem/migrate.h"

#include "core/base/uri.h"
#include "core/formats/json_write.h"
#include "core/problem/load.h"

static const char PATTERN_CHARACTERS[] = "*?[\\{";

typedef struct migration {
    const json_document *source;
    const problem_kind *kind;
    text way_back;
    bool by_folder; /* the way back goes in "folder", and not in front of each path */
    size_t copied;  /* bytes of the source that are dealt with */
    buffer *out;
} migration;

static size_t string_end(text source, size_t start) {
    size_t at = start + 1;
    while (source.bytes[at] != '"') {
        at += source.bytes[at] == '\\' ? 2 : 1;
    }
    return at + 1;
}

/* The offset just past a value, which the parser has found to be valid. */
static size_t end_of(const migration *job, const json_node *node) {
    const text source = job->source->source;
    size_t at = json_offset(job->source, node);
    if (json_type_of(node) != JSON_STRING && !json_is_container(node)) {
        return at + json_text(node).length;
    }
    size_t depth = 0;
    do {
        char byte = source.bytes[at];
        depth += byte == '[' || byte == '{';
        depth -= byte == ']' || byte == '}';
        at = byte == '"' ? string_end(source, at) : at + 1;
    } while (depth > 0);
    return at;
}

static void copy_to(migration *job, size_t offset) {
    buffer_add_bytes(job->out, job->source->source.bytes + job->copied, offset - job->copied);
    job->copied = offset;
}

/* Leaves the value out, so that the caller can write another. */
static void remove_value(migration *job, const json_node *node) {
    copy_to(job, json_offset(job->source, node));
    job->copied = end_of(job, node);
}

/* Starts a member after that one, on a line of its own if that one has its own. */
static void begin_member_after(migration *job, const json_node *member, const char *name) {
    const char *source = job->source->source.bytes;
    const size_t start = json_offset(job->source, json_name(member));
    size_t indent = start;
    while (strchr(" \t\r\n", source[indent - 1]) != NULL) {
        indent--;
    }
    copy_to(job, end_of(job, member));
    buffer_add_char(job->out, ',');
    buffer_add(job->out, indent == start ? text_of(" ") : (text){source + indent, start - indent});
    buffer_format(job->out, "\"%s\": ", name);
}

static bool has_any(text value, const char *characters) {
    for (size_t i = 0; i < value.length; i++) {
        if (value.bytes[i] != '\0' && strchr(characters, value.bytes[i]) != NULL) {
            return true;
        }
    }
    return false;
}

static bool is_relative(text path) {
    return !text_starts_with(path, "/") && !text_is(path, "-") && !is_uri(path);
}

/* In version 1 "${" was a dollar sign and a brace, which in an array's path may open a name. */
static void write_path(migration *job, text prefix, text path, bool has_names) {
    buffer whole = {0};
    buffer escaped = {0};
    buffer_add(&whole, is_relative(path) ? prefix : text_of(""));
    buffer_add(&whole, path);
    whole.length = uri_drop_password(whole.bytes, whole.length);
    for (text rest = buffer_text(&whole); rest.length > 0; rest = text_after(rest, 1)) {
        if (!text_starts_with(rest, "${")) {
            buffer_add_char(&escaped, rest.bytes[0]);
            continue;
        }
        text name = variable_name_at(text_after(rest, strlen("${")));
        bool opens_name = has_names && name.length > 0 &&
                          text_starts_with(text_after(rest, strlen("${") + name.length), "}");
        buffer_add_string(&escaped, opens_name ? "[$]" : "$$");
    }
    json_write_string(job->out, buffer_text(&escaped));
    job->out->failed |= whole.failed || escaped.failed;
    buffer_clear(&whole);
    buffer_clear(&escaped);
}

/* Such views are named after their own paths, which must therefore stay as they are. */
static bool is_named_by_paths(const migration *job, const json_node *view) {
    const json_node *file = json_get(view, "file");
    if (file == NULL) {
        return json_get(view, "files") != NULL || json_get(view, "database") != NULL;
    }
    return json_get(view, "sheet") != NULL || json_get(view, "table") != NULL ||
           (job->kind->view_for_each_file && has_any(json_text(file), PATTERN_CHARACTERS));
}

static void migrate_view(migration *job, const json_node *view) {
    for (const json_node *value = json_first(view); value != NULL; value = json_next(value)) {
        text field = json_text(json_name(value));
        bool is_file = text_is(field, "file");
        if (json_type_of(value) != JSON_STRING ||
            !(is_file || text_is(field, "files") || text_is(field, "database"))) {
            continue;
        }
        remove_value(job, value);
        write_path(job, job->by_folder ? text_of("") : job->way_back, json_text(value),
                   job->kind->names_in_braces);
        if (is_file && json_get(view, "name") == NULL && !is_named_by_paths(job, view)) {
            buffer_add_string(job->out, ", \"name\": ");
            json_write_string(job->out, json_text(value));
        }
    }
}

/* Those that version 1 had, that mean something for this kind, and that `stated` lacks. */
static void write_waivers(migration *job, const json_node *stated) {
    waiver_set wanted = job->kind->waivers & VERSION_1_WAIVERS;
    waiver_set present = 0;
    shf_error ignored;
    waivers_read(job->source, stated, &present, &ignored);
    bool is_first = present == 0;
    for (waiver rule = 0; rule < WAIVER_COUNT; rule++) {
        if (allows(wanted & ~present, rule)) {
            buffer_format(job->out, "%s\"%s\"", is_first ? "" : ", ", waiver_word(rule));
            is_first = false;
        }
    }
}

static bool kind_has_field(const problem_kind *kind, const char *name) {
    for (const char *const *field = kind->fields; *field != NULL; field++) {
        if (strcmp(*field, name) == 0) {
            return true;
        }
    }
    return false;
}

static void add_absent_fields(migration *job, const json_node *after) {
    const json_node *root = job->source->nodes;
    if (json_get(root, "name") == NULL) {
        begin_member_after(job, after, "name");
        json_write_string(job->out, problem_default_name(job->source->file));
    }
    if (json_get(root, "folder") == NULL && job->by_folder && job->way_back.length > 0) {
        begin_member_after(job, after, "folder");
        write_path(job, job->way_back, text_of(""), false);
    }
    if (json_get(root, "allow") == NULL && job->kind->waivers != 0) {
        begin_member_after(job, after, "allow");
        buffer_add_char(job->out, '[');
        write_waivers(job, NULL);
        buffer_add_char(job->out, ']');
    }
    if (json_get(root, "lists") == NULL && kind_has_field(job->kind, "lists")) {
        begin_member_after(job, after, "lists");
        buffer_add_string(job->out, "{\"*\": \"whole\"}");
    }
}

/* Just past its last item, or its opening bracket. */
static void copy_items(migration *job, const json_node *container) {
    const json_node *last = json_first(container);
    while (last != NULL && json_next(last) != NULL) {
        last = json_next(last);
    }
    copy_to(job, last == NULL ? json_offset(job->source, container) + 1 : end_of(job, last));
}

/* The earlier glob wins, so the old default goes last, under a name that is still free. */
static void add_list_default(migration *job, const json_node *lists) {
    buffer glob = {0};
    do {
        buffer_add_char(&glob, '*');
    } while (!glob.failed && json_get(lists, buffer_string(&glob)) != NULL);
    copy_items(job, lists);
    buffer_format(job->out, "%s\"%s\": \"whole\"", json_count(lists) == 0 ? "" : ", ",
                  buffer_string(&glob));
    job->out->failed |= glob.failed;
    buffer_clear(&glob);
}

static void migrate_field(migration *job, const json_node *value) {
    const text field = json_text(json_name(value));
    const json_type type = json_type_of(value);
    if (text_is(field, "sheafcheck")) {
        remove_value(job, value);
        buffer_format(job->out, "%d", LATEST_PROBLEM_VERSION);
    } else if (type == JSON_STRING && (text_is(field, "folder") || text_is(field, "$schema"))) {
        remove_value(job, value);
        write_path(job, job->way_back, json_text(value), false);
    } else if (type == JSON_LIST && text_is(field, "allow")) {
        copy_items(job, value);
        write_waivers(job, value);
    } else if (type == JSON_OBJECT && text_is(field, "lists")) {
        add_list_default(job, value);
    } else if (type == JSON_LIST && text_is(field, "views")) {
        for (const json_node *view = json_first(value); view != NULL; view = json_next(view)) {
            if (json_type_of(view) == JSON_OBJECT) {
                migrate_view(job, view);
            }
        }
    }
}

bool problem_migrate(const json_document *source, const problem_kind *kind, text way_back,
                     buffer *out, shf_error *error) {
    const json_node *root = source->nodes;
    const json_node *views = json_get(root, "views");
    migration job = {.source = source, .kind = kind, .way_back = way_back, .out = out};
    job.by_folder = json_get(root, "folder") != NULL ||
                    (views != NULL && has_any(way_back, PATTERN_CHARACTERS));
    for (const json_node *view = views == NULL ? NULL : json_first(views); view != NULL;
         view = json_next(view)) {
        job.by_folder |= is_named_by_paths(&job, view);
    }
    for (const json_node *value = json_first(root); value != NULL; value = json_next(value)) {
        migrate_field(&job, value);
        /* At the end, so that inline data stays on the lines that findings name. */
        if (json_next(value) == NULL) {
            add_absent_fields(&job, value);
        }
    }
    copy_to(&job, source->source.length);
    return buffer_check(out, error);
}
