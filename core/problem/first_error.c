#include "core/problem/first_error.h"

static position position_in(const shf_error *error, const char *file) {
    const position at = error_position(error);
    return at.file == file && at.line > 0 ? at : (position){file, UINT64_MAX, 0};
}

static bool comes_before(const shf_error *a, const shf_error *b, const char *file) {
    if (a->status != b->status) {
        return a->status > b->status;
    }
    position first = position_in(a, file);
    position second = position_in(b, file);
    return first.line != second.line ? first.line < second.line : first.column < second.column;
}

bool keep_first_error(shf_error *kept, const shf_error *found, const char *file) {
    bool is_first = comes_before(found, kept, file);
    if (is_first) {
        *kept = *found;
    }
    return is_first;
}

bool error_is_at(const shf_error *error, position at) {
    position own = position_in(error, at.file);
    return own.line == at.line && own.column == at.column;
}

void load_step(load_errors *errors, bool succeeded) {
    if (!succeeded) {
        keep_first_error(&errors->first, &errors->latest, errors->file);
    }
}

bool load_succeeded(const load_errors *errors, shf_error *error) {
    if (errors->first.status != SHF_OK) {
        *error = errors->first;
    }
    return errors->first.status == SHF_OK;
}
