#include "catalogue/history.h"

#include "db/db.h"

gint64
news_history_last (NewsStore *store)
{
  return news_db_number (store, "SELECT max(change) FROM history");
}

gint64
news_item_last_change (NewsStore *store, gint64 item)
{
  return news_db_number (store, "SELECT max(change) FROM history WHERE item = ?1", item);
}

#define NOTE_ITEMS                                                                                 \
  "INSERT OR FAIL INTO history (at, item, state, event, copies, tags)"                             \
  " SELECT ?2, item, state, event, copies, tags FROM items WHERE state = 0 AND "

void
news_history_note_event (NewsStore *store, gint64 event)
{
  news_db_run (store, NOTE_ITEMS "event = ?1", event, g_get_real_time () / G_USEC_PER_SEC);
}

void
news_history_note_story (NewsStore *store, gint64 story)
{
  news_db_run (store, NOTE_ITEMS "event IN (SELECT event FROM events WHERE story = ?1)", story,
               g_get_real_time () / G_USEC_PER_SEC);
}
