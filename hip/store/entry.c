#include "hip/store/entry.h"

#include "core/base/input_file.h"
#include "core/base/wire.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static const char MAGIC[] = "sheafcheck kernels\n";

static bool parse(kernel_entry *entry, shf_error *error) {
    text whole = buffer_text(&entry->bytes);
    if (!text_starts_with(whole, MAGIC) || whole.length < strlen(MAGIC) + DIGEST_LENGTH) {
        entry->damage = whole.length == 0 ? "it is empty" : "it is not a kernel entry";
        return true;
    }
    text sealed = {whole.bytes, whole.length - DIGEST_LENGTH};
    wire_reader in = {.rest = text_after(sealed, strlen(MAGIC))};
    if (wire_get_integer(&in) != ENTRY_FORMAT_VERSION) {
        entry->damage = "it has another format version";
        return true;
    }
    for (size_t i = 0; i < ENTRY_FIELD_COUNT; i++) {
        entry->fields[i] = wire_get_text(&in);
    }
    digest seal;
    digest object;
    if (!digest_of(sealed, &seal, error) ||
        !digest_of(entry->fields[ENTRY_OBJECT], &object, error)) {
        return false;
    }
    if (in.damaged || in.rest.length != 0) {
        entry->damage = "it has the wrong length";
    } else if (!text_is(text_after(whole, sealed.length), seal.hex) ||
               !text_is(entry->fields[ENTRY_OBJECT_DIGEST], object.hex)) {
        entry->damage = "its digest does not match";
    }
    return true;
}

bool entry_make(kernel_entry *entry, const text fields[ENTRY_FIELD_COUNT], shf_error *error) {
    buffer *out = &entry->bytes;
    buffer_add_string(out, MAGIC);
    wire_put_integer(out, ENTRY_FORMAT_VERSION);
    for (size_t i = 0; i < ENTRY_FIELD_COUNT; i++) {
        wire_put_text(out, fields[i]);
    }
    digest seal;
    if (!digest_of(buffer_text(out), &seal, error)) {
        return false;
    }
    buffer_add_string(out, seal.hex);
    return buffer_check(out, error) && parse(entry, error);
}

static const char *read_bytes(int descriptor, buffer *bytes) {
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        return "it is not a regular file";
    }
    if ((uint64_t)status.st_size > ENTRY_SIZE_LIMIT) {
        return "it is too large";
    }
    /* Digests stop accidents only: whoever can write an entry chooses the code that runs. */
    if ((status.st_uid != geteuid() && status.st_uid != 0) ||
        (status.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
        return "another user can write it";
    }
    return read_descriptor(descriptor, ENTRY_SIZE_LIMIT, bytes) ? NULL : "it cannot be read";
}

bool entry_read(kernel_entry *entry, const char *path, shf_error *error) {
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) {
        entry->damage = errno == ENOENT ? "it does not exist" : "it cannot be opened";
        return true;
    }
    entry->damage = read_bytes(descriptor, &entry->bytes);
    close(descriptor);
    return buffer_check(&entry->bytes, error) && (entry->damage != NULL || parse(entry, error));
}

void entry_clear(kernel_entry *entry) {
    buffer_clear(&entry->bytes);
    *entry = (kernel_entry){0};
}
