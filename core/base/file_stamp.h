/* Tells a file from another under the same name, and from itself after a write, without reading it.
 */
#ifndef CORE_BASE_FILE_STAMP_H
#define CORE_BASE_FILE_STAMP_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

/* It has no padding, so its bytes can be compared. */
typedef struct file_stamp {
    uint64_t device;
    uint64_t inode;
    uint64_t size;
    uint64_t modified; /* both in nanoseconds */
    uint64_t changed;  /* of its status, which no program can set back */
} file_stamp;

file_stamp file_stamp_of(const struct stat *status);
bool file_stamp_matches(const file_stamp *stamp, const struct stat *status);
/* Whether both paths lead to one regular file. */
bool is_same_file(const char *path, const char *other);
/* A write in the same tick of the system's clock would leave the stamp as it is: waits that out. */
void file_stamp_settle(const file_stamp *stamp);

#endif
