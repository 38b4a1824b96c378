#include "ingest/read/container/unpack.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <locale.h>
#include <string.h>

#include "base/text.h"

enum
{
  MAX_IN_MEMORY = 32 << 20,
  BLOCK = 64 << 10,
  ZIP_END_WINDOW = (64 << 10) + 22, /* the end record and its longest comment */
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FILE, fclose)

gboolean
news_unpack_is_zip (const NewsInput *input)
{
  const void *start = g_bytes_get_region (input->bytes, 1, 0, 4);
  return start != NULL && (memcmp (start, "PK\3\4", 4) == 0 || memcmp (start, "PK\5\6", 4) == 0);
}

/* libarchive has no code for input that ends early, only these words. */
static gboolean
fail_as_archive (NewsArchive *archive, GError **error)
{
  const char *reason = archive_error_string (archive) ?: "truncated data";
  if (strcasestr (reason, "truncated") != NULL || strcasestr (reason, "premature") != NULL
      || strstr (reason, "No progress") != NULL)
    return news_fail (error, NEWS_ERROR_INCOMPLETE, "The archive is cut short");
  if (strcasestr (reason, "passphrase") != NULL || strcasestr (reason, "encrypt") != NULL)
    return news_fail (error, NEWS_ERROR_UNSUPPORTED, "The archive is locked with a password");
  return news_fail (error, NEWS_ERROR_INVALID, "The archive is damaged: %s", reason);
}

NewsArchive *
news_unpack_open (const NewsInput *input, GError **error)
{
  gsize size;
  const char *data = g_bytes_get_data (input->bytes, &size);
  gsize window = MIN (size, ZIP_END_WINDOW);
  if (news_unpack_is_zip (input) && !input->accept_incomplete
      && memmem (data + size - window, window, "PK\5\6", 4) == NULL)
    {
      news_fail (error, NEWS_ERROR_INCOMPLETE,
                 "The zip file is cut short: its directory is missing");
      return NULL;
    }

  /* Named one by one, as "all" includes filters that run programs and formats that open files. */
  g_autoptr (NewsArchive) archive = archive_read_new ();
  archive_read_support_filter_gzip (archive);
  archive_read_support_filter_bzip2 (archive);
  archive_read_support_filter_xz (archive);
  archive_read_support_filter_zstd (archive);
  archive_read_support_format_zip (archive);
  archive_read_support_format_tar (archive);
  archive_read_support_format_7zip (archive);
  archive_read_support_format_rar (archive);
  archive_read_support_format_rar5 (archive);
  archive_read_support_format_raw (archive);
  if (archive_read_open_memory (archive, data, size) == ARCHIVE_OK)
    return g_steal_pointer (&archive);
  fail_as_archive (archive, error);
  return NULL;
}

/* libarchive converts names to the thread's locale, and loses those that do not fit it. */
static locale_t
enter_utf8_locale (void)
{
  static locale_t utf8;
  if (g_once_init_enter (&utf8))
    g_once_init_leave (&utf8, newlocale (LC_CTYPE_MASK, "C.UTF-8", NULL) ?: LC_GLOBAL_LOCALE);
  return uselocale (utf8);
}

gboolean
news_unpack_next (NewsArchive *archive, struct archive_entry **entry, GError **error)
{
  locale_t previous = enter_utf8_locale ();
  int status;
  do
    status = archive_read_next_header (archive, entry);
  while (
      (status == ARCHIVE_OK || status == ARCHIVE_WARN)
      && (archive_entry_filetype (*entry) != AE_IFREG || archive_entry_hardlink (*entry) != NULL));
  if (status == ARCHIVE_OK || status == ARCHIVE_WARN)
    archive_entry_pathname (*entry); /* converts the name and keeps the result */
  else
    *entry = NULL;
  uselocale (previous);
  return *entry != NULL || status == ARCHIVE_EOF || fail_as_archive (archive, error);
}

char *
news_unpack_name (struct archive_entry *entry)
{
  /* A name is too short to detect its encoding, and Chinese Windows writes GBK without saying. */
  const char *raw = archive_entry_pathname (entry) ?: "";
  g_autofree char *name =
      news_text_decode (raw, strlen (raw), "GB18030", NULL) ?: g_utf8_make_valid (raw, -1);
  g_autofree char *path = g_canonicalize_filename (g_strdelimit (name, "\\", '/'), "/");
  const char *inside = path + strspn (path, "/");
  return g_strdup (*inside != '\0' ? inside : "unnamed");
}

static FILE *
open_scratch (const NewsSink *sink)
{
  g_autofree char *path = g_build_filename (sink->scratch_dir, "member-XXXXXX", NULL);
  int fd = g_mkstemp_full (path, O_RDWR | O_CLOEXEC, 0600);
  if (fd < 0)
    return NULL;
  g_unlink (path);
  return fdopen (fd, "w");
}

static gboolean
spill (GString *data, FILE **file, NewsSink *sink, GError **error)
{
  if (*file == NULL)
    *file = open_scratch (sink);
  if (*file == NULL || fwrite (data->str, 1, data->len, *file) != data->len || fflush (*file) != 0)
    return news_fail_errno (error, "Cannot unpack the archive");
  g_string_truncate (data, 0);
  news_sink_alive (sink);
  return TRUE;
}

GBytes *
news_unpack_read (NewsArchive *archive, guint64 limit, NewsSink *sink, GError **error)
{
  g_autoptr (GString) data = g_string_new (NULL);
  g_autoptr (FILE) file = NULL;
  char block[BLOCK];
  guint64 total = 0;
  for (la_ssize_t got; (got = archive_read_data (archive, block, sizeof block)) != 0;)
    {
      if (got < 0)
        {
          fail_as_archive (archive, error);
          return NULL;
        }
      total += got;
      if (total > limit)
        {
          g_autofree char *size = g_format_size_full (limit, G_FORMAT_SIZE_IEC_UNITS);
          news_fail (error, NEWS_ERROR_LIMIT, "It unpacks past the limit of %s", size);
          return NULL;
        }
      g_string_append_len (data, block, got);
      if (data->len > MAX_IN_MEMORY && sink != NULL && sink->scratch_dir != NULL
          && !spill (data, &file, sink, error))
        return NULL;
    }
  if (file == NULL)
    return g_string_free_to_bytes (g_steal_pointer (&data));
  if (!spill (data, &file, sink, error))
    return NULL;
  g_autoptr (GMappedFile) mapped = g_mapped_file_new_from_fd (fileno (file), FALSE, error);
  return mapped != NULL ? g_mapped_file_get_bytes (mapped) : NULL;
}

static NewsArchive *
open_at (const NewsInput *input, const char *name, GError **error)
{
  g_autoptr (NewsArchive) archive = news_unpack_open (input, error);
  struct archive_entry *entry;
  while (archive != NULL && news_unpack_next (archive, &entry, error))
    if (entry == NULL)
      {
        news_fail (error, NEWS_ERROR_INVALID, "The document is damaged: it has no %s", name);
        break;
      }
    else if (g_strcmp0 (archive_entry_pathname (entry), name) == 0)
      return g_steal_pointer (&archive);
  return NULL;
}

gboolean
news_unpack_has (const NewsInput *input, const char *name)
{
  g_autoptr (NewsArchive) archive = open_at (input, name, NULL);
  return archive != NULL;
}

GBytes *
news_unpack_named (const NewsInput *input, const char *name, guint64 limit, GError **error)
{
  g_autoptr (NewsArchive) archive = open_at (input, name, error);
  return archive != NULL ? news_unpack_read (archive, limit, NULL, error) : NULL;
}
