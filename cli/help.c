#include "cli/help.h"

#include <stdio.h>
#include <string.h>

enum {
    WIDTH = 80,
    HELP_COLUMN = 26,
    SUMMARY_COLUMN = 15
};

/* Continues a line that has `used` characters, keeping the words right of `indent`. */
static void print_wrapped(int used, int indent, const char *sentence) {
    if (used >= indent && indent > 0) {
        printf("\n");
        used = 0;
    }
    while (*sentence != '\0') {
        int length = (int)strlen(sentence);
        if (length > WIDTH - indent) {
            length = WIDTH - indent;
            while (sentence[length] != ' ') {
                length--;
            }
        }
        printf("%*s%.*s\n", indent - used, "", length, sentence);
        sentence += sentence[length] == ' ' ? length + 1 : length;
        used = 0;
    }
}

static void print_examples(const shf_command *command) {
    for (const char *rest = command->examples; *rest != '\0'; rest += *rest == '\n') {
        int length = (int)strcspn(rest, "\n");
        printf("  sheafcheck %.*s\n", length, rest);
        rest += length;
    }
}

static void print_overview(void) {
    printf("sheafcheck: %s\n\nUsage: sheafcheck COMMAND [OPTION...]\n\n", TAGLINE);
    print_examples(shf_command_at(SHF_COMMAND_DIFF));
    printf("\nCommands:\n");
    const shf_command *command = NULL;
    for (size_t id = 0; (command = shf_command_at(id)) != NULL; id++) {
        print_wrapped(printf("  %s", command->name), SUMMARY_COLUMN, command->summary);
    }
    printf("\n`sheafcheck COMMAND --help` lists a command's options; `sheafcheck --version`\n"
           "gives the release.\n");
}

static void print_command(const shf_command *command, shf_command_id id) {
    printf("Usage: sheafcheck %s %s [OPTION...]\n", command->name, command->operands);
    print_wrapped(0, 2, command->summary);
    printf("\n");
    print_examples(command);
    const char *heading = NULL;
    const shf_option *option = NULL;
    for (size_t i = 0; (option = shf_option_at(i)) != NULL; i++) {
        heading = option->heading != NULL ? option->heading : heading;
        if (!command_takes(id, option)) {
            continue;
        }
        if (heading != NULL) {
            printf("\n%s:\n", heading);
            heading = NULL;
        }
        int used = printf("  --%s%s%s", option->name, option->value == NULL ? "" : " ",
                          option->value == NULL ? "" : option->value);
        print_wrapped(used, HELP_COLUMN, option->help);
    }
}

void print_help(const arguments *parsed) {
    if (parsed->command == NULL) {
        print_overview();
    } else {
        print_command(parsed->command, parsed->id);
    }
    printf("\nExit status:\n");
    print_wrapped(0, 2, EXIT_STATUSES);
}
