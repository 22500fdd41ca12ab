/* Writes the man page or the bash completion from the option table, at build time. */
#include "cli/help.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_roff(const char *sentence) {
    for (; *sentence != '\0'; sentence++) {
        if (*sentence == '\n') {
            printf("\n.br\nsheafcheck "); /* only examples have several lines */
        } else {
            printf(*sentence == '-' ? "\\%c" : "%c", *sentence);
        }
    }
}

static void print_man_commands(void) {
    printf(".SH COMMANDS\n");
    const shf_command *known = NULL;
    for (size_t id = 0; (known = shf_command_at(id)) != NULL; id++) {
        printf(".TP\n\\fB%s\\fR ", known->name);
        print_roff(known->operands);
        printf("\n\\&");
        print_roff(known->summary);
        printf(". For example:\n.br\nsheafcheck ");
        print_roff(known->examples);
        printf("\n");
    }
}

static void print_man_options(void) {
    printf(".SH OPTIONS\nThe commands that take an option stand in brackets after it.\n");
    const shf_option *known = NULL;
    for (size_t i = 0; (known = shf_option_at(i)) != NULL; i++) {
        if (known->heading != NULL) {
            printf(".SS %s\n", known->heading);
        }
        printf(".TP\n\\fB\\-\\-");
        print_roff(known->name);
        printf("\\fR %s\n\\&", known->value == NULL ? "" : known->value);
        print_roff(known->help);
        const char *separator = " [";
        for (size_t id = 0; shf_command_at(id) != NULL; id++) {
            if (command_takes(id, known)) {
                printf("%s%s", separator, shf_command_at(id)->name);
                separator = ", ";
            }
        }
        printf("]\n");
    }
}

static void print_man_page(void) {
    printf(".TH SHEAFCHECK 1 \"\" \"sheafcheck %s\"\n.nh\n.ad l\n", SHF_VERSION);
    printf(".SH NAME\nsheafcheck \\- %s\n", TAGLINE);
    printf(".SH SYNOPSIS\n.B sheafcheck\n.I COMMAND\n.RI [ OPTION ...]\n");
    print_man_commands();
    print_man_options();
    printf(".SH EXIT STATUS\n%s\n", EXIT_STATUSES);
    printf(".SH ENVIRONMENT\n"
           ".TP\n.B NO_COLOR\nturns colour off\n"
           ".TP\n.B TMPDIR\nwhere tables spill\n"
           ".TP\n.B SHEAFCHECK_CACHE\nthe kernel store\n"
           ".TP\n.BR SHEAFCHECK_HIPCC \", \" SHEAFCHECK_NVCC\nthe GPU compilers\n");
    printf(
        ".SH SEE ALSO\nThe manual in share/doc/sheafcheck describes problem files and reports.\n");
}

static void print_value_cases(void) {
    printf("    case $previous in\n");
    const shf_option *known = NULL;
    for (size_t i = 0; (known = shf_option_at(i)) != NULL; i++) {
        if (known->value != NULL && islower((unsigned char)known->value[0])) {
            printf("    --%s) words='%s' ;;\n", known->name, known->value);
        } else if (known->value != NULL) {
            printf("    --%s) return ;;\n", known->name);
        }
    }
    printf("    kernels) words='list build inspect prune' ;;\n    esac\n");
}

static void print_option_cases(void) {
    printf("    if [[ -z $words && $current == -* ]]; then\n        case ${COMP_WORDS[1]} in\n");
    for (size_t id = 0; shf_command_at(id) != NULL; id++) {
        printf("        %s) words='", shf_command_at(id)->name);
        const shf_option *known = NULL;
        for (size_t i = 0; (known = shf_option_at(i)) != NULL; i++) {
            if (command_takes(id, known)) {
                printf("--%s ", known->name);
            }
        }
        printf("' ;;\n");
    }
    printf("        esac\n    fi\n");
}

static void print_completion(void) {
    printf("# shellcheck shell=bash\n_sheafcheck() {\n"
           "    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} "
           "words=\n");
    print_value_cases();
    print_option_cases();
    printf("    if ((COMP_CWORD == 1)); then\n        words='");
    for (size_t id = 0; shf_command_at(id) != NULL; id++) {
        printf("%s ", shf_command_at(id)->name);
    }
    printf("--help --version'\n    fi\n"
           "    mapfile -t COMPREPLY < <(compgen -W \"${words//|/ }\" -- \"$current\")\n}\n"
           "complete -o default -F _sheafcheck sheafcheck\n");
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "man") == 0) {
        print_man_page();
    } else if (argc == 2 && strcmp(argv[1], "bash") == 0) {
        print_completion();
    } else {
        fprintf(stderr, "usage: %s man|bash\n", argv[0]);
        return EXIT_FAILURE;
    }
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
