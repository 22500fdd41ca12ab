#include "core/base/uri.h"

#include <ctype.h>

static const char AFTER_SCHEME[] = "://";

/* The length if there is none. */
static size_t find_among(text whole, size_t start, const char *characters) {
    while (start < whole.length &&
           (whole.bytes[start] == '\0' || strchr(characters, whole.bytes[start]) == NULL)) {
        start++;
    }
    return start;
}

/* 0 if it is no URI. */
static size_t user_offset(text uri) {
    const char *mark = memmem(uri.bytes, uri.length, AFTER_SCHEME, strlen(AFTER_SCHEME));
    return mark == NULL ? 0 : (size_t)(mark - uri.bytes) + strlen(AFTER_SCHEME);
}

bool is_uri(text source) {
    const size_t user = source.length == 0 ? 0 : user_offset(source);
    return user > 0 && isalpha((unsigned char)source.bytes[0]) &&
           find_among(source, 0, "/") == user - strlen("//");
}

/* As libpq reads it. */
static size_t strict_host_offset(text uri) {
    const size_t end = find_among(uri, user_offset(uri), "@/");
    return end < uri.length && uri.bytes[end] == '@' ? end + 1 : user_offset(uri);
}

size_t uri_host_offset(text uri) {
    size_t host = strict_host_offset(uri);
    const size_t colon = find_among(uri, user_offset(uri), ":");
    const size_t first_value = find_among(uri, find_among(uri, host, "?"), "=");
    for (size_t i = host; i < first_value; i++) {
        host = uri.bytes[i] == '@' && colon < i ? i + 1 : host;
    }
    return host;
}

bool uri_is_ambiguous(text uri) {
    return uri_host_offset(uri) != strict_host_offset(uri);
}

static size_t cut(char *uri, size_t length, size_t start, size_t end) {
    memmove(uri + start, uri + end, length - end);
    return length - (end - start);
}

static bool is_secret(text parameter) {
    const text name = {parameter.bytes, find_among(parameter, 0, "=")};
    return text_has_extension(name, "password") || text_has_extension(name, "secret") ||
           find_among(name, 0, "%") < name.length;
}

size_t uri_drop_password(char *uri, size_t length) {
    const text whole = {uri, length};
    if (length == 0 || user_offset(whole) == 0) {
        return length;
    }
    const size_t host = uri_host_offset(whole);
    size_t at = find_among(whole, user_offset(whole), ":");
    if (at < host) {
        length = cut(uri, length, at, host - 1);
    }
    at = find_among((text){uri, length}, user_offset(whole), "?");
    while (at < length) {
        const size_t end = find_among((text){uri, length}, at + 1, "&");
        if (!is_secret((text){uri + at + 1, end - at - 1})) {
            at = end;
        } else if (end < length) {
            length = cut(uri, length, at + 1, end + 1);
        } else {
            length = at;
        }
    }
    return length;
}

text uri_for_showing(arena *pool, text source) {
    char *copy = arena_allocate(pool, source.length + 1, 1);
    if (copy == NULL) {
        return text_of("");
    }
    memcpy(copy, source.bytes, source.length);
    const size_t length = uri_drop_password(copy, source.length);
    copy[length] = '\0';
    return (text){copy, length};
}

void drop_passwords_in(char *message) {
    for (char *uri = strstr(message, AFTER_SCHEME); uri != NULL;
         uri = strstr(uri + 1, AFTER_SCHEME)) {
        const size_t length = strcspn(uri, " ");
        cut(uri, strlen(uri) + 1, uri_drop_password(uri, length), length);
    }
}
