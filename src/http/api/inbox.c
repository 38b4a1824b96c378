/* Uploads, and what became of files that were dropped. */
#include "ingest/inbox.h"
#include "catalogue/holds.h"
#include "catalogue/items.h"
#include "http/routes.h"
#include "http/upload.h"
#include "ingest/inbox/client.h"
#include "ingest/inbox/receipts.h"
#include "ingest/inbox/rejected.h"
#include "ingest/pipeline/walk.h"

#include <unistd.h>

#define USUAL_LIMIT 1000

gboolean
news_post_upload (NewsWebRequest *request, GError **error)
{
  if (!news_reply_json (request, news_upload_finish (request->upload, request->store, error)))
    return FALSE;
  request->status = MHD_HTTP_ACCEPTED;
  news_upload_dispatcher_call (request->server->upload_dispatcher);
  return TRUE;
}

typedef struct
{
  const char *top;
  gboolean has_reasons;
  guint limit;
  json_t *files;
  json_int_t total;
} Listing;

static void
list_file (const char *path, const struct stat *status, const GError *error, gpointer data)
{
  Listing *listing = data;
  if (error != NULL || (listing->has_reasons && g_str_has_suffix (path, NEWS_WHY_ENDING))
      || listing->total++ >= listing->limit)
    return;
  g_autofree char *why_path = g_strconcat (listing->top, "/", path, NEWS_WHY_ENDING, NULL);
  g_autofree char *why = NULL;
  if (listing->has_reasons && g_file_get_contents (why_path, &why, NULL, NULL))
    g_strstrip (why);
  g_autofree char *receipt = listing->has_reasons ? NULL : news_receipt_id (path, status);
  json_array_append_new (listing->files,
                         json_pack ("{so sI so ss*}", "file", news_json_text (path), "size_bytes",
                                    (json_int_t) status->st_size, "reason", news_json_text (why),
                                    "receipt", receipt));
}

static Listing
list_files (const char *top, const char *start, gboolean has_reasons, guint limit)
{
  Listing listing = { top, has_reasons, limit, json_array () };
  news_walk (&(NewsWalk){ .top = top, .func = list_file, .data = &listing }, start);
  return listing;
}

static void
add_reasons (json_t *waiting, const char *store_dir)
{
  g_autoptr (json_t) report = json_array_size (waiting) > 0 ? news_inbox_report (store_dir) : NULL;
  const json_t *incomplete = json_object_get (report, "incomplete");
  for (gsize i = 0; i < json_array_size (incomplete); i++)
    for (gsize j = 0; j < json_array_size (waiting); j++)
      {
        json_t *held = json_array_get (incomplete, i), *file = json_array_get (waiting, j);
        if (json_equal (json_object_get (held, "file"), json_object_get (file, "file")))
          json_object_set (file, "reason", json_object_get (held, "reason"));
      }
}

/* As it is now. Of a hidden item it tells only why that is hidden. */
static json_t *
filed_item_json (NewsStore *store, gint64 item)
{
  g_auto (NewsEntry) entry = { 0 };
  if (!news_entry_load_any (store, item, &entry, NULL))
    return json_pack ("{ss}", "state", "removed");
  if (entry.state != NEWS_STATE_VISIBLE)
    return json_pack ("{ss}", "state", news_state_name (entry.state));
  return json_pack ("{ss ss so}", "state", "visible", "id", news_item_id (store, item).text,
                    "title", news_json_text (entry.title));
}

static json_t *
receipts_json (NewsWebRequest *request)
{
  json_t *receipts = json_object ();
  g_auto (GStrv) ids = g_strsplit_set (news_request_text (request, "receipts") ?: "", ";,", -1);
  for (char **id = ids; *id != NULL; id++)
    {
      json_t *receipt = news_receipt_read (request->server->store_dir, *id);
      json_t *items = json_object_get (receipt, "items");
      for (gsize i = 0; i < json_array_size (items); i++)
        json_array_set_new (
            items, i,
            filed_item_json (request->store, json_integer_value (json_array_get (items, i))));
      if (receipt != NULL)
        json_object_set_new (receipts, *id, receipt);
    }
  return receipts;
}

gboolean
news_get_uploads (NewsWebRequest *request, GError **error)
{
  guint limit = USUAL_LIMIT;
  if (!news_request_number (request, "limit", 1, G_MAXINT, &limit, error))
    return FALSE;
  const char *store_dir = request->server->store_dir;
  g_autofree char *own = news_upload_folder (request->login->account);
  g_autofree char *inbox = news_inbox_dir (store_dir), *top = news_rejected_dir (store_dir);
  /* In this order, a file that moves meanwhile is in one list at least. */
  Listing waiting = list_files (inbox, own, FALSE, MAX (limit, USUAL_LIMIT));
  add_reasons (waiting.files, store_dir);
  Listing rejected = list_files (top, own, TRUE, limit);
  return news_reply_json (request, json_pack ("{so so sI so}", "waiting", waiting.files, "rejected",
                                              rejected.files, "rejected_total", rejected.total,
                                              "receipts", receipts_json (request)));
}

gboolean
news_get_rejected (NewsWebRequest *request, GError **error)
{
  guint limit = USUAL_LIMIT;
  if (!news_request_number (request, "limit", 1, G_MAXINT, &limit, error))
    return FALSE;
  g_autofree char *top = news_rejected_dir (request->server->store_dir);
  Listing listing = list_files (top, "", TRUE, limit);
  return news_reply_json (request,
                          json_pack ("{so sI}", "rejected", listing.files, "total", listing.total));
}

typedef struct
{
  NewsStore *store;
  const char *top;
  GHashTable *files; /* those still to be found */
  json_int_t removed;
} Removal;

/* Only a whole upload was charged: a member of an archive may be larger than the archive was. */
static void
give_quota_back (NewsStore *store, const char *path, const struct stat *status)
{
  g_auto (GStrv) steps = g_strsplit (path, "/", 3);
  g_autoptr (NewsAccount) account = status->st_mode & NEWS_INBOX_CAME_WHOLE
                                            && g_strv_length (steps) == 3
                                            && g_str_equal (steps[0], NEWS_UPLOADS_FOLDER)
                                        ? news_account_of_folder (store, steps[1])
                                        : NULL;
  if (account != NULL)
    news_account_charge (store, account->account, -MIN (status->st_size, account->uploaded), NULL);
}

static void
remove_if_named (const char *path, const struct stat *status, const GError *error, gpointer data)
{
  Removal *removal = data;
  g_autofree char *listed = g_utf8_make_valid (path, -1);
  if (error != NULL || !g_hash_table_remove (removal->files, listed))
    return;
  g_autofree char *whole = g_build_filename (removal->top, path, NULL);
  g_autofree char *why = g_strconcat (whole, NEWS_WHY_ENDING, NULL);
  if (unlink (whole) != 0)
    return;
  unlink (why);
  removal->removed++;
  give_quota_back (removal->store, path, status);
}

/* The names are compared with those that a walk from @start finds, and never used as paths. */
static gboolean
remove_rejected (NewsWebRequest *request, const char *start, GError **error)
{
  const char *lines = news_request_text (request, "files");
  const char *file = lines ?: news_request_need (request, "file", error);
  if (file == NULL)
    return FALSE;
  g_auto (GStrv) names = g_strsplit (file, "\n", lines != NULL ? -1 : 1);
  g_autoptr (GHashTable) files = g_hash_table_new (g_str_hash, g_str_equal);
  for (char **name = names; *name != NULL; name++)
    g_hash_table_add (files, *name);
  g_autofree char *top = news_rejected_dir (request->server->store_dir);
  Removal removal = { request->store, top, files };
  news_walk (&(NewsWalk){ .top = top, .func = remove_if_named, .data = &removal }, start);
  if (lines != NULL)
    return news_reply_json (request, json_pack ("{sI}", "removed", removal.removed));
  return removal.removed > 0
         || news_fail (error, NEWS_ERROR_NOT_FOUND, "%s is not among the rejected", file);
}

gboolean
news_delete_rejected (NewsWebRequest *request, GError **error)
{
  return remove_rejected (request, "", error);
}

gboolean
news_delete_own_rejected (NewsWebRequest *request, GError **error)
{
  g_autofree char *own = news_upload_folder (request->login->account);
  return remove_rejected (request, own, error);
}

gboolean
news_post_accept (NewsWebRequest *request, GError **error)
{
  const char *file = news_request_need (request, "file", error);
  return file != NULL
         && news_upload_dispatcher_accept (request->server->upload_dispatcher, file, error);
}
