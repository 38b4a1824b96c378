#include "ingest/upkeep/passes.h"

#include "base/tokens.h"
#include "blobs/blobs.h"
#include "catalogue/enclosures.h"
#include "db/db.h"
#include "ingest/compare/likeness.h"
#include "ingest/filing/filer-private.h"
#include "ingest/pipeline/pipeline.h"
#include "ingest/read/feed/entry.h"
#include "ingest/read/json/dialects.h"
#include "ingest/read/json/syntax.h"
#include "ingest/read/wire/ninjs.h"
#include "ingest/read/wire/wire.h"
#include "query/query.h"

#define MAX_ORIGINAL_SIZE (64 << 20)
#define ARTICLES_COMPARED 32
#define PASSAGES 4
#define PASSAGE_TOKENS 8

/* A version whose record changes. */
typedef struct
{
  gint64 version;
  NewsRecord *record;
  GBytes *original;
  GBytes *harmless; /* nullable; the original without a downloader's secrets */
  GPtrArray *fresh; /* NewsRecord, as the original reads today */
  GError *outage;
} Rereading;

static void
rereading_free (gpointer data)
{
  Rereading *rereading = data;
  news_record_free (rereading->record);
  g_bytes_unref (rereading->original);
  g_bytes_unref (rereading->harmless);
  g_ptr_array_unref (rereading->fresh);
  g_clear_error (&rereading->outage);
  g_free (rereading);
}

static void
on_record (gpointer data, NewsRecord *record, const NewsReceipt *receipt G_GNUC_UNUSED)
{
  g_autoptr (GString) packed = g_string_new (NULL);
  news_record_pack (record, NEWS_PACK_RECORD, packed);
  NewsRecord *copy = news_record_unpack (packed->str, packed->len, NULL);
  if (copy != NULL)
    g_ptr_array_add (((Rereading *) data)->fresh, copy);
}

static void
on_done (gpointer data, const NewsResult *result)
{
  if (result->error != NULL && result->is_transient)
    ((Rereading *) data)->outage = g_error_copy (result->error);
}

static GBytes *
without_secrets (GBytes *original)
{
  gsize size;
  const char *text = g_bytes_get_data (original, &size);
  g_autoptr (json_t) object = size > 0 && news_json_may_describe_download (text, size)
                                  ? news_json_load ((JsonSpan){ text, text + size }, NULL)
                                  : NULL;
  return news_json_without_secrets (object);
}

/* Returns whether the version needs writing again. */
static gboolean
reread (NewsStore *store, NewsPipeline *pipeline, Rereading *rereading)
{
  static const NewsCallbacks callbacks = { .record = on_record, .done = on_done };
  NewsRecord *record = rereading->record;
  gboolean is_wire = news_record_is_wire (record);
  if (is_wire || g_strcmp0 (record->format, "json") == 0)
    rereading->original = news_original_read (store, rereading->version, MAX_ORIGINAL_SIZE);
  /* One that is damaged is left for `check` to report. */
  if (rereading->original != NULL && g_bytes_get_size (rereading->original) == MAX_ORIGINAL_SIZE)
    g_clear_pointer (&rereading->original, g_bytes_unref);
  if (rereading->original != NULL && is_wire)
    news_pipeline_submit (pipeline, &(NewsSubmission){ .bytes = rereading->original,
                                                       .name = record->name ?: "original",
                                                       .format = record->format,
                                                       .accept_incomplete = TRUE,
                                                       .callbacks = &callbacks,
                                                       .data = rereading });
  if (is_wire)
    return TRUE;
  if (rereading->original != NULL
      && (rereading->harmless = without_secrets (rereading->original)) != NULL)
    return TRUE;
  /* Sparse or imported ninjs was taken for a plain row. */
  NewsRecord *ninjs = rereading->original != NULL
                          ? news_ninjs_read_row (rereading->original, news_store_settings (store))
                          : NULL;
  if (ninjs != NULL)
    g_ptr_array_add (rereading->fresh, ninjs);
  return ninjs != NULL || news_record_is_feed_entry (record)
         || g_strcmp0 (news_record_scope (record), "") == 0;
}

static guint
count_groups (const NewsRecord *record)
{
  return record->groups != NULL ? record->groups->len : 0;
}

static void
take_state (NewsRecord *record, const NewsRecord *fresh)
{
  /* An association's original lacks its parent, to which its record has a link. */
  gboolean is_part =
      g_str_equal (record->format, "ninjs") && count_groups (record) > count_groups (fresh);
  gint64 embargo = record->embargo;
  news_wire_copy_state (record, fresh);
  if (!is_part)
    return;
  if (record->form == NEWS_FORM_ALONE)
    record->form = NEWS_FORM_ASSOCIATION;
  if (record->embargo == 0 && embargo != 0)
    record->embargo_kind = NEWS_EMBARGO_INHERITED;
  record->embargo = MAX (record->embargo, embargo);
}

/* A NITF document can hold a notice about another besides its own article. */
static gboolean
file_notice (NewsFiler *filer, const Rereading *rereading, NewsRecord *notice, GError **error)
{
  notice->original = g_bytes_ref (rereading->original);
  news_analyse (filer->analyser, notice);
  return news_blobs_stage (filer->store, notice, error)
         && news_filer_file (filer, notice, &(NewsFiling){ 0 }, &(NewsReceipt){ 0 }, error);
}

static gboolean
rewrite (NewsFiler *filer, const Rereading *rereading, GError **error)
{
  NewsRecord *record = rereading->record;
  GPtrArray *fresh = rereading->fresh;
  guint own = fresh->len > 1 && g_strcmp0 (((NewsRecord *) fresh->pdata[1])->id, record->id) == 0;
  if (fresh->len > 0)
    take_state (record, fresh->pdata[own]);
  else if (news_record_is_wire (record) && record->revision == news_date_to_unix (&record->date))
    {
      record->revision = 0;
      record->revised = record->date;
    }
  if (news_record_is_feed_entry (record) && record->issuer == NULL)
    record->issuer = news_entry_host (record->url);
  if (rereading->harmless != NULL)
    news_original_set (filer->store, rereading->version, rereading->harmless);
  news_version_rewrite (filer->store, rereading->version, record);
  news_version_set_id (filer->store, rereading->version, record);
  return fresh->len != 2 || own == 1 || !g_str_equal (record->format, "nitf")
         || file_notice (filer, rereading, fresh->pdata[1], error);
}

static gboolean
reread_items (NewsStore *store, const GArray *items, GPtrArray *rereadings, GError **error)
{
  g_autoptr (NewsPipeline) pipeline =
      news_pipeline_new (news_store_dir (store), NEWS_PIPELINE_DESCRIBE, error);
  for (guint i = 0; pipeline != NULL && i < items->len; i++)
    {
      g_autoptr (GArray) versions =
          news_item_versions (store, g_array_index (items, gint64, i), error);
      if (versions == NULL)
        return FALSE;
      for (guint j = 0; j < versions->len; j++)
        {
          Rereading *rereading = g_new0 (Rereading, 1);
          rereading->version = g_array_index (versions, gint64, j);
          rereading->record = news_version_load (store, rereading->version, NULL);
          rereading->fresh = g_ptr_array_new_with_free_func ((GDestroyNotify) news_record_free);
          if (rereading->record != NULL && reread (store, pipeline, rereading))
            g_ptr_array_add (rereadings, rereading);
          else
            rereading_free (rereading);
        }
    }
  if (pipeline != NULL)
    news_pipeline_finish (pipeline);
  for (guint i = 0; i < rereadings->len; i++)
    {
      const GError *outage = ((Rereading *) rereadings->pdata[i])->outage;
      if (outage != NULL)
        return news_fail (error, outage->code, "%s", outage->message);
    }
  return pipeline != NULL;
}

gboolean
news_upgrade_versions (NewsStore *store, gint64 first, gint64 end, GError **error)
{
  g_autoptr (GArray) items = news_items_between (store, first, end);
  g_autoptr (GPtrArray) rereadings = g_ptr_array_new_with_free_func (rereading_free);
  g_autofree char *scratch = news_blobs_scratch_dir (store, error);
  if (scratch == NULL || !reread_items (store, items, rereadings, error))
    return FALSE;
  g_autoptr (NewsFiler) filer = news_filer_new (store);
  if (!news_filer_begin (filer, error))
    return FALSE;
  /* Where a load went back to an earlier row, only the version shown tells of it. */
  g_autoptr (NewsSet) loaded =
      news_db_set (store,
                   "SELECT version FROM items WHERE item >= ?1 AND item < ?2 AND copies > 0"
                   " AND EXISTS (SELECT 1 FROM loaded_rows WHERE version = items.version)",
                   first, end);
  NEWS_SET_EACH (each, loaded)
    news_version_restate (store, each.current_value);
  gboolean ok = TRUE;
  for (guint i = 0; ok && i < rereadings->len; i++)
    ok = rewrite (filer, rereadings->pdata[i], error);
  return news_filer_finish (filer, ok, error);
}

/* Identities */

static gboolean
deny_each_other (const NewsRecord *a, const NewsRecord *b)
{
  g_autoptr (NewsLikenessText) text = news_likeness_text_new (a);
  g_autoptr (NewsLikenessText) other = news_likeness_text_new (b);
  return !news_is_notice (a) && !news_is_notice (b) && news_likeness_is_denied (text, other);
}

/* The article among @lasts, each one's last version, that @record belongs to; else their number. */
static guint
article_of (const GPtrArray *lasts, const NewsRecord *record)
{
  guint fallback = 0, denials = 0, compared = MIN (lasts->len, ARTICLES_COMPARED);
  for (guint i = lasts->len - compared; i < lasts->len; i++)
    {
      const NewsRecord *last = lasts->pdata[i];
      gboolean has_its_id =
          record->id != NULL && g_strcmp0 (record->id, last->id) == 0
          && (news_record_is_feed_entry (record) || news_have_one_id (record, last));
      gboolean is_apart =
          has_its_id ? news_is_another_article (record, last) : deny_each_other (record, last);
      if (!is_apart && (has_its_id || !news_texts_are_unlike (record, last)))
        return i;
      denials += is_apart;
      fallback = is_apart ? fallback : i;
    }
  return denials == compared ? lasts->len : fallback;
}

static gboolean
separate_articles (NewsFiler *filer, gint64 item, const GArray *versions, const GPtrArray *records,
                   GError **error)
{
  g_autoptr (GPtrArray) lasts = g_ptr_array_new ();
  g_autoptr (GHashTable) by_id = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) groups =
      g_ptr_array_new_with_free_func ((GDestroyNotify) roaring_bitmap_free);
  for (guint i = 0; i < records->len; i++)
    {
      NewsRecord *record = records->pdata[i];
      /* Only a feed's id is doubted. */
      const char *scope = news_record_is_feed_entry (record) ? NULL : news_record_scope (record);
      char *id = scope != NULL ? g_strconcat (scope, "\n", record->id, NULL) : NULL;
      gpointer known;
      guint article = id != NULL && g_hash_table_lookup_extended (by_id, id, NULL, &known)
                          ? GPOINTER_TO_UINT (known)
                          : article_of (lasts, record);
      if (id != NULL)
        g_hash_table_insert (by_id, id, GUINT_TO_POINTER (article));
      if (article == lasts->len)
        {
          g_ptr_array_add (lasts, record);
          g_ptr_array_add (groups, roaring_bitmap_create ());
        }
      if (g_strcmp0 (record->id, ((NewsRecord *) lasts->pdata[article])->id) == 0)
        lasts->pdata[article] = record;
      roaring_bitmap_add (groups->pdata[article], g_array_index (versions, gint64, i));
    }
  return groups->len < 2 || news_item_split (filer, item, groups, NULL, error);
}

/* Format 1 missed a wire's id that came with no source, and a feed's that came under a new title.
 * Other versions of one id in two items were separated on purpose. */
static gboolean
join_article (NewsFiler *filer, gint64 version, const NewsRecord *record, GError **error)
{
  NewsStore *store = filer->store;
  gboolean is_wire = news_record_is_wire (record);
  if (news_record_scope (record) == NULL || !(is_wire || news_record_is_feed_entry (record)))
    return TRUE;
  g_autoptr (GArray) others = news_versions_with_id (store, news_record_scope (record), record->id);
  gint64 item = news_version_item (store, version);
  for (guint i = 0; i < others->len; i++)
    {
      gint64 other = g_array_index (others, gint64, i), its_item = news_version_item (store, other);
      g_autoptr (NewsRecord) stored =
          its_item != item ? news_version_load (store, other, NULL) : NULL;
      if (stored != NULL && !news_is_another_article (record, stored)
          && (is_wire || g_strcmp0 (record->source, stored->source) != 0)
          && !news_items_join (filer, &item, its_item, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
identify_item (NewsFiler *filer, gint64 item, GError **error)
{
  g_autoptr (GArray) versions = news_item_versions (filer->store, item, error);
  if (versions == NULL)
    return FALSE;
  g_autoptr (GPtrArray) records = news_versions_load (filer->store, versions, NULL);
  if (records == NULL)
    return TRUE;
  for (guint i = 0; i < records->len; i++)
    for (guint j = i + 1; j < MIN (records->len, i + ARTICLES_COMPARED); j++)
      if (news_have_one_id (records->pdata[i], records->pdata[j]))
        {
          news_note_revised (filer->store, g_array_index (versions, gint64, i), records->pdata[i]);
          news_note_revised (filer->store, g_array_index (versions, gint64, j), records->pdata[j]);
          break;
        }
  gboolean ok = separate_articles (filer, item, versions, records, error);
  for (guint i = 0; ok && i < records->len; i++)
    ok = join_article (filer, g_array_index (versions, gint64, i), records->pdata[i], error);
  return ok;
}

gboolean
news_upgrade_identities (NewsStore *store, gint64 first, gint64 end, GError **error)
{
  g_autoptr (NewsFiler) filer = news_filer_new (store);
  gboolean ok = news_filer_begin (filer, error);
  for (gint64 item = first; ok && item < end; item++)
    ok = identify_item (filer, item, error);
  return news_filer_finish (filer, ok, error);
}

/* Reprints */

/* A query for texts that have any of a few short passages from the first half of @body. */
static NewsQuery *
passages_of (const char *body)
{
  g_autoptr (GArray) tokens = news_tokens (body);
  g_autoptr (GString) query = g_string_new (NULL);
  guint last_start = (tokens->len - MIN (tokens->len, PASSAGE_TOKENS)) / 2;
  for (guint i = 0; i < PASSAGES && tokens->len >= PASSAGE_TOKENS; i++)
    {
      const NewsToken *first = &g_array_index (tokens, NewsToken, last_start * i / (PASSAGES - 1));
      g_string_append (query, i > 0 ? " OR \"" : "\"");
      for (const NewsToken *token = first; token < first + PASSAGE_TOKENS; token++)
        g_string_append_printf (query, "%s%.*s", token->joined ? "" : " ",
                                (int) (token->end - token->start), body + token->start);
      g_string_append_c (query, '"');
    }
  return query->len > 0 ? news_query_parse (query->str, NULL) : NULL;
}

static gboolean
join_reprints (NewsFiler *filer, gint64 version, GError **error)
{
  NewsStore *store = filer->store;
  g_autoptr (NewsRecord) record = news_version_load (store, version, NULL);
  if (record == NULL || record->type != NEWS_TYPE_TEXT || news_is_notice (record)
      || news_record_is_upload (record))
    return TRUE;
  g_autoptr (NewsQuery) query = passages_of (record->body);
  if (query == NULL)
    return TRUE;
  g_autoptr (NewsSet) others = news_query_items (store, query, NULL, error);
  if (others == NULL)
    return FALSE;
  g_autoptr (NewsLikenessText) text = news_likeness_text_new (record);
  float threshold = news_settings_number (news_store_settings (store), "threshold.n");
  gint64 item = news_version_item (store, version);
  NEWS_SET_EACH (each, others)
    {
      g_autoptr (NewsRecord) other = news_item_load_record (store, each.current_value, NULL);
      g_autoptr (NewsLikenessText) its = other != NULL ? news_likeness_text_new (other) : NULL;
      if (its != NULL && each.current_value != item && other->type == NEWS_TYPE_TEXT
          && news_likeness (text, its, threshold).kind == NEWS_LIKENESS_COPY
          && !news_items_join (filer, &item, each.current_value, error))
        return FALSE;
    }
  return TRUE;
}

gboolean
news_upgrade_reprints (NewsStore *store, NewsProgressFunc progress G_GNUC_UNUSED, GError **error)
{
  g_autoptr (NewsFiler) filer = news_filer_new (store);
  gboolean ok = news_filer_begin (filer, error);
  g_autoptr (GArray) held = news_db_numbers (
      store,
      "SELECT version FROM versions WHERE item IN (SELECT item FROM holds WHERE state IN (?1, ?2))",
      NEWS_STATE_WITHDRAWN, NEWS_STATE_EMBARGOED);
  for (guint i = 0; ok && i < held->len; i++)
    ok = join_reprints (filer, g_array_index (held, gint64, i), error);
  return news_filer_finish (filer, ok, error);
}

/* Ids */

#define IS_DECIMAL(column) "(" column " GLOB '[0-9]*.0' AND " column " NOT GLOB '*[^0-9]*.0')"

gboolean
news_upgrade_decimal_ids (NewsStore *store, GError **error)
{
  g_autoptr (GArray) versions = news_db_numbers (
      store, "SELECT version FROM versions WHERE scope IS NOT NULL AND " IS_DECIMAL ("ref"));
  for (guint i = 0; i < versions->len; i++)
    {
      gint64 version = g_array_index (versions, gint64, i);
      g_autoptr (NewsRecord) record = news_version_load (store, version, NULL);
      if (record == NULL || !news_is_among (record->format ?: "", "csv tsv"))
        continue;
      news_text_replace (
          &record->id,
          news_db_text (store,
                        "SELECT substr(ref, 1, length(ref) - 2) FROM versions WHERE version = ?1",
                        version));
      news_version_rewrite (store, version, record);
      news_version_set_id (store, version, record);
    }
  /* Also the keys of purged rows, which keep those from coming back. */
  news_db_run (
      store,
      "UPDATE OR IGNORE loaded_rows AS l SET key = substr(key, 1, length(key) - 2)"
      " WHERE " IS_DECIMAL (
          "key") " AND NOT EXISTS"
                 " (SELECT 1 FROM versions v WHERE v.version = l.version AND v.ref = l.key)");
  return news_db_ok (store, error);
}
