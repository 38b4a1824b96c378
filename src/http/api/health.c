/* The server about itself. */
#include "base/embedded.h"
#include "catalogue/items.h"
#include "http/routes.h"

NEWS_EMBEDDED (openapi_yaml);

gboolean
news_get_description (NewsWebRequest *request, GError **error G_GNUC_UNUSED)
{
  GBytes *text = g_bytes_new_static (news_embedded_openapi_yaml, news_embedded_openapi_yaml_size);
  return news_reply_bytes (request, text, "application/yaml", NULL);
}

/* It is public, so it tells nothing but whether the catalogue can be read. */
gboolean
news_get_health (NewsWebRequest *request, GError **error)
{
  g_autoptr (NewsSet) items = news_all_items (request->store, NULL);
  return items != NULL ? news_reply_json (request, json_pack ("{ss}", "status", "ok"))
                       : news_fail (error, NEWS_ERROR_UNAVAILABLE, "The store cannot be read");
}

gboolean
news_get_status (NewsWebRequest *request, GError **error G_GNUC_UNUSED)
{
  return news_reply_json (request, request->server->status (request->store));
}

/* A number or a flag of the status is a gauge named by its path; a list gives its length. */
static void
append_gauges (GString *text, const char *name, json_t *value)
{
  if (json_is_number (value) || json_is_boolean (value) || json_is_array (value))
    g_string_append_printf (text, "# TYPE %s gauge\n%s %.15g\n", name, name,
                            json_number_value (value) + json_is_true (value)
                                + json_array_size (value));
  const char *key;
  json_t *member;
  json_object_foreach (value, key, member)
  {
    g_autofree char *longer = g_strconcat (name, "_", key, NULL);
    append_gauges (text, g_strcanon (longer, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_'), member);
  }
}

static void
append_counters (GString *text, NewsServer *server)
{
  g_string_append (text, "# TYPE newsfs_http_requests_total counter\n");
  for (int digit = 2; digit < NEWS_N_STATUS_CLASSES; digit++)
    g_string_append_printf (text, "newsfs_http_requests_total{status=\"%dxx\"} %zu\n", digit,
                            (gsize) g_atomic_pointer_get (&server->answers[digit]));
  g_string_append_printf (text,
                          "# TYPE newsfs_http_request_seconds_total counter\n"
                          "newsfs_http_request_seconds_total %.6f\n"
                          "# TYPE newsfs_http_connections gauge\n"
                          "newsfs_http_connections %u\n",
                          (double) g_atomic_pointer_get (&server->answer_microseconds)
                              / G_USEC_PER_SEC,
                          news_deadlines_count (server->deadlines));
}

gboolean
news_get_metrics (NewsWebRequest *request, GError **error G_GNUC_UNUSED)
{
  g_autoptr (json_t) status = request->server->status (request->store);
  GString *text = g_string_new (NULL);
  append_gauges (text, "newsfs", status);
  append_counters (text, request->server);
  return news_reply_bytes (request, g_string_free_to_bytes (text),
                           "text/plain; version=0.0.4; charset=utf-8", NULL);
}
