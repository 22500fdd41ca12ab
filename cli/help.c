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

static void print_overview(void) {
    printf("sheafcheck: %s\n\nUsage: sheafcheck COMMAND [OPTION...]\n\nCommands:\n", TAGLINE);
    for (command_id id = 0; id < COMMAND_COUNT; id++) {
        print_wrapped(printf("  %s", COMMANDS[id].name), SUMMARY_COLUMN, COMMANDS[id].summary);
    }
    printf("\n`sheafcheck COMMAND --help` lists a command's options; `sheafcheck --version`\n"
           "gives the release.\n");
}

static void print_command(command_id id) {
    const command *chosen = &COMMANDS[id];
    printf("Usage: sheafcheck %s %s [OPTION...]\n", chosen->name, chosen->operands);
    print_wrapped(0, 2, chosen->summary);
    printf("\nOptions:\n");
    for (const option *known = OPTIONS; known < OPTIONS + OPTION_COUNT; known++) {
        if (option_applies(known, id)) {
            int used = printf("  --%s %s", known->name, known->value == NULL ? "" : known->value);
            print_wrapped(used, HELP_COLUMN, known->help);
        }
    }
    printf("\nExample:\n  sheafcheck %s\n", chosen->example);
}

void print_help(command_id id) {
    if (id == COMMAND_COUNT) {
        print_overview();
    } else {
        print_command(id);
    }
    printf("\nExit status:\n");
    print_wrapped(0, 2, EXIT_STATUSES);
}
