/* Validates a whole request, so that no mistake is found after a long run, and plans its problems.
 */
#include "api/request/request.h"

#include "api/handles.h"

static bool check_operands(const shf_request *request, shf_error *error) {
    const command_row *chosen = request_command(request);
    size_t count = request_operand_count(request);
    return (count >= chosen->least_operands && count <= chosen->most_operands) ||
           fail_input(error, NOWHERE, "usage: sheafcheck %s %s", chosen->shown.name,
                      chosen->shown.operands);
}

static bool check_combination(const shf_request *request, shf_error *error) {
    static const char *const CONTRADICTIONS[][2] = {
        {"keys-only", "compare"}, {"by-position", "key"}, {"save-problem", "recursive"}};
    for (size_t i = 0; i < sizeof CONTRADICTIONS / sizeof *CONTRADICTIONS; i++) {
        const char *const *pair = CONTRADICTIONS[i];
        if (request_has(request, pair[0]) && request_has(request, pair[1])) {
            return fail_input(error, NOWHERE, "--%s and --%s contradict each other", pair[0],
                              pair[1]);
        }
    }
    if (request_has(request, "exclude") && !request_has(request, "recursive")) {
        return fail_input(error, NOWHERE,
                          "--exclude leaves out files, and needs -r; did you mean --ignore?");
    }
    bool has_key = request_has_key(request);
    if (request->command == SHF_COMMAND_TABLES && !has_key) {
        return fail_input(error, NOWHERE,
                          "tables needs --key COLUMN: the column or columns that name a row; "
                          "`sheafcheck diff` can do without");
    }
    return has_key || !request_has(request, "keys-only") ||
           fail_input(error, NOWHERE, "--keys-only needs --key COLUMN");
}

/* Cuts a value into what it sets and what it sets that to. */
static bool split_value(const shf_request *request, const option_row *option, text typed,
                        text *target, text *value, shf_error *error) {
    const char *name = option->shown.name;
    const char *equals = memrchr(typed.bytes, '=', typed.length);
    if (option->field == NULL) {
        view_option read;
        if (!view_option_read(typed, &read, error)) {
            return false;
        }
        if (read.number > request->source_count) {
            return fail_input(error, NOWHERE, "--view %.*s: there are only %zu views",
                              TEXT_ARG(typed), request->source_count);
        }
        equals = read.value.bytes - 1;
    } else if (equals == NULL) {
        return request_refuse_value(name, option->shown.value, typed, error);
    }
    *target = (text){typed.bytes, (size_t)(equals - typed.bytes)};
    *value = text_after(typed, target->length + 1);
    return true;
}

/* For an option whose values are TARGET=VALUE. */
static bool check_assignments(shf_request *request, const option_row *option, shf_error *error) {
    const datum *first = request_values(request, option->shown.name);
    text *values = arena_allocate(
        &request->pool, datum_count(datum_get(request->given, option->shown.name)), sizeof *values);
    name_table targets = {0};
    bool ok = arena_check(&request->pool, error);
    for (const datum *typed = first; ok && typed != NULL; typed = typed->next) {
        text target = {0};
        text value = {0};
        size_t known = targets.count;
        uint32_t id = 0;
        ok = split_value(request, option, datum_text(typed), &target, &value, error) &&
             name_table_add(&targets, target, &id, error);
        if (ok && id < known && option->form != FORM_LIST) {
            text what =
                arena_format(&request->pool, "%s %.*s", option->shown.name, TEXT_ARG(target));
            ok = request_note_repeat(request, what.bytes, values[id], value, error);
        }
        if (ok) {
            values[id] = value;
        }
    }
    name_table_clear(&targets);
    return ok;
}

static bool check_values(shf_request *request, shf_error *error) {
    bool ok = check_assignments(request, option_named("view"), error);
    for (const option_row *option = OPTION_ROWS; ok && option < OPTION_ROWS + OPTION_COUNT;
         option++) {
        if (option->field != NULL && strstr(option->field, NAME_STEP) != NULL) {
            ok = check_assignments(request, option, error);
        }
    }
    waiver_set waived = 0;
    for (const datum *word = request_values(request, "allow"); ok && word != NULL;
         word = word->next) {
        ok = waivers_add(&waived, datum_text(word), error);
    }
    for (const datum *pair = request_values(request, "set"); ok && pair != NULL;
         pair = pair->next) {
        ok = variables_add(&request->settings, datum_text(pair), error);
    }
    return ok;
}

static bool check_options_fit(const shf_request *request, file_content content, shf_error *error) {
    const shf_command_id own = COMMAND_FOR_CONTENT[content];
    for (const option_row *option = OPTION_ROWS; option < OPTION_ROWS + OPTION_COUNT; option++) {
        if (option->field != NULL && request_has(request, option->shown.name) &&
            !option_applies(option, own)) {
            return fail_input(error, NOWHERE, "these are %s, to which --%s does not apply%s",
                              COMMAND_ROWS[own].shown.name, option->shown.name,
                              request_has(request, "kind") ? "" : "; if they are not, pass --kind");
        }
    }
    return true;
}

static bool plan(shf_request *request, shf_error *error) {
    const operand_role operands = request_command(request)->operands;
    if (operands != OPERANDS_ARE_VIEWS) {
        request->problem_count =
            operands == OPERANDS_ARE_PROBLEMS ? request_operand_count(request) : 0;
        return true;
    }
    if (request_has(request, "recursive")) {
        return request_pair_files(request, error);
    }
    planned_problem *only = arena_allocate(&request->pool, 1, sizeof *only);
    if (!arena_check(&request->pool, error) || !sources_examine(request, error)) {
        return false;
    }
    *only = (planned_problem){.name = request_value(request, "name"), .sources = request->sources};
    request->problems = only;
    request->problem_count = 1;
    return sources_choose_content(request, only->sources, &only->content, error) &&
           check_options_fit(request, only->content, error);
}

shf_status shf_request_prepare(shf_request *request, shf_context *context, size_t *count,
                               shf_error *error) {
    shf_error seen;
    if (!api_expect(request, "request", &seen) || !api_expect(context, "context", &seen) ||
        !api_expect(count, "count", &seen)) {
        return api_status(false, &seen, error);
    }
    bool ok =
        (!request->prepared || fail_input(&seen, NOWHERE, "the request is prepared already")) &&
        check_operands(request, &seen) && check_combination(request, &seen) &&
        check_values(request, &seen) && request_configure(request, context, &seen) &&
        plan(request, &seen) && arena_check(&request->pool, &seen);
    request->prepared = true;
    request->problem_count = ok ? request->problem_count : 0;
    *count = request->problem_count;
    return api_status(ok, &seen, error);
}
