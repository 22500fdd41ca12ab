/* fnmatch would need texts that end in a NUL, and its idea of a character follows the locale. */
#include "core/base/text.h"

/* UTF-8 sorts as its code points do, so characters can stay as bytes. */
static text take_character(text *rest) {
    text character = {rest->bytes, 1};
    while (character.length < rest->length && is_continuation_byte(rest->bytes[character.length])) {
        character.length++;
    }
    *rest = text_after(*rest, character.length);
    return character;
}

/* Takes the inside of a class whose '[' has been taken. Without a ']' there is no class. */
static bool take_class(text *glob, text *members, bool *negated) {
    *negated = text_starts_with(*glob, "!");
    text rest = text_after(*glob, *negated ? 1 : 0);
    /* A ']' in first place is a member. */
    const char *close = rest.length > 1 ? memchr(rest.bytes + 1, ']', rest.length - 1) : NULL;
    if (close == NULL) {
        return false;
    }
    *members = (text){rest.bytes, (size_t)(close - rest.bytes)};
    *glob = text_after(rest, members->length + 1);
    return true;
}

static bool class_holds(text members, text character) {
    while (members.length > 0) {
        text low = take_character(&members);
        text high = low;
        if (members.length > 1 && members.bytes[0] == '-') {
            members = text_after(members, 1);
            high = take_character(&members);
        }
        if (text_compare(low, character) <= 0 && text_compare(character, high) <= 0) {
            return true;
        }
    }
    return false;
}

static bool take_match(text *value, text *glob) {
    text character = take_character(value);
    text wanted = take_character(glob);
    text members;
    bool negated = false;
    if (text_is(wanted, "[") && take_class(glob, &members, &negated)) {
        return class_holds(members, character) != negated;
    }
    return text_is(wanted, "?") || text_equal(wanted, character);
}

bool text_matches_glob(text value, text glob) {
    /* A name such as "size [mm]" matches itself, whatever it means as a pattern. */
    if (text_equal(value, glob)) {
        return true;
    }
    /* Only the last star is ever retried, which keeps the cost quadratic at worst. */
    bool star_seen = false;
    text glob_after_star = glob;
    text value_after_star = value;
    while (value.length > 0 || glob.length > 0) {
        if (text_starts_with(glob, "*")) {
            star_seen = true;
            glob = glob_after_star = text_after(glob, 1);
            value_after_star = value;
        } else if (value.length == 0 || glob.length == 0 || !take_match(&value, &glob)) {
            if (!star_seen || value_after_star.length == 0) {
                return false;
            }
            take_character(&value_after_star);
            value = value_after_star;
            glob = glob_after_star;
        }
    }
    return true;
}
