#include "blobs/upgrade.h"

#include "blobs/owned-prefixes.h"

#include <errno.h>
#include <stdio.h>

/* Format 1 called an upload batch a lot. */
static void
rename_markers (const char *folder)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);
      if (g_str_has_prefix (name, "lot."))
        {
          g_autofree char *renamed = g_strconcat (folder, "/batch", strchr (name, '.'), NULL);
          rename (path, renamed);
        }
      else if (!g_file_test (path, G_FILE_TEST_IS_SYMLINK))
        rename_markers (path);
    }
}

/* Release 0.1.0 named the store's prefix after the path of its folder. */
static gboolean
adopt_prefixes_by_path (NewsStore *store, GError **error)
{
  g_autofree char *by_path = news_owned_prefix_level (store, news_store_dir (store));
  g_autoptr (GPtrArray) prefixes = news_owned_prefixes (store);
  for (guint i = 0; i < prefixes->len; i++)
    {
      g_autofree char *level = g_path_get_basename (prefixes->pdata[i]);
      if (g_str_equal (level, by_path)
          && !news_owned_prefix_note_adopted (store, prefixes->pdata[i], error))
        return FALSE;
    }
  return news_db_ok (store, error);
}

gboolean
news_blobs_upgrade (NewsStore *store, GError **error)
{
  g_autofree char *lots = g_build_filename (news_store_dir (store), "lots", NULL);
  g_autofree char *uploads = g_build_filename (news_store_dir (store), NEWS_S3_NOTES_FOLDER, NULL);
  g_autofree char *scratch = g_build_filename (news_store_dir (store), "scratch", NULL);
  if (rename (lots, uploads) != 0 && errno != ENOENT)
    return news_fail_errno (error, "Cannot rename %s", lots);
  rename_markers (uploads);
  rename_markers (scratch);
  return adopt_prefixes_by_path (store, error);
}
