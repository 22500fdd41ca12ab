/*
 * Hints, warnings and errors advise a setting as a problem file spells it:
 *
 *     set "FIELD": JSON [and "FIELD": JSON]... [on view "NAME" | on the view]
 *
 * For a user who typed options, this becomes `pass --OPTION VALUE`. A setting that no option can
 * say is left as it is.
 */
#include "api/request/request.h"

#include "core/formats/json_write.h"
#include "core/result/deferred.h"

#include <ctype.h>
#include <stdio.h>

enum {
    DEEPEST_FIELD = 4
};

typedef struct rewording {
    const shf_request *request;
    const planned_problem *planned;
    size_t usual_view; /* for "on the view", from 1; 0 if it is not known */
    buffer flags;
    buffer word;
    bool failed; /* memory ran out */
} rewording;

/* The length of the JSON value that `rest` starts with, if it is one. */
static size_t value_length(text rest) {
    size_t depth = 0;
    bool quoted = false;
    for (size_t i = 0; i < rest.length; i++) {
        char character = rest.bytes[i];
        if (quoted) {
            quoted = character != '"';
            i += character == '\\';
        } else if (character == '"') {
            quoted = true;
        } else if (character == '[' || character == '{') {
            depth++;
        } else if (depth > 0) {
            depth -= character == ']' || character == '}';
        } else if (isalnum((unsigned char)character) || character == '-' ||
                   (character == '.' && i + 1 < rest.length &&
                    isdigit((unsigned char)rest.bytes[i + 1]))) {
            continue;
        } else {
            return i;
        }
        if (!quoted && depth == 0) {
            return i + 1;
        }
    }
    return quoted || depth > 0 ? 0 : rest.length;
}

/* Moves `rest` past `"FIELD": JSON`, and appends that. */
static bool take_member(text *rest, buffer *object) {
    size_t name = text_starts_with(*rest, "\"") ? value_length(*rest) : 0;
    if (name == 0 || !text_starts_with(text_after(*rest, name), ": ")) {
        return false;
    }
    size_t length = name + strlen(": ");
    length += value_length(text_after(*rest, length));
    buffer_add_string(object, object->length == 0 ? "{" : ",");
    buffer_add_bytes(object, rest->bytes, length);
    *rest = text_after(*rest, length);
    return true;
}

static bool take_words(text *rest, const char *words) {
    bool found = text_starts_with(*rest, words);
    *rest = text_after(*rest, found ? strlen(words) : 0);
    return found;
}

/* Appends `--NAME WORD`, quoted for a shell, and empties the word. */
static void add_flag(rewording *work, const char *name, bool has_value) {
    static const char PLAIN[] = "_-+./:=,%@";
    text word = buffer_text(&work->word);
    /* A final mark would be taken for the sentence's own. */
    bool quotes =
        has_value && (word.length == 0 || strchr(".,", word.bytes[word.length - 1]) != NULL);
    for (size_t i = 0; i < word.length; i++) {
        quotes |= !isalnum((unsigned char)word.bytes[i]) && strchr(PLAIN, word.bytes[i]) == NULL;
    }
    const char *before = text_starts_with(word, "--") ? "=" : " ";
    buffer_format(&work->flags, " --%s%s%s", name, has_value ? before : "", quotes ? "'" : "");
    for (size_t i = 0; i < word.length; i++) {
        if (word.bytes[i] == '\'' || word.bytes[i] == '\t') {
            buffer_add_string(&work->flags, word.bytes[i] == '\t' ? "\\t" : "'\\''");
        } else {
            buffer_add_char(&work->flags, word.bytes[i]);
        }
    }
    buffer_add_string(&work->flags, quotes ? "'" : "");
    work->word.length = 0;
}

/* Appends a scalar, or a list's items between commas if they can be read back so. */
static bool add_typed(buffer *word, const json_node *value, bool is_blanks, bool splits) {
    if (!json_is_container(value)) {
        buffer_add(word, json_text(value));
        return true;
    }
    const size_t start = word->length;
    bool ok = json_type_of(value) == JSON_LIST;
    bool has_empty = false;
    for (const json_node *item = json_first(value); ok && item != NULL; item = json_next(item)) {
        text spelling = json_text(item);
        ok = json_type_of(item) == JSON_STRING &&
             (!splits || memchr(spelling.bytes, ',', spelling.length) == NULL);
        has_empty |= spelling.length == 0;
        buffer_add_string(word, word->length > start && spelling.length > 0 ? "," : "");
        buffer_add(word, spelling);
    }
    ok = ok && word->length > start && has_empty == is_blanks;
    word->length = ok ? word->length : start;
    return ok;
}

/* Gives the step that stands for NAME_STEP, if there is one. */
static bool path_matches(const char *path, const text *steps, size_t depth, text *own_name) {
    for (size_t i = 0; i < depth; i++) {
        text step = {path, strcspn(path, "/")};
        if (text_is(step, NAME_STEP)) {
            *own_name = steps[i];
        } else if (step.length == 0 || !text_equal(step, steps[i])) {
            return false;
        }
        path += path[step.length] == '/' ? step.length + 1 : step.length;
    }
    return *path == '\0';
}

static bool try_option(rewording *work, const option_row *option, const text *steps, size_t depth,
                       const json_node *value) {
    const char *path = option_field(option, work->planned->content);
    text own_name = {0};
    if (path != NULL && text_starts_with(text_of(path), VIEWS_STEP)) {
        path += strlen(VIEWS_STEP);
    }
    if (path == NULL || !path_matches(path, steps, depth, &own_name)) {
        return false;
    }
    bool fits = false;
    if (option->form == FORM_CONSTANT) {
        json_write_compact(&work->word, value);
        fits = text_is(buffer_text(&work->word), option->constant);
        work->word.length = 0;
    } else {
        if (own_name.bytes != NULL) {
            buffer_add(&work->word, own_name);
            buffer_add_char(&work->word, '=');
        }
        if (option->form == FORM_LIST_RULE && json_type_of(value) == JSON_OBJECT) {
            /* --list-key says that for every list. */
            value = text_is(own_name, "*") ? NULL : json_get(value, "key");
            buffer_add_string(&work->word, KEY_RULE);
        }
        bool splits = value != NULL && (option->use == USE_LIST ||
                                        (json_is_container(value) && json_count(value) > 1));
        fits = value != NULL && add_typed(&work->word, value, option->form == FORM_BLANKS, splits);
    }
    if (fits) {
        add_flag(work, option->shown.name, option->form != FORM_CONSTANT);
    }
    work->word.length = 0;
    return fits;
}

static bool say_members(rewording *work, const json_node *object, text *steps, size_t depth) {
    bool said =
        json_type_of(object) == JSON_OBJECT && depth < DEEPEST_FIELD && json_count(object) > 0;
    for (const json_node *value = said ? json_first(object) : NULL; said && value != NULL;
         value = json_next(value)) {
        steps[depth] = json_text(json_name(value));
        said = false;
        for (size_t i = 0; !said && i < OPTION_COUNT; i++) {
            said = try_option(work, &OPTION_ROWS[i], steps, depth + 1, value);
        }
        said = said || say_members(work, value, steps, depth + 1);
    }
    return said;
}

/* `parent` is the field that `value` is a member of, or empty. */
static void say_view_field(rewording *work, size_t ordinal, text parent, const json_node *value) {
    text field = json_text(json_name(value));
    if (ordinal == 0) {
        buffer_add_string(&work->word, "N:");
    } else {
        buffer_format(&work->word, "%zu:", ordinal);
    }
    buffer_add(&work->word, parent);
    buffer_add_string(&work->word, parent.length > 0 ? "." : "");
    buffer_add(&work->word, field);
    buffer_add_char(&work->word, '=');
    bool is_plain =
        !json_is_container(value) || (parent.length == 0 && view_field_takes_commas(field));
    if (!is_plain || !add_typed(&work->word, value, text_is(field, "blanks"), true)) {
        json_write_compact(&work->word, value);
    }
    add_flag(work, "view", true);
}

/* A member is given by itself where it can be, so that the advice of two hints adds up. */
static void say_view_members(rewording *work, const json_node *object, size_t ordinal) {
    for (const json_node *value = json_first(object); value != NULL; value = json_next(value)) {
        const json_node *member =
            json_type_of(value) == JSON_OBJECT && json_count(value) == 1 ? json_first(value) : NULL;
        text name = member == NULL ? text_of("=") : json_text(json_name(member));
        if (memchr(name.bytes, '=', name.length) == NULL) {
            say_view_field(work, ordinal, json_text(json_name(value)), member);
        } else {
            say_view_field(work, ordinal, text_of(""), value);
        }
    }
}

/* From 1; 0 if no operand gave that view. */
static size_t number_of_view(const rewording *work, text quoted) {
    size_t found = 0;
    buffer spelled = {0};
    for (size_t i = work->request->source_count; i > 0; i--) {
        text name = source_view_name(work->request, &work->planned->sources[i - 1], i);
        spelled.length = 0;
        json_write_string(&spelled, name);
        if (text_equal(buffer_text(&spelled), quoted) ||
            (quoted.length >= 2 && text_equal(name, (text){quoted.bytes + 1, quoted.length - 2}))) {
            found = i;
        }
    }
    buffer_clear(&spelled);
    return found;
}

/* `rest` follows "set ". If options can say the setting, they are in work->flags, and it moves on.
 */
static bool say_setting(rewording *work, text *rest) {
    buffer object = {0};
    text after = *rest;
    bool said = take_member(&after, &object);
    for (text more = after; said && take_words(&more, " and ") && take_member(&more, &object);) {
        after = more;
    }
    buffer_add_char(&object, '}');
    json_document parsed = {0};
    shf_error unparsed = {0};
    said = said && json_parse(&parsed, NULL, buffer_text(&object), &unparsed);
    work->failed |= object.failed || unparsed.status == SHF_FAILED;
    work->flags.length = 0;
    text steps[DEEPEST_FIELD];
    if (said && take_words(&after, " on view ")) {
        size_t length = value_length(after);
        say_view_members(work, parsed.nodes, number_of_view(work, (text){after.bytes, length}));
        after = text_after(after, length);
    } else if (said && take_words(&after, " on the view")) {
        say_view_members(work, parsed.nodes, work->usual_view);
    } else {
        said = said && say_members(work, parsed.nodes, steps, 0);
    }
    *rest = said ? after : *rest;
    json_document_clear(&parsed);
    buffer_clear(&object);
    return said;
}

static bool reword(rewording *work, text advice, buffer *out) {
    for (text rest = advice; rest.length > 0;) {
        const char first = rest.bytes[0];
        bool starts_word = rest.bytes == advice.bytes || !isalnum((unsigned char)rest.bytes[-1]);
        text after = rest;
        if (starts_word && (take_words(&after, "set ") || take_words(&after, "Set ")) &&
            say_setting(work, &after)) {
            buffer_add_string(out, first == 'S' ? "Pass" : "pass");
            do {
                buffer_add(out, buffer_text(&work->flags));
                rest = after;
            } while (take_words(&after, " and set ") && say_setting(work, &after));
        } else {
            buffer_add_char(out, first);
            rest = text_after(rest, 1);
        }
    }
    bool ok = !work->failed && !work->flags.failed && !work->word.failed && !out->failed;
    buffer_clear(&work->flags);
    buffer_clear(&work->word);
    return ok;
}

static bool reword_field(rewording *work, arena *pool, datum *advice) {
    if (advice == NULL || advice->type != SHF_FIELD_TEXT) {
        return true;
    }
    buffer out = {0};
    bool ok = reword(work, advice->spelling, &out);
    if (ok && !text_equal(buffer_text(&out), advice->spelling)) {
        advice->spelling = arena_copy(pool, buffer_text(&out));
    }
    buffer_clear(&out);
    return ok;
}

/* Findings stand in several of a report's fields. Within one, names may be the user's own. */
static bool reword_findings(rewording *work, arena *pool, const datum *container) {
    if (datum_get(container, "kind") != NULL && datum_get(container, "message") != NULL) {
        return reword_field(work, pool, datum_get(container, "hint")) &&
               reword_field(work, pool, datum_get(container, "message"));
    }
    bool ok = true;
    for (const datum *item = datum_first(container); ok && item != NULL; item = item->next) {
        ok = reword_findings(work, pool, item);
    }
    return ok;
}

bool reword_result(const shf_request *request, const planned_problem *planned, shf_result *done,
                   shf_error *error) {
    rewording work = {.request = request, .planned = planned};
    arena *pool = &done->found.pool;
    bool ok = report_fill(done, DEFERRED_OBSTRUCTIONS | DEFERRED_SUMMARY, error) &&
              reword_findings(&work, pool, done->fields) &&
              reword_findings(&work, pool, done->samples);
    return (ok || fail_memory(error)) && arena_check(pool, error);
}

/* An error starts with the file that it is about. */
static size_t view_of_error(const shf_request *request, const planned_problem *planned,
                            text message) {
    for (size_t i = 0; i < request->source_count; i++) {
        const view_source *source = &planned->sources[i];
        bool by_path = source->path != NULL && source->form != SOURCE_PIPE;
        const char *file = by_path ? source->path : source->name;
        text named = {message.bytes, strcspn(message.bytes, ":")};
        bool is_within =
            source->form == SOURCE_FOLDER && text_starts_with(named, file) &&
            (text_has_extension(text_of(file), "/") || named.bytes[strlen(file)] == '/');
        bool is_part = source->part != NULL && text_starts_with(message, source->name) &&
                       message.bytes[strlen(source->name)] == ':';
        if (is_within || is_part || text_is(named, file) ||
            (source->form == SOURCE_PATTERN && text_matches_glob(named, text_of(file)))) {
            return i + 1;
        }
    }
    return 0;
}

void reword_error(const shf_request *request, const planned_problem *planned, shf_error *error) {
    if (planned == NULL || error->status != SHF_BAD_INPUT) {
        return;
    }
    const text message = text_of(error->message);
    rewording work = {.request = request,
                      .planned = planned,
                      .usual_view = view_of_error(request, planned, message)};
    buffer out = {0};
    if (planned->file != NULL && planned->fault == NULL && work.usual_view == 0) {
        /* Among many problems, an error must say which one it is about. */
        buffer_add_printable(&out, text_of(planned->file));
        buffer_add_string(&out, ": ");
    }
    if (reword(&work, message, &out)) {
        text reworded = buffer_text(&out);
        snprintf(error->message, sizeof error->message, "%.*s", (int)reworded.length,
                 reworded.bytes);
    }
    buffer_clear(&out);
}
