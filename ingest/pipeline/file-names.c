#include "ingest/pipeline/file-names.h"

#include "base/photo-size.h"
#include "base/text.h"

#include <stdio.h>

#define MAX_EXTENSION 5
#define PAGE_HEAD_SIZE (1024 * 1024)

static const char *const litter_names[] = { ".DS_Store",   "Thumbs.db",  "ehthumbs.db",
                                            "desktop.ini", ".directory", ".localized",
                                            "Icon\r",      NULL };
static const char *const litter_folders[] = { "__MACOSX", ".AppleDouble", ".Spotlight-V100",
                                              ".fseventsd", NULL };
static const char *const temporary_endings[] = { "~",           ".part",       ".partial",
                                                 ".filepart",   ".crdownload", ".download",
                                                 ".opdownload", ".tmp",        ".aria2",
                                                 ".!qB",        NULL };
static const char *const page_endings[] = { ".html", ".htm", ".xhtml", ".shtml", NULL };
static const char *const resource_folders[] = { "_files/", ".files/", NULL };
/* News in its own right, wherever it lies. */
static const char *const document_endings[] = {
  ".pdf",  ".doc", ".docx", ".odt",  ".rtf", ".md",  ".eml",  ".mbox", ".jsonl", ".zip",
  ".tar",  ".gz",  ".mp3",  ".m4a",  ".wav", ".mp4", ".mov",  ".mkv",  ".flv",   ".avi",
  ".webm", ".m4v", ".mpg",  ".mpeg", ".wmv", ".3gp", ".ogv",  ".ogg",  ".oga",   ".opus",
  ".flac", ".aac", ".wma",  ".aiff", ".amr", ".csv", ".tsv",  ".xlsx", ".pptx",  ".7z",
  ".rar",  ".tgz", ".xz",   ".bz2",  ".zst", ".tif", ".tiff", NULL
};

static const char *
last_part (const char *path)
{
  const char *slash = strrchr (path, '/');
  return slash != NULL ? slash + 1 : path;
}

/* The length of the first of @endings that @text has, in any case, or 0. */
static gsize
ending_length (const char *text, const char *const *endings)
{
  gsize length = strlen (text);
  for (; *endings != NULL; endings++)
    if (length >= strlen (*endings)
        && g_ascii_strcasecmp (text + length - strlen (*endings), *endings) == 0)
      return strlen (*endings);
  return 0;
}

gboolean
news_name_is_litter (const char *path)
{
  const char *name = last_part (path);
  if (g_str_has_prefix (name, "._") || g_str_has_suffix (name, ":Zone.Identifier")
      || ending_length (name, litter_names) == MAX (strlen (name), 1))
    return TRUE;
  for (const char *part = path; part < name; part = strchr (part, '/') + 1)
    for (const char *const *folder = litter_folders; *folder != NULL; folder++)
      if (g_str_has_prefix (part, *folder) && part[strlen (*folder)] == '/')
        return TRUE;
  return FALSE;
}

gboolean
news_name_is_temporary (const char *path)
{
  const char *name = last_part (path);
  return path[0] == '.' || strstr (path, "/.") != NULL || g_str_has_prefix (name, "~$")
         || (name[0] == '#' && g_str_has_suffix (name, "#"))
         || ending_length (name, temporary_endings) > 0;
}

/* Where the last dotted ending before @end starts, if it has a letter and at most @longest
 * characters; else @end. So "report.2024" keeps its year. */
static const char *
before_ending (const char *name, const char *end, gsize longest)
{
  const char *start = end;
  gboolean has_letter = FALSE;
  for (; start > name && (g_ascii_isalnum (start[-1]) || start[-1] == '-'); start--)
    has_letter |= g_ascii_isalpha (start[-1]);
  gboolean is_ending =
      has_letter && start > name + 1 && start[-1] == '.' && (gsize) (end - start) <= longest;
  return is_ending ? start - 1 : end;
}

/* Likewise for a language: ".en", ".chs", ".zh-Hans". */
static const char *
before_language (const char *name, const char *end)
{
  const char *dot = before_ending (name, end, strlen ("zh-Hant-TW"));
  gsize letters = dot < end ? strcspn (dot + 1, "-.0123456789") : 0;
  return letters == 2 || letters == 3 ? dot : end;
}

/* Likewise for what tools put before a sidecar's ending: "clip.info.json", "photo.jpg.xmp". */
static const char *
before_described (const char *name, const char *end)
{
  static const char *const others[] = { ".info", ".jpg", ".jpeg", ".png", ".webp", ".heic",
                                        ".gif",  ".dng", ".nef",  ".cr2", ".cr3",  ".arw",
                                        ".raf",  ".orf", ".rw2",  ".txt", NULL };
  g_autofree char *rest = g_strndup (name, end - name);
  gsize length = ending_length (rest, others) ?: ending_length (rest, document_endings);
  return length < strlen (rest) ? end - length : end;
}

char *
news_name_stem (const char *folder, const char *path, NewsRole role)
{
  const char *name = last_part (path);
  const char *end = name + strlen (name) - ending_length (name, (const char *[]){ ".gz", NULL });
  end = before_ending (name, end, MAX_EXTENSION);
  if (role == NEWS_ROLE_SUBTITLES)
    end = before_language (name, end);
  else if (ending_length (name, (const char *[]){ ".json", ".xmp", NULL }) > 0)
    end = before_described (name, end);

  char *stem = g_strconcat (folder, "/", path, NULL);
  stem[strlen (folder) + 1 + (end - path)] = '\0';
  return stem;
}

char *
news_name_as_page (const char *path)
{
  gsize ending = ending_length (path, page_endings);
  return ending > 0 ? g_strndup (path, strlen (path) - ending) : NULL;
}

/* Where "_files/" starts in @path, or NULL. */
static const char *
resource_folder_in (const char *path)
{
  const char *at = NULL;
  for (const char *const *folder = resource_folders; at == NULL && *folder != NULL; folder++)
    at = strstr (path, *folder);
  return at;
}

/* Browsers save pictures under any name, often with no ending. */
char *
news_name_as_page_resource (const char *path, GBytes *bytes)
{
  const char *folder = resource_folder_in (path);
  if (folder == NULL || ending_length (path, document_endings) > 0 || bytes == NULL
      || news_is_photo (bytes))
    return NULL;
  return g_strndup (path, folder - path);
}

/* Returns: (transfer full) (nullable) */
static GBytes *
read_start (const char *path, gsize size)
{
  FILE *file = g_file_test (path, G_FILE_TEST_IS_REGULAR) ? fopen (path, "rbe") : NULL;
  if (file == NULL)
    return NULL;
  char *start = g_malloc (size);
  GBytes *bytes = g_bytes_new_take (start, fread (start, 1, size, file));
  fclose (file);
  return bytes;
}

char *
news_file_as_page_resource (const char *folder, const char *path)
{
  if (resource_folder_in (path) == NULL)
    return NULL;
  g_autofree char *whole = g_strconcat (folder, "/", path, NULL);
  g_autoptr (GBytes) start = read_start (whole, NEWS_SURE_PHOTO_SIZE);
  return news_name_as_page_resource (path, start);
}

gboolean
news_page_has_resources (GBytes *source)
{
  gsize size;
  const void *data = g_bytes_get_data (source, &size);
  for (const char *const *folder = resource_folders; size > 0 && *folder != NULL; folder++)
    if (memmem (data, size, *folder, strlen (*folder)) != NULL)
      return TRUE;
  return FALSE;
}

gboolean
news_page_on_disk_has_resources (const char *folder, const char *page)
{
  for (const char *const *ending = page_endings; *ending != NULL; ending++)
    {
      g_autofree char *path = g_strconcat (folder, "/", page, *ending, NULL);
      g_autoptr (GBytes) source = read_start (path, PAGE_HEAD_SIZE);
      if (source != NULL && news_page_has_resources (source))
        return TRUE;
    }
  return FALSE;
}

char *
news_name_to_text (const char *path)
{
  char *text = g_utf8_validate (path, -1, NULL)
                   ? g_strdup (path)
                   : news_text_decode (path, strlen (path), NULL, NULL);
  return text != NULL ? text : g_utf8_make_valid (path, -1);
}
