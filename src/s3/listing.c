/* Listings of objects, versions and unfinished uploads. S3 gives at most 1,000 a page, and may give
 * fewer with more to come, so only IsTruncated says where a listing ends. */

#include "s3/client.h"

typedef enum
{
  OBJECTS,
  UPLOADS,
  VERSIONS,
} Kind;

typedef struct
{
  NewsS3 *s3;
  Kind kind;
  const char *prefix;   /* a URL */
  const char *max_keys; /* nullable */

  NewsS3Document *page; /* NULL before the first */
  guint n_taken;        /* of its records */
  GHashTable *record;   /* the present one, and its URL */
  char *url;
  gboolean has_failed;
} Listing;

static void
clear_listing (Listing *listing)
{
  g_clear_pointer (&listing->page, news_s3_document_free);
  g_free (listing->url);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Listing, clear_listing)

static const char *
field (const Listing *listing, const char *name)
{
  return listing->page != NULL ? g_hash_table_lookup (listing->page->fields, name) : NULL;
}

static gboolean
turn_page (Listing *listing, GError **error)
{
  Kind kind = listing->kind;
  const char *marker = kind == OBJECTS ? "NextContinuationToken" : "NextKeyMarker";
  if (listing->page != NULL && field (listing, marker) == NULL)
    return news_fail (error, NEWS_ERROR_STORAGE, "S3 cut a listing short and gave no %s", marker);
  const char *prefix;
  g_autofree char *bucket = news_s3_split (listing->prefix, &prefix);
  g_autofree char *url = g_strconcat ("s3://", bucket, "/", NULL);
  /* clang-format off */
  const char *query[] = {
    kind == OBJECTS ? "continuation-token" : "key-marker", field (listing, marker),
    "list-type", kind == OBJECTS ? "2" : NULL,
    "max-keys", listing->max_keys,
    "prefix", prefix,
    "upload-id-marker", kind == UPLOADS ? field (listing, "NextUploadIdMarker") : NULL,
    "uploads", kind == UPLOADS ? "" : NULL,
    "version-id-marker", kind == VERSIONS ? field (listing, "NextVersionIdMarker") : NULL,
    "versions", kind == VERSIONS ? "" : NULL,
    NULL,
  };
  /* clang-format on */
  g_autoptr (NewsResponse) answer =
      news_s3_request (listing->s3, &(NewsS3Request){ "GET", url, query }, error);
  g_clear_pointer (&listing->page, news_s3_document_free);
  listing->page = answer != NULL ? news_s3_document_parse (answer->body, error) : NULL;
  listing->n_taken = 0;
  return listing->page != NULL
         && (g_str_has_prefix (listing->page->root, "List")
             || news_fail (error, NEWS_ERROR_DENIED, NEWS_NOT_S3));
}

/* Passes over any key that was not asked for, since what is listed may be removed. */
static gboolean
next_record (Listing *listing, GError **error)
{
  const char *prefix;
  g_autofree char *bucket = news_s3_split (listing->prefix, &prefix);
  while (!listing->has_failed)
    if (listing->page != NULL && listing->n_taken < listing->page->records->len)
      {
        listing->record = listing->page->records->pdata[listing->n_taken++];
        const char *key = g_hash_table_lookup (listing->record, "Key");
        if (key == NULL || !g_str_has_prefix (key, prefix))
          continue;
        g_free (listing->url);
        listing->url = g_strconcat ("s3://", bucket, "/", key, NULL);
        return TRUE;
      }
    else if (listing->page == NULL || g_strcmp0 (field (listing, "IsTruncated"), "true") == 0)
      listing->has_failed = !turn_page (listing, error);
    else
      break;
  return FALSE;
}

gboolean
news_s3_probe (NewsS3 *s3, const char *prefix, GError **error)
{
  g_auto (Listing) listing = { s3, OBJECTS, prefix, "1" };
  return turn_page (&listing, error);
}

gboolean
news_s3_list (NewsS3 *s3, const char *prefix, NewsS3Visit visit, gpointer data, GError **error)
{
  g_auto (Listing) listing = { s3, OBJECTS, prefix };
  while (next_record (&listing, error))
    {
      const char *size = g_hash_table_lookup (listing.record, "Size");
      if (!visit (listing.url, g_ascii_strtoull (size ?: "0", NULL, 10), data, error))
        return FALSE;
    }
  return !listing.has_failed;
}

/* Unfinished uploads and versions are removed alike, under other names. */
static gboolean
remove_remnants (NewsS3 *s3, Kind kind, const char *prefix, NewsS3Spare spare, gpointer data,
                 GError **error)
{
  g_auto (Listing) listing = { s3, kind, prefix };
  while (next_record (&listing, error))
    {
      const char *id =
          g_hash_table_lookup (listing.record, kind == UPLOADS ? "UploadId" : "VersionId");
      const char *query[] = { kind == UPLOADS ? "uploadId" : "versionId", id, NULL };
      if (id != NULL && (spare == NULL || !spare (listing.url, data))
          && !news_s3_delete (s3, listing.url, query, NULL, error))
        return FALSE;
    }
  return !listing.has_failed;
}

static gboolean
is_another (const char *url, gpointer wanted)
{
  return !g_str_equal (url, wanted);
}

/* A bucket's policy or lock may keep versions on purpose, and each new try would add a marker. */
gboolean
news_s3_erase (NewsS3 *s3, const char *url, GError **error)
{
  gboolean left_marker = FALSE;
  g_autoptr (GError) failure = NULL;
  if (!news_s3_delete (s3, url, NULL, &left_marker, error))
    return FALSE;
  if (!left_marker || remove_remnants (s3, VERSIONS, url, is_another, (gpointer) url, &failure))
    return TRUE;
  if (failure->code != NEWS_ERROR_DENIED)
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }
  g_printerr ("newsfs: The bucket keeps old versions of %s: %s\n", url, failure->message);
  return TRUE;
}

gboolean
news_s3_remove_all (NewsS3 *s3, const char *prefix, NewsS3Spare spare, gpointer data,
                    guint64 *removed, GError **error)
{
  g_auto (Listing) listing = { s3, OBJECTS, prefix };
  while (next_record (&listing, error))
    {
      if (spare != NULL && spare (listing.url, data))
        continue;
      if (removed != NULL)
        (*removed)++;
      if (!news_s3_erase (s3, listing.url, error))
        return FALSE;
    }
  return !listing.has_failed && remove_remnants (s3, UPLOADS, prefix, spare, data, error);
}
