#include "http/reader-files.h"

#include "http/routes.h"

GHashTable *
news_reader_files_new (void)
{
  GHashTable *files =
      g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) news_content_unref);
  for (const NewsReaderFile *file = news_reader_files; file->path != NULL; file++)
    {
      const char *type = news_media_type_of (g_str_equal (file->path, "/") ? ".html" : file->path);
      NewsContent *content =
          news_content_for_bytes (g_bytes_new_static (file->data, file->size), type);
      content->policy = NEWS_POLICY_READER;
      g_hash_table_insert (files, (char *) file->path, content);
    }
  return files;
}

gboolean
news_get_reader_file (NewsWebRequest *request, GError **error)
{
  NewsContent *content = g_hash_table_lookup (request->server->reader_files, request->path);
  return content != NULL ? news_reply (request, g_atomic_rc_box_acquire (content))
                         : news_fail (error, NEWS_ERROR_NOT_FOUND, "There is no such file");
}
