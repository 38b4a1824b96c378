#include "ingest/inbox/receipts.h"

#include <stdint.h>
#include <unistd.h>

#define FOLDER "receipts"
#define ID_LENGTH 24
#define KEPT_SECONDS (7 * 24 * 3600)

char *
news_receipt_id (const char *path, const struct stat *status)
{
  g_autofree char *text =
      g_strdup_printf ("%s %ju %jd.%ld", path, (uintmax_t) status->st_ino,
                       (intmax_t) status->st_mtim.tv_sec, status->st_mtim.tv_nsec);
  g_autofree char *hash = g_compute_checksum_for_string (G_CHECKSUM_SHA256, text, -1);
  return g_strndup (hash, ID_LENGTH);
}

static void
put_count (json_t *counts, const char *outcome, guint64 count)
{
  if (count > 0)
    json_object_set_new (counts, outcome, json_integer ((json_int_t) count));
}

static json_t *
counts_json (const NewsResult *result)
{
  static const char *const names[] = { "new",      "copy",        "revision", "unchanged",
                                       "restored", "quarantined", "withdrawn" };
  G_STATIC_ASSERT (G_N_ELEMENTS (names) == NEWS_N_FILED);
  json_t *counts = json_object ();
  for (int i = 0; i < NEWS_N_FILED; i++)
    put_count (counts, names[i], result->filed[i]);
  put_count (counts, "joined", result->joined);
  put_count (counts, "refused", result->refused);
  return counts;
}

void
news_receipt_write (const char *store_dir, const char *id, const NewsResult *result,
                    gboolean is_rejected, const GArray *items)
{
  json_t *numbers = json_array ();
  for (guint i = 0; i < items->len; i++)
    json_array_append_new (numbers, json_integer (g_array_index (items, gint64, i)));
  g_autoptr (json_t) receipt = json_pack ("{sb so so}", "rejected", is_rejected, "counts",
                                          counts_json (result), "items", numbers);
  g_autofree char *folder = g_build_filename (store_dir, FOLDER, NULL);
  g_autofree char *path = g_build_filename (folder, id, NULL);
  /* An upload is filed even if its receipt cannot be written. */
  g_mkdir_with_parents (folder, 0700);
  json_dump_file (receipt, path, JSON_COMPACT);
}

json_t *
news_receipt_read (const char *store_dir, const char *id)
{
  if (strlen (id) != ID_LENGTH || strspn (id, "0123456789abcdef") != ID_LENGTH)
    return NULL;
  g_autofree char *path = g_build_filename (store_dir, FOLDER, id, NULL);
  return json_load_file (path, 0, NULL);
}

void
news_receipts_expire (const char *store_dir)
{
  g_autofree char *folder = g_build_filename (store_dir, FOLDER, NULL);
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);
      struct stat status;
      if (lstat (path, &status) == 0 && status.st_mtime < time (NULL) - KEPT_SECONDS)
        unlink (path);
    }
}
