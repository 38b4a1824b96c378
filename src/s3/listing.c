/* Listings of objects and of unfinished uploads. S3 gives at most 1,000 a page, and may give fewer
 * with more to come, so only IsTruncated says where a listing ends. */

#include "s3/client.h"

typedef struct
{
  NewsS3 *s3;
  char *bucket_url;
  const char *prefix;
  NewsS3Document *page; /* NULL before the first */
} Listing;

static void
clear_listing (Listing *listing)
{
  g_free (listing->bucket_url);
  g_clear_pointer (&listing->page, news_s3_document_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Listing, clear_listing)

static Listing
begin_listing (NewsS3 *s3, const char *prefix)
{
  const char *key;
  g_autofree char *bucket = news_s3_split (prefix, &key);
  return (Listing){ s3, g_strconcat ("s3://", bucket, "/", NULL), key };
}

static const char *
field (const Listing *listing, const char *name)
{
  return listing->page != NULL ? g_hash_table_lookup (listing->page->fields, name) : NULL;
}

static gboolean
has_more (const Listing *listing)
{
  return listing->page == NULL || g_strcmp0 (field (listing, "IsTruncated"), "true") == 0;
}

/* @marker is the field by which @query goes on from the last page. */
static gboolean
turn_page (Listing *listing, const char *const *query, const char *marker, const char *record_name,
           GError **error)
{
  if (listing->page != NULL && field (listing, marker) == NULL)
    return news_fail (error, NEWS_ERROR_STORAGE, "S3 cut a listing short and gave no %s", marker);
  g_autoptr (GBytes) answer =
      news_s3_request (listing->s3, &(NewsS3Request){ "GET", listing->bucket_url, query }, error);
  g_clear_pointer (&listing->page, news_s3_document_free);
  if (answer != NULL)
    listing->page = news_s3_document_parse (answer, record_name, error);
  return listing->page != NULL;
}

static gboolean
next_objects (Listing *listing, const char *max_keys, GError **error)
{
  const char *query[] = {
    "continuation-token",
    field (listing, "NextContinuationToken"),
    "list-type",
    "2",
    "max-keys",
    max_keys,
    "prefix",
    listing->prefix,
    NULL,
  };
  return turn_page (listing, query, "NextContinuationToken", "Contents", error);
}

static gboolean
next_uploads (Listing *listing, GError **error)
{
  const char *query[] = {
    "key-marker",
    field (listing, "NextKeyMarker"),
    "prefix",
    listing->prefix,
    "upload-id-marker",
    field (listing, "NextUploadIdMarker"),
    "uploads",
    "",
    NULL,
  };
  return turn_page (listing, query, "NextKeyMarker", "Upload", error);
}

/* NULL for a key that was not asked for, since what is listed may be removed. */
static char *
url_of_record (const Listing *listing, GHashTable *record)
{
  const char *key = g_hash_table_lookup (record, "Key");
  return key != NULL && g_str_has_prefix (key, listing->prefix)
             ? g_strconcat (listing->bucket_url, key, NULL)
             : NULL;
}

gboolean
news_s3_probe (NewsS3 *s3, const char *prefix, GError **error)
{
  g_auto (Listing) listing = begin_listing (s3, prefix);
  return next_objects (&listing, "1", error);
}

gboolean
news_s3_list (NewsS3 *s3, const char *prefix, NewsS3Visit visit, gpointer data, GError **error)
{
  g_auto (Listing) listing = begin_listing (s3, prefix);
  while (has_more (&listing))
    {
      if (!next_objects (&listing, NULL, error))
        return FALSE;
      for (guint i = 0; i < listing.page->records->len; i++)
        {
          GHashTable *record = listing.page->records->pdata[i];
          g_autofree char *url = url_of_record (&listing, record);
          const char *size = g_hash_table_lookup (record, "Size");
          if (url != NULL && !visit (url, g_ascii_strtoull (size ?: "0", NULL, 10), data, error))
            return FALSE;
        }
    }
  return TRUE;
}

typedef struct
{
  NewsS3 *s3;
  NewsS3Spare spare;
  gpointer data;
  guint64 removed;
} Removal;

static gboolean
is_spared (const Removal *removal, const char *url)
{
  return url == NULL || (removal->spare != NULL && removal->spare (url, removal->data));
}

static gboolean
remove_object (const char *url, guint64 size G_GNUC_UNUSED, gpointer data, GError **error)
{
  Removal *removal = data;
  if (is_spared (removal, url))
    return TRUE;
  removal->removed++;
  return news_s3_remove (removal->s3, url, error);
}

static gboolean
abort_uploads (const Removal *removal, const char *prefix, GError **error)
{
  g_auto (Listing) listing = begin_listing (removal->s3, prefix);
  while (has_more (&listing))
    {
      if (!next_uploads (&listing, error))
        return FALSE;
      for (guint i = 0; i < listing.page->records->len; i++)
        {
          GHashTable *record = listing.page->records->pdata[i];
          g_autofree char *url = url_of_record (&listing, record);
          const char *id = g_hash_table_lookup (record, "UploadId");
          if (id != NULL && !is_spared (removal, url)
              && !news_s3_abort_upload (removal->s3, url, id, error))
            return FALSE;
        }
    }
  return TRUE;
}

gboolean
news_s3_remove_all (NewsS3 *s3, const char *prefix, NewsS3Spare spare, gpointer data,
                    guint64 *removed, GError **error)
{
  Removal removal = { s3, spare, data };
  gboolean done = news_s3_list (s3, prefix, remove_object, &removal, error)
                  && abort_uploads (&removal, prefix, error);
  if (removed != NULL)
    *removed += removal.removed;
  return done;
}
