#include "ingest/pipeline/cluster/link.h"

#define AUDIT_INTERVAL G_TIME_SPAN_SECOND

NewsNodeLink *
news_node_link_new (NewsRedis *redis)
{
  NewsNodeLink *link = g_new (NewsNodeLink, 1);
  *link =
      (NewsNodeLink){ redis, g_uuid_string_random (), g_hash_table_new (g_str_hash, g_str_equal) };
  return link;
}

void
news_node_link_free (NewsNodeLink *link)
{
  g_free (link->id);
  g_hash_table_unref (link->owed);
  g_free (link);
}

GList *
news_node_link_disown (NewsNodeLink *link)
{
  news_redis_run (link->redis, NULL, "DEL " NEWS_KEY_ORDERS " " NEWS_KEY_ANSWERS, link->id,
                  link->id);
  news_text_replace (&link->id, g_uuid_string_random ());
  GList *shipments = g_hash_table_get_values (link->owed);
  g_hash_table_remove_all (link->owed);
  return shipments;
}

static gboolean
keep_alive (NewsNodeLink *link, GError **error)
{
  return news_redis_run (link->redis, error, "EXPIRE " NEWS_KEY_ORDERS " " NEWS_KEY_LIFE, link->id)
         >= 0;
}

static gboolean
add_to_stream (NewsNodeLink *link, const NewsShipment *shipment, GError **error)
{
  const NewsPiece *first = shipment->works->pdata[0];
  return news_redis_run (
             link->redis, error,
             "XADD %s * from %s job %s queue %s label %s records %llu milliseconds %llu",
             news_stream_key (first->is_slow ? NEWS_STREAM_SLOW : NEWS_STREAM_QUICK), link->id,
             shipment->id, shipment->queue, first->label,
             (unsigned long long) shipment->slice.records,
             (unsigned long long) (shipment->slice.cost * 1000 + 1))
         >= 0;
}

gboolean
news_node_link_post (NewsNodeLink *link, NewsShipment *shipment, GError **error)
{
  g_autoptr (GBytes) order = g_steal_pointer (&shipment->order);
  g_hash_table_insert (link->owed, shipment->id, shipment);
  if (news_redis_run (link->redis, error, "HSET " NEWS_KEY_ORDERS " %s %b", link->id, shipment->id,
                      g_bytes_get_data (order, NULL), g_bytes_get_size (order))
          >= 0
      && keep_alive (link, error) && add_to_stream (link, shipment, error))
    return TRUE;
  g_autofree char *size = g_format_size (g_bytes_get_size (order));
  if ((*error)->code == NEWS_ERROR_FULL)
    g_prefix_error (error, "No room for a job of %s; see maxmemory and proto-max-bulk-len: ", size);
  return FALSE;
}

/* If the node does not hear of it, the answer is passed over when it comes. */
void
news_node_link_withdraw (NewsNodeLink *link, const NewsShipment *shipment)
{
  g_hash_table_remove (link->owed, shipment->id);
  news_redis_run (link->redis, NULL, "HDEL " NEWS_KEY_ORDERS " %s", link->id, shipment->id);
}

/* A worker turns an entry and its order into an answer in one step, so counted in this order, each
 * order has an entry, and each job owed has an order or an answer. */
static gboolean
audit (NewsNodeLink *link, GError **error)
{
  if (g_get_monotonic_time () < link->next_audit)
    return TRUE;
  link->next_audit = g_get_monotonic_time () + AUDIT_INTERVAL;
  gint64 entries = 0;
  for (NewsStreamKind stream = 0; stream < NEWS_N_STREAMS; stream++)
    entries += news_redis_run (link->redis, NULL, "XLEN %s", news_stream_key (stream));
  gint64 orders = news_redis_run (link->redis, NULL, "HLEN " NEWS_KEY_ORDERS, link->id);
  gint64 answers = news_redis_run (link->redis, NULL, "LLEN " NEWS_KEY_ANSWERS, link->id);
  return keep_alive (link, error)
         && ((entries >= orders && orders + answers >= g_hash_table_size (link->owed))
             || news_fail (error, NEWS_ERROR_FULL,
                           "Redis at %s has lost jobs; it was emptied, or evicts them at maxmemory",
                           news_redis_name (link->redis)));
}

NewsShipment *
news_node_link_collect (NewsNodeLink *link, GError **error)
{
  while (g_hash_table_size (link->owed) > 0 && audit (link, error))
    {
      g_autoptr (redisReply) answer =
          news_redis_call (link->redis, error, "LPOP " NEWS_KEY_ANSWERS, link->id);
      if (news_reply_text (answer) == NULL)
        break;
      NewsCursor cursor = news_cursor (answer->str, answer->len);
      g_autofree char *job = news_cursor_text (&cursor);
      NewsShipment *shipment = g_hash_table_lookup (link->owed, job ?: "");
      if (shipment == NULL)
        continue;
      g_hash_table_remove (link->owed, job);
      shipment->message = g_bytes_new (answer->str, answer->len);
      return shipment;
    }
  return NULL;
}
