/* The fields that list globs over the names of arrays, or map them to settings. */
#include "core/arrays/load.h"

#include "core/arrays/file_pattern.h"
#include "core/formats/json_fields.h"

typedef bool rule_reader(shf_problem *problem, name_rule *rule, shf_error *error);

bool load_nodata(const json_document *source, const json_node *node, nodata_value *nodata,
                 shf_error *error) {
    if (node == NULL) {
        return true;
    }
    if (json_type_of(node) != JSON_STRING &&
        !json_expect(source, node, JSON_NUMBER, "nodata", error)) {
        return false;
    }
    return nodata_parse(nodata, json_text(node), error) || json_locate_error(source, node, error);
}

static bool load_list(shf_problem *problem, const json_node *parent, const char *field,
                      rule_list *list, shf_error *error) {
    const json_node *node = json_get(parent, field);
    if (node == NULL || !json_expect(&problem->source, node, JSON_LIST, field, error)) {
        return node == NULL;
    }
    for (const json_node *item = json_first(node); item != NULL; item = json_next(item)) {
        if (!json_expect(&problem->source, item, JSON_STRING, "a tensor's name", error)) {
            return false;
        }
        name_rule *rule = arrays_add_rule(problem, list, json_text(item), error);
        if (rule == NULL) {
            return false;
        }
        rule->node = item;
    }
    return true;
}

static bool load_map(shf_problem *problem, const json_node *parent, const char *field,
                     rule_reader *read, rule_list *list, shf_error *error) {
    const json_node *node = json_get(parent, field);
    if (node == NULL || !json_expect(&problem->source, node, JSON_OBJECT, field, error)) {
        return node == NULL;
    }
    for (const json_node *item = json_first(node); item != NULL; item = json_next(item)) {
        name_rule *rule = arrays_add_rule(problem, list, json_text(json_name(item)), error);
        if (rule == NULL) {
            return false;
        }
        rule->node = item;
        if (!read(problem, rule, error)) {
            return false;
        }
    }
    return true;
}

static bool read_axis(shf_problem *problem, name_rule *rule, shf_error *error) {
    int64_t axis = 0;
    bool ok = json_read_integer(&problem->source, rule->node, "an axis", 0, ARRAY_MAX_RANK - 1,
                                &axis, error);
    rule->axis = (size_t)axis;
    return ok;
}

static bool read_replacement(shf_problem *problem, name_rule *rule, shf_error *error) {
    const json_document *source = &problem->source;
    return json_read_text(source, rule->node, "a new name", &rule->replacement, error) &&
           (glob_check_replacement(json_text(json_name(rule->node)), rule->replacement, error) ||
            json_locate_error(source, rule->node, error));
}

static bool read_axes(shf_problem *problem, name_rule *rule, shf_error *error) {
    const json_document *source = &problem->source;
    int64_t axes[ARRAY_MAX_RANK];
    uint64_t seen = 0;
    if (!json_expect(source, rule->node, JSON_LIST, "an order of axes", error)) {
        return false;
    }
    for (const json_node *item = json_first(rule->node); item != NULL; item = json_next(item)) {
        int64_t axis = 0;
        if (!json_read_integer(source, item, "an axis", 0, ARRAY_MAX_RANK - 1, &axis, error)) {
            return false;
        }
        if ((seen >> axis & 1) != 0 || (size_t)axis >= json_count(rule->node)) {
            return fail_input(error, json_position(source, item),
                              "an order of axes must name each axis once, counting from 0, as "
                              "[1, 0] does");
        }
        seen |= UINT64_C(1) << axis;
        axes[rule->axis_count++] = axis;
    }
    rule->axes = copy_indices(&problem->pool, axes, rule->axis_count);
    return arena_check(&problem->pool, error);
}

static bool read_settings(shf_problem *problem, name_rule *rule, shf_error *error) {
    static const char *const FIELDS[] = {"tolerance", "nodata", NULL};
    const json_document *source = &problem->source;
    if (!json_expect_fields(source, rule->node, FIELDS, "an array's settings", error)) {
        return false;
    }
    const json_node *allowed = json_get(rule->node, "tolerance");
    const json_node *nodata = json_get(rule->node, "nodata");
    rule->has_tolerance = allowed != NULL;
    rule->has_nodata = nodata != NULL;
    return problem_read_float_tolerance(source, allowed, &rule->allowed, error) &&
           (nodata == NULL || json_type_of(nodata) == JSON_NULL ||
            load_nodata(source, nodata, &rule->nodata, error));
}

void load_rules(shf_problem *problem, const json_node *root, load_errors *errors) {
    array_model *model = problem->body;
    shf_error *own = &errors->latest;
    load_step(errors, load_list(problem, root, "compare", &model->compare, own));
    load_step(errors, load_list(problem, root, "ignore", &model->ignore, own));
    load_step(errors, load_map(problem, root, "sharded", read_axis, &model->sharded, own));
    load_step(errors, load_map(problem, root, "arrays", read_settings, &model->settings, own));
}

const view_rules *load_view_rules(shf_problem *problem, const json_node *view,
                                  load_errors *errors) {
    array_model *model = problem->body;
    shf_error *own = &errors->latest;
    if (json_get(view, "sharded") == NULL && json_get(view, "rename") == NULL &&
        json_get(view, "transpose") == NULL) {
        return NULL;
    }
    view_rules *rules = arena_allocate(&problem->pool, 1, sizeof *rules);
    if (rules == NULL) {
        load_step(errors, fail_memory(own));
        return NULL;
    }
    rules->next = model->view_rules;
    model->view_rules = rules;
    load_step(errors, load_map(problem, view, "sharded", read_axis, &rules->sharded, own));
    load_step(errors, load_map(problem, view, "rename", read_replacement, &rules->rename, own));
    load_step(errors, load_map(problem, view, "transpose", read_axes, &rules->transpose, own));
    return rules;
}
