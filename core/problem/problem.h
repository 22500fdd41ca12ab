/* What problems of every kind share: their source, name, tolerance and input files. */
#ifndef CORE_PROBLEM_PROBLEM_H
#define CORE_PROBLEM_PROBLEM_H

#include "core/base/digest.h"
#include "core/base/file_stamp.h"
#include "core/base/input_file.h"
#include "core/base/names.h"
#include "core/base/timings.h"
#include "core/base/variables.h"
#include "core/compare/judge.h"
#include "core/problem/allow.h"
#include "core/problem/history.h"

#define PROBLEM_FORMAT_VERSION 1
#define LATEST_PROBLEM_VERSION 2

/* A file that a problem reads. The strings live as long as the problem. */
typedef struct problem_input {
    const char *shown;   /* as the problem names it: for reports and messages */
    const char *path;    /* as the system finds it */
    input_file stream;   /* what a pipe held, since it can be read only once */
    file_stamp stamp;    /* of a regular file; see fingerprint.h */
    bool shaped_problem; /* it was read in loading, so later runs keep that stamp */
    bool is_database;    /* it has no stamp, and its reader gives the digest of the rows read */
} problem_input;

struct shf_problem {
    const struct problem_kind *kind;
    void *body;
    const char *name; /* NULL if it has none */
    text description; /* may be empty */
    tolerance allowed;
    bool allow_disjoint;
    variables settings; /* from --set */

    /* All that the format version decides; see problem_take_defaults. */
    waiver_set waived;   /* with those that the problem adds */
    bool lists_by_order; /* a document's lists are matched by index, not as one value */
    digest_kind digest;  /* what identifies inputs */
    bool expands_paths;  /* ${NAME} in a path stands for a setting */

    /* The problem file, which stays parsed so that kinds can borrow from it; else zeroed. */
    json_document source;
    input_file source_file;
    const char *folder; /* what paths are relative to: "" or ending in '/' */

    problem_input *inputs;
    size_t input_count;
    size_t input_capacity;
    name_table input_paths;
    name_table warnings; /* from loading it; every result gets them */

    build_history history;
    bool has_local_data; /* which only this rank holds, so even a team of one must join it */
    bool lacks_data;     /* loading found a file absent */
    bool is_running;     /* its inputs have their stamps */
    bool broken;         /* a builder failed, so it must not be checked */
    timings clock;       /* of loading; a check continues from it */
    arena pool;          /* also for what a kind keeps as long as the problem */
};

bool problem_create(const struct problem_kind *kind, shf_problem **problem, shf_error *error);
void problem_destroy(shf_problem *problem);
/* Turns a format version into its defaults. A new problem has those of version 1. */
void problem_take_defaults(shf_problem *problem, int64_t version);

/* Registers a file by its exact name, and gives its index in `inputs`. The same path, the same. */
bool problem_add_input(shf_problem *problem, text name, position at, size_t *index,
                       shf_error *error);

/* Registers some rows of a database, which is a file or a URI. Each call gives a new input. */
bool problem_add_database(shf_problem *problem, const char *path, text shown, size_t *index,
                          shf_error *error);
bool problem_reads_database(const shf_problem *problem);

/*
 * Appends a path as the problem wrote it, with its ${NAME}s replaced if the version has them; see
 * variables_expand. Of the functions here, only problem_add_inputs calls it.
 */
bool problem_expand_path(const shf_problem *problem, text written, bool for_glob, position at,
                         buffer *out, shf_error *error);

/* Indices in `inputs`. The caller frees `items`. */
typedef struct input_list {
    size_t *items;
    size_t count;
    size_t capacity;
} input_list;

/*
 * Registers the files that a glob matches, in byte order, and appends them to `found`. A file with
 * exactly that name wins over the pattern, and no match is an error at `at`.
 */
bool problem_add_inputs(shf_problem *problem, text pattern, position at, input_list *found,
                        shf_error *error);

/* Other programs let "**" descend, so whoever writes it expects files that would go unread. */
bool refuse_descending_glob(text pattern, position at, shf_error *error);

typedef bool path_filter(const void *state, text shown);

/* The same, less the matches that `accepts` refuses. To have none left is no error. */
bool problem_add_some_inputs(shf_problem *problem, text pattern, position at, path_filter *accepts,
                             const void *state, input_list *found, shf_error *error);

/*
 * The bytes of an input, until input_file_close. Regular files may be opened from any thread
 * and any number of times; a pipe is read at its first opening and then kept. Inputs are opened
 * only through these two, which refuse any file but the one that the run has stamped.
 */
bool problem_open_input(shf_problem *problem, size_t index, input_file *file, shf_error *error);
/* For a regular file. The caller closes the descriptor, which is -1 after a failure. */
bool problem_open_descriptor(shf_problem *problem, size_t index, int *descriptor, shf_error *error);
bool fail_changed_input(const problem_input *input, shf_error *error);

/* Gives the field "views". Only a problem with no file may lack it, and leave it to the builders.
 */
bool problem_require_views(const shf_problem *problem, const json_node **views, shf_error *error);

/* Reads {"abs", "rel"}; a NULL node leaves `out` as it is. */
bool problem_read_tolerance(const json_document *document, const json_node *node, tolerance *out,
                            shf_error *error);
/* The same with "ulp". */
bool problem_read_float_tolerance(const json_document *document, const json_node *node,
                                  tolerance *out, shf_error *error);

#endif
