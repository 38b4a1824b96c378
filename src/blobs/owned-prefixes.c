#include "blobs/owned-prefixes.h"

#include "db/db.h"
#include "db/replication.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define LEVEL_LENGTH 12
#define PROMOTION_CLAIM "promotion-"

char *
news_owned_prefix_level (NewsStore *store, const char *place)
{
  g_autofree char *identity = g_strdup_printf (
      "%" G_GINT64_FORMAT " %s %s", news_db_number (store, "SELECT shuffle FROM identity"),
      g_get_host_name (), place);
  g_autofree char *hash = g_compute_checksum_for_string (G_CHECKSUM_SHA256, identity, -1);
  return g_strndup (hash, LEVEL_LENGTH);
}

/* A snapshot keeps the inode and its birth, and a cloned machine the disk's id too. */
char *
news_owned_prefix_own_level (NewsStore *store)
{
  struct statx folder = { 0 };
  struct statvfs disk = { 0 };
  statx (AT_FDCWD, news_store_dir (store), 0, STATX_INO | STATX_BTIME, &folder);
  statvfs (news_store_dir (store), &disk);
  g_autofree char *place = g_strdup_printf ("%lu %llu %lld.%u", disk.f_fsid, folder.stx_ino,
                                            folder.stx_btime.tv_sec, folder.stx_btime.tv_nsec);
  return news_owned_prefix_level (store, place);
}

char *
news_owned_prefix_current (NewsStore *store)
{
  g_autofree char *level = news_owned_prefix_own_level (store);
  return g_build_path ("/", news_settings_text (news_store_settings (store), "blobs"), level, "/",
                       NULL);
}

char *
news_owned_prefix_of (const char *url)
{
  g_autofree char *upload_batch = g_strndup (url, strrchr (url, '/') - url);
  return g_strndup (upload_batch, strrchr (upload_batch, '/') + 1 - upload_batch);
}

/* Returns: (transfer full): the path of an empty file that says something of @owned_prefix. It is
 * named after this store, so that it says nothing in a copy. */
static char *
note_path (NewsStore *store, const char *what, const char *level, const char *owned_prefix)
{
  g_autofree char *hash = g_compute_checksum_for_string (G_CHECKSUM_SHA256, owned_prefix, -1);
  return g_strdup_printf ("%s/" NEWS_S3_NOTES_FOLDER "/%s.%s.%.*s", news_store_dir (store), what,
                          level, LEVEL_LENGTH, hash);
}

static gboolean
write_note (const char *path, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_mkdir_with_parents (folder, 0700);
  return g_file_set_contents (path, "", 0, error);
}

gboolean
news_owned_prefix_is_own (NewsStore *store, const char *owned_prefix)
{
  g_autofree char *level = g_path_get_basename (owned_prefix);
  g_autofree char *own = news_owned_prefix_own_level (store);
  g_autofree char *adoption = note_path (store, "adopted", own, owned_prefix);
  return g_str_equal (level, own) || access (adoption, F_OK) == 0;
}

gboolean
news_owned_prefix_note_adopted (NewsStore *store, const char *owned_prefix, GError **error)
{
  g_autofree char *level = news_owned_prefix_own_level (store);
  g_autofree char *note = note_path (store, "adopted", level, owned_prefix);
  return write_note (note, error);
}

GPtrArray *
news_owned_prefixes (NewsStore *store)
{
  static const char *const next =
      "SELECT min(url) FROM (SELECT min(url) AS url FROM objects WHERE url > rtrim(?1, '/') || '0'"
      " UNION ALL SELECT min(url) FROM doomed_objects WHERE url > rtrim(?1, '/') || '0')";
  GPtrArray *owned_prefixes = g_ptr_array_new_with_free_func (g_free);
  for (char *url, *last = ""; (url = news_db_text (store, next, last)) != NULL; g_free (url))
    g_ptr_array_add (owned_prefixes, last = news_owned_prefix_of (url));
  return owned_prefixes;
}

gboolean
news_owned_prefix_settle_claim (NewsStore *store, NewsS3 *s3, const char *owned_prefix,
                                GError **error)
{
  g_autofree char *level = news_owned_prefix_own_level (store);
  g_autofree char *claim = g_strconcat (owned_prefix, NEWS_CLAIMS "/", level, NULL);
  g_autofree char *note = note_path (store, "claimed", level, owned_prefix);
  gboolean is_used =
      news_db_number (store, "SELECT 1 FROM objects WHERE " NEWS_IN_OWNED_PREFIX, owned_prefix);
  if (!news_db_ok (store, error))
    return FALSE;
  if (is_used == (access (note, F_OK) == 0))
    return TRUE;
  if (is_used)
    return news_s3_put (s3, claim, 0, NULL, NULL, error) && write_note (note, error);
  return news_s3_erase (s3, claim, error)
         && (unlink (note) == 0 || errno == ENOENT
             || news_fail_errno (error, "Cannot remove %s", note));
}

/* 0 for a copy's claim. */
static guint
promotion_of (const char *claim)
{
  const char *name = strrchr (claim, '/') + 1;
  return g_str_has_prefix (name, PROMOTION_CLAIM)
             ? g_ascii_strtoull (name + strlen (PROMOTION_CLAIM), NULL, 10)
             : 0;
}

static gboolean
is_promotion (const char *claim, gpointer data G_GNUC_UNUSED)
{
  return promotion_of (claim) > 0;
}

typedef struct
{
  guint promotions;
  gboolean ignores_copies;
} Owner;

static gboolean
check_claim (const char *claim, guint64 size G_GNUC_UNUSED, gpointer data, GError **error)
{
  const Owner *owner = data;
  if (promotion_of (claim) > owner->promotions)
    return news_fail (error, NEWS_ERROR_DENIED,
                      "A standby was promoted in this store's place, and owns its objects now");
  return owner->ignores_copies || promotion_of (claim) > 0
         || news_fail (error, NEWS_ERROR_DENIED,
                       "A copy of this store uses its objects. `newsfs blobs move` there gives it "
                       "its own; if that copy is gone, run `newsfs blobs adopt` here");
}

gboolean
news_owned_prefix_check_claims (NewsStore *store, NewsS3 *s3, const char *owned_prefix,
                                gboolean ignores_copies, GError **error)
{
  g_autofree char *claims = g_strconcat (owned_prefix, NEWS_CLAIMS "/", NULL);
  Owner owner = { news_store_promotions (news_store_dir (store)), ignores_copies };
  return news_s3_list (s3, claims, check_claim, &owner, error);
}

gboolean
news_owned_prefixes_take_over (NewsStore *store, NewsS3 *s3, guint promotion, GError **error)
{
  g_autoptr (GPtrArray) owned_prefixes = news_owned_prefixes (store);
  for (guint i = 0; i < owned_prefixes->len; i++)
    {
      const char *owned_prefix = owned_prefixes->pdata[i];
      g_autofree char *claim =
          g_strdup_printf ("%s" NEWS_CLAIMS "/" PROMOTION_CLAIM "%u", owned_prefix, promotion);
      if (!news_s3_put (s3, claim, 0, NULL, NULL, error)
          || !news_owned_prefix_note_adopted (store, owned_prefix, error))
        return FALSE;
    }
  return news_db_ok (store, error);
}

gboolean
news_owned_prefixes_adopt (NewsStore *store, GError **error)
{
  g_autoptr (NewsS3) s3 = news_s3_new (news_store_settings (store), NEWS_S3_PATIENT);
  g_autoptr (GPtrArray) owned_prefixes = news_owned_prefixes (store);
  for (guint i = 0; i < owned_prefixes->len; i++)
    {
      g_autofree char *claims = g_strconcat (owned_prefixes->pdata[i], NEWS_CLAIMS "/", NULL);
      if (!news_store_check_is_primary (news_store_dir (store), error)
          || !news_owned_prefix_check_claims (store, s3, owned_prefixes->pdata[i], TRUE, error)
          || !news_s3_remove_all (s3, claims, is_promotion, NULL, NULL, error)
          || !news_owned_prefix_note_adopted (store, owned_prefixes->pdata[i], error))
        return FALSE;
    }
  return news_db_ok (store, error);
}

gboolean
news_owned_prefixes_forget_foreign (NewsStore *store, GError **error)
{
  if (!news_store_begin (store, error))
    return FALSE;
  g_autoptr (GPtrArray) owned_prefixes = news_owned_prefixes (store);
  for (guint i = 0; i < owned_prefixes->len; i++)
    if (!news_owned_prefix_is_own (store, owned_prefixes->pdata[i]))
      news_db_run (store, "DELETE FROM doomed_objects WHERE " NEWS_IN_OWNED_PREFIX,
                   (char *) owned_prefixes->pdata[i]);
  return news_store_commit (store, error);
}
