/*
 * Checking and merging documents. documents_open parses them, and one walk then goes down all of
 * them together, with the holders of a pointer in a chain. At each pointer:
 *
 *   list_rule_at       says whether lists there are values, or are walked by index or by key
 *   judge_overlap      if the holders are not all objects, or all lists that are walked
 *   children_match     lines up the members or items of those that are
 *   missing_report     for each child that some of them lack, unless `ignore` leaves it out
 *
 * For glue, the same walk hands each value to a json_builder.
 */
#ifndef CORE_DOCUMENTS_WALK_H
#define CORE_DOCUMENTS_WALK_H

#include "core/documents/state.h"
#include "core/formats/json_build.h"

/* `merged` may be NULL. The caller sets the walk's first five fields, and zeroes the rest. */
bool documents_walk(document_walk *walk, json_builder *merged, shf_error *error);

#endif
