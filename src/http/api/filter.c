/* The sensitive-word filter's rules, for an admin. They stay in the file that the owner's setting
 * names, and an account cannot name another: with none, they go into a file in the store. */
#include "ingest/filing/filter.h"
#include "base/setting-file.h"
#include "http/routes.h"
#include "ingest/review.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define VERSION_LENGTH 16

/* Returns: (transfer full): {"rules", "hits", "version"}. */
static json_t *
filter_json (NewsStore *store, GError **error)
{
  NewsSettings *settings = news_store_settings (store);
  g_autofree char *rules = news_setting_read_file (settings, "filter.rules", error);
  if (rules == NULL)
    return NULL;
  g_autofree char *hash = g_compute_checksum_for_string (G_CHECKSUM_SHA256, rules, -1);
  return json_pack ("{so sI ss#}", "rules", news_json_text (rules), "hits",
                    (json_int_t) news_settings_number (settings, "filter.hits"), "version", hash,
                    VERSION_LENGTH);
}

gboolean
news_get_filter (NewsWebRequest *request, GError **error)
{
  return news_reply_json (request, filter_json (request->store, error));
}

static gboolean
check_version (NewsWebRequest *request, GError **error)
{
  const char *seen = news_request_text (request, "version");
  g_autoptr (json_t) now = filter_json (request->store, error);
  return now != NULL
         && (seen == NULL || g_str_equal (seen, news_json_get_text (now, "version"))
             || news_fail (error, NEWS_ERROR_EXISTS, "The rules have changed; read them again"));
}

/* The new file gets the old one's mode and, where the server may give them, its owner and group. */
static gboolean
replace_file (const char *path, const char *text, GError **error)
{
  struct stat old = { .st_mode = 0666 };
  gboolean existed = stat (path, &old) == 0;
  if (!g_file_set_contents_full (path, text, -1,
                                 G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                 (int) (old.st_mode & 0777), error))
    return FALSE;
  if (existed && (chown (path, old.st_uid, old.st_gid) == 0 || chown (path, -1, old.st_gid) == 0))
    chmod (path, old.st_mode & 0777);
  return TRUE;
}

static gboolean
write_rules (NewsStore *store, const char *rules, GError **error)
{
  g_autoptr (NewsFilter) trial = news_filter_new (rules, 1, error);
  if (trial == NULL)
    return FALSE;
  const char *named = news_settings_text (news_store_settings (store), "filter.rules");
  g_autofree char *own = g_build_filename (news_store_dir (store), NEWS_OWN_RULES_FILE, NULL);
  /* A link stays a link. */
  g_autofree char *path = *named != '\0' ? realpath (named, NULL) : NULL;
  if (*named != '\0' && (path == NULL || access (path, W_OK) != 0))
    return news_fail (error, NEWS_ERROR_DENIED, "The server may not write %s", named);
  return replace_file (path ?: own, rules, error)
         && (path != NULL || news_store_set (store, "filter.rules", own, error));
}

/* The write lock keeps two admins, and filing, from coming between the check and the change. */
gboolean
news_patch_filter (NewsWebRequest *request, GError **error)
{
  NewsStore *store = request->store;
  const char *rules = g_hash_table_lookup (request->fields, "rules");
  guint count = 0;
  if (!news_request_number (request, "hits", 1, G_MAXINT, &count, error)
      || !news_store_begin (store, error))
    return FALSE;
  gboolean ok =
      check_version (request, error)
      && (count == 0
          || news_store_set (store, "filter.hits", news_request_text (request, "hits"), error))
      && (rules == NULL || write_rules (store, rules, error));
  return news_store_finish (store, ok, error) && news_get_filter (request, error);
}

gboolean
news_post_filter_run (NewsWebRequest *request, GError **error)
{
  NewsSettings *settings = news_store_settings (request->store);
  g_autofree char *rules = news_setting_read_file (settings, "filter.rules", error);
  guint held = 0;
  return rules != NULL && (*rules == '\0' || news_quarantine_apply (request->store, &held, error))
         && news_reply_json (request, json_pack ("{sI}", "held", (json_int_t) held));
}
