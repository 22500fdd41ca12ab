/* The listed findings as a CSV inside a link, in the layout of the CSV report. */
#include "core/result/csv_record.h"
#include "reports/html/columns.h"
#include "reports/html/html.h"

#include <openssl/evp.h>

enum {
    /* Of more views, only those that the findings mention get a column. */
    MOST_IDLE_VIEWS = 50,
    SORTING_MEMORY = 1 << 30,
    /* Three bytes give four characters. */
    BASE64_BLOCK = 3 * 256
};

/* The new findings of each kind, and then the accepted ones. */
static const datum *first_of_list(const html_listing *listed, size_t list) {
    size_t kind = list % OBSTRUCTION_KIND_COUNT;
    return datum_first(list == kind ? listed->fresh[kind] : listed->accepted[kind]);
}

static bool name_columns(const html_article *article, csv_sink *sink, shf_error *error) {
    const result *found = &article->done->found;
    const datum *key = datum_get(datum_get(article->done->fields, "summary"), "key");
    name_table mentioned = {0};
    for (size_t list = 0; list < 2 * (size_t)OBSTRUCTION_KIND_COUNT; list++) {
        for (const datum *item = first_of_list(&article->listed, list); item != NULL;
             item = item->next) {
            const datum *at = datum_get(item, "at");
            finding_collect_views(&article->page->pool, item, &mentioned);
            key = datum_first(key) != NULL ? key : datum_get(at, "row");
            key = key != NULL ? key : datum_get(at, "key");
        }
    }
    for (const datum *part = datum_first(key); part != NULL; part = part->next) {
        bool lists_names = strcmp(key->name, "key") == 0 && !article->done->found.from_version_1;
        text unnamed = lists_names ? datum_text(part) : text_of("key");
        csv_sink_add_key(sink, part->name != NULL ? text_of(part->name) : unnamed);
    }
    bool ok = true;
    for (size_t view = 0; ok && view < found->view_count; view++) {
        if (found->view_count <= MOST_IDLE_VIEWS ||
            name_table_find(&mentioned, found->view_names[view]) != NO_NAME) {
            ok = csv_sink_set_views(sink, &found->view_names[view], 1, error);
        }
    }
    name_table_clear(&mentioned);
    return ok;
}

static bool spell_findings(const html_listing *listed, csv_writer *writer, shf_error *error) {
    buffer order = {0};
    uint64_t count = 0;
    bool ok = true;
    for (size_t list = 0; list < 2 * (size_t)OBSTRUCTION_KIND_COUNT; list++) {
        for (const datum *finding = first_of_list(listed, list); ok && finding != NULL;
             finding = finding->next) {
            datum record = *finding;
            entry item = {.record = &record};
            order.length = 0;
            order_add_count(&order, count++);
            ok = buffer_check(&order, error) &&
                 csv_add_record(writer, (obstruction_kind)(list % OBSTRUCTION_KIND_COUNT),
                                buffer_text(&order), &item, error);
            arena_clear(&item.pool);
        }
    }
    buffer_clear(&order);
    return ok && csv_sink_finish(writer, count, NULL, 0, error);
}

static void write_base64(buffer *out, text rest) {
    unsigned char encoded[BASE64_BLOCK / 3 * 4 + 1];
    while (rest.length > 0) {
        size_t length = rest.length < BASE64_BLOCK ? rest.length : BASE64_BLOCK;
        int written = EVP_EncodeBlock(encoded, (const unsigned char *)rest.bytes, (int)length);
        buffer_add_bytes(out, encoded, (size_t)written);
        rest = text_after(rest, length);
    }
}

void html_write_download(const html_article *article) {
    if (article->listed.count == 0) {
        return;
    }
    report_page *page = article->page;
    shf_error error;
    csv_sink *sink =
        csv_sink_create(&article->done->traits, (csv_style){0}, SORTING_MEMORY, 1, &error);
    csv_writer writer = csv_writer_for(sink);
    if (sink != NULL && name_columns(article, sink, &error) &&
        spell_findings(&article->listed, &writer, &error)) {
        buffer_add_string(
            page->out, "<a download=\"findings.csv\" href=\"data:text/csv;charset=utf-8;base64,");
        write_base64(page->out, sink->written.contents);
        buffer_add_string(page->out, "\">Save the listed findings as CSV</a>");
    } else {
        page->pool.failed = true;
    }
    csv_writer_clear(&writer);
    csv_sink_destroy(sink);
}
