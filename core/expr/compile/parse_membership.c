/* x in (a, b) is x = a or x = b. Of a long list, the literals are looked up in a set instead. */
#include "core/expr/compile/parser.h"

#include "core/base/memory.h"

enum {
    /* So many comparisons on a whole batch are quicker than a lookup for each row. */
    FEW_ITEMS = 8
};

typedef struct membership {
    token at;
    node_id tested;
    node_id result;   /* NO_NODE before the first item */
    uint32_t sets[2]; /* for numbers and for texts, each plus 1 */
} membership;

static bool add_alternative(parser *reader, membership *list, node_id condition) {
    const node_id either[2] = {list->result, condition};
    list->result = condition;
    return either[0] == NO_NODE || build_operation(reader, OP_OR, &list->at, either, &list->result);
}

/* A set serves where equal means alike in spelling. Devices and matrices know no sets. */
static bool fits_set(const graph *dag, node_id tested, const expr_value *literal) {
    if (literal == NULL || dag->code->use == PROGRAM_MAP) {
        return false;
    }
    type_set types = dag->nodes[tested].step.types;
    if (literal->type == EXPR_NUMBER) {
        return (types & only_type(EXPR_TRUTH)) == 0;
    }
    return literal->type == EXPR_TEXT && literal->text.length > 0 &&
           (types & only_type(EXPR_NUMBER)) == 0;
}

static bool add_to_set(parser *reader, membership *list, const expr_value *literal) {
    program *code = reader->dag->code;
    uint32_t *set = &list->sets[literal->type == EXPR_TEXT];
    if (*set == 0) {
        if (!reserve(&code->sets, &code->set_capacity, code->set_count + 1, sizeof *code->sets,
                     reader->error)) {
            return false;
        }
        code->sets[code->set_count++] = (name_table){0};
        *set = (uint32_t)code->set_count;
    }
    uint32_t id = 0;
    reader->unquoted.length = 0;
    expr_value_write(&reader->unquoted, literal);
    return buffer_check(&reader->unquoted, reader->error) &&
           name_table_add(&code->sets[*set - 1], buffer_text(&reader->unquoted), &id,
                          reader->error);
}

static bool look_up(parser *reader, membership *list, operation op, uint32_t set) {
    const number index = number_decimal((int64_t)set - 1, 0);
    node_id operands[2] = {list->tested};
    node_id found = 0;
    parser_point_at(reader, &list->at);
    return set == 0 || (graph_number(reader->dag, &index, &operands[1], reader->error) &&
                        graph_apply(reader->dag, op, operands, &found, reader->error) &&
                        add_alternative(reader, list, found));
}

static bool parse_item(parser *reader, membership *list, size_t index) {
    token item = reader->next;
    node_id compared[2] = {list->tested};
    node_id equal = 0;
    if ((index > 0 && !parser_advance(reader)) || !parse_nested(reader, &compared[1])) {
        return false;
    }
    const expr_value *literal = graph_constant(reader->dag, compared[1]);
    if (index >= FEW_ITEMS && fits_set(reader->dag, list->tested, literal)) {
        return add_to_set(reader, list, literal);
    }
    return build_operation(reader, OP_EQUAL, &item, compared, &equal) &&
           add_alternative(reader, list, equal);
}

bool parse_membership(parser *reader, node_id *out) {
    membership list = {.at = reader->next, .tested = *out, .result = NO_NODE};
    if (!token_is(&list.at, "in")) {
        return fail_expected(reader, "\"in\"");
    }
    bool ok = parser_advance(reader) && parser_expect(reader, "(");
    for (size_t index = 0; ok && (index == 0 || token_is(&reader->next, ",")); index++) {
        ok = parse_item(reader, &list, index);
    }
    ok = ok && look_up(reader, &list, OP_AMONG_NUMBERS, list.sets[0]) &&
         look_up(reader, &list, OP_AMONG_TEXTS, list.sets[1]);
    *out = list.result;
    return ok && parser_expect(reader, ")");
}
