#include "http/request.h"

#include "base/files.h"
#include "http/gbk.h"
#include "http/login.h"
#include "http/upload.h"

#include <netdb.h>

#define MAX_LISTED 1000

void
news_request_clear (NewsWebRequest *request)
{
  for (gsize i = 0; i < NEWS_MAX_PATH_VALUES; i++)
    g_free (request->values[i]);
  if (request->body != NULL)
    g_string_free (request->body, TRUE);
  g_clear_pointer (&request->login, news_login_unref);
  g_clear_pointer (&request->upload, news_upload_free);
  g_clear_pointer (&request->fields, g_hash_table_unref);
  g_clear_pointer (&request->content, news_content_unref);
  g_clear_pointer (&request->headers, g_ptr_array_unref);
  g_clear_pointer (&request->selection.query, news_query_free);
  g_clear_pointer (&request->selection.view, g_array_unref);
  g_clear_pointer (&request->selection.within, roaring_bitmap_free);
  g_clear_pointer (&request->selection.subscriptions, g_ptr_array_unref);
  json_decref (request->selection.next);
}

const char *
news_request_header (const NewsWebRequest *request, const char *name)
{
  return MHD_lookup_connection_value (request->connection, MHD_HEADER_KIND, name);
}

const char *
news_request_language (const NewsWebRequest *request)
{
  const char *wanted =
      MHD_lookup_connection_value (request->connection, MHD_COOKIE_KIND, "newsfs_language");
  return g_strcmp0 (wanted, "zh") == 0 ? "zh" : g_strcmp0 (wanted, "en") == 0 ? "en" : NULL;
}

/* Fields. */

static enum MHD_Result
add_argument (void *fields, enum MHD_ValueKind kind G_GNUC_UNUSED, const char *key,
              const char *value)
{
  g_hash_table_replace (fields, g_strdup (key), g_strdup (value ?: ""));
  return MHD_YES;
}

/* GLib's own parser of forms refuses values that are not UTF-8. */
static void
add_form (GHashTable *fields, const char *body)
{
  g_auto (GStrv) pairs = g_strsplit (body, "&", -1);
  for (char **pair = pairs; *pair != NULL; pair++)
    {
      char *value = strchr (g_strdelimit (*pair, "+", ' '), '=');
      if (value == NULL)
        continue;
      *value++ = '\0';
      MHD_http_unescape (*pair);
      MHD_http_unescape (value);
      add_argument (fields, MHD_POSTDATA_KIND, *pair, value);
    }
}

/* A list becomes its members between semicolons, and null the empty text. */
static gboolean
append_json (GString *text, const json_t *value)
{
  if (json_is_string (value))
    g_string_append (text, json_string_value (value));
  else if (json_is_number (value))
    g_string_append_printf (text, "%.15g", json_number_value (value));
  else if (json_is_boolean (value))
    g_string_append (text, json_is_true (value) ? "true" : "false");
  for (gsize i = 0; i < json_array_size (value); i++)
    {
      const json_t *member = json_array_get (value, i);
      if (json_is_array (member) || !append_json (g_string_append (text, i > 0 ? ";" : ""), member))
        return FALSE;
    }
  return !json_is_object (value);
}

static gboolean
add_json (GHashTable *fields, const char *body, GError **error)
{
  json_error_t fault;
  g_autoptr (json_t) object = json_loads (body, 0, &fault);
  if (object == NULL)
    return news_fail (error, NEWS_ERROR_USAGE, "The body is not JSON: %s", fault.text);
  if (!json_is_object (object))
    return news_fail (error, NEWS_ERROR_USAGE, "The body must be a JSON object");
  const char *key;
  const json_t *value;
  json_object_foreach (object, key, value)
  {
    g_autoptr (GString) text = g_string_new (NULL);
    if (!append_json (text, value))
      return news_fail (error, NEWS_ERROR_USAGE, "%s takes text, a number or a list of those", key);
    add_argument (fields, MHD_POSTDATA_KIND, key, text->str);
  }
  return TRUE;
}

static gboolean
add_body (NewsWebRequest *request, gboolean is_gbk, GError **error)
{
  const char *body = request->body->str;
  const char *type = news_request_header (request, "Content-Type") ?: "";
  char first = body[strspn (body, " \t\r\n")];
  if (g_str_has_prefix (type, "multipart/"))
    return news_refuse (error, MHD_HTTP_UNSUPPORTED_MEDIA_TYPE,
                        "Send the fields as JSON or as application/x-www-form-urlencoded");
  if (first != '{' && first != '[' && (first == '\0' || strstr (type, "json") == NULL))
    {
      add_form (request->fields, body);
      return TRUE;
    }
  g_autofree char *decoded = is_gbk ? news_gbk_to_text (body) : NULL;
  return add_json (request->fields, decoded ?: body, error);
}

static gboolean
asks_for_gbk (const NewsWebRequest *request)
{
  const char *charset = news_request_text (request, "charset");
  if (charset != NULL)
    return news_names_gbk (charset);
  const char *accepted = news_request_header (request, "Accept-Charset");
  if (accepted != NULL)
    {
      g_autofree char *first = g_strndup (accepted, strcspn (accepted, ","));
      return news_names_gbk (first);
    }
  return news_names_gbk (news_request_header (request, "Content-Type"))
         || news_names_gbk (news_request_header (request, "Accept"));
}

gboolean
news_request_read_fields (NewsWebRequest *request, GError **error)
{
  if (request->fields != NULL)
    return TRUE;
  request->fields = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  MHD_get_connection_values (request->connection, MHD_GET_ARGUMENT_KIND, add_argument,
                             request->fields);
  if (request->body != NULL && !(request->route->flags & NEWS_ROUTE_RAW)
      && !add_body (request, asks_for_gbk (request), error))
    return FALSE;
  request->is_gbk = asks_for_gbk (request);

  GHashTableIter each;
  g_hash_table_iter_init (&each, request->fields);
  for (gpointer key, value; g_hash_table_iter_next (&each, &key, &value);)
    {
      char *decoded = request->is_gbk ? news_gbk_to_text (value) : NULL;
      if (decoded != NULL)
        g_hash_table_iter_replace (&each, decoded);
      else if (!g_utf8_validate (value, -1, NULL) || !g_utf8_validate (key, -1, NULL))
        return news_fail (error, NEWS_ERROR_USAGE, "%s is not UTF-8; add charset=gbk if it is GBK",
                          (const char *) key);
    }
  return TRUE;
}

const char *
news_request_text (const NewsWebRequest *request, const char *key)
{
  const char *value = g_hash_table_lookup (request->fields, key);
  return value != NULL && *value != '\0' ? value : NULL;
}

const char *
news_request_need (const NewsWebRequest *request, const char *key, GError **error)
{
  const char *value = news_request_text (request, key);
  if (value == NULL)
    news_fail (error, NEWS_ERROR_USAGE, "The field \"%s\" is missing", key);
  return value;
}

gboolean
news_request_flag (const NewsWebRequest *request, const char *key)
{
  const char *value = news_request_text (request, key);
  return value != NULL && !g_str_equal (value, "0") && !g_str_equal (value, "false");
}

gboolean
news_request_number (const NewsWebRequest *request, const char *key, guint min, guint max,
                     guint *number, GError **error)
{
  const char *text = news_request_text (request, key);
  guint64 value = *number;
  if (text != NULL && !g_ascii_string_to_unsigned (text, 10, min, max, &value, NULL))
    return news_fail (error, NEWS_ERROR_USAGE, "%s takes a whole number from %u to %u, not \"%s\"",
                      key, min, max, text);
  *number = value;
  return TRUE;
}

gboolean
news_request_choice (const NewsWebRequest *request, const char *key, const char *const *choices,
                     guint *chosen, GError **error)
{
  const char *text = news_request_text (request, key);
  return text == NULL || news_choose (key, text, choices, chosen, error);
}

GArray *
news_request_numbers (const NewsWebRequest *request, const char *key, NewsFinder find,
                      GError **error)
{
  const char *names = news_request_need (request, key, error);
  if (names == NULL)
    return NULL;
  g_auto (GStrv) each = g_strsplit_set (names, ";,", MAX_LISTED);
  return news_find_each (request->store, each, find, error);
}

GStrv
news_request_assignments (const NewsWebRequest *request, const char *others, GError **error)
{
  g_autoptr (GPtrArray) assignments = g_ptr_array_new_null_terminated (0, g_free, TRUE);
  GHashTableIter each;
  g_hash_table_iter_init (&each, request->fields);
  for (gpointer key, value; g_hash_table_iter_next (&each, &key, &value);)
    if (!news_is_among (key, others))
      g_ptr_array_add (assignments, g_strconcat (key, "=", value, NULL));
  if (assignments->len > 0)
    return (GStrv) g_ptr_array_steal (assignments, NULL);
  news_fail (error, NEWS_ERROR_USAGE, "Give the fields to correct, as {\"stars\": 5}");
  return NULL;
}

/* The client. */

const char *
news_request_user (const NewsWebRequest *request)
{
  return request->login->account->name;
}

/* The last value is the one that our own proxy added. */
static const char *
forwarded (const NewsWebRequest *request, const char *name)
{
  const char *value = request->server->is_behind_proxy ? news_request_header (request, name) : NULL;
  const char *comma = value != NULL ? strrchr (value, ',') : NULL;
  return comma != NULL ? comma + 1 + strspn (comma + 1, " ") : value;
}

char *
news_request_client (const NewsWebRequest *request)
{
  const char *told = forwarded (request, "X-Forwarded-For");
  if (told != NULL)
    return g_strndup (told, INET6_ADDRSTRLEN);
  const struct sockaddr *address =
      MHD_get_connection_info (request->connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)
          ->client_addr;
  char text[NI_MAXHOST] = "";
  getnameinfo (address, sizeof (struct sockaddr_in6), text, sizeof text, NULL, 0, NI_NUMERICHOST);
  return g_strdup (text);
}

gboolean
news_request_is_secure (const NewsWebRequest *request)
{
  return request->server->certificate != NULL
         || g_strcmp0 (forwarded (request, "X-Forwarded-Proto"), "https") == 0;
}

char *
news_request_origin (const NewsWebRequest *request)
{
  const char *host =
      forwarded (request, "X-Forwarded-Host") ?: news_request_header (request, "Host");
  if (host == NULL)
    return g_strndup (request->server->url, strlen (request->server->url) - 1);
  g_autofree char *escaped = g_uri_escape_string (host, ":[]", FALSE);
  return g_strconcat (news_request_is_secure (request) ? "https://" : "http://", escaped, NULL);
}

/* Answers. */

gboolean
news_reply (NewsWebRequest *request, NewsContent *content)
{
  g_clear_pointer (&request->content, news_content_unref);
  request->content = content;
  return content != NULL;
}

gboolean
news_reply_bytes (NewsWebRequest *request, GBytes *bytes, const char *type, const char *name)
{
  return bytes != NULL
         && news_reply (request,
                        news_content_as_download (news_content_for_bytes (bytes, type), name));
}

gboolean
news_reply_string (NewsWebRequest *request, char *text, const char *type, const char *name)
{
  return text != NULL
         && news_reply_bytes (request, g_bytes_new_take (text, strlen (text)), type, name);
}

char *
news_download_path (const char *name, GError **error)
{
  g_autofree char *folder = g_dir_make_tmp ("newsfs-XXXXXX", error);
  return folder != NULL ? g_build_filename (folder, name, NULL) : NULL;
}

gboolean
news_reply_download (NewsWebRequest *request, const char *path, gboolean is_written,
                     const char *type, GError **error)
{
  NewsBlob *blob = is_written ? news_blob_open_file (path, error) : NULL;
  g_autofree char *folder = g_path_get_dirname (path);
  news_remove_tree (folder, NULL);
  return news_reply (request,
                     news_content_as_download (news_content_for_blob (blob, type, path, error),
                                               strrchr (path, '/') + 1));
}

gboolean
news_reply_json (NewsWebRequest *request, json_t *value)
{
  g_autoptr (json_t) taken = value;
  return taken != NULL && news_reply_string (request, news_json_line (taken), NEWS_JSON_TYPE, NULL);
}

gboolean
news_reply_list (NewsWebRequest *request, const char *key, json_t *list)
{
  return list != NULL && news_reply_json (request, json_pack ("{so}", key, list));
}

void
news_reply_header (NewsWebRequest *request, const char *name, const char *format, ...)
{
  if (request->headers == NULL)
    request->headers = g_ptr_array_new_with_free_func (g_free);
  va_list arguments;
  va_start (arguments, format);
  g_ptr_array_add (request->headers, g_strdup (name));
  g_ptr_array_add (request->headers, g_strdup_vprintf (format, arguments));
  va_end (arguments);
}

static guint
status_of (const GError *error)
{
  static const guint statuses[NEWS_ERROR_STORAGE + 1] = {
    [NEWS_ERROR_USAGE] = MHD_HTTP_BAD_REQUEST,
    [NEWS_ERROR_INVALID] = MHD_HTTP_BAD_REQUEST,
    [NEWS_ERROR_INCOMPLETE] = MHD_HTTP_BAD_REQUEST,
    [NEWS_ERROR_UNSUPPORTED] = MHD_HTTP_UNSUPPORTED_MEDIA_TYPE,
    [NEWS_ERROR_LIMIT] = MHD_HTTP_CONTENT_TOO_LARGE,
    [NEWS_ERROR_NOT_FOUND] = MHD_HTTP_NOT_FOUND,
    [NEWS_ERROR_EXISTS] = MHD_HTTP_CONFLICT,
    [NEWS_ERROR_DENIED] = MHD_HTTP_FORBIDDEN,
    [NEWS_ERROR_READ_ONLY] = MHD_HTTP_FORBIDDEN,
    [NEWS_ERROR_UNAVAILABLE] = MHD_HTTP_SERVICE_UNAVAILABLE,
    [NEWS_ERROR_FULL] = MHD_HTTP_INSUFFICIENT_STORAGE,
  };
  if (error->domain == NEWS_HTTP_ERROR)
    return error->code;
  gboolean is_known = error->domain == NEWS_ERROR && error->code <= NEWS_ERROR_STORAGE;
  return (is_known ? statuses[error->code] : 0) ?: MHD_HTTP_INTERNAL_SERVER_ERROR;
}

void
news_reply_error (NewsWebRequest *request, const GError *error)
{
  request->status = status_of (error);
  if (request->status == MHD_HTTP_INTERNAL_SERVER_ERROR)
    g_printerr ("newsfs: %s %s: %s\n", request->route->method, request->route->path,
                error->message);
  if (request->status == MHD_HTTP_UNAUTHORIZED)
    news_reply_header (request, "WWW-Authenticate", "Bearer realm=\"newsfs\"");
  news_reply_json (request, json_pack ("{so}", "error", news_json_text (error->message)));
}
