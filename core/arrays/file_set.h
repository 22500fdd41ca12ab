/* The files that are one view: a glob's, a folder's, or those that a checkpoint's index names. */
#ifndef CORE_ARRAYS_FILE_SET_H
#define CORE_ARRAYS_FILE_SET_H

#include "core/arrays/file_pattern.h"
#include "core/arrays/model.h"

typedef struct set_match {
    text set;  /* the pattern with this match's numerals, which names its view */
    text path; /* of a file or a folder */
} set_match;

/* The caller frees `items`; their texts are in the problem's pool. */
typedef struct match_list {
    set_match *items;
    size_t count;
    size_t capacity;
} match_list;

/* What a pattern matches, in natural order of set and path. The error has no position. */
bool file_set_find(shf_problem *problem, const file_pattern *pattern, match_list *found,
                   shf_error *error);

/* A zeroed set is empty. */
typedef struct file_set {
    array_file *files;
    size_t count;
    size_t capacity;
    name_table paths; /* one for each file */
    input_list indexes;
} file_set;

/*
 * Adds a file, the arrays under a folder, or an index. An array with no name of its own is named by
 * its file's path after `folder`, or after `path` if that is a folder. Errors have no position in
 * the problem.
 */
bool file_set_add(file_set *set, shf_problem *problem, text path, text folder, shf_error *error);
/* Reads the indexes, and gives the last view all the files, in natural order. */
bool file_set_give(file_set *set, shf_problem *problem, shf_error *error);
void file_set_clear(file_set *set);

/* A .safetensors.index.json. Zero it first, and close it even after a failure. */
typedef struct checkpoint_index {
    input_file file;
    json_document document;
    const json_node *weights; /* an object: for each tensor, the name of its file */
    text folder;              /* as it is shown, with its last '/' */
} checkpoint_index;

bool checkpoint_index_open(checkpoint_index *index, shf_problem *problem, size_t input,
                           shf_error *error);
void checkpoint_index_close(checkpoint_index *index);

#endif
