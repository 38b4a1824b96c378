#include "fuse/writing.h"

#include "base/thread.h"

#include <errno.h>
#include <signal.h>

/* In the ninth field of /proc/PID/stat: the process is ending because of a signal. */
#define PF_SIGNALED 0x400

/* Signal 0 only asks. Another user's thread gives EPERM. */
static gboolean
belongs_to (pid_t thread, pid_t process)
{
  return tgkill (process, thread, 0) == 0 || errno == EPERM;
}

pid_t
news_process_of (pid_t thread)
{
  if (thread == 0 || belongs_to (thread, thread))
    return thread;
  g_autofree char *path = g_strdup_printf ("/proc/%d/status", thread), *text = NULL;
  const char *line =
      g_file_get_contents (path, &text, NULL, NULL) ? strstr (text, "\nTgid:") : NULL;
  return line != NULL ? g_ascii_strtoll (line + strlen ("\nTgid:"), NULL, 10) : 0;
}

/* A writer that meets a full disk gives up, but may first go back to mend a header. */
void
news_writing_note_write (NewsWriting *writing, pid_t writer, off_t offset, size_t size,
                         ssize_t written)
{
  NEWS_LOCKED (writing);
  off_t end = offset + MAX (written, 0);
  if (offset <= writing->gap && writing->gap < end)
    writing->has_gap = FALSE;
  if (written != (ssize_t) size)
    {
      writing->gap = writing->has_gap ? MIN (writing->gap, end) : end;
      writing->has_gap = TRUE;
    }
  writing->reach = MAX (writing->reach, end);
  writing->expected = writing->announced;
  if (!belongs_to (writer, writing->last_writer))
    writing->last_writer = news_process_of (writer);
  writing->is_unflushed = TRUE;
  writing->is_killed = writing->is_synced = FALSE;
}

/* Windows and download managers stretch a file and then fill it. A sparse copy stretches it last.
 */
void
news_writing_note_resize (NewsWriting *writing, off_t old_size, off_t size)
{
  NEWS_LOCKED (writing);
  writing->announced = size > old_size ? size : MIN (writing->announced, size);
  writing->expected = MIN (writing->expected, size);
  writing->gap = MIN (writing->gap, size);
}

void
news_writing_note_sync (NewsWriting *writing)
{
  NEWS_LOCKED (writing);
  writing->is_synced = TRUE;
}

static gboolean
is_being_killed (pid_t pid)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/stat", pid), *text = NULL;
  if (!g_file_get_contents (path, &text, NULL, NULL))
    return FALSE;
  /* The second field is the program's name, which may hold anything. */
  const char *field = strrchr (text, ')');
  for (int number = 2; number < 9 && field != NULL; number++)
    field = strchr (field + 1, ' ');
  return field != NULL && (g_ascii_strtoull (field, NULL, 10) & PF_SIGNALED) != 0;
}

static gboolean
is_bystander (pid_t writer, pid_t closer)
{
  return closer != 0 && !belongs_to (closer, writer) && belongs_to (writer, writer);
}

/* A killed writer's files are closed like any others. Only now can the two be told apart. */
gboolean
news_writing_note_close (NewsWriting *writing, pid_t closer)
{
  NEWS_LOCKED (writing);
  if (is_bystander (writing->last_writer, closer))
    return FALSE;
  writing->is_killed |= is_being_killed (closer);
  writing->is_unflushed = FALSE;
  return writing->reach > 0;
}

gboolean
news_writing_is_cut_short (NewsWriting *writing, gboolean is_cut_off)
{
  NEWS_LOCKED (writing);
  return writing->is_killed || writing->has_gap || writing->reach < writing->expected
         || (is_cut_off && writing->is_unflushed);
}

gboolean
news_writing_is_presized (NewsWriting *writing)
{
  NEWS_LOCKED (writing);
  return writing->expected > 0;
}

gboolean
news_writing_is_synced (NewsWriting *writing)
{
  NEWS_LOCKED (writing);
  return writing->is_synced;
}
