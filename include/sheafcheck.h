/*
 * sheafcheck: do these overlapping views agree, and if not, where?
 *
 * A run has three handles. An shf_context holds options, an shf_problem holds views, and an
 * shf_result holds what a check found:
 *
 *     shf_error error;
 *     shf_problem *problem = NULL;
 *     shf_result *result = NULL;
 *     shf_context *context = shf_context_create();
 *     if (context != NULL && shf_problem_load_file("problem.json", &problem, &error) == SHF_OK &&
 *         shf_check(context, problem, &result, &error) == SHF_OK) {
 *         int agree = shf_result_verdict(result) == SHF_COMPATIBLE;
 *     }
 *     shf_result_destroy(result);
 *     shf_problem_destroy(problem);
 *     shf_context_destroy(context);
 *
 * Errors. A function that can fail returns an shf_status and fills `error`, which may be NULL. An
 * obstruction is not an error: shf_check returns SHF_OK and the result holds the verdict. After a
 * builder fails, its problem can only be destroyed. The library never prints or exits, with two
 * exceptions that it cannot prevent: GMP aborts when memory runs out, and the system raises SIGBUS
 * if an input file is truncated while it is mapped.
 *
 * Ownership. Arguments are copied unless they are called "borrowed". A returned string or field
 * lives as long as its handle. A result does not depend on its problem or context. Every destroy
 * function accepts NULL.
 *
 * Threads. One thread at a time may use a problem. A context may serve several checks at once as
 * long as nobody changes it.
 *
 * Numbers. Exact numbers cross this interface as strings: "12", "-0.25", "1e-9" or "5/9".
 */
#ifndef SHEAFCHECK_H
#define SHEAFCHECK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#pragma GCC visibility push(default)
#endif

#define SHF_VERSION "0.1.0"

/* The version of the library that is running. */
const char *shf_version(void);

/* ---- Errors --------------------------------------------------------------------------------- */

/* The values are also the command line's exit statuses. */
typedef enum shf_status {
    SHF_OK = 0,
    SHF_BAD_INPUT = 2, /* wrong usage, or input that cannot be read */
    SHF_FAILED = 3     /* memory, writing, a device or its oracle */
} shf_status;

#define SHF_MESSAGE_SIZE 2048

typedef struct shf_error {
    shf_status status;
    char message[SHF_MESSAGE_SIZE]; /* "FILE:LINE:COLUMN: cause; remedy", safe for a terminal */
} shf_error;

/* The known word nearest to a misspelt one, or NULL if none is near. */
const char *shf_suggest(const char *word, const char *const *known, size_t known_count);

/* ---- Options -------------------------------------------------------------------------------- */

typedef struct shf_context shf_context;

typedef enum shf_backend {
    SHF_BACKEND_AUTO, /* a device where it should win, else the CPU */
    SHF_BACKEND_CPU,
    SHF_BACKEND_HIP /* a device, or SHF_FAILED */
} shf_backend;

typedef enum shf_oracle {
    SHF_ORACLE_FULL,  /* the CPU repeats all of a device's work */
    SHF_ORACLE_SAMPLE /* the CPU repeats a seeded sample */
} shf_oracle;

/* "No limit" for shf_context_set_max_findings and shf_context_set_max_witnesses. */
#define SHF_ALL SIZE_MAX

/* Called now and then in a long check, never by two threads at once. */
typedef void (*shf_progress_function)(void *user, uint64_t done, uint64_t total);

/* Asked very often, and by several threads at once, so it should only read an atomic flag. */
typedef bool (*shf_cancel_function)(void *user);

/* NULL if memory runs out. */
shf_context *shf_context_create(void);
void shf_context_destroy(shf_context *context);

/* 0, the default, means one thread for each processor that the process may use. */
void shf_context_set_threads(shf_context *context, size_t threads);
/* How many obstructions and witnesses a result lists (default 100). Counts are always whole. */
void shf_context_set_max_findings(shf_context *context, size_t limit);
void shf_context_set_max_witnesses(shf_context *context, size_t limit);
void shf_context_set_backend(shf_context *context, shf_backend choice);
void shf_context_set_oracle(shf_context *context, shf_oracle oracle);
/* Whether results give a digest of each input file (default false). */
void shf_context_set_digests(shf_context *context, bool wanted);
/* "sha256" or "xxh128". NULL, the default, is sha256 for version 1 problems, and else xxh128. */
shf_status shf_context_set_digest(shf_context *context, const char *name, shf_error *error);
/* Whether results give the time of each stage (default false). */
void shf_context_set_timings(shf_context *context, bool wanted);
/* Whether a site's result gives the consistency radius below each open (default false). */
void shf_context_set_filtration(shf_context *context, bool wanted);
/* Whether shf_cohomology lists representative cocycles (default false). */
void shf_context_set_generators(shf_context *context, bool wanted);
/* Tables that need more spill to a temporary folder. 0, the default, asks the machine. */
void shf_context_set_memory(shf_context *context, uint64_t bytes);
/*
 * Once `wanted` gives true, the run stops soon with SHF_FAILED and the message "cancelled". It
 * leaves no output. `user` is borrowed. NULL, the default, turns it off.
 */
void shf_context_set_cancel(shf_context *context, shf_cancel_function wanted, void *user);
/* `user` is borrowed. */
void shf_context_set_progress(shf_context *context, shf_progress_function notify, void *user);
/* Replaces each problem's own tolerance. NULL leaves that half as the problem has it. */
shf_status shf_context_set_tolerance(shf_context *context, const char *absolute,
                                     const char *relative, shf_error *error);
/* "auto" (the default), "portable", "avx2", "avx512" or "neon". Results never depend on it. */
shf_status shf_context_set_instruction_set(shf_context *context, const char *name,
                                           shf_error *error);
/* Later checks accept the obstructions that this baseline file records. */
shf_status shf_context_load_baseline(shf_context *context, const char *path, shf_error *error);
/* Whether results keep every obstruction, as shf_write_baseline needs (default false). */
void shf_context_set_record_baseline(shf_context *context, bool wanted);
/*
 * A result also passes if mismatches are its only obstructions, and are at most `limit`: a number
 * such as "10", or a share of each column's or array's overlaps such as "0.5%". NULL turns it off.
 */
shf_status shf_context_set_max_mismatches(shf_context *context, const char *limit,
                                          shf_error *error);
/*
 * Summaries blame the views that differ from this one, and not the minority. `view` is its name, or
 * else its number from 1. NULL turns it off.
 */
shf_status shf_context_set_reference(shf_context *context, const char *view, shf_error *error);
/* Whether results spell every finding, as SHF_FORMAT_CSV needs (default false). Parts cannot. */
void shf_context_set_record_csv(shf_context *context, bool wanted);
/* Later checks keep finished parts in this folder and resume from them. NULL turns it off. */
shf_status shf_context_set_checkpoint(shf_context *context, const char *folder, shf_error *error);
/* Every later result carries this warning of the caller's own. */
shf_status shf_context_add_warning(shf_context *context, const char *kind, const char *message,
                                   shf_error *error);

/* These are those of Apache Arrow's C interfaces. */
struct ArrowSchema;
struct ArrowArrayStream;

/* An open Parquet or Arrow file: a schema, and pieces such as row groups. */
typedef struct shf_table_file {
    struct ArrowSchema *schema; /* it points to room for that, a struct of the columns */
    void *handle;
    size_t piece_count;
    const uint64_t *piece_rows; /* for each piece; it may be NULL if there is only one */
    uint64_t decoded_size;      /* a rough one in bytes, by which memory is planned */
} shf_table_file;

/*
 * For a process that has an Arrow library of its own. A failure fills the error's message.
 *
 * `open` gets "parquet" or "arrow", and the file's bytes, which last until `close`. `read` gives a
 * stream of one piece, with either all columns or those whose flag in `wanted` is set. It is called
 * from any thread, for several pieces at once. `close` follows each `open` that succeeded.
 */
typedef struct shf_file_reader {
    size_t size; /* sizeof(shf_file_reader) */
    void *user;
    shf_status (*open)(void *user, const char *format, const void *bytes, size_t length,
                       shf_table_file *file, shf_error *error);
    shf_status (*read)(void *handle, size_t piece, const bool *wanted,
                       struct ArrowArrayStream *stream, shf_error *error);
    void (*close)(void *handle);
} shf_file_reader;

/* It reads Parquet and Arrow files in place of their module. NULL (the default) restores that. */
shf_status shf_context_set_file_reader(shf_context *context, const shf_file_reader *reader,
                                       shf_error *error);

/* ---- Problems ------------------------------------------------------------------------------- */

typedef struct shf_problem shf_problem;

/* Paths in the file are relative to it. Data files are read when the problem is checked. */
shf_status shf_problem_load_file(const char *path, shf_problem **problem, shf_error *error);
/* `label` stands for the file name in messages. Paths are relative to the working directory. */
shf_status shf_problem_load_buffer(const char *json, size_t length, const char *label,
                                   shf_problem **problem, shf_error *error);
/* An empty problem for the builders below: "site", "documents", "tables" or "arrays". */
shf_status shf_problem_create(const char *kind, shf_problem **problem, shf_error *error);

/* Zero it, then set `size` to sizeof(shf_load_options). NULL stands for none. */
typedef struct shf_load_options {
    size_t size;
    const char *const
        *settings; /* "NAME=VALUE": for ${NAME} in a path, and $NAME in an expression */
    size_t setting_count;
} shf_load_options;

shf_status shf_problem_load_file_with(const char *path, const shf_load_options *options,
                                      shf_problem **problem, shf_error *error);
/*
 * A problem for the builders that starts from any fields of a problem file, its version among them:
 * {"sheafcheck": 2, "kind": "tables", "key": ["id"]}. "views" may be left out.
 */
shf_status shf_problem_create_with(const char *fields, const shf_load_options *options,
                                   shf_problem **problem, shf_error *error);
void shf_problem_destroy(shf_problem *problem);

/* Writes a version 1 problem file as version 2, with the same findings. It reads no data. */
shf_status shf_migrate(const char *path, const char *out, shf_error *error);

shf_status shf_problem_set_name(shf_problem *problem, const char *name, shf_error *error);
/* NULL means 0. */
shf_status shf_problem_set_tolerance(shf_problem *problem, const char *absolute,
                                     const char *relative, shf_error *error);
/* Waives a rule by its word in "allow", such as "missing_columns". */
shf_status shf_problem_allow(shf_problem *problem, const char *rule, shf_error *error);
/* Whether a view may share nothing with the others (default false). */
void shf_problem_set_allow_disjoint(shf_problem *problem, bool allowed);

/* Sites. Set the ring first, and add opens and maps before the calls that name them. */

/* "Q" (the default), "Z" or "Z/n". */
shf_status shf_site_set_ring(shf_problem *site, const char *ring, shf_error *error);
shf_status shf_site_add_open(shf_problem *site, const char *open, shf_error *error);
shf_status shf_site_set_dimension(shf_problem *site, const char *open, size_t dimension,
                                  shf_error *error);
/* Adds an open for each face, named like "0-2-5", and identity restrictions between them. */
shf_status shf_site_add_simplex(shf_problem *site, const uint64_t *vertices, size_t count,
                                shf_error *error);
shf_status shf_site_add_pick_map(shf_problem *site, const char *map, const size_t *indices,
                                 size_t count, shf_error *error);
/* `entries` holds rows x columns numbers, row by row; `offset` holds `rows` numbers or is NULL. */
shf_status shf_site_add_matrix_map(shf_problem *site, const char *map, size_t rows, size_t columns,
                                   const char *const *entries, const char *const *offset,
                                   shf_error *error);
/* One expression in x0, x1, ... for each output. */
shf_status shf_site_add_expr_map(shf_problem *site, const char *map, const char *const *expressions,
                                 size_t count, shf_error *error);
/* `to` lies inside `from`. A NULL map is the identity. */
shf_status shf_site_add_restriction(shf_problem *site, const char *from, const char *to,
                                    const char *map, shf_error *error);
/* A NULL intersection says that the two opens are disjoint. */
shf_status shf_site_add_intersection(shf_problem *site, const char *first, const char *second,
                                     const char *intersection, shf_error *error);
shf_status shf_site_add_cover(shf_problem *site, const char *target, const char *const *members,
                              size_t count, shf_error *error);
/* The value "null" leaves its coordinate unclaimed. */
shf_status shf_site_set_section(shf_problem *site, const char *open, const char *const *values,
                                size_t count, shf_error *error);
shf_status shf_site_set_section_int64(shf_problem *site, const char *open, const int64_t *values,
                                      size_t count, shf_error *error);
/*
 * `side` is "min" or "max", and the value "null" is no bound. For these two, one value serves every
 * coordinate.
 */
shf_status shf_site_set_bounds(shf_problem *site, const char *open, const char *side,
                               const char *const *values, size_t count, shf_error *error);
shf_status shf_site_set_weights(shf_problem *site, const char *view, const char *const *values,
                                size_t count, shf_error *error);

/* Documents. A NULL name stands for the path; a NULL pointer takes the whole document. */

shf_status shf_documents_add_file(shf_problem *documents, const char *name, const char *path,
                                  const char *pointer, shf_error *error);
shf_status shf_documents_add_buffer(shf_problem *documents, const char *name, const char *json,
                                    size_t length, shf_error *error);
/* Leaves out everything at or under the pointers that match. */
shf_status shf_documents_ignore(shf_problem *documents, const char *glob, shf_error *error);

/*
 * Tables. A view's `options` is NULL, or a JSON object with the fields that a view has in a problem
 * file, such as {"rollup": "sum", "delimiter": ";"}; a column's likewise, such as {"type":
 * "money"}.
 */

shf_status shf_tables_add_key(shf_problem *tables, const char *column, shf_error *error);
/* Compares only the columns so named. NULL names none, which checks keys only. */
shf_status shf_tables_compare(shf_problem *tables, const char *column, shf_error *error);
shf_status shf_tables_ignore(shf_problem *tables, const char *glob, shf_error *error);
shf_status shf_tables_set_partial(shf_problem *tables, bool partial, shf_error *error);
/* "value" (the default) or "unknown". */
shf_status shf_tables_set_blank(shf_problem *tables, const char *meaning, shf_error *error);
shf_status shf_tables_set_column(shf_problem *tables, const char *column, const char *options,
                                 shf_error *error);
/* A NULL name stands for the path; the path "-" is standard input. */
shf_status shf_tables_add_file(shf_problem *tables, const char *name, const char *path,
                               const char *options, shf_error *error);
/* `bytes` is borrowed until the problem is destroyed. */
shf_status shf_tables_add_buffer(shf_problem *tables, const char *name, const void *bytes,
                                 size_t length, const char *options, shf_error *error);
/*
 * Takes over a stream of record batches, even if it fails, and releases it with the problem. A
 * check pulls batches on its own thread and keeps them, up to a quarter of its memory for all
 * sources. It pulls any further ones from one thread at a time, and can then not be repeated.
 */
shf_status shf_tables_add_arrow(shf_problem *tables, const char *name,
                                struct ArrowArrayStream *stream, const char *options,
                                shf_error *error);

/* Arrays. */

typedef enum shf_dtype {
    SHF_BOOL,
    SHF_INT8,
    SHF_INT16,
    SHF_INT32,
    SHF_INT64,
    SHF_UINT8,
    SHF_UINT16,
    SHF_UINT32,
    SHF_UINT64,
    SHF_FLOAT16,
    SHF_BFLOAT16,
    SHF_FLOAT32,
    SHF_FLOAT64,
    SHF_FLOAT8_E4M3FN,
    SHF_FLOAT8_E5M2,
    SHF_COMPLEX64, /* two floats, the real part first */
    SHF_COMPLEX128
} shf_dtype;

typedef enum shf_location {
    SHF_HOST,
    SHF_DEVICE
} shf_location;

/* What an index outside the problem's shape means. */
typedef enum shf_boundary {
    SHF_BOUNDARY_ERROR,
    SHF_BOUNDARY_WRAP,
    SHF_BOUNDARY_IGNORE
} shf_boundary;

/* The caller's memory as an array. Zero it, then set `size` to sizeof(shf_array). */
typedef struct shf_array {
    size_t size;
    const void *data; /* borrowed, and read again by every check */
    shf_dtype dtype;
    size_t rank;
    const int64_t *shape;
    const int64_t *strides; /* in bytes; NULL means C order without gaps */
    const int64_t *origin;  /* global index of the first element; NULL means a whole view */
    shf_location location;
    void *stream;     /* the hipStream_t or CUstream that orders work on device memory */
    const char *name; /* the tensor's name; NULL for an unnamed array */
    /*
     * NULL, or "float8_e4m3fnuz", "float8_e5m2fnuz" or "float8_e8m0fnu", which are compared by
     * their bits; `dtype` is then SHF_UINT8. Not for a local buffer.
     */
    const char *bits_type;
} shf_array;

/* `boundary` holds one entry for each axis; NULL means SHF_BOUNDARY_ERROR. */
shf_status shf_arrays_set_shape(shf_problem *arrays, const int64_t *shape,
                                const shf_boundary *boundary, size_t rank, shf_error *error);
shf_status shf_arrays_set_partial(shf_problem *arrays, bool partial, shf_error *error);
/* A number, or "nan". */
shf_status shf_arrays_set_nodata(shf_problem *arrays, const char *nodata, shf_error *error);
/* "value" (the default) or "bits". */
shf_status shf_arrays_set_floats(shf_problem *arrays, const char *meaning, shf_error *error);
shf_status shf_arrays_compare(shf_problem *arrays, const char *tensor, shf_error *error);
shf_status shf_arrays_ignore(shf_problem *arrays, const char *glob, shf_error *error);
/* The matching tensors are pieces along `axis`, in the order of the views. */
shf_status shf_arrays_add_sharded(shf_problem *arrays, const char *glob, size_t axis,
                                  shf_error *error);
/* An array file of any format. A NULL name stands for the path; a NULL origin is a whole view. */
shf_status shf_arrays_add_file(shf_problem *arrays, const char *name, const char *path,
                               const int64_t *origin, size_t rank, shf_error *error);
/*
 * Adds the array to the view of that name, which is made if it is new. The first check plans the
 * overlaps; later checks reuse the plan and see what the memory holds by then.
 */
shf_status shf_arrays_add_buffer(shf_problem *arrays, const char *view, const shf_array *array,
                                 shf_error *error);
/*
 * The same for an array that only this rank holds, such as its tile. A rank may lend any number.
 * Only shf_check_together takes such a problem: it sends each overlap to one of the ranks that hold
 * it, and gives the result of one process that had added all these last, in the order of the ranks.
 */
shf_status shf_arrays_add_local_buffer(shf_problem *arrays, const char *view,
                                       const shf_array *array, shf_error *error);

/* ---- Running -------------------------------------------------------------------------------- */

typedef struct shf_result shf_result;
typedef struct shf_outputs shf_outputs;

/* On failure each of these sets *result to NULL. */
shf_status shf_check(const shf_context *context, shf_problem *problem, shf_result **result,
                     shf_error *error);

/* Zero it, then set `size` to sizeof(shf_glue_options). */
typedef struct shf_glue_options {
    size_t size;
    const char *out;           /* written whole or not at all; its extension gives the format */
    const char *const *prefer; /* the first of these views to hold a place settles its mismatch */
    size_t prefer_count;
    bool verbatim;        /* do not guard CSV text that a spreadsheet would run as a formula */
    shf_outputs *outputs; /* if not NULL, the file appears only when these are committed */
} shf_glue_options;

/*
 * Writes the global section if there is one; else the result says why there is none. A site's is
 * also in the result, so its `out` may be NULL.
 */
shf_status shf_glue(const shf_context *context, shf_problem *problem,
                    const shf_glue_options *options, shf_result **result, shf_error *error);

/* Zero it, then set `size` to sizeof(shf_repair_options). NULL stands for the defaults. */
typedef struct shf_repair_options {
    size_t size;
    const char *norm;       /* "squares" (or NULL), "max", "sum", "views" or "mass" */
    const char *const *fix; /* the views that may not move */
    size_t fix_count;
    bool exact;           /* the optimum itself, however long its numbers and its search */
    const char *out;      /* if not NULL, the repaired site is written there */
    shf_outputs *outputs; /* as for shf_glue */
} shf_repair_options;

/* The global section nearest to the views, in the field "repair"; else why there is none. */
shf_status shf_repair(const shf_context *context, shf_problem *site,
                      const shf_repair_options *options, shf_result **result, shf_error *error);

/* For shf_cohomology: keep every open. */
#define SHF_WHOLE_SITE SIZE_MAX

/* A NULL ring is the site's own. `cover` keeps the opens at or below that cover's members. */
shf_status shf_cohomology(const shf_context *context, shf_problem *site, const char *ring,
                          size_t cover, shf_result **result, shf_error *error);

/* Checks part `part` (from 1) of `part_count`, and writes it to `out`. */
shf_status shf_check_part(const shf_context *context, shf_problem *problem, size_t part,
                          size_t part_count, const char *out, shf_error *error);
/* The whole run's result, from all of its part files in any order. It lists as much as they do. */
shf_status shf_merge_parts(const shf_context *context, const char *const *paths, size_t count,
                           shf_result **result, shf_error *error);

typedef struct shf_bytes {
    void *data;
    size_t length;
} shf_bytes;

/* Processes that check one problem together, such as MPI ranks; see sheafcheck_mpi.h. */
typedef struct shf_team {
    size_t size; /* sizeof(shf_team) */
    size_t rank; /* from 0 */
    size_t rank_count;
    /*
     * Every rank calls this at the same point, from the thread that called shf_check_together.
     * It delivers outgoing[r] to rank r, and sets incoming[r] to what rank r sent, in memory from
     * malloc that the library frees. It returns false if it could not.
     */
    bool (*exchange)(void *user, const shf_bytes *outgoing, shf_bytes *incoming);
    void *user;
} shf_team;

/*
 * Every rank calls this with the outcome of its own preparations, so that none waits for a rank
 * that has failed. All get the status and `error` (not NULL) of the lowest rank that failed, or
 * SHF_OK.
 */
shf_status shf_team_agree(const shf_team *team, shf_status status, shf_error *error);
/*
 * Every rank calls this with the same problem and options, and gets the same result or error. Ranks
 * whose problems, files or buffers differ get SHF_BAD_INPUT, so each check hashes every buffer
 * but the local ones.
 */
shf_status shf_check_together(const shf_context *context, shf_problem *problem,
                              const shf_team *team, shf_result **result, shf_error *error);

/* ---- Results -------------------------------------------------------------------------------- */

typedef enum shf_verdict {
    SHF_COMPATIBLE = 0,
    SHF_OBSTRUCTED = 1
} shf_verdict;

typedef enum shf_count {
    SHF_COUNT_VIEWS,
    SHF_COUNT_CHECKED_OVERLAPS,
    SHF_COUNT_RESTRICTION_WITNESSES,
    SHF_COUNT_OBSTRUCTIONS,
    SHF_COUNT_ACCEPTED, /* obstructions that the baseline records */
    SHF_COUNT_STALE     /* baseline entries that no longer occur */
} shf_count;

/*
 * A result that stands for a problem that could not be checked, so that a report on several can
 * name it and give its error. It never passes.
 */
shf_status shf_result_create_unchecked(const char *name, const shf_error *cause,
                                       shf_result **result, shf_error *error);
void shf_result_destroy(shf_result *result);
shf_verdict shf_result_verdict(const shf_result *result);
/* Whether it is compatible, or the baseline and the limit on mismatches excuse it. */
bool shf_result_passes(const shf_result *result);
uint64_t shf_result_count(const shf_result *result, shf_count count);
/* The number of obstructions of one kind, such as "mismatch". */
uint64_t shf_result_count_kind(const shf_result *result, const char *kind);
/* NULL over Z/n. */
const char *shf_result_max_gap(const shf_result *result);

/* A value of the JSON report. Every shf_field function accepts NULL, and then gives NULL or 0. */
typedef struct shf_field shf_field;

typedef enum shf_field_type {
    SHF_FIELD_NULL,
    SHF_FIELD_BOOL,
    SHF_FIELD_NUMBER,
    SHF_FIELD_TEXT,
    SHF_FIELD_LIST,
    SHF_FIELD_RECORD
} shf_field_type;

/*
 * A field of the JSON report; NULL if it has none. "obstructions", "witnesses", "summary" and
 * "coverage" are built when they are first read, and are also NULL if memory then runs out.
 */
const shf_field *shf_result_field(shf_result *result, const char *name);
shf_field_type shf_field_type_of(const shf_field *field);
/* A record's member. */
const shf_field *shf_field_get(const shf_field *record, const char *name);
/* Walks a list or record: the first item, then each next one, then NULL. */
const shf_field *shf_field_first(const shf_field *container);
const shf_field *shf_field_next(const shf_field *item);
/* The name of a record's member. */
const char *shf_field_name(const shf_field *member);
/* A text, or a number's digits. It ends in a NUL; `length`, if not NULL, gets its size. */
const char *shf_field_text(const shf_field *field, size_t *length);
/* A number that fits, or a boolean as 0 or 1. */
int64_t shf_field_integer(const shf_field *field);

/* ---- Reports -------------------------------------------------------------------------------- */

typedef enum shf_format {
    SHF_FORMAT_TEXT,
    SHF_FORMAT_COLOUR_TEXT, /* text with terminal colours */
    SHF_FORMAT_JSON,
    SHF_FORMAT_MARKDOWN,
    SHF_FORMAT_HTML,
    SHF_FORMAT_JUNIT,
    SHF_FORMAT_CSV /* every finding; each of several results gets a file, FILE.NAME.csv */
} shf_format;

/*
 * One report on one or more results. It ends in a NUL; release it with shf_free. Among several, a
 * NULL result stands for a problem that could not be checked.
 */
shf_status shf_render(shf_result *const *results, size_t count, shf_format format, char **rendered,
                      shf_error *error);
/* The same into a file. If that fails, an earlier file at `path` stays whole. */
shf_status shf_write_report(shf_result *const *results, size_t count, shf_format format,
                            const char *path, shf_error *error);
/* Records every obstruction. The results need shf_context_set_record_baseline. */
shf_status shf_write_baseline(shf_result *const *results, size_t count, const char *path,
                              shf_error *error);
void shf_free(void *memory);

/*
 * Several files that appear together: none replaces an earlier file until all have been written.
 * Destroying the set discards those that were not committed. NULL if memory runs out.
 */
shf_outputs *shf_outputs_create(void);
shf_status shf_outputs_add_report(shf_outputs *outputs, shf_result *const *results, size_t count,
                                  shf_format format, const char *path, shf_error *error);
shf_status shf_outputs_add_baseline(shf_outputs *outputs, shf_result *const *results, size_t count,
                                    const char *path, shf_error *error);
shf_status shf_outputs_commit(shf_outputs *outputs, shf_error *error);
/*
 * The same, with a last step that runs once the files are in place, such as printing the verdict.
 * If it gives false, having set its `error`, the earlier files are put back.
 */
typedef bool (*shf_last_step)(void *user, shf_error *error);
shf_status shf_outputs_commit_with(shf_outputs *outputs, shf_last_step step, void *user,
                                   shf_error *error);
void shf_outputs_destroy(shf_outputs *outputs);

/* ---- Requests ------------------------------------------------------------------------------- */

/*
 * A command with its operands and options, spelled as on the command line. The command line itself
 * and bindings both use it, so an option is parsed and validated in one place:
 *
 *     shf_request_create(SHF_COMMAND_DIFF, &request, &error);
 *     shf_request_add_operand(request, "old.csv", &error);
 *     shf_request_add_operand(request, "new.csv", &error);
 *     shf_request_set(request, "key", "id", &error);
 *     shf_request_prepare(request, context, &count, &error);
 *     shf_request_check(request, 0, context, NULL, &result, &error);   for each index below count
 */
typedef struct shf_request shf_request;

typedef enum shf_command_id {
    SHF_COMMAND_DIFF,
    SHF_COMMAND_CHECK,
    SHF_COMMAND_DOCUMENTS,
    SHF_COMMAND_TABLES,
    SHF_COMMAND_ARRAYS,
    SHF_COMMAND_GLUE,
    SHF_COMMAND_COHOMOLOGY,
    SHF_COMMAND_REPAIR,
    SHF_COMMAND_MERGE_PARTS,
    SHF_COMMAND_MIGRATE,
    SHF_COMMAND_FORMATS,
    SHF_COMMAND_DEVICES,
    SHF_COMMAND_KERNELS
} shf_command_id;

/* The library owns these two, and later releases may add fields at their ends. */
typedef struct shf_command {
    const char *name;
    const char *operands; /* as a usage line shows them */
    const char *summary;
    const char *examples; /* one to a line */
} shf_command;

typedef struct shf_option {
    const char *name; /* without its dashes */
    const char
        *value; /* a placeholder such as "FILE", or choices between bars; NULL for a switch */
    uint32_t commands; /* the bit 1 << id of each command that takes it */
    const char *help;
    const char *heading; /* of the group that starts with this option, or NULL */
} shf_option;

/* Each gives NULL past the last. A command's index is its shf_command_id. */
const shf_command *shf_command_at(size_t index);
const shf_option *shf_option_at(size_t index);
/* '_' serves for '-' in a name. The error suggests the nearest name. */
shf_status shf_option_find(const char *name, const shf_option **option, shf_error *error);

shf_status shf_request_create(shf_command_id command, shf_request **request, shf_error *error);
void shf_request_destroy(shf_request *request);

/* `value` is NULL for a switch. A list is split at commas, and a later call adds to it. */
shf_status shf_request_set(shf_request *request, const char *name, const char *value,
                           shf_error *error);
/* The same, but a value for a list is one item, whatever it holds. */
shf_status shf_request_set_item(shf_request *request, const char *name, const char *value,
                                shf_error *error);
/* An option's values in turn, from 0, then NULL. A switch that is set has the value "". */
const char *shf_request_value(const shf_request *request, const char *name, size_t index);

/* A file, glob, folder or SOURCE#PART to compare; for other commands, a problem or part file. */
shf_status shf_request_add_operand(shf_request *request, const char *typed, shf_error *error);
/*
 * Views in memory, which count among the operands. A table's `bytes`, and all that `array` points
 * to, are borrowed until the request is destroyed. Arrays that are added in a row under one name
 * are one view.
 */
shf_status shf_request_add_table(shf_request *request, const char *name, const void *bytes,
                                 size_t length, shf_error *error);
shf_status shf_request_add_document(shf_request *request, const char *name, const char *json,
                                    size_t length, shf_error *error);
shf_status shf_request_add_array(shf_request *request, const char *name, const shf_array *array,
                                 shf_error *error);
/* Takes over the stream, as shf_tables_add_arrow does. The problem can then be built only once. */
shf_status shf_request_add_arrow(shf_request *request, const char *name,
                                 struct ArrowArrayStream *stream, shf_error *error);
/*
 * The fields of a problem, as for shf_problem_create_with, in place of a problem file. Views in
 * memory that are added after it fill its views of those names; a table's has "rows": [].
 */
shf_status shf_request_add_problem(shf_request *request, const char *json, size_t length,
                                   shf_error *error);

/*
 * Call it once, when the request is whole. It validates the request, applies its options to
 * `context`, looks at the operands, and gives the number of problems.
 */
shf_status shf_request_prepare(shf_request *request, shf_context *context, size_t *count,
                               shf_error *error);
/* What to call a problem that could not be checked. */
const char *shf_request_problem_name(const shf_request *request, size_t index);
/* Builds or loads a problem, for shf_glue and the like. */
shf_status shf_request_problem(shf_request *request, size_t index, shf_problem **problem,
                               shf_error *error);
/* Checks a problem, together if `team` is not NULL. Where no file stated it, hints name options. */
shf_status shf_request_check(shf_request *request, size_t index, const shf_context *context,
                             const shf_team *team, shf_result **result, shf_error *error);
/* The problem file that says the same as a request whose check gave `result`. */
shf_status shf_outputs_add_problem(shf_outputs *outputs, shf_request *request,
                                   const shf_result *result, const char *path, shf_error *error);

/* ---- Devices and the kernel store ----------------------------------------------------------- */
/* Each gives its answer as SHF_FORMAT_TEXT or SHF_FORMAT_JSON; release it with shf_free. */

/* The drivers, devices and compilers that were found, and why any is unusable. */
shf_status shf_devices(shf_format format, char **answer, shf_error *error);
/* The formats that can be read, and what to install for the others. */
shf_status shf_formats(shf_format format, char **answer, shf_error *error);
/* Compiles the standard kernels for an architecture such as "gfx90a" or "sm_90"; needs no GPU. */
shf_status shf_kernels_build(const char *arch, shf_format format, char **answer, shf_error *error);
shf_status shf_kernels_list(shf_format format, char **answer, shf_error *error);
/* Describes an entry, named by its key or path, without loading it. */
shf_status shf_kernels_inspect(const char *entry, shf_format format, char **answer,
                               shf_error *error);
/* Removes damaged and long-unused entries, or all of them. */
shf_status shf_kernels_prune(bool all, shf_format format, char **answer, shf_error *error);

#if defined(__GNUC__)
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
