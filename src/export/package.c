#include "export/package.h"

#include "base/files.h"
#include "blobs/copy.h"
#include "render/digest.h"
#include "render/naming.h"
#include "render/table.h"

#include <stdio.h>

#define THUMBNAILS "thumbnails"

typedef struct
{
  NewsStore *store;
  const char *dir;
  const char *title;
  GPtrArray *queries;    /* the one query */
  const NewsSet *within; /* nullable */
  NewsPackageTaker take; /* if there is one, no file stays in @dir */
  gpointer data;
} Package;

/* A clip is an MP4, since few programs play FLV. */
static char *
name_of (const NewsItem *item, gpointer store)
{
  NewsType type = item->entry.type;
  return news_item_file_name_as (store, &item->entry,
                                 type == NEWS_TYPE_VIDEO ? "mp4" : news_type_extension (type));
}

static char *
link_to (const NewsItem *item, const char *part, gpointer store)
{
  return g_strcmp0 (part, "thumbnail.jpg") == 0
             ? g_strconcat (THUMBNAILS "/", item->id.text, ".jpg", NULL)
             : name_of (item, store);
}

/* Takes @content, which is NULL after an error. */
static gboolean
write_file (const Package *package, const char *name, GBytes *content, GError **error)
{
  g_autoptr (GBytes) taken = content;
  if (taken == NULL)
    return FALSE;
  if (package->take != NULL)
    return package->take (name, taken, package->data, error);
  g_autofree char *path = g_build_filename (package->dir, name, NULL);
  return g_file_set_contents_full (path, g_bytes_get_data (taken, NULL),
                                   (gssize) g_bytes_get_size (taken), G_FILE_SET_CONTENTS_NONE,
                                   0666, error);
}

static gboolean
copy_part (const Package *package, const NewsItem *item, const char *part, const char *name,
           GError **error)
{
  g_autofree char *path = g_build_filename (package->dir, name, NULL);
  g_autoptr (NewsBlob) blob = news_part_open (package->store, item->entry.version, part, error);
  if (blob == NULL
      || !(g_str_has_suffix (part, ".flv") ? news_blob_save_as_mp4 : news_blob_save) (blob, path,
                                                                                      error))
    return FALSE;
  if (package->take == NULL)
    return TRUE;
  g_autoptr (GMappedFile) file = g_mapped_file_new (path, FALSE, error);
  remove (path);
  return file != NULL && write_file (package, name, g_mapped_file_get_bytes (file), error);
}

/* A picture's caption and a clip's subtitles lie beside it, under the same name. */
static gboolean
write_item (const Package *package, gint64 number, GError **error)
{
  NewsStore *store = package->store;
  g_autoptr (NewsItem) item = news_item_load (store, number, error);
  if (item == NULL)
    return FALSE;
  NewsType type = item->entry.type;
  g_autofree char *text = news_record_text (item->record);
  g_autofree char *text_name = news_item_file_name_as (store, &item->entry, "txt");
  if ((type == NEWS_TYPE_TEXT || item->record->body != NULL)
      && !write_file (package, text_name, g_bytes_new_static (text, strlen (text)), error))
    return FALSE;
  if (type == NEWS_TYPE_TEXT)
    return TRUE;

  g_autofree char *name = name_of (item, store);
  if (!copy_part (package, item, news_best_part (type), name, error))
    return FALSE;
  if (type == NEWS_TYPE_AUDIO)
    return TRUE;
  g_autofree char *folder = g_build_filename (package->dir, THUMBNAILS, NULL);
  g_autofree char *thumbnail = link_to (item, "thumbnail.jpg", store);
  return (g_mkdir_with_parents (folder, 0777) == 0
          || news_fail_errno (error, "Cannot make %s", folder))
         && copy_part (package, item, "thumbnail.jpg", thumbnail, error);
}

static char *
page_name (guint page)
{
  return page == 0 ? g_strdup ("index.html") : g_strdup_printf ("index-%u.html", page + 1);
}

/* As many pages as it takes, since one that lists everything could not be opened. */
static gboolean
write_pages (const Package *package, const GArray *items, GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  while (names->len == 0 || names->len * NEWS_DIGEST_LIMIT < items->len)
    g_ptr_array_add (names, page_name (names->len));
  for (guint page = 0; page < names->len; page++)
    {
      g_autoptr (NewsSet) listed = roaring_bitmap_create ();
      for (guint i = page * NEWS_DIGEST_LIMIT; i < MIN (items->len, (page + 1) * NEWS_DIGEST_LIMIT);
           i++)
        roaring_bitmap_add (listed, g_array_index (items, gint64, i));
      NewsDigestOptions options = {
        NEWS_DIGEST_HTML, package->title, link_to, package->store, .queries = package->queries,
        .pages = names,   .page = page
      };
      if (!write_file (package, names->pdata[page],
                       news_digest (package->store, listed, &options, error), error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
write_table (const Package *package, const GArray *items, const NewsQuery *query, GError **error)
{
  NewsColumnChoice choice = { .with_body = TRUE,
                              .query = *package->title != '\0' ? query : NULL,
                              .locate = name_of,
                              .locate_data = package->store };
  g_autoptr (NewsItemTable) table =
      news_item_table_new (package->store, items, &choice, TRUE, error);
  return table != NULL
         && write_file (package, news_digest_name (NEWS_DIGEST_TABLE),
                        news_item_table_csv (table, error), error);
}

static gboolean
write_playlist (const Package *package, GArray *items, GError **error)
{
  g_autoptr (NewsSet) all = news_set_take_numbers (g_array_ref (items));
  g_autoptr (NewsSet) played = news_items_matching (package->store, "type:audio,video", all, error);
  if (played == NULL || roaring_bitmap_is_empty (played))
    return played != NULL;
  NewsDigestOptions options = { NEWS_DIGEST_PLAYLIST, package->title, link_to, package->store };
  return write_file (package, news_digest_name (options.kind),
                     news_digest (package->store, played, &options, error), error);
}

static gboolean
fill (const Package *package, guint64 *count, GError **error)
{
  const NewsQuery *query = ((const NewsNamedQuery *) package->queries->pdata[0])->query;
  g_autoptr (GArray) items =
      news_query_page (package->store, query, package->within, NEWS_ORDER_NEWEST, 0, error);
  if (items == NULL)
    return FALSE;
  for (*count = 0; *count < items->len; ++*count)
    if (!write_item (package, g_array_index (items, gint64, *count), error))
      return FALSE;
  return write_pages (package, items, error) && write_playlist (package, items, error)
         && write_table (package, items, query, error);
}

static gboolean
is_free (const char *dir)
{
  g_autoptr (GDir) listing = g_dir_open (dir, 0, NULL);
  return listing != NULL ? g_dir_read_name (listing) == NULL
                         : !g_file_test (dir, G_FILE_TEST_EXISTS);
}

gboolean
news_package_write (NewsStore *store, const char *dir, const char *query, guint64 *count,
                    GError **error)
{
  g_autoptr (GPtrArray) queries = news_named_queries_of (query, error);
  if (queries == NULL)
    return FALSE;
  if (!is_free (dir))
    return news_fail (error, NEWS_ERROR_EXISTS, "%s exists and is no empty folder", dir);
  g_autofree char *whole = g_canonicalize_filename (dir, NULL),
                  *parent = g_path_get_dirname (whole);
  g_autofree char *draft = g_strconcat (whole, ".part-XXXXXX", NULL);
  if (g_mkdir_with_parents (parent, 0777) != 0 || g_mkdtemp_full (draft, 0777) == NULL)
    return news_fail_errno (error, "Cannot make %s", dir);

  news_store_begin_reading (store);
  gboolean succeeded =
      fill (&(Package){ store, draft, query, queries }, count, error)
      && (rename (draft, whole) == 0 || news_fail_errno (error, "Cannot make %s", dir));
  news_store_end_reading (store);
  if (!succeeded)
    news_remove_tree (draft, NULL);
  return succeeded;
}

gboolean
news_package_hand_out (NewsStore *store, const char *scratch, const char *query,
                       const NewsSet *within, NewsPackageTaker take, gpointer data, GError **error)
{
  g_autoptr (GPtrArray) queries = news_named_queries_of (query, error);
  if (queries == NULL)
    return FALSE;
  guint64 count;
  news_store_begin_reading (store);
  gboolean succeeded =
      fill (&(Package){ store, scratch, query, queries, within, take, data }, &count, error);
  news_store_end_reading (store);
  return succeeded;
}
