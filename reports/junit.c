/*
 * JUnit XML: a suite for each problem, with one case for its verdict and one for each listed
 * finding. The verdict's case fails whenever the run does, however few findings are listed.
 */
#include "reports/markup.h"
#include "reports/prose/headline.h"
#include "reports/writers.h"

typedef struct case_counts {
    size_t tests;
    size_t failures;
    size_t errors;
    size_t skipped;
} case_counts;

static void count_cases(const report *done, case_counts *counts) {
    counts->tests++;
    counts->failures += !report_passes(done);
    for (const datum *finding = datum_first(datum_get(done->fields, "obstructions"));
         finding != NULL; finding = finding->next) {
        bool accepted = datum_get(finding, "accepted") != NULL;
        counts->tests++;
        counts->failures += !accepted;
        counts->skipped += accepted;
    }
}

static void add_counts(buffer *out, case_counts counts) {
    buffer_format(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n",
                  counts.tests, counts.failures, counts.errors, counts.skipped);
}

static void open_case(buffer *out, text problem, text name) {
    markup_add_between(out, "    <testcase classname=\"", problem, "\"");
    markup_add_between(out, " name=\"", name, "\"");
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

static void write_verdict_case(report_page *page, const report *done, const report_headline *said) {
    buffer written = {0};
    report_page draft = {.out = &written};
    write_text_summary(&draft, done);
    text summary = keep_draft(&page->pool, &draft);
    open_case(page->out, said->name, text_of(done->command->name));
    buffer_add_string(page->out, ">\n");
    if (!report_passes(done)) {
        add_failure(page->out, said->verdict, said->tally, summary);
    } else {
        markup_add_between(page->out, "      <system-out>", summary, "</system-out>\n");
    }
    buffer_add_string(page->out, "    </testcase>\n");
}

/* CI servers follow a case by its name, and drop one whose name is taken. */
static text name_case(arena *pool, const datum *finding, const finding_text *told,
                      name_table *taken) {
    text name = finding_text_title(pool, told);
    const datum *views = datum_get(finding, "views");
    if (datum_first(views) != NULL) {
        name = arena_format(pool, "%s: %s", name.bytes, phrase_names(pool, views).bytes);
    }
    if (name_table_find(taken, name) != NO_NAME) {
        name = arena_format(pool, "%s (finding %zu)", name.bytes, taken->count + 1);
    }
    uint32_t id = 0;
    shf_error ignored;
    pool->failed = pool->failed || !name_table_add(taken, name, &id, &ignored);
    return name;
}

static void add_location(arena *pool, buffer *out, const datum *source) {
    text file = phrase_plain(pool, datum_text(datum_get(source, "file")));
    const datum *line = datum_get(source, "line");
    if (file.length > 0) {
        markup_add_between(out, " file=\"", file, "\"");
    }
    if (file.length > 0 && line != NULL) {
        markup_add_between(out, " line=\"", datum_text(line), "\"");
    }
}

static void write_finding_case(report_page *page, text problem, const datum *finding,
                               name_table *taken) {
    buffer *out = page->out;
    arena pool = {0};
    finding_text told;
    finding_text_of(&pool, finding, NULL, &told);
    buffer written = {0};
    report_page draft = {.out = &written};
    write_text_finding(&draft, finding, NULL);
    text body = keep_draft(&pool, &draft);

    open_case(out, problem, name_case(&pool, finding, &told, taken));
    add_location(&pool, out, datum_first(datum_get(finding, "provenance")));
    buffer_add_string(out, ">\n");
    if (told.accepted) {
        buffer_add_string(out, "      <skipped message=\"accepted by the baseline\"/>\n");
        markup_add_between(out, "      <system-out>", body, "</system-out>\n");
    } else {
        text message = phrase_plain(&pool, datum_text(datum_get(finding, "message")));
        add_failure(out, told.kind, message, body);
    }
    buffer_add_string(out, "    </testcase>\n");
    page_release(page, &pool);
}

static void write_suite(report_page *page, const report *done) {
    report_headline said;
    headline_of(&page->pool, done, &said);
    case_counts counts = {0};
    count_cases(done, &counts);
    markup_add_between(page->out, "  <testsuite name=\"", said.name, "\"");
    add_counts(page->out, counts);
    write_verdict_case(page, done, &said);
    name_table taken = {0};
    for (const datum *finding = datum_first(datum_get(done->fields, "obstructions"));
         finding != NULL; finding = finding->next) {
        write_finding_case(page, said.name, finding, &taken);
    }
    name_table_clear(&taken);
    buffer_add_string(page->out, "  </testsuite>\n");
}

static void write_unchecked_suite(report_page *page, size_t unchecked, case_counts counts) {
    buffer_add_string(page->out, "  <testsuite name=\"sheafcheck\"");
    add_counts(page->out, counts);
    open_case(page->out, text_of("sheafcheck"), text_of("every problem was checked"));
    buffer_format(page->out,
                  ">\n      <error message=\"%s could not be checked; the log says why\"/>\n"
                  "    </testcase>\n  </testsuite>\n",
                  phrase_counted(&page->pool, unchecked, "problem").bytes);
}

void write_junit_report(report_page *page, const report_set *run) {
    const case_counts unchecked = {.tests = run->unchecked > 0, .errors = run->unchecked > 0};
    case_counts counts = unchecked;
    for (size_t i = 0; i < run->count; i++) {
        count_cases(run->reports[i], &counts);
    }
    buffer_add_string(page->out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                                 "<testsuites name=\"sheafcheck\"");
    add_counts(page->out, counts);
    for (size_t i = 0; i < run->count; i++) {
        write_suite(page, run->reports[i]);
    }
    if (run->unchecked > 0) {
        write_unchecked_suite(page, run->unchecked, unchecked);
    }
    buffer_add_string(page->out, "</testsuites>\n");
}
