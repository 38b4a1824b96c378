#include "ingest/pipeline/walk.h"

#include "base/error.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <unistd.h>

typedef struct
{
  const NewsWalk *walk;
  GString *path;
  GHashTable *folders_seen;
} Walker;

static void
report_errno (const Walker *walker)
{
  g_autoptr (GError) error = NULL;
  news_fail_errno (&error, "Cannot open it");
  walker->walk->func (walker->path->str, NULL, error, walker->walk->data);
}

static gboolean
note_folder (Walker *walker, const struct stat *status)
{
  return g_hash_table_add (
      walker->folders_seen,
      g_strdup_printf ("%jx:%jx", (uintmax_t) status->st_dev, (uintmax_t) status->st_ino));
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

static void visit (Walker *walker, int parent, const char *name);

static void
visit_folder (Walker *walker, int parent, const char *name)
{
  int fd = openat (parent, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  DIR *folder = fd >= 0 ? fdopendir (fd) : NULL;
  if (folder == NULL)
    {
      report_errno (walker);
      return;
    }

  g_autoptr (GStringChunk) texts = g_string_chunk_new (4096);
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  for (const struct dirent *entry; errno = 0, (entry = readdir (folder)) != NULL;)
    if (!g_str_equal (entry->d_name, ".") && !g_str_equal (entry->d_name, ".."))
      g_ptr_array_add (names, g_string_chunk_insert (texts, entry->d_name));
  if (errno != 0)
    report_errno (walker);
  g_ptr_array_sort (names, compare_names);

  gsize length = walker->path->len;
  for (guint i = 0; i < names->len; i++)
    {
      g_string_append (g_string_append (walker->path, length > 0 ? "/" : ""), names->pdata[i]);
      visit (walker, fd, names->pdata[i]);
      g_string_truncate (walker->path, length);
    }
  closedir (folder);
}

static void
visit (Walker *walker, int parent, const char *name)
{
  struct stat status;
  if (fstatat (parent, name, &status, walker->walk->follows_links ? 0 : AT_SYMLINK_NOFOLLOW) != 0)
    report_errno (walker);
  else if (!S_ISDIR (status.st_mode))
    walker->walk->func (walker->path->str, &status, NULL, walker->walk->data);
  else if (note_folder (walker, &status))
    visit_folder (walker, parent, name);
}

void
news_walk (const NewsWalk *walk, const char *start)
{
  g_autoptr (GString) path = g_string_new (start);
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Walker walker = { walk, path, seen };
  struct stat status;
  if (walk->left_out != NULL && stat (walk->left_out, &status) == 0)
    note_folder (&walker, &status);

  g_autofree char *whole = g_build_filename (walk->top, *start != '\0' ? start : ".", NULL);
  visit (&walker, AT_FDCWD, whole);
}
