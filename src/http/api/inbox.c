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

#define MAX_LISTED 1000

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
  json_t *files;
} Listing;

static void
list_file (const char *path, const struct stat *status, const GError *error, gpointer data)
{
  Listing *listing = data;
  if (error != NULL || json_array_size (listing->files) == MAX_LISTED
      || (listing->has_reasons && g_str_has_suffix (path, NEWS_WHY_ENDING)))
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

static json_t *
list_files (const char *top, const char *start, gboolean has_reasons)
{
  Listing listing = { top, has_reasons, json_array () };
  news_walk (&(NewsWalk){ .top = top, .func = list_file, .data = &listing }, start);
  return listing.files;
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
news_get_uploads (NewsWebRequest *request, GError **error G_GNUC_UNUSED)
{
  const char *store_dir = request->server->store_dir;
  g_autofree char *own = news_upload_folder (request->login->account);
  g_autofree char *inbox = news_inbox_dir (store_dir), *rejected = news_rejected_dir (store_dir);
  /* In this order, a file that moves meanwhile is in one list at least. */
  json_t *waiting = list_files (inbox, own, FALSE);
  add_reasons (waiting, store_dir);
  return news_reply_json (request, json_pack ("{so so so}", "waiting", waiting, "rejected",
                                              list_files (rejected, own, TRUE), "receipts",
                                              receipts_json (request)));
}

gboolean
news_get_rejected (NewsWebRequest *request, GError **error G_GNUC_UNUSED)
{
  g_autofree char *rejected = news_rejected_dir (request->server->store_dir);
  return news_reply_list (request, "rejected", list_files (rejected, "", TRUE));
}

typedef struct
{
  const char *top;
  const char *file;
  gboolean is_removed;
} Removal;

static void
remove_if_named (const char *path, const struct stat *status G_GNUC_UNUSED, const GError *error,
                 gpointer data)
{
  Removal *removal = data;
  g_autofree char *listed = g_utf8_make_valid (path, -1);
  if (error != NULL || removal->is_removed || !g_str_equal (listed, removal->file))
    return;
  g_autofree char *whole = g_build_filename (removal->top, path, NULL);
  g_autofree char *why = g_strconcat (whole, NEWS_WHY_ENDING, NULL);
  removal->is_removed = unlink (whole) == 0;
  unlink (why);
}

/* The name is compared with those that a walk finds, and never used as a path. */
gboolean
news_delete_rejected (NewsWebRequest *request, GError **error)
{
  g_autofree char *top = news_rejected_dir (request->server->store_dir);
  Removal removal = { top, news_request_need (request, "file", error) };
  if (removal.file == NULL)
    return FALSE;
  news_walk (&(NewsWalk){ .top = top, .func = remove_if_named, .data = &removal }, "");
  return removal.is_removed
         || news_fail (error, NEWS_ERROR_NOT_FOUND, "%s is not among the rejected", removal.file);
}

gboolean
news_post_accept (NewsWebRequest *request, GError **error)
{
  const char *file = news_request_need (request, "file", error);
  return file != NULL
         && news_upload_dispatcher_accept (request->server->upload_dispatcher, file, error);
}
