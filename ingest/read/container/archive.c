/* zip, tar, 7z and rar, and files compressed with bzip2, xz or zstd: each member is read as if it
 * had been dropped. Archives inside an archive are opened here and not deferred, so that they all
 * draw on one allowance and nesting cannot multiply it. */
#include <string.h>

#include "ingest/read/container/unpack.h"
#include "ingest/read/readers.h"

#define MIN_ALLOWANCE ((guint64) 1 << 30)

enum
{
  MAX_EXPANSION = 200,
  MAX_MEMBERS = 2 * 1000 * 1000,
  MAX_NESTING = 4,
};

typedef struct
{
  NewsSink *sink;
  guint64 allowance;
  guint64 bytes;
  guint members;
} Unpacking;

static gboolean unpack (const NewsInput *input, Unpacking *job, guint nesting, GError **error);

static gboolean
fail_expansion (const Unpacking *job, GError **error)
{
  g_autofree char *size = g_format_size_full (job->allowance, G_FORMAT_SIZE_IEC_UNITS);
  return news_fail (error, NEWS_ERROR_LIMIT,
                    "The archive unpacks past the limit of %s (%d times its size, or 1 GiB if that "
                    "is more)",
                    size, MAX_EXPANSION);
}

/* Documents, spreadsheets, e-books and programs are zip files too, and say so by a member. */
static gboolean
is_package_mark (const char *name)
{
  static const char *const marks[] = { "[Content_Types].xml", "mimetype", "META-INF/MANIFEST.MF",
                                       "word/document.xml", NULL };
  return name != NULL && g_strv_contains (marks, name);
}

typedef struct
{
  gboolean is_archive;
  gboolean is_compressed;
  gboolean is_package;
  guint64 declared_size;
} Survey;

/* Only a zip file can be listed without unpacking it; of the rest, one header is read. */
static Survey
survey (const NewsInput *input)
{
  Survey found = { .is_archive = news_unpack_is_zip (input) };
  g_autoptr (NewsArchive) archive = news_unpack_open (input, NULL);
  struct archive_entry *entry;
  while (archive != NULL && news_unpack_next (archive, &entry, NULL) && entry != NULL)
    {
      found.is_archive = archive_format (archive) != ARCHIVE_FORMAT_RAW;
      found.is_compressed = archive_filter_count (archive) > 1;
      if (!news_unpack_is_zip (input))
        break;
      found.is_package |= is_package_mark (archive_entry_pathname (entry));
      found.declared_size += MIN ((guint64) archive_entry_size (entry), G_MAXUINT64 >> 24);
    }
  return found;
}

static gboolean
is_nested_archive (const NewsInput *member)
{
  static const char *const starts[] = { "PK\3\4",           "\x1F\x8B",   "BZh", "\3757zXZ",
                                        "\x28\xB5\x2F\xFD", "7z\xBC\xAF", "Rar!" };
  gsize size;
  const char *data = g_bytes_get_data (member->bytes, &size);
  gboolean may_be = size > 512 && memcmp (data + 257, "ustar", 5) == 0;
  for (gsize i = 0; i < G_N_ELEMENTS (starts) && size > 8; i++)
    may_be |= memcmp (data, starts[i], strlen (starts[i])) == 0;
  if (!may_be)
    return FALSE;
  Survey found = survey (member);
  return (found.is_archive || found.is_compressed) && !found.is_package;
}

static char *
name_of_member (const NewsInput *input, NewsArchive *archive, struct archive_entry *entry)
{
  if (archive_format (archive) != ARCHIVE_FORMAT_RAW)
    {
      g_autofree char *inside = news_unpack_name (entry);
      return g_strconcat (input->name, "/", inside, NULL);
    }
  const char *dot = strrchr (input->name, '.');
  gboolean has_suffix = dot != NULL && dot > input->name && strchr (dot, '/') == NULL;
  return has_suffix ? g_strndup (input->name, dot - input->name) : g_strdup (input->name);
}

static gboolean
hand_over (const NewsInput *member, Unpacking *job, guint nesting, GError **error)
{
  if (!is_nested_archive (member))
    return job->sink->defer (job->sink, member, error);
  g_autoptr (GError) fault = NULL;
  if (unpack (member, job, nesting + 1, &fault))
    return TRUE;
  gboolean is_its_own =
      fault->domain == NEWS_ERROR
      && (fault->code == NEWS_ERROR_INVALID || fault->code == NEWS_ERROR_INCOMPLETE
          || fault->code == NEWS_ERROR_UNSUPPORTED);
  if (is_its_own)
    return job->sink->refuse (job->sink, member->name, 0, member->bytes, fault->message, error);
  g_propagate_error (error, g_steal_pointer (&fault));
  return FALSE;
}

/* A bad member spares the others. It has no bytes to keep, so the first becomes @damage, and the
 * archive is then refused whole. */
static gboolean
unpack_member (const NewsInput *input, NewsArchive *archive, struct archive_entry *entry,
               Unpacking *job, guint nesting, GError **damage, GError **error)
{
  if (++job->members > MAX_MEMBERS)
    return news_fail (error, NEWS_ERROR_LIMIT, "The archive holds more files than the limit of %d",
                      MAX_MEMBERS);
  guint64 left = job->allowance - job->bytes;
  if ((guint64) archive_entry_size (entry) > left)
    return fail_expansion (job, error);

  g_autofree char *name = name_of_member (input, archive, entry);
  g_autoptr (GError) fault = NULL;
  g_autoptr (GBytes) bytes = news_unpack_read (archive, left, job->sink, &fault);
  if (g_error_matches (fault, NEWS_ERROR, NEWS_ERROR_LIMIT))
    return fail_expansion (job, error);
  if (bytes == NULL)
    {
      if (*damage == NULL)
        g_set_error (damage, fault->domain, fault->code, "%s, at %s", fault->message, name);
      return TRUE;
    }
  job->bytes += g_bytes_get_size (bytes);
  NewsInput member = news_input_member (input, name, bytes);
  return hand_over (&member, job, nesting, error);
}

static gboolean
unpack (const NewsInput *input, Unpacking *job, guint nesting, GError **error)
{
  if (nesting > MAX_NESTING)
    return news_fail (error, NEWS_ERROR_LIMIT, "Archives are nested past the limit of %d",
                      MAX_NESTING);
  Survey found = survey (input);
  if (found.is_package)
    return news_fail (error, NEWS_ERROR_UNSUPPORTED,
                      "It is a spreadsheet, presentation, e-book or program; save its text as "
                      "PDF, docx or JSON Lines");
  if (found.declared_size > job->allowance - job->bytes)
    return fail_expansion (job, error);
  g_autoptr (NewsArchive) archive = news_unpack_open (input, error);
  if (archive == NULL)
    return FALSE;

  guint before = job->members;
  g_autoptr (GError) damage = NULL;
  struct archive_entry *entry;
  while (news_unpack_next (archive, &entry, damage == NULL ? &damage : NULL) && entry != NULL)
    if (archive_format (archive) == ARCHIVE_FORMAT_RAW && !found.is_compressed)
      return news_fail (error, NEWS_ERROR_INVALID, "The archive is damaged");
    else if (!unpack_member (input, archive, entry, job, nesting, &damage, error))
      return FALSE;
  if (damage == NULL)
    return job->members > before || news_fail (error, NEWS_ERROR_INVALID, "The archive is empty");
  if (input->accept_incomplete && damage->code == NEWS_ERROR_INCOMPLETE)
    damage->code = NEWS_ERROR_INVALID;
  g_propagate_error (error, g_steal_pointer (&damage));
  return FALSE;
}

/* Unpacks into nothing, which is ten times as fast as writing to disk. */
static gboolean
expands_past (const NewsInput *input, guint64 limit)
{
  g_autoptr (NewsArchive) archive = news_unpack_open (input, NULL);
  struct archive_entry *entry;
  guint64 total = 0;
  char block[64 << 10];
  while (archive != NULL && total <= limit && news_unpack_next (archive, &entry, NULL)
         && entry != NULL)
    for (la_ssize_t got;
         total <= limit && (got = archive_read_data (archive, block, sizeof block)) > 0;)
      total += got;
  return total > limit;
}

static gboolean
read_archive (const NewsInput *input, NewsSink *sink, GError **error)
{
  guint64 proportionate = MAX_EXPANSION * (guint64) g_bytes_get_size (input->bytes);
  Unpacking job = { sink, MAX (MIN_ALLOWANCE, proportionate) };
  /* Bombs are small, and a small archive is cheap to try first. */
  if (proportionate < MIN_ALLOWANCE && expands_past (input, job.allowance))
    return fail_expansion (&job, error);
  return unpack (input, &job, 1, error);
}

static gboolean
accepts (const NewsInput *input)
{
  static const char *const types[] = {
    "application/x-tar", "application/x-bzip2",         "application/x-xz",    "application/zstd",
    "application/x-rar", "application/x-7z-compressed", "application/vnd.rar", NULL,
  };
  if (input->head != NULL)
    return FALSE;
  /* Any other gzip file is streamed by its own reader. */
  if (g_str_equal (input->mime_type, "application/gzip"))
    return survey (input).is_archive;
  return news_unpack_is_zip (input) || g_strv_contains (types, input->mime_type);
}

const NewsReader news_reader_archive = { "archive", accepts, read_archive };
