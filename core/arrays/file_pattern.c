#include "core/arrays/file_pattern.h"

#include "core/base/buffer.h"
#include "core/value/scan.h"

static bool is_letter(char character) {
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
           character == '_';
}

/* The name in the braces that `rest` starts with; empty if it starts with none. */
static text placeholder_at(text rest) {
    size_t end = 1;
    while (end < rest.length &&
           (is_letter(rest.bytes[end]) || (end > 1 && is_digit(rest.bytes[end])))) {
        end++;
    }
    bool found = end < rest.length && rest.bytes[0] == '{' && rest.bytes[end] == '}';
    return (text){rest.bytes + 1, found ? end - 1 : 0};
}

/* `name_count` if it is new. */
static size_t find_name(const file_pattern *pattern, text name) {
    size_t index = 0;
    while (index < pattern->name_count && !text_is(name, pattern->names[index])) {
        index++;
    }
    return index;
}

bool file_pattern_read(file_pattern *pattern, text written, arena *pool, shf_error *error) {
    *pattern = (file_pattern){.written = written};
    buffer glob = {0};
    bool ok = true;
    for (text rest = written; ok && rest.length > 0;) {
        text name = placeholder_at(rest);
        bool is_new = name.length > 0 && find_name(pattern, name) == pattern->name_count;
        if (is_new && pattern->name_count == PATTERN_MAX_NAMES) {
            ok = fail_input(error, NOWHERE, "the names in braces pass the limit of %d",
                            PATTERN_MAX_NAMES);
        } else if (is_new) {
            pattern->names[pattern->name_count++] = arena_copy(pool, name).bytes;
        }
        buffer_add(&glob, name.length > 0 ? text_of("*") : (text){rest.bytes, 1});
        rest = text_after(rest, name.length > 0 ? name.length + 2 : 1);
    }
    pattern->glob = arena_copy(pool, buffer_text(&glob));
    ok = ok && buffer_check(&glob, error) && arena_check(pool, error);
    buffer_clear(&glob);
    return ok;
}

/* The longest integer that `rest` starts with; empty if there is none. */
static text numeral_at(text rest) {
    size_t start = text_starts_with(rest, "-") ? 1 : 0;
    size_t end = start;
    while (end < rest.length && is_digit(rest.bytes[end])) {
        end++;
    }
    return (text){rest.bytes, end > start ? end : 0};
}

static text character_at(text rest) {
    size_t length = 1;
    while (length < rest.length && is_continuation_byte(rest.bytes[length])) {
        length++;
    }
    return (text){rest.bytes, length};
}

/* A class in brackets, or one character. */
static text token_at(text rest) {
    size_t first = text_starts_with(rest, "[!") ? 3 : 2;
    if (rest.bytes[0] == '[' && rest.length > first) {
        const char *close = memchr(rest.bytes + first, ']', rest.length - first);
        if (close != NULL) {
            return (text){rest.bytes, (size_t)(close - rest.bytes) + 1};
        }
    }
    return character_at(rest);
}

typedef struct match_state {
    text glob;
    text path;
    uint64_t bound; /* one bit for each name that has its numeral */
} match_state;

/* Matches one token that is not a star. Neither text is empty. */
static bool advance(const file_pattern *pattern, match_state *state, text *numerals) {
    text name = placeholder_at(state->glob);
    if (name.length == 0) {
        text token = token_at(state->glob);
        text character = character_at(state->path);
        state->glob = text_after(state->glob, token.length);
        state->path = text_after(state->path, character.length);
        return text_matches_glob(character, token);
    }
    size_t index = find_name(pattern, name);
    text numeral = numeral_at(state->path);
    if (numeral.length == 0 ||
        ((state->bound >> index & 1) != 0 && !text_equal(numerals[index], numeral))) {
        return false;
    }
    numerals[index] = numeral;
    state->bound |= UINT64_C(1) << index;
    state->glob = text_after(state->glob, name.length + 2);
    state->path = text_after(state->path, numeral.length);
    return true;
}

/* A star takes as little as it can, so that it leaves a numeral whole. */
bool file_pattern_matches(const file_pattern *pattern, text path, text *numerals) {
    match_state state = {pattern->written, path, 0};
    match_state after_star = {0};
    while (state.glob.length > 0 || state.path.length > 0) {
        if (text_starts_with(state.glob, "*")) {
            state.glob = text_after(state.glob, 1);
            after_star = state;
        } else if (state.glob.length == 0 || state.path.length == 0 ||
                   !advance(pattern, &state, numerals)) {
            if (after_star.path.length == 0 || after_star.path.bytes[0] == '/') {
                return false;
            }
            after_star.path = text_after(after_star.path, character_at(after_star.path).length);
            state = after_star;
        }
    }
    return true;
}

bool file_pattern_fail(const file_pattern *pattern, shf_error *error) {
    return fail_input(error, NOWHERE, "no file matches \"%.*s\", with integers for the braces",
                      TEXT_ARG(pattern->written));
}

void file_pattern_fill(const file_pattern *pattern, const text *numerals, buffer *out) {
    for (text rest = pattern->written; rest.length > 0;) {
        text name = placeholder_at(rest);
        buffer_add(out,
                   name.length > 0 ? numerals[find_name(pattern, name)] : (text){rest.bytes, 1});
        rest = text_after(rest, name.length > 0 ? name.length + 2 : 1);
    }
}

text file_pattern_folder(const file_pattern *pattern, text path) {
    text folder = {path.bytes, 0};
    for (text rest = pattern->written; rest.length > 0;) {
        const text token = token_at(rest);
        /* One character in brackets is only an escape. */
        const bool is_wild =
            is_among(token.bytes[0], "*?") || (token.bytes[0] == '[' && token.length > 3);
        if (is_wild && pattern->glob.length > 0) {
            break;
        }
        const char *slash = memchr(path.bytes + folder.length, '/', path.length - folder.length);
        if (token.bytes[0] == '/' && slash != NULL) {
            folder.length = (size_t)(slash - path.bytes) + 1;
        }
        rest = text_after(rest, token.length);
    }
    return folder;
}

bool glob_check_replacement(text glob, text replacement, shf_error *error) {
    size_t offered = 0;
    size_t wanted = 0;
    for (text rest = glob; rest.length > 0; rest = text_after(rest, token_at(rest).length)) {
        offered += rest.bytes[0] == '*';
    }
    for (size_t i = 0; i < replacement.length; i++) {
        wanted += replacement.bytes[i] == '*';
    }
    return wanted <= offered ||
           fail_input(error, NOWHERE, "\"%.*s\" has more stars than \"%.*s\" can fill",
                      TEXT_ARG(replacement), TEXT_ARG(glob));
}

/* Takes the glob up to its next star from both, if the name has that here. The last part ends it.
 */
static bool take_segment(text *glob, text *name) {
    text wanted = *glob;
    text rest = *name;
    while (wanted.length > 0 && wanted.bytes[0] != '*') {
        const text token = token_at(wanted);
        if (rest.length == 0 || !text_matches_glob(character_at(rest), token)) {
            return false;
        }
        wanted = text_after(wanted, token.length);
        rest = text_after(rest, character_at(rest).length);
    }
    if (wanted.length == 0 && rest.length > 0) {
        return false;
    }
    *glob = wanted;
    *name = rest;
    return true;
}

void glob_replace(text glob, text replacement, text name, buffer *out) {
    take_segment(&glob, &name);
    for (size_t i = 0; i < replacement.length; i++) {
        if (replacement.bytes[i] != '*' || !text_starts_with(glob, "*")) {
            buffer_add_char(out, replacement.bytes[i]);
            continue;
        }
        glob = text_after(glob, 1);
        while (!take_segment(&glob, &name) && name.length > 0) {
            buffer_add(out, character_at(name));
            name = text_after(name, character_at(name).length);
        }
    }
}
