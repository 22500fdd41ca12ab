#include "cli/arguments.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_COMMANDS = 32
};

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

/* An option may precede its command, so options wait until that is known. */
typedef struct typed_option {
    const char *name;
    const char *value;
} typed_option;

typedef struct command_line {
    arguments *parsed;
    char **rest;
    typed_option *options;
    size_t option_count;
} command_line;

static bool choose_command(arguments *parsed, const char *name, shf_error *error) {
    const char *names[MOST_COMMANDS];
    size_t count = 0;
    for (; count < MOST_COMMANDS && shf_command_at(count) != NULL; count++) {
        names[count] = shf_command_at(count)->name;
        if (strcmp(name, names[count]) == 0) {
            parsed->command = shf_command_at(count);
            parsed->id = (shf_command_id)count;
            return true;
        }
    }
    const char *nearest = shf_suggest(name, names, count);
    if (nearest != NULL) {
        return usage_error(error, "unknown command \"%s\"; did you mean \"%s\"?", name, nearest);
    }
    if (strstr(name, "://") != NULL) {
        /* It may hold a password. */
        return usage_error(error, "a URI is no command; did you mean `sheafcheck diff URI ...`?");
    }
    if (strstr(name, ".json") != NULL) {
        return usage_error(error, "unknown command \"%s\"; did you mean `sheafcheck check %s`?",
                           name, name);
    }
    if (strpbrk(name, "./") != NULL) {
        return usage_error(error, "unknown command \"%s\"; did you mean `sheafcheck diff %s ...`?",
                           name, name);
    }
    return usage_error(error, "unknown command \"%s\"; `sheafcheck --help` lists them", name);
}

static bool take_option(command_line *line, const char *name, const char *value, shf_error *error) {
    const shf_option *option = NULL;
    if (shf_option_find(name, &option, error) != SHF_OK) {
        return false;
    }
    const char *next = line->rest[1];
    if (option->value != NULL && value == NULL && next != NULL && strncmp(next, "--", 2) != 0) {
        value = *++line->rest;
    }
    line->parsed->wants_help |= strcmp(option->name, "help") == 0;
    line->options[line->option_count++] = (typed_option){name, value};
    return true;
}

static bool take_word(command_line *line, shf_error *error) {
    arguments *parsed = line->parsed;
    char *word = *line->rest;
    if (strcmp(word, "--version") == 0) {
        parsed->wants_version = true;
        return true;
    }
    if (strcmp(word, "-h") == 0 || (parsed->command == NULL && strcmp(word, "help") == 0)) {
        return take_option(line, "help", NULL, error);
    }
    if (strcmp(word, "-r") == 0) {
        return take_option(line, "recursive", NULL, error);
    }
    if (strncmp(word, "--", 2) == 0) {
        char *value = word + strlen("--");
        const char *name = strsep(&value, "=");
        return take_option(line, name, value, error);
    }
    if (word[0] == '-' && word[1] != '\0') {
        return usage_error(error, "unknown option %s; options start with two dashes", word);
    }
    if (parsed->command == NULL) {
        return choose_command(parsed, word, error);
    }
    parsed->operands[parsed->operand_count++] = word;
    return true;
}

static bool make_request(const command_line *line, shf_error *error) {
    arguments *parsed = line->parsed;
    if (parsed->command == NULL) {
        return usage_error(error, "no command was given; `sheafcheck --help` lists them");
    }
    shf_status status = shf_request_create(parsed->id, &parsed->request, error);
    for (size_t i = 0; status == SHF_OK && i < line->option_count; i++) {
        status =
            shf_request_set(parsed->request, line->options[i].name, line->options[i].value, error);
    }
    for (size_t i = 0; status == SHF_OK && i < parsed->operand_count; i++) {
        status = shf_request_add_operand(parsed->request, parsed->operands[i], error);
    }
    return status == SHF_OK;
}

bool arguments_parse(arguments *parsed, int argc, char **argv, shf_error *error) {
    *parsed = (arguments){.operands = calloc((size_t)argc + 1, sizeof *parsed->operands)};
    command_line line = {.parsed = parsed,
                         .options = calloc((size_t)argc + 1, sizeof *line.options)};
    if (parsed->operands == NULL || line.options == NULL) {
        free(line.options);
        return out_of_memory(error);
    }
    bool options_ended = false;
    bool ok = true;
    for (line.rest = argv + 1; ok && line.rest < argv + argc && *line.rest != NULL; line.rest++) {
        if (options_ended) {
            parsed->operands[parsed->operand_count++] = *line.rest;
        } else if (strcmp(*line.rest, "--") == 0) {
            options_ended = true;
        } else {
            ok = take_word(&line, error);
        }
    }
    ok = ok && (parsed->wants_version || parsed->wants_help || make_request(&line, error));
    free(line.options);
    return ok;
}

void arguments_clear(arguments *parsed) {
    shf_request_destroy(parsed->request);
    free(parsed->operands);
}
