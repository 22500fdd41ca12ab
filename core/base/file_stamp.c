#include "core/base/file_stamp.h"

#include <string.h>
#include <time.h>

enum {
    MILLISECOND = 1000000,
    LONGEST_TICK = 10 * MILLISECOND
};

static uint64_t nanoseconds_of(struct timespec time) {
    return (uint64_t)time.tv_sec * 1000 * MILLISECOND + (uint64_t)time.tv_nsec;
}

file_stamp file_stamp_of(const struct stat *status) {
    return (file_stamp){status->st_dev, status->st_ino, (uint64_t)status->st_size,
                        nanoseconds_of(status->st_mtim), nanoseconds_of(status->st_ctim)};
}

bool file_stamp_matches(const file_stamp *stamp, const struct stat *status) {
    file_stamp now = file_stamp_of(status);
    return memcmp(stamp, &now, sizeof now) == 0;
}

bool is_same_file(const char *path, const char *other) {
    struct stat first;
    struct stat second;
    return stat(other, &second) == 0 && S_ISREG(second.st_mode) && stat(path, &first) == 0 &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

void file_stamp_settle(const file_stamp *stamp) {
    const struct timespec pause = {.tv_nsec = MILLISECOND / 2};
    struct timespec now;
    /* A time further ahead comes from another machine's clock, and waiting would not help. */
    while (clock_gettime(CLOCK_REALTIME_COARSE, &now) == 0 &&
           stamp->changed - nanoseconds_of(now) <= LONGEST_TICK) {
        nanosleep(&pause, NULL);
    }
}
