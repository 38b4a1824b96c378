#include "ingest/inbox/rejected.h"

#include "base/files.h"
#include "ingest/inbox.h"
#include "ingest/pipeline/walk.h"
#include "ingest/worker/protocol.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_STEM 220
#define MAX_ENDING 12
#define MAX_FOLDERS_LENGTH 2048
#define MAX_SUMMARY 8192

/* Finding a free place. */

/* The name to try at the @number-th attempt; short enough to take the ending of its reasons. */
static char *
numbered_name (const char *name, guint number)
{
  const char *dot = strrchr (name, '.');
  const char *ending = dot != NULL && dot > name && strlen (dot) <= MAX_ENDING ? dot : "";
  int stem = strlen (name) - strlen (ending);
  if (strlen (name) + strlen (NEWS_WHY_ENDING) > NAME_MAX || number > 1)
    for (stem = MIN (stem, MAX_STEM); stem > 1 && (name[stem] & 0xc0) == 0x80;)
      stem--;
  return number > 1 ? g_strdup_printf ("%.*s.%u%s", stem, name, number, ending)
                    : g_strdup_printf ("%.*s%s", stem, name, ending);
}

static gboolean
enter_folder (GString *path, const char *name, GError **error)
{
  gsize parent = path->len;
  for (guint number = 1;; number++)
    {
      g_autofree char *numbered = numbered_name (name, number);
      g_string_append_printf (g_string_truncate (path, parent), "/%s", numbered);
      struct stat status;
      if (mkdir (path->str, 0700) == 0)
        {
          g_autofree char *above = g_strndup (path->str, parent);
          return news_sync_path (above, error);
        }
      if (errno != EEXIST || lstat (path->str, &status) != 0)
        return news_fail_errno (error, "Cannot make %s", path->str);
      if (S_ISDIR (status.st_mode))
        return TRUE;
    }
}

/* A whole file on its way there. */
typedef struct
{
  const char *source;
  const char *why;
  struct stat status;
} Whole;

static gboolean
is_linked_at (const Whole *whole, const char *place)
{
  struct stat status;
  return whole != NULL && lstat (place, &status) == 0 && status.st_ino == whole->status.st_ino;
}

/* A crash can leave a whole file's reasons, or those and its link; the second try then takes the
 * same place. */
static gboolean
is_free (const char *place, const Whole *whole)
{
  struct stat status;
  g_autofree char *why_path = g_strconcat (place, NEWS_WHY_ENDING, NULL), *left = NULL;
  if (lstat (place, &status) == 0)
    return is_linked_at (whole, place);
  return lstat (why_path, &status) != 0
         || (whole != NULL && S_ISREG (status.st_mode)
             && (gsize) status.st_size <= strlen (whole->why)
             && g_file_get_contents (why_path, &left, NULL, NULL)
             && g_str_has_prefix (whole->why, left));
}

/* Makes the folders for @path, which may come from an archive and say anything. */
static char *
find_place (const char *rejected_dir, const char *path, const Whole *whole, GError **error)
{
  g_autoptr (GString) folder = g_string_new (rejected_dir);
  g_auto (GStrv) parts = g_strsplit (path, "/", -1);
  const char *name = NULL;
  for (char **part = parts; *part != NULL; part++)
    {
      if (strspn (*part, ".") == strlen (*part))
        continue;
      if (name != NULL && folder->len < MAX_FOLDERS_LENGTH && !enter_folder (folder, name, error))
        return NULL;
      name = *part;
    }
  for (guint number = 1;; number++)
    {
      g_autofree char *numbered = numbered_name (name ?: "unnamed", number);
      g_autofree char *place = g_build_filename (folder->str, numbered, NULL);
      if (is_free (place, whole))
        return g_steal_pointer (&place);
    }
}

static FILE *
create (const char *place, const char *ending, const char *mode, GError **error)
{
  g_autofree char *path = g_strconcat (place, ending, NULL);
  FILE *file = fopen (path, mode);
  if (file == NULL)
    news_fail_errno (error, "Cannot write %s", path);
  return file;
}

static gboolean
finish (FILE *file, GError **error)
{
  gboolean written = fflush (file) == 0 && !ferror (file) && fsync (fileno (file)) == 0;
  if (!written)
    news_fail_errno (error, "Cannot write in the rejected folder");
  fclose (file);
  return written;
}

/* The new name is on disk before the old one goes, which may never have been synced. Linux refuses
 * to link another user's file, so that one is renamed. */
static gboolean
move_durably (const Whole *whole, const char *place, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (place);
  if (!is_linked_at (whole, place) && link (whole->source, place) != 0
      && (errno != EPERM || rename (whole->source, place) != 0))
    return news_fail_errno (error, "Cannot move it to %s", place);
  return news_sync_path (folder, error)
         && (unlink (whole->source) == 0 || errno == ENOENT
             || news_fail_errno (error, "Cannot remove it from the inbox"));
}

gboolean
news_reject_file (const char *rejected_dir, const char *path, const char *source, const char *why,
                  GError **error)
{
  Whole whole = { source, why };
  if (lstat (source, &whole.status) != 0)
    return news_fail_errno (error, "Cannot read %s", source);
  g_autofree char *place = find_place (rejected_dir, path, &whole, error);
  FILE *reasons = place != NULL ? create (place, NEWS_WHY_ENDING, "we", error) : NULL;
  if (reasons == NULL)
    return FALSE;
  fputs (why, reasons);
  return finish (reasons, error) && move_durably (&whole, place, error);
}

/* Rows and members. */

static FILE *
open_spool (const char *store_dir, GError **error)
{
  g_autofree char *path = g_build_filename (store_dir, "refusals-XXXXXX", NULL);
  int fd = g_mkstemp_full (path, O_RDWR | O_CLOEXEC, 0600);
  if (fd < 0)
    {
      news_fail_errno (error, "Cannot write %s", path);
      return NULL;
    }
  unlink (path);
  return fdopen (fd, "w+");
}

static void
add_to_summary (GString *summary, const NewsRefusal *refusal)
{
  if (summary->len >= MAX_SUMMARY)
    return;
  g_string_append (summary, refusal->name);
  if (refusal->line > 0)
    g_string_append_printf (summary, ": line %" G_GINT64_FORMAT, refusal->line);
  g_string_append_printf (summary, ": %s\n", refusal->reason);
  if (summary->len >= MAX_SUMMARY)
    g_string_append (summary, "Any further faults are not listed.\n");
}

void
news_refusals_add (NewsRefusals *refusals, const char *store_dir, const NewsRefusal *refusal)
{
  if (refusals->summary == NULL)
    {
      refusals->summary = g_string_new (NULL);
      refusals->spool = open_spool (store_dir, &refusals->error);
    }
  add_to_summary (refusals->summary, refusal);
  if (refusals->error != NULL)
    return;

  gsize size;
  const void *raw = g_bytes_get_data (refusal->raw, &size);
  g_autoptr (GString) head = g_string_new (NULL);
  news_put_text (head, refusal->name);
  news_put_number (head, refusal->line);
  news_put_text (head, refusal->reason);
  news_put_number (head, size);
  if (fwrite (head->str, head->len, 1, refusals->spool) != 1
      || (size > 0 && fwrite (raw, size, 1, refusals->spool) != 1))
    news_fail_errno (&refusals->error, "Cannot keep what could not be read");
}

void
news_refusals_clear (NewsRefusals *refusals)
{
  g_clear_pointer (&refusals->spool, fclose);
  g_clear_error (&refusals->error);
  if (refusals->summary != NULL)
    g_string_free (refusals->summary, TRUE);
}

/* A file in the rejected folder and its reasons, while they are written. */
typedef struct
{
  char *name;
  char *place;
  FILE *content;
  FILE *reasons;
} Kept;

/* @written says whether all has gone well so far. If not, or if this fails, nothing stays. */
static gboolean
close_kept (Kept *kept, gboolean written, GError **error)
{
  if (kept->place != NULL)
    {
      g_autofree char *folder = g_path_get_dirname (kept->place);
      g_autofree char *why_path = g_strconcat (kept->place, NEWS_WHY_ENDING, NULL);
      if (kept->content != NULL)
        written &= finish (kept->content, written ? error : NULL);
      if (kept->reasons != NULL)
        written &= finish (kept->reasons, written ? error : NULL);
      written = written && news_sync_path (folder, error);
      if (!written)
        {
          unlink (kept->place);
          unlink (why_path);
        }
    }
  g_free (kept->name);
  g_free (kept->place);
  *kept = (Kept){ 0 };
  return written;
}

static gboolean
open_kept (Kept *kept, const char *rejected_dir, const char *name, gboolean is_rows, GError **error)
{
  /* The rows are not compressed, whatever their file was. */
  gsize dropped_ending = is_rows && g_str_has_suffix (name, ".gz") ? strlen (".gz") : 0;
  g_autofree char *path = g_strndup (name, strlen (name) - dropped_ending);
  kept->name = is_rows ? g_strdup (name) : NULL;
  if ((kept->place = find_place (rejected_dir, path, NULL, error)) == NULL
      || (kept->content = create (kept->place, "", "wxe", error)) == NULL
      || (kept->reasons = create (kept->place, NEWS_WHY_ENDING, "wxe", error)) == NULL)
    return FALSE;
  if (is_rows)
    fprintf (kept->reasons, "Only these rows of %s are kept here; the others were filed.\n", name);
  return TRUE;
}

static gboolean
keep_next (Kept *kept, NewsCursor *spool, const char *rejected_dir, GError **error)
{
  g_autofree char *name = news_cursor_text (spool);
  gint64 line = news_cursor_number (spool);
  g_autofree char *reason = news_cursor_text (spool);
  NewsCursor raw = news_cursor_run (spool);
  if ((line == 0 || g_strcmp0 (name, kept->name) != 0)
      && !(close_kept (kept, TRUE, error) && open_kept (kept, rejected_dir, name, line > 0, error)))
    return FALSE;

  fwrite (raw.next, 1, news_cursor_left (&raw), kept->content);
  if (line > 0 && (raw.end == raw.next || raw.end[-1] != '\n'))
    fputc ('\n', kept->content);
  if (line > 0)
    fprintf (kept->reasons, "line %" G_GINT64_FORMAT ": ", line);
  fprintf (kept->reasons, "%s\n", reason);
  return TRUE;
}

gboolean
news_refusals_keep (NewsRefusals *refusals, const char *rejected_dir, GError **error)
{
  if (refusals->error != NULL)
    return news_fail (error, refusals->error->code, "%s", refusals->error->message);
  if (refusals->spool == NULL)
    return TRUE;
  if (fflush (refusals->spool) != 0)
    return news_fail_errno (error, "Cannot keep what could not be read");
  g_autoptr (GBytes) bytes = news_map_file (fileno (refusals->spool), error);
  if (bytes == NULL)
    return FALSE;

  Kept kept = { 0 };
  NewsCursor spool = news_cursor (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
  gboolean written = TRUE;
  while (written && news_cursor_left (&spool) > 0)
    written = keep_next (&kept, &spool, rejected_dir, error);
  return close_kept (&kept, written, error);
}

static void
count_file (const char *path, const struct stat *status G_GNUC_UNUSED, const GError *error,
            gpointer count)
{
  *(guint64 *) count += error == NULL && !g_str_has_suffix (path, NEWS_WHY_ENDING);
}

guint64
news_rejected_count (const char *store_dir)
{
  g_autofree char *top = news_rejected_dir (store_dir);
  guint64 count = 0;
  news_walk (&(NewsWalk){ .top = top, .func = count_file, .data = &count }, "");
  return count;
}
