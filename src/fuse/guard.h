/* Frees the users of a mount whose daemon was killed and cannot end.
 *
 * A thread that takes back an entry waits in the kernel for the directory's lock, and no signal
 * reaches it there. If the holder of that lock waits for an answer from the threads that were
 * killed, /dev/fuse is never closed and both wait for ever. The guard is a sleeping child process
 * that then aborts the connection, which leaves an ordinary stale mount. */
#pragma once

#include <sys/types.h>

/* Call it from the main thread, once @point is mounted. Returns -1 if there can be no guard. */
pid_t news_guard_start (const char *point);
void news_guard_stop (pid_t guard);
