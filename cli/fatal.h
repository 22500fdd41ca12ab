#ifndef CLI_FATAL_H
#define CLI_FATAL_H

/*
 * Turns what the library cannot report into status 3 with a message: an interrupt, a closed pipe,
 * a limit on file size, an input cut while it is mapped, and GMP running out of memory.
 */
void catch_fatal_events(void);

#endif
