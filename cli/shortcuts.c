#include "cli/shortcuts.h"

#include <cjson/cJSON.h>
#include <stdlib.h>
#include <string.h>

typedef shf_status (*word_builder)(shf_problem *problem, const char *word, shf_error *error);

static bool add_each(const words *list, word_builder add, shf_problem *problem, shf_error *error) {
    for (size_t i = 0; i < list->count; i++) {
        if (add(problem, list->items[i], error) != SHF_OK) {
            return false;
        }
    }
    return true;
}

/* Cuts NAME=VALUE at its last '=', since a name may hold one. */
static bool split_pair(option_id id, char *pair, char **value, shf_error *error) {
    *value = strrchr(pair, '=');
    if (*value == NULL) {
        usage_error(error, "--%s takes %s, not \"%s\"", OPTIONS[id].name, OPTIONS[id].value, pair);
        return false;
    }
    *(*value)++ = '\0';
    return true;
}

static bool build_documents(const arguments *parsed, shf_problem *problem, shf_error *error) {
    bool ok = add_each(&parsed->given[OPTION_IGNORE], shf_documents_ignore, problem, error);
    for (size_t i = 0; ok && i < parsed->operands.count; i++) {
        ok = shf_documents_add_file(problem, NULL, parsed->operands.items[i],
                                    option_value(parsed, OPTION_POINTER), error) == SHF_OK;
    }
    return ok;
}

static bool add_strings(cJSON *list, const words *strings) {
    for (size_t i = 0; list != NULL && i < strings->count; i++) {
        if (!cJSON_AddItemToArray(list, cJSON_CreateString(strings->items[i]))) {
            return false;
        }
    }
    return list != NULL;
}

/* The JSON that every view gets, for cJSON_free; NULL if memory runs out. */
static char *view_options(const arguments *parsed) {
    static const struct {
        option_id id;
        const char *field;
    } FIELDS[] = {
        {OPTION_INPUT_FORMAT, "format"},     {OPTION_DELIMITER, "delimiter"},
        {OPTION_COMMENT, "comment"},         {OPTION_ENCODING, "encoding"},
        {OPTION_DECIMAL, "decimal"},         {OPTION_THOUSANDS, "thousands"},
        {OPTION_DATE_FORMAT, "date_format"}, {OPTION_POINTER, "pointer"},
    };
    cJSON *options = cJSON_CreateObject();
    bool ok = options != NULL;
    for (size_t i = 0; ok && i < sizeof FIELDS / sizeof *FIELDS; i++) {
        const char *value = option_value(parsed, FIELDS[i].id);
        /* A tab is hard to type in a shell. */
        if (value != NULL && strcmp(value, "\\t") == 0) {
            value = "\t";
        }
        ok = value == NULL || cJSON_AddStringToObject(options, FIELDS[i].field, value) != NULL;
    }
    if (ok && parsed->given[OPTION_BLANKS].count > 0) {
        cJSON *blanks = cJSON_AddArrayToObject(options, "blanks");
        ok = add_strings(blanks, &parsed->given[OPTION_BLANKS]) &&
             cJSON_AddItemToArray(blanks, cJSON_CreateString(""));
    }
    char *json = ok ? cJSON_PrintUnformatted(options) : NULL;
    cJSON_Delete(options);
    return json;
}

/* Gathers one --type or --fold into the object of its column. */
static bool gather_column(cJSON *columns, option_id id, char *pair, shf_error *error) {
    char *value = NULL;
    if (!split_pair(id, pair, &value, error)) {
        return false;
    }
    cJSON *column = cJSON_GetObjectItemCaseSensitive(columns, pair);
    if (column == NULL) {
        column = cJSON_AddObjectToObject(columns, pair);
    }
    if (id == OPTION_TYPE) {
        return cJSON_AddStringToObject(column, "type", value) != NULL || out_of_memory(error);
    }
    cJSON *fold = cJSON_GetObjectItemCaseSensitive(column, "fold");
    words folds = {0};
    bool ok = words_add_list(&folds, value, error) &&
              add_strings(fold != NULL ? fold : cJSON_AddArrayToObject(column, "fold"), &folds);
    free(folds.items);
    return ok || out_of_memory(error);
}

static bool set_columns(const arguments *parsed, shf_problem *problem, shf_error *error) {
    cJSON *columns = cJSON_CreateObject();
    if (columns == NULL) {
        return out_of_memory(error);
    }
    bool ok = true;
    for (option_id id = OPTION_TYPE; id <= OPTION_FOLD; id++) {
        for (size_t i = 0; ok && i < parsed->given[id].count; i++) {
            ok = gather_column(columns, id, parsed->given[id].items[i], error);
        }
    }
    for (const cJSON *column = columns->child; ok && column != NULL; column = column->next) {
        char *json = cJSON_PrintUnformatted(column);
        ok = json == NULL ? out_of_memory(error)
                          : shf_tables_set_column(problem, column->string, json, error) == SHF_OK;
        cJSON_free(json);
    }
    cJSON_Delete(columns);
    return ok;
}

static bool build_tables(const arguments *parsed, shf_problem *problem, shf_error *error) {
    const char *blank = option_value(parsed, OPTION_BLANK);
    bool partial = option_given(parsed, OPTION_PARTIAL);
    bool keys_only = option_given(parsed, OPTION_KEYS_ONLY);
    if (parsed->given[OPTION_KEY].count == 0) {
        return usage_error(error,
                           "tables needs --key COLUMN: the column or columns that name a row");
    }
    if (keys_only && parsed->given[OPTION_COMPARE].count > 0) {
        return usage_error(error, "--keys-only and --compare contradict each other");
    }
    char *options = view_options(parsed);
    bool ok = (options != NULL || out_of_memory(error)) &&
              add_each(&parsed->given[OPTION_KEY], shf_tables_add_key, problem, error) &&
              add_each(&parsed->given[OPTION_COMPARE], shf_tables_compare, problem, error) &&
              add_each(&parsed->given[OPTION_IGNORE], shf_tables_ignore, problem, error) &&
              (!keys_only || shf_tables_compare(problem, NULL, error) == SHF_OK) &&
              (blank == NULL || shf_tables_set_blank(problem, blank, error) == SHF_OK) &&
              shf_tables_set_partial(problem, partial, error) == SHF_OK &&
              set_columns(parsed, problem, error);
    for (size_t i = 0; ok && i < parsed->operands.count; i++) {
        ok =
            shf_tables_add_file(problem, NULL, parsed->operands.items[i], options, error) == SHF_OK;
    }
    cJSON_free(options);
    return ok;
}

static bool add_sharded(shf_problem *problem, char *pair, shf_error *error) {
    char *value = NULL;
    size_t axis = 0;
    if (!split_pair(OPTION_SHARDED, pair, &value, error)) {
        return false;
    }
    const char *rest = read_count(value, &axis);
    if (rest == NULL || *rest != '\0') {
        return usage_error(error, "--sharded takes an axis from 0 after the '=', not \"%s\"",
                           value);
    }
    return shf_arrays_add_sharded(problem, pair, axis, error) == SHF_OK;
}

static bool build_arrays(const arguments *parsed, shf_problem *problem, shf_error *error) {
    bool partial = option_given(parsed, OPTION_PARTIAL);
    bool ok = add_each(&parsed->given[OPTION_COMPARE], shf_arrays_compare, problem, error) &&
              add_each(&parsed->given[OPTION_IGNORE], shf_arrays_ignore, problem, error) &&
              add_each(&parsed->given[OPTION_NODATA], shf_arrays_set_nodata, problem, error) &&
              add_each(&parsed->given[OPTION_FLOATS], shf_arrays_set_floats, problem, error) &&
              shf_arrays_set_partial(problem, partial, error) == SHF_OK;
    for (size_t i = 0; ok && i < parsed->given[OPTION_SHARDED].count; i++) {
        ok = add_sharded(problem, parsed->given[OPTION_SHARDED].items[i], error);
    }
    for (size_t i = 0; ok && i < parsed->operands.count; i++) {
        ok =
            shf_arrays_add_file(problem, NULL, parsed->operands.items[i], NULL, 0, error) == SHF_OK;
    }
    return ok;
}

bool shortcut_build(const arguments *parsed, shf_problem **problem, shf_error *error) {
    /* Each of these commands has the name of its kind. */
    if (shf_problem_create(COMMANDS[parsed->command].name, problem, error) != SHF_OK ||
        !add_each(&parsed->given[OPTION_NAME], shf_problem_set_name, *problem, error)) {
        return false;
    }
    switch (parsed->command) {
    case COMMAND_DOCUMENTS:
        return build_documents(parsed, *problem, error);
    case COMMAND_TABLES:
        return build_tables(parsed, *problem, error);
    default:
        return build_arrays(parsed, *problem, error);
    }
}
