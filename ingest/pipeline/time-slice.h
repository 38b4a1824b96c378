/* Bulk work that lets short commands and the mount's answers go first. */
#pragma once

/* Asks for long turns on a core, for this thread and for the threads and processes that it starts.
 * Linux 6.12 and later then interrupt it as soon as a task with shorter turns wakes. Its share of
 * the cores stays the same, so it cannot starve while it holds the store's write lock. */
void news_take_long_turns (void);
