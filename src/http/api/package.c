/* A package as one ZIP file. It is made in the temporary folder, so its size has limits. */
#include "export/package.h"

#include "http/api/selection.h"
#include "http/routes.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>

#define MAX_ITEMS 10000
#define MAX_MEDIA_MEGABYTES 1024
#define FOLDER "news"

typedef struct archive Archive;
typedef struct archive_entry Member;

static gboolean
check_size (NewsStore *store, const NewsSet *items, GError **error)
{
  guint64 count = roaring_bitmap_get_cardinality (items), bytes = 0;
  if (count <= MAX_ITEMS)
    NEWS_SET_EACH (each, items)
      {
        g_auto (NewsEntry) entry = { 0 };
        guint64 size = 0;
        if (!news_entry_load (store, each.current_value, &entry, error)
            || (entry.type != NEWS_TYPE_TEXT
                && !news_part_size (store, entry.version, news_best_part (entry.type), &size,
                                    error)))
          return FALSE;
        bytes += size;
      }
  return (count <= MAX_ITEMS && bytes <= (guint64) MAX_MEDIA_MEGABYTES << 20)
         || news_refuse (error, MHD_HTTP_CONTENT_TOO_LARGE,
                         "A package may have 10,000 items and 1 GB of media. Narrow the search, or "
                         "use `newsfs export --package`");
}

static gboolean
fail (Archive *zip, GError **error)
{
  return news_fail (error, NEWS_ERROR_FAILED, "Cannot write the package: %s",
                    archive_error_string (zip));
}

static gboolean
add_member (const char *name, GBytes *content, gpointer zip, GError **error)
{
  g_autofree char *path = g_strconcat (FOLDER "/", name, NULL);
  la_ssize_t size = (la_ssize_t) g_bytes_get_size (content);
  Member *member = archive_entry_new ();
  archive_entry_set_pathname_utf8 (member, path);
  archive_entry_set_mode (member, AE_IFREG | 0644);
  archive_entry_set_size (member, size);
  archive_entry_set_mtime (member, time (NULL), 0);
  gboolean is_compressed = news_is_among (strrchr (name, '.') ?: "", ".jpg .mp3 .mp4");
  int status = is_compressed ? archive_write_zip_set_compression_store (zip)
                             : archive_write_zip_set_compression_deflate (zip);
  gboolean is_written = status == ARCHIVE_OK && archive_write_header (zip, member) == ARCHIVE_OK
                        && archive_write_data (zip, g_bytes_get_data (content, NULL), size) == size;
  archive_entry_free (member);
  return is_written || fail (zip, error);
}

static gboolean
write_zip (NewsWebRequest *request, const NewsSet *items, const char *path, GError **error)
{
  g_autofree char *scratch = g_path_get_dirname (path);
  /* libarchive marks names as UTF-8, and accepts them, only under such a locale. */
  locale_t utf8 = newlocale (LC_CTYPE_MASK, "C.UTF-8", NULL), before = uselocale (utf8);
  Archive *zip = archive_write_new ();
  gboolean is_open = archive_write_set_format_zip (zip) == ARCHIVE_OK
                     && archive_write_set_options (zip, "zip:compression-level=1") == ARCHIVE_OK
                     && archive_write_open_filename (zip, path) == ARCHIVE_OK;
  gboolean is_written =
      (is_open || fail (zip, error))
      && news_package_hand_out (request->store, scratch, news_request_text (request, "q") ?: "",
                                items, add_member, zip, error)
      && (archive_write_close (zip) == ARCHIVE_OK || fail (zip, error));
  archive_write_free (zip);
  uselocale (before);
  if (utf8 != NULL)
    freelocale (utf8);
  return is_written;
}

gboolean
news_get_package (NewsWebRequest *request, GError **error)
{
  g_autoptr (NewsSet) items = news_selection_items (request, error);
  g_autofree char *path = items != NULL && check_size (request->store, items, error)
                              ? news_download_path ("package.zip", error)
                              : NULL;
  return path != NULL
         && news_reply_download (request, path, write_zip (request, items, path, error),
                                 "application/zip", error);
}
