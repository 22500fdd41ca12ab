#ifndef CLI_FATAL_H
#define CLI_FATAL_H

#include <stdbool.h>

#define INTERRUPTED "interrupted: there is no verdict"

/*
 * Call it first: a file that took a closed standard descriptor's number would get its output. It
 * also allows as many descriptors as it may, since each output stays open until all are whole.
 */
void prepare_descriptors(void);

/*
 * Turns what the library cannot report into status 3 with a message: an interrupt, a closed pipe,
 * a limit on file size, an input cut while it is mapped, and GMP running out of memory.
 */
void catch_fatal_events(void);

/*
 * From now on an interrupt does not end the process. It makes this thread's writes to standard
 * output fail, so that the files which were put in place can be taken back.
 */
void defer_interrupts(void);
bool was_interrupted(void);

#endif
