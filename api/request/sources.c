/* What each operand is, what to call it, and which kind of problem they make together. */
#include "api/request/request.h"

#include "core/base/uri.h"
#include "core/problem/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    START_SIZE = 4096,
    AS_TABLE = 1 << FILE_TABLE,
    AS_ARRAYS = 1 << FILE_ARRAYS,
    AS_DOCUMENT = 1 << FILE_DOCUMENT,
    AS_ANYTHING = AS_TABLE | AS_ARRAYS | AS_DOCUMENT
};

static void take_format(view_source *source, const char *path) {
    const file_format *format = file_format_of(text_of(path));
    source->format = format;
    source->contents = format->content == FILE_UNKNOWN ? AS_ANYTHING : 1U << format->content;
    source->contents |= format->may_be_table ? AS_TABLE : 0;
}

/* So that no "${" in it is taken for a setting. */
static const char *written_literally(arena *pool, const char *path) {
    buffer out = {0};
    for (const char *rest = path; *rest != '\0'; rest++) {
        buffer_add_string(&out, rest[0] == '$' && rest[1] == '{' ? "$" : "");
        buffer_add_char(&out, *rest);
    }
    const char *written = arena_copy(pool, buffer_text(&out)).bytes;
    pool->failed |= out.failed;
    buffer_clear(&out);
    return written;
}

view_source source_for_file(arena *pool, const char *name, const char *path) {
    view_source source = {
        .form = SOURCE_FILE, .name = name, .path = path, .written = written_literally(pool, path)};
    take_format(&source, path);
    return source;
}

/* The '#' of SOURCE#PART: the first that follows the name of a format with parts. */
static const char *find_part(const char *typed) {
    if (is_uri(text_of(typed))) {
        /* A password may hold one too. */
        const char *last = strrchr(typed + uri_host_offset(text_of(typed)), '#');
        return file_format_of(text_of(typed))->part_field == NULL ? NULL : last;
    }
    const char *mark = strchr(typed, '#');
    while (mark != NULL &&
           file_format_of((text){typed, (size_t)(mark - typed)})->part_field == NULL) {
        mark = strchr(mark + 1, '#');
    }
    return mark;
}

/* A file that has exactly the operand's name wins over every other reading of it. */
static bool read_operand(shf_request *request, view_source *source, shf_error *error) {
    arena *pool = &request->pool;
    const char *typed = source->name;
    if (request_command(request)->version == 1 || access(typed, F_OK) == 0) {
        *source = source_for_file(pool, typed, typed);
        source->name = uri_for_showing(pool, text_of(typed)).bytes;
        return true;
    }
    const char *mark = find_part(typed);
    text written = {typed, mark == NULL ? strlen(typed) : (size_t)(mark - typed)};
    buffer path = {0};
    bool ok = variables_expand(&request->settings, written, false, &path, error);
    source->path = arena_copy(pool, buffer_text(&path)).bytes;
    source->written = arena_copy(pool, written).bytes;
    source->part = mark == NULL ? NULL : mark + 1;
    source->name =
        arena_format(pool, "%s%s", uri_for_showing(pool, written).bytes, mark == NULL ? "" : mark)
            .bytes;
    take_format(source, source->path);
    buffer_clear(&path);
    return ok;
}

static bool examine_folder(view_source *source, shf_error *error) {
    folder_listing listing = {0};
    bool ok = folder_list(source->path, &listing, error);
    unsigned certain = 0;
    unsigned possible = 0;
    for (size_t i = 0; ok && i < listing.files.count; i++) {
        text file = listing.files.names[i];
        file_content content = FILE_UNKNOWN;
        ok = folder_file_content(source->path, file, &content, error);
        *(file_format_of(file)->may_be_table ? &possible : &certain) |= 1U << content;
    }
    certain &= AS_TABLE | AS_ARRAYS;
    source->contents = certain != 0 ? certain : possible & AS_TABLE;
    source->format = file_format_of(text_of(""));
    folder_listing_clear(&listing);
    return ok;
}

static bool examine_pattern(view_source *source, shf_error *error) {
    if (strpbrk(source->path, "*?[{") == NULL) {
        return fail_reading(error, source->path, errno);
    }
    if (source->format->content != FILE_UNKNOWN) {
        return true;
    }
    glob_t matches = {0};
    int status = glob(source->path, 0, NULL, &matches);
    if (status == 0) {
        take_format(source, matches.gl_pathv[0]);
    }
    globfree(&matches);
    return status != GLOB_NOSPACE || fail_memory(error);
}

/* A shell's <(...), as against a named pipe, whose writer would notice a reader come and go. */
static bool is_inherited(const char *path) {
    return text_starts_with(text_of(path), "/dev/fd/") ||
           text_starts_with(text_of(path), "/proc/self/fd/");
}

/* Leaves the bytes in a pipe for its reader. Whatever fails here will fail again for that. */
static size_t peek(int descriptor, char start[START_SIZE]) {
    int copy[2];
    ssize_t length = pread(descriptor, start, START_SIZE, 0);
    if (length < 0 && pipe2(copy, O_CLOEXEC) == 0) {
        length = TEMP_FAILURE_RETRY(tee(descriptor, copy[1], START_SIZE, 0));
        length = length > 0 ? read(copy[0], start, (size_t)length) : 0;
        close(copy[0]);
        close(copy[1]);
    }
    return length > 0 ? (size_t)length : 0;
}

/* Lines of JSON or YAML would also pass for a table of one column, in which order is free. */
static void examine_start(view_source *source, arena *pool) {
    const bool is_input = strcmp(source->path, "-") == 0 || strcmp(source->path, "/dev/stdin") == 0;
    if (source->form == SOURCE_PIPE && !is_input && !is_inherited(source->path)) {
        return;
    }
    char start[START_SIZE];
    int descriptor =
        is_input ? STDIN_FILENO : open(source->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) {
        return;
    }
    if (!is_input) {
        /* Opening must not wait for a writer that has already finished, but peeking must wait. */
        fcntl(descriptor, F_SETFL, 0);
    }
    source->start = arena_copy(pool, (text){start, peek(descriptor, start)});
    if (!is_input) {
        close(descriptor);
    }
}

static bool examine(view_source *source, arena *pool, shf_error *error) {
    struct stat status = {.st_mode = S_IFIFO}; /* as standard input counts */
    if (is_uri(text_of(source->path))) {
        source->contents = AS_TABLE; /* whose loader knows the schemes */
        return true;
    }
    if (strcmp(source->path, "-") != 0 && stat(source->path, &status) != 0) {
        source->form = SOURCE_PATTERN;
        return examine_pattern(source, error);
    }
    if (S_ISDIR(status.st_mode)) {
        source->form = SOURCE_FOLDER;
        return examine_folder(source, error);
    }
    if (!S_ISREG(status.st_mode)) {
        source->form = SOURCE_PIPE;
    }
    if (source->format->content == FILE_UNKNOWN) {
        examine_start(source, pool);
    }
    return true;
}

/* A shell's <(...) is a descriptor, whose number says nothing and may change between runs. */
static bool choose_name(shf_request *request, size_t index, name_table *taken, shf_error *error) {
    view_source *source = &request->sources[index];
    text typed = text_of(source->name);
    if (source->form == SOURCE_PIPE && is_inherited(source->path)) {
        source->name = arena_format(&request->pool, "pipe %zu", index + 1).bytes;
    } else if (name_table_find(taken, typed) != NO_NAME) {
        if (source->form == SOURCE_PIPE) {
            return fail_input(error, NOWHERE, "\"%s\" can be read only once", source->name);
        }
        source->name = arena_format(&request->pool, "%s (%zu)", typed.bytes, index + 1).bytes;
    }
    uint32_t id = 0;
    return name_table_add(taken, text_of(source->name), &id, error);
}

bool sources_examine(shf_request *request, shf_error *error) {
    const bool tells_kind = request_command(request)->content == FILE_UNKNOWN;
    name_table taken = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < request->source_count; i++) {
        view_source *source = &request->sources[i];
        if (source->form != SOURCE_MEMORY) {
            ok = read_operand(request, source, error) && arena_check(&request->pool, error) &&
                 (!tells_kind || examine(source, &request->pool, error));
        }
        ok = ok && (!tells_kind || choose_name(request, i, &taken, error));
    }
    name_table_clear(&taken);
    return ok;
}

static const char *describe_contents(const view_source *source) {
    if ((source->contents & AS_DOCUMENT) != 0) {
        return "is a document";
    }
    return source->contents == AS_TABLE ? "is a table" : "holds arrays";
}

static const char *label(const view_source *source) {
    return source->path != NULL ? source->path : source->name;
}

static bool check_folder(const view_source *source, shf_error *error) {
    const position at = {.file = source->path};
    if (source->contents == 0) {
        return fail_input(error, at,
                          "this folder holds no tables or arrays; to pair the files of folders by "
                          "name, pass -r");
    }
    return source->contents != (AS_TABLE | AS_ARRAYS) ||
           fail_input(error, at,
                      "this folder holds both tables and arrays; choose with --kind tables or "
                      "--kind arrays, or pass -r to pair the files by name");
}

/* Leaves the contents that every source can be read as. */
static bool intersect_contents(const shf_request *request, const view_source *sources,
                               unsigned *contents, shf_error *error) {
    const view_source *narrowest = sources;
    for (const view_source *source = sources; source < sources + request->source_count; source++) {
        if (!source_is_present(source)) {
            continue;
        }
        if (source->form == SOURCE_FOLDER && !check_folder(source, error)) {
            return false;
        }
        if ((*contents & source->contents) == 0) {
            return fail_input(error, NOWHERE, "%s %s, but %s %s; if its name misleads, pass --kind",
                              label(narrowest), describe_contents(narrowest), label(source),
                              describe_contents(source));
        }
        narrowest = (*contents & ~source->contents) != 0 ? source : narrowest;
        *contents &= source->contents;
    }
    return true;
}

/* Where no name tells, an option that only some kinds take does. */
static unsigned narrow_by_options(const shf_request *request, unsigned contents) {
    for (const option_row *option = OPTION_ROWS; option < OPTION_ROWS + OPTION_COUNT; option++) {
        unsigned served = 0;
        for (file_content content = FILE_TABLE; content < FILE_CONTENT_COUNT; content++) {
            served |= option_field(option, content) != NULL ? 1U << content : 0;
        }
        if (request_has(request, option->shown.name) && (contents & served) != 0) {
            contents &= served;
        }
    }
    return contents;
}

static bool is_keyed(const shf_request *request, const view_source *sources) {
    bool may_be_rows = false;
    for (size_t i = 0; i < request->source_count; i++) {
        may_be_rows |= source_is_present(&sources[i]) && !sources[i].prefers_document;
    }
    return may_be_rows && request_has_key(request);
}

/* Where neither names nor options tell, the first bytes may. */
static unsigned narrow_by_starts(const shf_request *request, const view_source *sources,
                                 unsigned contents) {
    for (size_t i = 0; i < request->source_count; i++) {
        unsigned seen = 1U << file_format_of_start(sources[i].start)->content;
        contents = (contents & seen) != 0 ? seen : contents;
    }
    return contents;
}

/* Among the files of `diff -r`, --key and --kind are meant only for those that they can be. */
bool sources_choose_content(const shf_request *request, const view_source *sources,
                            file_content *content, shf_error *error) {
    static const file_content KINDS_BY_CHOICE[] = {FILE_TABLE, FILE_ARRAYS, FILE_DOCUMENT};
    file_content stated = request_has(request, "kind")
                              ? KINDS_BY_CHOICE[request_choice(request, "kind")]
                              : request_command(request)->content;
    unsigned contents = AS_ANYTHING;
    if (stated != FILE_UNKNOWN && !request_has(request, "recursive")) {
        *content = stated;
        return true;
    }
    if (!intersect_contents(request, sources, &contents, error)) {
        return false;
    }
    if ((contents >> stated & 1U) != 0) {
        contents = 1U << stated;
    } else if (contents == (AS_TABLE | AS_DOCUMENT)) {
        contents = is_keyed(request, sources) ? AS_TABLE : AS_DOCUMENT;
    }
    contents = narrow_by_starts(request, sources, narrow_by_options(request, contents));
    *content = (file_content)__builtin_ctz(contents);
    return true;
}
