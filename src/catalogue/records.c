#include "catalogue/records.h"

#include "blobs/blobs.h"
#include "catalogue/enclosures.h"
#include "db/compress.h"

/* Stands before a frame that needs the original. No frame begins with it. */
#define NEEDS_ORIGINAL 'o'

/* Reading a record must not take much longer for the markup around its text. */
#define MAX_ORIGINAL_RATIO 8

static GBytes *
compress_against (const GString *packed, GBytes *original)
{
  if (g_bytes_get_size (original) > packed->len * MAX_ORIGINAL_RATIO)
    return NULL;
  g_autoptr (GBytes) frame = news_compress_against (packed->str, packed->len, original);
  gsize size = g_bytes_get_size (frame);
  /* An original in another encoding, or a compressed one, has little in common with its text. */
  if (size > 128 + packed->len / 3)
    return NULL;
  char *stored = g_malloc (size + 1);
  stored[0] = NEEDS_ORIGINAL;
  memcpy (stored + 1, g_bytes_get_data (frame, NULL), size);
  return g_bytes_new_take (stored, size + 1);
}

GBytes *
news_record_encode (NewsStore *store, const NewsRecord *record, gint64 version, GBytes *original)
{
  g_autoptr (GString) packed = g_string_sized_new (8192);
  news_record_pack (record, NEWS_PACK_RECORD, packed);
  g_autoptr (GBytes) base = NULL;
  if (version != 0 && record->type == NEWS_TYPE_TEXT)
    base = original != NULL ? g_bytes_ref (original) : news_original_in_row (store, version);
  GBytes *stored = base != NULL ? compress_against (packed, base) : NULL;
  return stored ?: news_compress (packed->str, packed->len);
}

GBytes *
news_record_decode (NewsStore *store, NewsRows *rows, gint64 version, GError **error)
{
  gsize size;
  const char *stored = news_rows_blob (rows, 0, &size);
  if (size == 0 || stored[0] != NEEDS_ORIGINAL)
    return news_decompress (stored, size, error);
  /* An original leaves its row for S3 if a picture or a clip turns out to have the same bytes. */
  g_autoptr (GBytes) original =
      news_original_in_row (store, version) ?: news_original_read (store, version, G_MAXSIZE);
  return news_db_ok (store, error) ? news_decompress_against (stored + 1, size - 1, original, error)
                                   : NULL;
}

gboolean
news_version_is_recorded_as (NewsStore *store, gint64 version, const NewsRecord *record)
{
  g_autoptr (NewsRows) rows =
      news_db_query (store, "SELECT record FROM records WHERE version = ?1", version);
  if (!news_rows_next (rows))
    return FALSE;
  g_autoptr (GBytes) stored = news_record_decode (store, rows, version, NULL);
  GString *packed = g_string_sized_new (8192);
  news_record_pack (record, NEWS_PACK_RECORD, packed);
  g_autoptr (GBytes) wanted = g_string_free_to_bytes (packed);
  return stored != NULL && g_bytes_equal (stored, wanted);
}
