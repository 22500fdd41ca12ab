/*
 * From a command, its operands and its options to checked problems.
 *
 * request.c    stores options and operands, and refuses those that the command does not take
 * prepare.c    then validates the whole, and calls the next three
 * configure.c  applies the options of a run to a context
 * sources.c    looks at each operand, and tells the kind of problem from them
 * pairing.c    instead makes one problem for each name in the folders of `diff -r`
 * statement.c  writes a problem as a problem file would; view_option.c adds each --view
 * columns.c    makes the options for columns add up
 * run.c        loads that text, lends it the views in memory and checks it; save.c writes it out
 * reword.c     turns the settings that hints and errors advise into options
 *
 * Since the one loader reads every problem, whatever it accepts is within reach of an option.
 */
#ifndef API_REQUEST_REQUEST_H
#define API_REQUEST_REQUEST_H

#include "api/request/options.h"
#include "core/base/variables.h"
#include "core/result/datum.h"

typedef enum source_form {
    SOURCE_FILE,
    SOURCE_PIPE,
    SOURCE_FOLDER,
    SOURCE_PATTERN, /* a glob, or a name that no file has */
    SOURCE_MEMORY,
    SOURCE_ABSENT /* from a folder of `diff -r` */
} source_form;

typedef struct array_link {
    const shf_array *array;
    struct array_link *next;
} array_link;

typedef struct view_source {
    source_form form;
    const char *name;    /* the view's; at first, the operand as it was typed */
    const char *path;    /* as the system finds it */
    const char *written; /* as a problem file spells the path, with any ${NAME} */
    const char *part;    /* of SOURCE#PART, or NULL */
    const file_format *format;
    unsigned contents; /* a bit for each file_content that it can be read as */

    text start;            /* its first bytes, if its name tells no format */
    bool prefers_document; /* even beside a key: it is no list of objects */

    text bytes;                 /* of a table, document or problem in memory */
    struct lent_stream *stream; /* until a problem takes it */
    array_link *arrays;
    array_link *last_array;
} view_source;

typedef struct planned_problem {
    const char *name;     /* NULL for the default */
    file_content content; /* FILE_UNKNOWN: the files themselves are compared */
    view_source *sources; /* one for each operand */
    const char *file;     /* within the folders of `diff -r` */
    bool only_presence;   /* of the files; another problem compares their contents */
    const char *fault;    /* why it cannot be checked, or NULL */
} planned_problem;

/* All that it points to lives in `pool`, unless it is lent. */
struct shf_request {
    shf_command_id command;
    datum *given; /* a list of values under each option's name */
    view_source *sources;
    size_t source_count;
    size_t source_capacity;
    bool states_problem; /* the first source is its text, and the others are its views in memory */
    name_table warnings; /* for every result */

    bool prepared;
    variables settings;
    planned_problem *problems;
    size_t problem_count;
    name_table first_warnings; /* for the first result */
    datum *resolved_key;       /* as the last check split it */
    arena pool;
};

static inline const command_row *request_command(const shf_request *request) {
    return &COMMAND_ROWS[request->command];
}

static inline size_t request_operand_count(const shf_request *request) {
    return request->states_problem ? 1 : request->source_count;
}

static inline bool source_is_present(const view_source *source) {
    return source->form != SOURCE_ABSENT;
}

/* The first of an option's values, which are linked by `next`; NULL if it was not given. */
const datum *request_values(const shf_request *request, const char *name);
const char *request_value(const shf_request *request, const char *name);
static inline bool request_has(const shf_request *request, const char *name) {
    return request_values(request, name) != NULL;
}
static inline bool request_has_key(const shf_request *request) {
    return request_has(request, "key") || request_has(request, "by-position");
}
/* The place of an option's value among its choices; 0 if it was not given. */
size_t request_choice(const shf_request *request, const char *name);
/* For two values where one belongs: wrong usage in `diff`, and elsewhere a warning. */
bool request_note_repeat(shf_request *request, const char *what, text earlier, text later,
                         shf_error *error);
bool request_refuse_value(const char *name, const char *wanted, text value, shf_error *error);
/* Digits alone. */
bool read_whole_number(text spelling, size_t *count);

bool request_configure(const shf_request *request, shf_context *context, shf_error *error);

bool sources_examine(shf_request *request, shf_error *error);
/* Describes a file that exists under exactly that path. */
view_source source_for_file(arena *pool, const char *name, const char *path);
bool sources_choose_content(const shf_request *request, const view_source *sources,
                            file_content *content, shf_error *error);
bool request_pair_files(shf_request *request, shf_error *error);

/* Gives a record in the request's pool, with one view for each source that is present. */
bool request_state_problem(shf_request *request, const planned_problem *planned, datum **statement,
                           shf_error *error);
/* The view field that takes the source's path. */
const char *source_field(const view_source *source, file_content content);
/* The record of that name in `parent`, which is added or replaced unless there is one. */
datum *statement_record(arena *pool, datum *parent, const char *name);
void statement_remove(datum *parent, const char *name);
/* Rewrites the `columns` of a statement, if it has any. */
void statement_merge_columns(arena *pool, datum *root);
/* A tab is hard to type in a shell, so "\t" stands for one. */
text with_typed_tab(text value);
void add_split_list(arena *pool, datum *list, text joined);

/* N:FIELD=VALUE. */
typedef struct view_option {
    size_t number; /* from 1; 0 for every view */
    text field;
    text value;
} view_option;

bool view_option_read(text typed, view_option *option, shf_error *error);
bool view_option_apply(const view_option *option, arena *pool, datum *view, shf_error *error);
/* Of the view of that number, from 1, after any --view N:name. */
text source_view_name(const shf_request *request, const view_source *source, size_t ordinal);
/* Whether a list for this field may be typed between commas. */
bool view_field_takes_commas(text field);

bool reword_result(const shf_request *request, const planned_problem *planned, shf_result *done,
                   shf_error *error);
void reword_error(const shf_request *request, const planned_problem *planned, shf_error *error);

#endif
