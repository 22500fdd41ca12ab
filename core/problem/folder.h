/* The files under a folder, at any depth. */
#ifndef CORE_PROBLEM_FOLDER_H
#define CORE_PROBLEM_FOLDER_H

#include "core/formats/file_format.h"
#include "core/problem/problem.h"

/* Paths within the folder, in byte order of each part. */
typedef struct folder_listing {
    /* Set it before: of names that start with '.' or '_', only tools' own records are hidden. */
    bool hides_only_bookkeeping;
    name_table files;
    name_table hidden; /* files and folders whose names start with '.' or '_', not entered */
} folder_listing;

bool is_folder(const char *path);
/* Follows links. Whatever cannot be listed is an error. Clear the listing even then. */
bool folder_list(const char *path, folder_listing *listing, shf_error *error);
void folder_listing_clear(folder_listing *listing);

/* What a listed file holds. A .json file is a table if it is a list of objects. */
bool folder_file_content(const char *folder, text file, file_content *content, shf_error *error);

/* Appends `"a", "b" and 7 more`. */
void write_some_names(buffer *out, const name_table *names);

/* Whether a path, as the problem writes it, is a folder. */
bool problem_names_folder(const shf_problem *problem, text name);
/*
 * Registers the tables or arrays under a folder, appends them to `found`, and warns of its other
 * files. Each is shown as `name`, a '/' unless that ends in one, and its path within the folder.
 */
bool problem_add_folder(shf_problem *problem, text name, file_content wanted, position at,
                        input_list *found, shf_error *error);

#endif
