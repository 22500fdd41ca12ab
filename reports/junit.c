/*
 * JUnit XML: a suite for each problem, with one case for its verdict and one for each listed
 * finding. The verdict's case fails whenever the run does, however few findings are listed.
 */
#include "reports/junit_path.h"
#include "reports/markup.h"
#include "reports/prose/headline.h"
#include "reports/writers.h"

typedef struct case_counts {
    size_t tests;
    size_t failures;
    size_t errors;
    size_t skipped;
} case_counts;

/* Why a finding does not fail the run, or NULL if it does. */
static const char *excuse_of(const report *done, const datum *finding) {
    if (datum_get(finding, "accepted") != NULL) {
        return "accepted by the baseline";
    }
    return done->within_budget ? "within the limit on mismatches" : NULL;
}

static void count_cases(const report *done, case_counts *counts) {
    counts->tests++;
    counts->failures += !report_passes(done);
    for (const datum *finding = datum_first(datum_get(done->fields, "obstructions"));
         finding != NULL; finding = finding->next) {
        bool accepted = excuse_of(done, finding) != NULL;
        counts->tests++;
        counts->failures += !accepted;
        counts->skipped += accepted;
    }
}

static void add_counts(buffer *out, case_counts counts) {
    buffer_format(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n",
                  counts.tests, counts.failures, counts.errors, counts.skipped);
}

static void add_failure(buffer *out, text type, text message, text body) {
    markup_add_between(out, "      <failure type=\"", type, "\"");
    markup_add_between(out, " message=\"", message, "\">");
    markup_add_between(out, "", body, "</failure>\n");
}

/* What one of the text writer's functions wrote to `draft`, which is then cleared. */
static text keep_draft(arena *pool, report_page *draft) {
    pool->failed = pool->failed || draft->pool.failed;
    arena_clear(&draft->pool);
    return phrase_keep(pool, draft->out);
}

/* CI servers follow a case by its suite and name, and drop one whose name is taken. */
typedef struct name_register {
    name_table taken;
    size_t repeats;
} name_register;

static text claim_name(arena *pool, name_register *names, text wanted) {
    text name = wanted;
    while (!pool->failed && name_table_find(&names->taken, name) != NO_NAME) {
        name = arena_format(pool, "%s (%zu)", wanted.bytes, ++names->repeats + 1);
    }
    uint32_t id = 0;
    shf_error ignored;
    pool->failed |= !name_table_add(&names->taken, name, &id, &ignored);
    return name;
}

static text name_case(arena *pool, const datum *finding, const finding_text *told) {
    text name = finding_text_title(pool, told);
    const datum *views = datum_get(finding, "views");
    return datum_first(views) == NULL
               ? name
               : arena_format(pool, "%s: %s", name.bytes, phrase_names(pool, views).bytes);
}

/* Some servers look at the name alone, so among several problems it starts with its suite's. */
typedef struct junit_suite {
    const report *done;
    text name;
    text prefix;
    name_register *cases;
} junit_suite;

static void open_case(arena *pool, buffer *out, const junit_suite *suite, text name) {
    name =
        claim_name(pool, suite->cases, arena_format(pool, "%s%s", suite->prefix.bytes, name.bytes));
    markup_add_between(out, "    <testcase classname=\"", suite->name, "\"");
    markup_add_between(out, " name=\"", name, "\"");
}

static void write_verdict_case(report_page *page, const junit_suite *suite) {
    const report *done = suite->done;
    buffer written = {0};
    report_page draft = {.out = &written};
    write_text_summary(&draft, done);
    text summary = keep_draft(&page->pool, &draft);
    open_case(&page->pool, page->out, suite, text_of(done->command->name));
    buffer_add_string(page->out, ">\n");
    if (!report_passes(done)) {
        add_failure(page->out, text_of("obstructed"), headline_tally(&page->pool, &done->found),
                    summary);
    } else {
        markup_add_between(page->out, "      <system-out>", summary, "</system-out>\n");
    }
    buffer_add_string(page->out, "    </testcase>\n");
}

static void add_location(arena *pool, buffer *out, const report *done, const datum *source) {
    text file = datum_text(datum_get(source, "file"));
    file = file.length > 0 ? phrase_plain(pool, junit_path(pool, done, file)) : file;
    const datum *line = datum_get(source, "line");
    if (file.length > 0) {
        markup_add_between(out, " file=\"", file, "\"");
    }
    if (file.length > 0 && line != NULL) {
        markup_add_between(out, " line=\"", datum_text(line), "\"");
    }
}

static void write_finding_case(report_page *page, const junit_suite *suite, const datum *finding) {
    buffer *out = page->out;
    arena pool = {0};
    finding_text told;
    finding_text_of(&pool, finding, NULL, &told);
    buffer written = {0};
    report_page draft = {.out = &written};
    write_text_finding(&draft, finding, NULL);
    text body = keep_draft(&pool, &draft);

    open_case(&pool, out, suite, name_case(&pool, finding, &told));
    add_location(&pool, out, suite->done, datum_first(datum_get(finding, "provenance")));
    buffer_add_string(out, ">\n");
    const char *excuse = excuse_of(suite->done, finding);
    if (excuse != NULL) {
        buffer_format(out, "      <skipped message=\"%s\"/>\n", excuse);
        markup_add_between(out, "      <system-out>", body, "</system-out>\n");
    } else {
        text message = phrase_plain(&pool, datum_text(datum_get(finding, "message")));
        add_failure(out, told.kind, message, body);
    }
    buffer_add_string(out, "    </testcase>\n");
    page_release(page, &pool);
}

static void open_suite(buffer *out, const junit_suite *suite, case_counts counts) {
    markup_add_between(out, "  <testsuite name=\"", suite->name, "\"");
    add_counts(out, counts);
}

static void write_suite(report_page *page, const junit_suite *suite) {
    case_counts counts = {0};
    count_cases(suite->done, &counts);
    open_suite(page->out, suite, counts);
    write_verdict_case(page, suite);
    for (const datum *finding = datum_first(datum_get(suite->done->fields, "obstructions"));
         finding != NULL; finding = finding->next) {
        write_finding_case(page, suite, finding);
    }
    buffer_add_string(page->out, "  </testsuite>\n");
}

static void write_error_suite(report_page *page, const junit_suite *suite, const char *name,
                              text message) {
    open_suite(page->out, suite, (case_counts){.tests = 1, .errors = 1});
    open_case(&page->pool, page->out, suite, text_of(name));
    markup_add_between(page->out, ">\n      <error message=\"", message,
                       "\"/>\n    </testcase>\n  </testsuite>\n");
}

static void write_suites(report_page *page, const report_set *run) {
    arena *pool = &page->pool;
    name_register suites = {0};
    name_register cases = {0};
    for (size_t i = 0; i < run->count + run->failure_count; i++) {
        const report *done = i < run->count ? run->reports[i] : run->failures[i - run->count];
        text name = claim_name(pool, &suites, phrase_plain(pool, text_of(done->name)));
        text prefix = is_several(run) ? arena_format(pool, "%s: ", name.bytes) : NO_TEXT;
        junit_suite suite = {done, name, prefix, &cases};
        if (done->failure == NULL) {
            write_suite(page, &suite);
        } else {
            write_error_suite(page, &suite, "check", phrase_plain(pool, text_of(done->failure)));
        }
    }
    size_t unnamed = run->unchecked - run->failure_count;
    if (unnamed > 0) {
        junit_suite suite = {NULL, claim_name(pool, &suites, text_of("sheafcheck")), NO_TEXT,
                             &cases};
        write_error_suite(page, &suite, "every problem was checked",
                          arena_format(pool, "%s could not be checked; the log says why",
                                       phrase_counted(pool, unnamed, "problem").bytes));
    }
    name_table_clear(&suites.taken);
    name_table_clear(&cases.taken);
}

void write_junit_report(report_page *page, const report_set *run) {
    size_t errors = run->failure_count + (run->unchecked > run->failure_count);
    case_counts counts = {.tests = errors, .errors = errors};
    for (size_t i = 0; i < run->count; i++) {
        count_cases(run->reports[i], &counts);
    }
    buffer_add_string(page->out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                                 "<testsuites name=\"sheafcheck\"");
    add_counts(page->out, counts);
    write_suites(page, run);
    buffer_add_string(page->out, "</testsuites>\n");
}
