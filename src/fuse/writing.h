/* How one open file of the inbox has been written, which tells whether it is whole when it is
 * closed. Starts as zeros. Thread-safe. */
#pragma once

#include <glib.h>
#include <sys/types.h>

typedef struct
{
  GMutex lock;           /* over the rest */
  pid_t last_writer;     /* a process, which may outlive the thread that wrote */
  gboolean is_killed;    /* since its last write */
  gboolean is_unflushed; /* written since the last close() */
  gboolean is_synced;    /* and not written since */
  gboolean has_gap;      /* a write failed at @gap, and no other has gone there */
  off_t gap;
  off_t reach;     /* the end of what was written */
  off_t announced; /* the size to which it was stretched */
  off_t expected;  /* that size, once writes have followed */
} NewsWriting;

/* FUSE names a caller's thread. Returns its process, or 0 if that is unknown. */
pid_t news_process_of (pid_t thread);

/* @written is what write() gave. */
void news_writing_note_write (NewsWriting *writing, pid_t writer, off_t offset, size_t size,
                              ssize_t written);
void news_writing_note_resize (NewsWriting *writing, off_t old_size, off_t size);
void news_writing_note_sync (NewsWriting *writing);

/* Call while @closer waits in close(). Returns FALSE for one that merely inherited the file, and
 * before the first write, when such a one cannot be told from the writer. */
gboolean news_writing_note_close (NewsWriting *writing, pid_t closer);

/* @is_cut_off: its writer is still there, and can write no more. */
gboolean news_writing_is_cut_short (NewsWriting *writing, gboolean is_cut_off);

/* Whether it had its size before its content, so that the size proves nothing. */
gboolean news_writing_is_presized (NewsWriting *writing);

gboolean news_writing_is_synced (NewsWriting *writing);
