#include "core/site/algebra/certificate.h"

#include "core/base/memory.h"

#include <stdlib.h>

static bool make_room(site_certificate *proof, shf_error *error) {
    const finite_site *site = proof->system->values->site;
    const site_graph *graph = &site->graph;
    size_t coordinates = proof->system->coordinate_count;
    size_t count = 0;
    proof->edge_starts = allocate(graph->up.start[site->open_count], sizeof(size_t), error);
    for (uint32_t open = 0; proof->edge_starts != NULL && open < site->open_count; open++) {
        for (uint32_t edge = graph->up.start[open]; edge < graph->up.start[open + 1]; edge++) {
            proof->edge_starts[edge] = count;
            count += graph->dimension[open];
        }
    }
    proof->number_count = count + SOURCE_RESTRICTION * coordinates;
    proof->numbers = allocate(proof->number_count, sizeof *proof->numbers, error);
    if (proof->edge_starts == NULL || proof->numbers == NULL) {
        return false;
    }
    proof->of_restrictions = proof->numbers;
    for (size_t kind = 0; kind < SOURCE_RESTRICTION; kind++) {
        proof->of_kind[kind] = proof->numbers + count + kind * coordinates;
    }
    return true;
}

static void reduce(const site_certificate *proof, number *value) {
    number_normalise(value);
    if (proof->system->values->setting.numbers->kind == RING_RESIDUES) {
        ring_reduce(proof->system->values->setting.numbers, value);
    } else {
        integer_centre(value, proof->modulus);
    }
}

/* Adds a multiple of `to - A from = b` to the sums of the left sides and of the right. */
static void add_restriction(site_certificate *proof, number *sums, number *sum_at_end,
                            uint32_t edge, size_t coordinate) {
    const site_system *system = proof->system;
    const algebra *setting = &system->values->setting;
    number *multiplier = &proof->of_restrictions[proof->edge_starts[edge] + coordinate];
    reduce(proof, multiplier);
    if (number_sign(multiplier) == 0) {
        return;
    }
    number *from = sums + system->starts[system->values->site->graph.up.edges[edge].open];
    matrix_entry room;
    map_output output = system_map_output(system, edge, coordinate, &room);
    number negated = {0};
    number_negate(&negated, multiplier);
    for (size_t i = 0; i < output.terms.count; i++) {
        const matrix_entry *term = &output.terms.entries[i];
        algebra_add_product(setting, &from[term->column - 1], &negated, &term->value);
    }
    number_add(sum_at_end, sum_at_end, multiplier);
    algebra_add_product(setting, &proof->right, multiplier, output.offset);
    number_clear(&negated);
}

/* The opens inside this one have had their turn. False if the coordinate does not cancel. */
static bool cancel_coordinate(site_certificate *proof, number *sums, uint32_t open,
                              size_t coordinate) {
    const site_system *system = proof->system;
    const site_edges *up = &system->values->site->graph.up;
    size_t index = system->starts[open] + coordinate;
    number *sum = &sums[index];
    for (source_kind kind = 0; kind < SOURCE_RESTRICTION; kind++) {
        const number *multiplier = &proof->of_kind[kind][index];
        int sign = number_sign(multiplier);
        if (sign == 0) {
            continue;
        }
        const number *right = system_right_side(system, kind, open, coordinate);
        if (right == NULL || kind == (sign < 0 ? SOURCE_MIN : SOURCE_MAX)) {
            return false;
        }
        proof->uses_bounds |= kind != SOURCE_VIEW;
        number_add(sum, sum, multiplier);
        algebra_add_product(&system->values->setting, &proof->right, multiplier, right);
    }
    uint32_t defining = system_defining_edge(system, open);
    for (uint32_t edge = up->start[open + 1]; defining != NO_EDGE && edge-- > defining;) {
        if (edge == defining) {
            number_negate(&proof->of_restrictions[proof->edge_starts[edge] + coordinate], sum);
        }
        add_restriction(proof, sums, sum, edge, coordinate);
    }
    reduce(proof, sum);
    return number_sign(sum) == 0;
}

bool certificate_make(site_certificate *proof, const site_system *system, const number *multipliers,
                      const number *modulus, shf_error *error) {
    const finite_site *site = system->values->site;
    *proof = (site_certificate){.system = system, .modulus = modulus};
    number *sums = allocate(system->coordinate_count, sizeof *sums, error);
    bool ok = sums != NULL && make_room(proof, error);
    for (size_t row = 0; ok && row < system->row_count; row++) {
        row_source source = system->sources[row];
        if (source.kind == SOURCE_RESTRICTION) {
            size_t index = proof->edge_starts[source.owner] + source.coordinate;
            number_negate(&proof->of_restrictions[index], &multipliers[row]);
        } else {
            size_t index = system->starts[source.owner] + source.coordinate;
            number_set(&proof->of_kind[source.kind][index], &multipliers[row]);
        }
    }
    for (size_t i = site->open_count; ok && i-- > 0;) {
        uint32_t open = site->graph.order[i];
        for (size_t j = 0; ok && system->values->kept[open] && j < site->graph.dimension[open];
             j++) {
            ok = cancel_coordinate(proof, sums, open, j) ||
                 fail_run(error, "the certificate that was found fails its check; this is a bug");
        }
    }
    reduce(proof, &proof->right);
    numbers_free(sums, system->coordinate_count);
    return ok;
}

void certificate_clear(site_certificate *proof) {
    numbers_free(proof->numbers, proof->number_count);
    free(proof->edge_starts);
    number_clear(&proof->right);
}

static bool any_is_used(const site_certificate *proof, uint32_t open, const number *multipliers) {
    const sheaf *values = proof->system->values;
    bool is_used = false;
    for (size_t i = 0; !is_used && values->kept[open] && i < sheaf_dimension(values, open); i++) {
        is_used = number_sign(&multipliers[i]) != 0;
    }
    return is_used;
}

static const number *multipliers_at(const site_certificate *proof, source_kind kind,
                                    uint32_t open) {
    return proof->of_kind[kind] + proof->system->starts[open];
}

bool certificate_uses_view(const site_certificate *proof, uint32_t open) {
    return any_is_used(proof, open, multipliers_at(proof, SOURCE_VIEW, open));
}

bool certificate_uses_edge(const site_certificate *proof, uint32_t open, uint32_t edge) {
    return any_is_used(proof, open, proof->of_restrictions + proof->edge_starts[edge]);
}

typedef struct certificate_writer {
    const site_certificate *proof;
    const finite_site *site;
    arena *pool;
    void (*add_number)(arena *, datum *, const char *, const number *);
} certificate_writer;

static void list_multipliers(const certificate_writer *writer, datum *record, const char *name,
                             uint32_t open, const number *multipliers) {
    datum *list = datum_add_list(writer->pool, record, name);
    for (size_t i = 0; i < writer->site->graph.dimension[open]; i++) {
        writer->add_number(writer->pool, list, NULL, &multipliers[i]);
    }
}

static void list_restrictions(const certificate_writer *writer, datum *certificate) {
    const site_certificate *proof = writer->proof;
    const finite_site *site = writer->site;
    const site_edges *up = &site->graph.up;
    datum *list = datum_add_list(writer->pool, certificate, "restrictions");
    uint32_t *copies = arena_allocate(writer->pool, site->open_count, sizeof *copies);
    for (uint32_t open = 0; copies != NULL && open < site->open_count; open++) {
        for (uint32_t edge = up->start[open]; edge < up->start[open + 1]; edge++) {
            uint32_t from = up->edges[edge].open;
            uint32_t copy = copies[from]++;
            if (!certificate_uses_edge(proof, open, edge)) {
                continue;
            }
            face_name room;
            datum *item = datum_add_record(writer->pool, list, NULL);
            datum_add_text(writer->pool, item, "from", site_open_name(site, from, &room));
            datum_add_text(writer->pool, item, "to", site_open_name(site, open, &room));
            if (copy > 0) {
                datum_add_count(writer->pool, item, "copy", copy);
            }
            list_multipliers(writer, item, "weights", open,
                             proof->of_restrictions + proof->edge_starts[edge]);
        }
        for (uint32_t edge = up->start[open]; edge < up->start[open + 1]; edge++) {
            copies[up->edges[edge].open] = 0;
        }
    }
}

static void list_bounds(const certificate_writer *writer, datum *certificate) {
    datum *bounds = datum_add_record(writer->pool, certificate, "bounds");
    for (uint32_t open = 0; open < writer->site->open_count; open++) {
        const number *least = multipliers_at(writer->proof, SOURCE_MIN, open);
        const number *most = multipliers_at(writer->proof, SOURCE_MAX, open);
        if (any_is_used(writer->proof, open, least) || any_is_used(writer->proof, open, most)) {
            face_name room;
            text name = site_open_name(writer->site, open, &room);
            datum *record = datum_add_record(writer->pool, bounds, name.bytes);
            list_multipliers(writer, record, "min", open, least);
            list_multipliers(writer, record, "max", open, most);
        }
    }
}

void certificate_report(const site_certificate *proof, bool refutes, arena *pool, datum *record) {
    const site_system *system = proof->system;
    const finite_site *site = system->values->site;
    const certificate_writer writer = {proof, site, pool,
                                       refutes ? datum_add_numeral : datum_add_exact};
    datum *certificate = datum_add_record(pool, record, "certificate");
    datum *weights = datum_add_record(pool, certificate, "weights");
    for (size_t view = 0; view < site->section_count; view++) {
        uint32_t open = site->sections[view].open;
        if (system->commutes ? system->values->kept[open] : certificate_uses_view(proof, open)) {
            face_name room;
            list_multipliers(&writer, weights, site_open_name(site, open, &room).bytes, open,
                             multipliers_at(proof, SOURCE_VIEW, open));
        }
    }
    if (!system->commutes) {
        list_restrictions(&writer, certificate);
    }
    if (proof->uses_bounds) {
        list_bounds(&writer, certificate);
    }
    if (refutes) {
        datum_add_numeral(pool, certificate, "modulus", proof->modulus);
    }
}
