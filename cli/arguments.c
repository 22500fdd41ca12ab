#include "cli/arguments.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool usage_error(shf_error *error, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(error->message, sizeof error->message, format, values);
    va_end(values);
    for (char *character = error->message; *character != '\0'; character++) {
        if (iscntrl((unsigned char)*character)) {
            *character = '?';
        }
    }
    error->status = SHF_BAD_INPUT;
    return false;
}

bool out_of_memory(shf_error *error) {
    *error = (shf_error){SHF_FAILED, "out of memory"};
    return false;
}

const char *read_count(const char *spelling, size_t *count) {
    char *rest = NULL;
    errno = 0;
    *count = strtoul(spelling, &rest, 10);
    return isdigit((unsigned char)spelling[0]) && errno == 0 ? rest : NULL;
}

static bool words_add(words *list, char *word, shf_error *error) {
    char **items = reallocarray(list->items, list->count + 1, sizeof *items);
    if (items == NULL) {
        return out_of_memory(error);
    }
    list->items = items;
    list->items[list->count++] = word;
    return true;
}

bool words_add_list(words *list, char *joined, shf_error *error) {
    while (joined != NULL) {
        if (!words_add(list, strsep(&joined, ","), error)) {
            return false;
        }
    }
    return true;
}

/* SIZE_MAX if the value is not among the choices. */
static size_t find_choice(const char *choices, const char *value) {
    for (size_t index = 0; *choices != '\0'; index++) {
        size_t length = strcspn(choices, "|");
        if (length == strlen(value) && strncmp(choices, value, length) == 0) {
            return index;
        }
        choices += choices[length] == '|' ? length + 1 : length;
    }
    return SIZE_MAX;
}

const char *option_value(const arguments *parsed, option_id id) {
    const words *values = &parsed->given[id];
    return values->count == 0 ? NULL : values->items[values->count - 1];
}

size_t option_choice(const arguments *parsed, option_id id) {
    const char *value = option_value(parsed, id);
    return value == NULL ? 0 : find_choice(OPTIONS[id].value, value);
}

static bool choose_command(arguments *parsed, const char *name, shf_error *error) {
    const char *names[COMMAND_COUNT];
    for (command_id id = 0; id < COMMAND_COUNT; id++) {
        names[id] = COMMANDS[id].name;
        if (strcmp(name, names[id]) == 0) {
            parsed->command = id;
            return true;
        }
    }
    const char *nearest = shf_suggest(name, names, COMMAND_COUNT);
    if (nearest != NULL) {
        return usage_error(error, "unknown command \"%s\"; did you mean \"%s\"?", name, nearest);
    }
    if (strstr(name, ".json") != NULL) {
        return usage_error(error, "unknown command \"%s\"; did you mean `sheafcheck check %s`?",
                           name, name);
    }
    return usage_error(error, "unknown command \"%s\"; `sheafcheck --help` lists them", name);
}

static bool find_option(const arguments *parsed, const char *name, option_id *found,
                        shf_error *error) {
    const char *names[OPTION_COUNT];
    for (*found = 0; *found < OPTION_COUNT; (*found)++) {
        names[*found] = OPTIONS[*found].name;
        if (strcmp(name, names[*found]) == 0) {
            return true;
        }
    }
    const char *nearest = shf_suggest(name, names, OPTION_COUNT);
    if (nearest != NULL) {
        return usage_error(error, "unknown option --%s; did you mean --%s?", name, nearest);
    }
    return usage_error(error, "unknown option --%s; `sheafcheck %s%s--help` lists them", name,
                       parsed->command == COMMAND_COUNT ? "" : COMMANDS[parsed->command].name,
                       parsed->command == COMMAND_COUNT ? "" : " ");
}

static bool store_value(arguments *parsed, option_id id, char *value, shf_error *error) {
    const option *known = &OPTIONS[id];
    if (known->use == USE_LIST) {
        return words_add_list(&parsed->given[id], value, error);
    }
    if (known->use == USE_CHOICE && find_choice(known->value, value) == SIZE_MAX) {
        return usage_error(error, "--%s takes %s, not \"%s\"", known->name, known->value, value);
    }
    bool is_path = strcmp(known->value, "FILE") == 0 || strcmp(known->value, "FOLDER") == 0;
    if (is_path && *value == '\0') {
        return usage_error(error, "--%s needs a path, but its value is empty", known->name);
    }
    if (known->use != USE_REPEATED) {
        parsed->given[id].count = 0;
    }
    return words_add(&parsed->given[id], value, error);
}

/* `rest` is at the option, and moves to its last word. */
static bool take_option(arguments *parsed, char ***rest, shf_error *error) {
    char *value = **rest + strlen("--");
    char *name = strsep(&value, "=");
    option_id id = 0;
    if (!find_option(parsed, name, &id, error)) {
        return false;
    }
    if (OPTIONS[id].value == NULL) {
        return value == NULL ? words_add(&parsed->given[id], name, error)
                             : usage_error(error, "--%s takes no value", name);
    }
    if (value == NULL) {
        value = (*rest)[1];
        if (value == NULL || strncmp(value, "--", 2) == 0) {
            return usage_error(error, "--%s needs a value: %s", name, OPTIONS[id].value);
        }
        (*rest)++;
    }
    return store_value(parsed, id, value, error);
}

static bool take_word(arguments *parsed, char ***rest, shf_error *error) {
    char *word = **rest;
    bool has_command = parsed->command != COMMAND_COUNT;
    if (strcmp(word, "--version") == 0) {
        parsed->version = true;
        return true;
    }
    if (strcmp(word, "-h") == 0 || (!has_command && strcmp(word, "help") == 0)) {
        return words_add(&parsed->given[OPTION_HELP], word, error);
    }
    if (strncmp(word, "--", 2) == 0) {
        return take_option(parsed, rest, error);
    }
    if (word[0] == '-' && word[1] != '\0') {
        return usage_error(error, "unknown option %s; options start with two dashes", word);
    }
    return has_command ? words_add(&parsed->operands, word, error)
                       : choose_command(parsed, word, error);
}

static bool check_against_command(const arguments *parsed, shf_error *error) {
    if (parsed->command == COMMAND_COUNT) {
        return usage_error(error, "no command was given; `sheafcheck --help` lists them");
    }
    const command *chosen = &COMMANDS[parsed->command];
    for (option_id id = 0; id < OPTION_COUNT; id++) {
        if (parsed->given[id].count > 0 && !option_applies(&OPTIONS[id], parsed->command)) {
            if (id == OPTION_PART || id == OPTION_CHECKPOINT) {
                return usage_error(error, "--%s needs a problem file, and `sheafcheck check`",
                                   OPTIONS[id].name);
            }
            return usage_error(
                error, "%s has no option --%s; `sheafcheck %s --help` lists those that it has",
                chosen->name, OPTIONS[id].name, chosen->name);
        }
    }
    size_t count = parsed->operands.count;
    if (count < chosen->least_operands || count > chosen->most_operands) {
        return usage_error(error, "usage: sheafcheck %s %s", chosen->name, chosen->operands);
    }
    return true;
}

bool arguments_parse(arguments *parsed, int argc, char **argv, shf_error *error) {
    *parsed = (arguments){.command = COMMAND_COUNT};
    bool options_ended = false;
    bool ok = true;
    for (char **rest = argv + 1; ok && rest < argv + argc; rest++) {
        if (options_ended) {
            ok = words_add(&parsed->operands, *rest, error);
        } else if (strcmp(*rest, "--") == 0) {
            options_ended = true;
        } else {
            ok = take_word(parsed, &rest, error);
        }
    }
    bool only_asks = parsed->version || option_given(parsed, OPTION_HELP);
    return ok && (only_asks || check_against_command(parsed, error));
}

void arguments_clear(arguments *parsed) {
    free(parsed->operands.items);
    for (option_id id = 0; id < OPTION_COUNT; id++) {
        free(parsed->given[id].items);
    }
}
