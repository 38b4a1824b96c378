#include "blobs/blob-move.h"

#include "base/json.h"
#include "base/thread.h"
#include "blobs/blob-rows.h"
#include "blobs/object-sweep.h"
#include "blobs/owned-prefixes.h"
#include "db/db.h"
#include "db/sweep.h"

#define THREADS 4
#define BATCH_BLOBS 32
#define BATCH_BYTES (16 * 1024 * 1024)

typedef struct
{
  gint64 blob;
  guint64 size;
  guint8 hash[NEWS_HASH_SIZE];
} Misplaced;

typedef struct
{
  const GArray *misplaced;
  GArray *ends; /* guint: 0, and then where each batch ends among those */
  GMutex lock;
  NewsMove *move; /* under the lock */
} Round;

/* As a JSON array. */
static char *
foreign_owned_prefixes (NewsStore *store)
{
  g_autoptr (GPtrArray) owned_prefixes = news_owned_prefixes (store);
  g_autoptr (json_t) foreign = json_array ();
  for (guint i = 0; i < owned_prefixes->len; i++)
    if (!news_owned_prefix_is_own (store, owned_prefixes->pdata[i]))
      json_array_append_new (foreign, json_string (owned_prefixes->pdata[i]));
  return news_json_line (foreign);
}

/* The same choice as staging makes for new parts. */
static GArray *
list_misplaced (NewsStore *store)
{
  static const char *const to_s3 =
      "WITH media AS (SELECT version, blob FROM renditions"
      "   WHERE name = 'full.jpg' OR name GLOB '*.mp3' OR name GLOB '*.flv')"
      " SELECT blob, blobs.size, hash FROM blobs LEFT JOIN objects USING (blob)"
      " WHERE (location != 0 OR blob IN (SELECT blob FROM media UNION"
      "   SELECT original FROM versions JOIN media USING (version)))"
      " AND (url IS NULL OR instr(url, rtrim(?1, '/') || '/') != 1"
      "   OR EXISTS (SELECT 1 FROM json_each(?2) WHERE instr(url, value) = 1))";
  static const char *const to_disk =
      "SELECT blob, blobs.size, hash FROM objects JOIN blobs USING (blob) WHERE ?1 || ?2 NOTNULL";
  const char *place = news_settings_text (news_store_settings (store), "blobs");
  g_autofree char *foreign = foreign_owned_prefixes (store);
  g_autoptr (NewsRows) rows =
      news_db_query (store, news_s3_is_url (place) ? to_s3 : to_disk, place, foreign);
  GArray *list = g_array_new (FALSE, FALSE, sizeof (Misplaced));
  while (news_rows_next (rows))
    {
      Misplaced one = { news_rows_number (rows, 0), news_rows_number (rows, 1) };
      news_rows_hash (rows, 2, one.hash);
      g_array_append_val (list, one);
    }
  return list;
}

static guint64
total_size (const GArray *misplaced)
{
  guint64 bytes = 0;
  for (guint i = 0; i < misplaced->len; i++)
    bytes += g_array_index (misplaced, Misplaced, i).size;
  return bytes;
}

gboolean
news_blobs_count_misplaced (NewsStore *store, guint64 *blobs, guint64 *bytes, GError **error)
{
  g_autoptr (GArray) misplaced = list_misplaced (store);
  *blobs = misplaced->len;
  *bytes = total_size (misplaced);
  return news_db_ok (store, error);
}

/* Returns: (transfer full): a record whose one part is the blob, staged in its new place. */
static NewsRecord *
copy_blob (NewsStore *store, const Misplaced *one, GError **error)
{
  g_autoptr (NewsBlob) blob = news_blob_open (store, one->blob, error);
  if (blob == NULL)
    return NULL;
  g_autoptr (NewsRecord) carrier = news_record_new (NEWS_TYPE_TEXT);
  NewsPart *part = news_record_add_part (carrier, "original", NULL);
  if (!(news_store_uses_s3 (store) ? news_part_upload : news_part_stage_blob) (store, part, blob,
                                                                               error))
    return NULL;
  if (memcmp (part->hash, one->hash, NEWS_HASH_SIZE) == 0)
    return g_steal_pointer (&carrier);
  news_blobs_discard (carrier);
  news_fail (error, NEWS_ERROR_STORAGE, "Its content does not match its SHA-256");
  return NULL;
}

static void
free_carrier (gpointer carrier)
{
  news_blobs_discard (carrier);
  news_record_free (carrier);
}

/* Returns whether the move can go on. Takes @failure. */
static gboolean
weigh_failure (Round *round, NewsStore *store, const Misplaced *one, GError *failure,
               GError **error)
{
  g_autoptr (GError) owned = failure;
  if (news_blob_find (store, one->hash) != one->blob)
    return news_db_ok (store, error); /* purged meanwhile */
  g_autoptr (NewsS3) s3 = news_s3_new (news_store_settings (store), NEWS_S3_PROMPT);
  const char *place = news_settings_text (news_store_settings (store), "blobs");
  if (failure->code != NEWS_ERROR_STORAGE)
    {
      g_propagate_error (error, g_steal_pointer (&owned));
      return FALSE;
    }
  if (news_s3_is_url (place) && !news_s3_probe (s3, place, error))
    return FALSE;

  g_autofree char *hash = news_hash_text (one->hash);
  g_prefix_error (&owned, "The blob %s stays where it is: ", hash);
  NEWS_LOCKED (round);
  round->move->damaged++;
  if (round->move->failed != NULL)
    round->move->failed (round->move, owned);
  return TRUE;
}

static gboolean
commit_batch (Round *round, NewsStore *store, const GPtrArray *carriers, GError **error)
{
  if (!news_store_begin (store, error))
    return FALSE;
  guint64 bytes = 0;
  for (guint i = 0; i < carriers->len; i++)
    {
      const NewsPart *part = news_record_find_part (carriers->pdata[i], "original");
      news_blob_relocate (store, part);
      bytes += part->size;
    }
  if (!news_store_commit (store, error))
    return FALSE;
  NEWS_LOCKED (round);
  round->move->blobs += carriers->len;
  round->move->bytes += bytes;
  if (round->move->progressed != NULL)
    round->move->progressed (round->move);
  return news_blobs_remove_doomed (store, error);
}

static gboolean
move_batch (NewsStore *store, gint64 batch, gint64 end G_GNUC_UNUSED, gpointer data, GError **error)
{
  Round *round = data;
  g_autoptr (GPtrArray) carriers = g_ptr_array_new_with_free_func (free_carrier);
  for (guint i = g_array_index (round->ends, guint, batch - 1);
       i < g_array_index (round->ends, guint, batch); i++)
    {
      const Misplaced *one = &g_array_index (round->misplaced, Misplaced, i);
      GError *failure = NULL;
      NewsRecord *carrier = copy_blob (store, one, &failure);
      if (carrier != NULL)
        g_ptr_array_add (carriers, carrier);
      else if (!weigh_failure (round, store, one, failure, error))
        return FALSE;
    }
  return commit_batch (round, store, carriers, error);
}

static gboolean
run_round (NewsStore *store, const GArray *misplaced, NewsMove *move, GError **error)
{
  g_autoptr (GArray) ends = g_array_new (FALSE, TRUE, sizeof (guint));
  g_array_set_size (ends, 1);
  /* A few blobs are shared among the threads too. */
  guint most = MIN (BATCH_BLOBS, misplaced->len / THREADS + 1);
  for (guint end = 0; end < misplaced->len; g_array_append_val (ends, end))
    {
      guint limit = MIN (end + most, misplaced->len);
      for (guint64 bytes = 0; end < limit && bytes < BATCH_BYTES; end++)
        bytes += g_array_index (misplaced, Misplaced, end).size;
    }
  move->total_bytes = move->bytes + total_size (misplaced);
  Round round = { misplaced, ends, .move = move };
  return news_sweep (
      store, &(NewsSweep){ ends->len - 1, 1, move_batch, &round, .threads = THREADS }, error);
}

gboolean
news_blobs_move (NewsStore *store, NewsMove *move, GError **error)
{
  /* What was being filed when the setting changed lands in the old place, so it looks again. */
  while (move->damaged == 0)
    {
      g_autoptr (GArray) misplaced = list_misplaced (store);
      if (!news_db_ok (store, error))
        return FALSE;
      if (misplaced->len == 0)
        break;
      if (!run_round (store, misplaced, move, error))
        return FALSE;
    }
  if (!news_blobs_remove_doomed (store, error)
      || !news_objects_sweep (store, NEWS_S3_PATIENT, error)
      || !news_owned_prefixes_forget_foreign (store, error))
    return FALSE;
  return move->damaged == 0
         || news_fail (error, NEWS_ERROR_STORAGE,
                       "%" G_GUINT64_FORMAT
                       " blobs could not be read and were not moved; run `newsfs check`",
                       move->damaged);
}
