#include "core/site/check/check.h"

#include "core/site/check/claim_limit.h"
#include "core/site/check/covers.h"
#include "core/site/check/filtration.h"
#include "core/site/check/round.h"

enum {
    /* Small covers are compared together, until they have this many places. */
    CPU_ROUND = 1 << 15,
    DEVICE_ROUND = 1 << 20
};

bool site_admit_tolerance(const finite_site *site, const tolerance *allowed, shf_error *error) {
    if (site->numbers.kind == RING_RESIDUES && !tolerance_is_zero(allowed)) {
        return fail_input(error, NOWHERE,
                          "a tolerance has no meaning over Z/n, whose values have no distance; "
                          "remove it, or use the ring Z");
    }
    return true;
}

static bool site_set_views(const finite_site *site, result *found, shf_error *error) {
    arena pool = {0};
    text *names = arena_allocate(&pool, site->section_count, sizeof *names);
    for (size_t view = 0; names != NULL && view < site->section_count; view++) {
        face_name room;
        uint32_t open = site->sections[view].open;
        names[view] = site_open_name(site, open, &room);
        if (site->opens[open].vertex_count > 0) {
            names[view] = arena_copy(&pool, names[view]);
        }
    }
    found->without_gaps = site->numbers.kind == RING_RESIDUES;
    bool ok =
        arena_check(&pool, error) && result_set_views(found, names, site->section_count, error);
    arena_clear(&pool);
    return ok;
}

static bool admit_site(finite_site *site, const run *options, shf_error *error) {
    position whole_file = site_position(site, 0);
    bool within = false;
    if (!site_prepare(site, error)) {
        return false;
    }
    if (site->section_count == 0) {
        return fail_input(error, whole_file,
                          "the site has no section, so there is nothing to compare; add "
                          "\"sections\"");
    }
    if (!site_admit_tolerance(site, &options->allowed, error)) {
        error_locate(error, whole_file);
        return false;
    }
    if (!site_within_claim_limit(site, SITE_MAX_CLAIMS, &within, error)) {
        return false;
    }
    return within || fail_input(error, whole_file,
                                "the site is past the limit of 10^9 claims: in each cover, a "
                                "section makes one at every open below it");
}

/* Takes covers from `*cover` on, until the round is full. */
static bool check_round(site_round *round, size_t *cover, size_t cover_count, shf_error *error) {
    const run *options = &round->job->options;
    const result *found = round->job->found;
    size_t full = options->device_forced ? DEVICE_ROUND : CPU_ROUND;
    size_t first = *cover;
    uint64_t started = clock_nanoseconds();
    round_reset(round);
    while (*cover < cover_count && round->place_count < full) {
        if (!round_add_cover(round, (*cover)++, error)) {
            return false;
        }
    }
    if (!round_collect_claims(round, error)) {
        return false;
    }
    timings_record(options->clock, STAGE_PLAN, started, 0);
    if (!round_compare(round, error)) {
        return false;
    }
    started = clock_nanoseconds();
    size_t listed = found->findings.count;
    bool ok = round_report(round, error);
    timings_record(options->clock, STAGE_REPORT, started, found->findings.count - listed);
    run_advance(options, round->job->site->cover_count == 0 ? 0 : *cover - first);
    return ok;
}

static bool check_values(site_job *job, shf_error *error) {
    const finite_site *site = job->site;
    size_t cover_count = site->cover_count == 0 ? 1 : site->cover_count;
    run_expect(&job->options, site->cover_count == 0 ? site->section_count : cover_count);
    site_round round;
    bool ok = round_init(&round, job, error);
    for (size_t cover = 0; ok && cover < cover_count;) {
        ok = check_round(&round, &cover, cover_count, error);
    }
    round_clear(&round);
    uint64_t claims = 0;
    for (size_t view = 0; view < job->found->view_count; view++) {
        claims += job->found->coverage[view].claims;
    }
    timings_record(job->options.clock, STAGE_PLAN, clock_nanoseconds(), claims);
    return ok;
}

static bool check_site(shf_problem *problem, run *options, const site_settler *settler,
                       bool compares, result *found, shf_error *error) {
    finite_site *site = problem->body;
    site_job job = {.site = site,
                    .source = &problem->source,
                    .options = *options,
                    .found = found,
                    .settler = settler};
    uint64_t started = clock_nanoseconds();
    bool ok = (compares ? admit_site(site, options, error) : site_prepare(site, error)) &&
              site_set_views(site, found, error) && site_walk_init(&job.walk, site, error) &&
              site_check_covers(&job, error);
    timings_record(options->clock, STAGE_PLAN, started, 0);
    if (result_obstructions(found) > 0 && options->device != NULL && !options->device_forced) {
        options->fallback_reason = "the site has structural obstructions";
        job.options.device = NULL;
    }
    ok = ok && (!compares || check_values(&job, error)) &&
         (!options->wants_filtration || site_report_filtration(&job, error)) &&
         buffer_check(&job.order, error) && site_draw(site, job.obstructed, NULL, found, error);
    site_walk_clear(&job.walk);
    buffer_clear(&job.order);
    return ok;
}

bool site_check_settling(shf_problem *problem, run *options, const site_settler *settler,
                         result *found, shf_error *error) {
    return check_site(problem, options, settler, true, found, error);
}

bool site_check_structure(shf_problem *problem, run *options, result *found, shf_error *error) {
    return check_site(problem, options, NULL, false, found, error);
}

bool site_check(shf_problem *problem, run *options, result *found, shf_error *error) {
    const finite_site *site = problem->body;
    if (site->cover_count > 0) {
        datum_add_string(&found->pool, found->non_claims, NULL,
                         "That the members of each cover do cover its target was assumed.");
    }
    datum_add_string(&found->pool, found->non_claims, NULL,
                     "Sections that agree on every overlap need not come from one global section; "
                     "`sheafcheck glue` looks for one.");
    datum_add_string(&found->pool, found->non_claims, NULL,
                     "Paths were compared for these sections only, not for every value.");
    if (site_has_bounds(site)) {
        datum_add_string(&found->pool, found->non_claims, NULL,
                         "The bounds were not checked: only glue and repair keep to them.");
    }
    return site_check_settling(problem, options, NULL, found, error) &&
           arena_check(&found->pool, error);
}
