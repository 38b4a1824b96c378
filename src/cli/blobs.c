/* newsfs blobs: where originals and renditions are kept. */

#include "blobs/blob-move.h"
#include "blobs/object-sweep.h"
#include "blobs/owned-prefixes.h"
#include "blobs/upload-batches.h"
#include "cli/progress.h"
#include "cli/status.h"
#include "db/replication.h"

static const char *
place_of (NewsStore *store)
{
  return news_settings_text (news_store_settings (store), "blobs");
}

static gboolean
probe (NewsStore *store, const char *place, GError **error)
{
  g_autoptr (NewsS3) s3 = news_s3_new (news_store_settings (store), NEWS_S3_PROMPT);
  return !news_s3_is_url (place) || news_s3_probe (s3, place, error);
}

gboolean
news_status_blobs (NewsStore *store, json_t *status, json_t *problems, GError **error)
{
  NewsObjectCounts counts;
  if (!news_objects_count (store, &counts, error))
    return FALSE;
  if (!news_store_uses_s3 (store) && counts.objects + counts.doomed == 0)
    return TRUE;
  json_object_set_new (status, "blobs",
                       json_pack ("{so sI sI sI}", "place", news_json_text (place_of (store)),
                                  "s3_objects", (json_int_t) counts.objects, "s3_bytes",
                                  (json_int_t) counts.bytes, "to_remove",
                                  (json_int_t) counts.doomed));
  if (counts.foreign > 0 && !news_store_is_standby (news_store_dir (store)))
    json_array_append_new (
        problems,
        json_sprintf ("%" G_GUINT64_FORMAT " objects on S3 belong to the store that this one "
                      "was copied from. `newsfs blobs move` makes copies of them; if "
                      "that store is gone, run `newsfs blobs adopt`",
                      counts.foreign));
  g_autoptr (NewsS3) s3 = news_s3_new (news_store_settings (store), NEWS_S3_PROMPT);
  return probe (store, place_of (store), error) && news_objects_claim (store, s3, error);
}

static void
print_amount (const char *label, guint64 blobs, guint64 bytes)
{
  g_autofree char *size = g_format_size (bytes);
  news_print ("%-13s %" G_GUINT64_FORMAT " blobs, %s\n", label, blobs, size);
}

static gboolean
show (NewsCall *call, GError **error)
{
  NewsObjectCounts counts;
  guint64 blobs, bytes;
  if (!news_objects_count (call->store, &counts, error)
      || !news_blobs_count_misplaced (call->store, &blobs, &bytes, error))
    return FALSE;
  news_print ("%-13s %s\n", "place", place_of (call->store));
  print_amount ("on S3", counts.objects, counts.bytes);
  print_amount ("to move", blobs, bytes);
  return TRUE;
}

static void
draw_progress (NewsMove *move)
{
  news_progress_update (move->bytes, move->total_bytes, move->blobs, "blobs");
}

static void
tell_damage (NewsMove *move G_GNUC_UNUSED, const GError *error)
{
  news_warn ("%s", error->message);
}

/* The setting stays as it was unless the new place answers. */
static gboolean
set_place (NewsStore *store, const char *place, GError **error)
{
  return (g_str_equal (place, "local") || news_s3_check_url (place, error))
         && probe (store, place, error) && news_store_begin (store, error)
         && news_store_finish (store, news_store_set (store, "blobs", place, error), error);
}

static gboolean
move (NewsCall *call, GError **error)
{
  if (call->n_args > 0 && !set_place (call->store, call->args[0], error))
    return FALSE;
  NewsMove moved = { .progressed = draw_progress, .failed = tell_damage };
  gboolean done = news_blobs_move (call->store, &moved, error);
  news_progress_end ();
  print_amount ("moved", moved.blobs, moved.bytes);
  return done;
}

static gboolean
sweep (NewsCall *call, GError **error)
{
  guint64 removed = 0;
  if (!news_objects_sweep_all (call->store, &removed, error))
    return FALSE;
  news_print ("%-13s %" G_GUINT64_FORMAT " objects\n", "removed", removed);
  return TRUE;
}

static gboolean
adopt (NewsCall *call, GError **error)
{
  return news_owned_prefixes_adopt (call->store, error)
         && news_objects_sweep (call->store, NEWS_S3_PATIENT, error);
}

static const NewsCommand actions[] = {
  { "status", show, "", 0, 0, "Show where blobs are, and what a move would take." },
  { "move", move, "[local | s3://BUCKET/PREFIX]", 0, 1,
    "Make this the setting `blobs`, and move there what is elsewhere. The store\n"
    "stays in use. If it is cut off, run it again." },
  { "sweep", sweep, "", 0, 0,
    "Remove from S3 what this store uploaded and no item uses, as after a power cut." },
  { "adopt", adopt, "", 0, 0,
    "Declare that no original or copy of this store is left. Its objects on S3\n"
    "become its own, and those that it has purged are removed." },
  { NULL },
};

NEWS_COMMAND (blobs, .usage = "status | move [local | s3://BUCKET/PREFIX] | sweep | adopt",
              .description = "Move originals and renditions between disk and S3.",
              .actions = actions);
