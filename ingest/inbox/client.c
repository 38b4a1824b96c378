#include "ingest/inbox/client.h"

#include "ingest/inbox/state.h"

#define POLL_TIME (40 * G_TIME_SPAN_MILLISECOND)
#define HANDOVER_TIME (500 * G_TIME_SPAN_MILLISECOND)
#define PATIENCE (60 * G_TIME_SPAN_SECOND)

struct NewsInboxClient
{
  char *store_dir;
  NewsInbox *own;
  gboolean has_begun; /* with the present server; what an earlier one said no longer holds */
  json_int_t arrival; /* the last that it waits for */
};

json_t *
news_inbox_report (const char *store_dir)
{
  g_autoptr (json_t) request = json_pack ("{ss}", "ask", "report");
  json_t *report = news_control_ask (store_dir, request);
  gboolean is_served = report != NULL;
  if (!is_served)
    {
      NewsLedger ledger;
      news_ledger_init (&ledger, store_dir);
      report = news_ledger_report (&ledger);
      news_ledger_clear (&ledger);
    }
  json_object_set_new (report, "served", json_boolean (is_served));
  return report;
}

void
news_inbox_ask_for (const char *store_dir)
{
  g_autoptr (json_t) request = json_pack ("{ss}", "ask", "give way");
  json_decref (news_control_ask (store_dir, request));
}

NewsInboxClient *
news_inbox_client_new (const char *store_dir)
{
  NewsInboxClient *client = g_new0 (NewsInboxClient, 1);
  client->store_dir = g_strdup (store_dir);
  return client;
}

void
news_inbox_client_free (NewsInboxClient *client)
{
  g_clear_pointer (&client->own, news_inbox_stop);
  g_free (client->store_dir);
  g_free (client);
}

/* Takes @request. A server that holds the lock and is silent is starting or stopping. */
static json_t *
ask (NewsInboxClient *client, json_t *request, GError **error)
{
  G_GNUC_UNUSED g_autoptr (json_t) taken = request;
  if (client->own != NULL && g_atomic_int_get (&client->own->is_wanted))
    {
      g_clear_pointer (&client->own, news_inbox_stop);
      client->has_begun = FALSE;
      g_usleep (HANDOVER_TIME);
    }
  for (gint64 deadline = g_get_monotonic_time () + PATIENCE; client->own == NULL;)
    {
      json_t *answer = news_control_ask (client->store_dir, request);
      if (answer != NULL)
        return answer;
      g_autoptr (GError) refusal = NULL;
      client->has_begun = FALSE;
      client->own = news_inbox_start (client->store_dir, NULL, NULL, &refusal);
      if (refusal == NULL)
        break;
      if (refusal->code != NEWS_ERROR_UNAVAILABLE || g_get_monotonic_time () > deadline)
        {
          g_propagate_error (error, g_steal_pointer (&refusal));
          return NULL;
        }
      g_usleep (POLL_TIME);
    }
  return news_inbox_answer (request, client->own);
}

gboolean
news_inbox_client_accept (NewsInboxClient *client, const char *file, GError **error)
{
  g_autoptr (json_t) answer =
      ask (client, json_pack ("{ss so}", "ask", "accept", "file", news_json_text (file)), error);
  return answer != NULL
         && (json_is_true (json_object_get (answer, "accepted"))
             || news_fail (error, NEWS_ERROR_NOT_FOUND,
                           "%s is not in the inbox, or is still open for writing", file));
}

void
news_inbox_client_look_again (NewsInboxClient *client)
{
  client->has_begun = FALSE;
}

gboolean
news_inbox_client_is_busy (NewsInboxClient *client, guint64 *files_left, GError **error)
{
  if (!client->has_begun)
    {
      g_autoptr (json_t) begun = ask (client, json_pack ("{ss}", "ask", "begin"), error);
      if (begun == NULL)
        return FALSE;
      client->arrival = json_integer_value (json_object_get (begun, "arrival"));
      client->has_begun = TRUE;
    }
  g_autoptr (json_t) answer =
      ask (client, json_pack ("{ss sI}", "ask", "busy", "arrival", client->arrival), error);
  *files_left = json_integer_value (json_object_get (answer, "left"));
  return answer != NULL && (json_is_true (json_object_get (answer, "busy")) || !client->has_begun);
}

json_t *
news_inbox_client_wait (NewsInboxClient *client, NewsInboxProgress progress, gpointer data,
                        GError **error)
{
  GError *failure = NULL;
  news_inbox_client_look_again (client);
  for (guint64 left; news_inbox_client_is_busy (client, &left, &failure); g_usleep (POLL_TIME))
    progress (left, data);
  if (failure == NULL)
    return ask (client, json_pack ("{ss}", "ask", "report"), error);
  g_propagate_error (error, failure);
  return NULL;
}
