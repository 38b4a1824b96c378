#include "ingest/speech/script.h"

#include "base/fold.h"
#include "catalogue/events.h"
#include "catalogue/items.h"
#include "query/query.h"

/* A phrase is four words, or six Chinese characters. */
#define WORD_WEIGHT 3
#define HAN_WEIGHT 2
#define PHRASE_WEIGHT 12

#define PHRASES_TRIED 32
#define MOST_HOLDERS 30 /* a phrase in more texts is a common saying */
#define LEAST_PHRASES 4
#define LEAST_SHARE 0.25
#define MOST_DAYS_APART 3

/* Returns: (transfer full): all of @text, cut into phrases. */
static GPtrArray *
cut_phrases (const char *text)
{
  GPtrArray *phrases = g_ptr_array_new_with_free_func (g_free);
  const char *start = text;
  guint weight = 0;
  for (const char *at = text; *at != '\0';)
    {
      gunichar character = g_utf8_get_char (at);
      at = g_utf8_next_char (at);
      if (news_is_han (character))
        weight += HAN_WEIGHT;
      else if (!g_unichar_isspace (character) && (*at == ' ' || *at == '\n' || *at == '\0'))
        weight += WORD_WEIGHT;
      if (weight < PHRASE_WEIGHT)
        continue;
      g_ptr_array_add (phrases, g_strndup (start, at - start));
      start = at;
      weight = 0;
    }
  return phrases;
}

/* Adds the texts that hold @phrase to @holders. One that makes no query has none. */
static void
look_up (NewsStore *store, char *phrase, GArray *holders)
{
  g_autofree char *text = g_strdup_printf ("\"%s\" type:text", g_strdelimit (phrase, "\"*\n", ' '));
  g_autoptr (NewsQuery) query = news_query_parse (text, NULL);
  g_autoptr (NewsSet) items = query != NULL ? news_query_items (store, query, NULL, NULL) : NULL;
  if (items == NULL || roaring_bitmap_get_cardinality (items) > MOST_HOLDERS)
    return;
  NEWS_SET_EACH (each, items)
    g_array_append_val (holders, each.current_value);
}

static gboolean
are_near (int day, int other)
{
  return day == 0 || other == 0
         || ABS (news_day_to_count (day) - news_day_to_count (other)) <= MOST_DAYS_APART;
}

gint64
news_speech_find_script (NewsStore *store, const char *transcript, int day)
{
  g_autoptr (GPtrArray) phrases = cut_phrases (transcript);
  guint tried = MIN (phrases->len, PHRASES_TRIED);
  g_autoptr (GArray) holders = g_array_new (FALSE, FALSE, sizeof (guint32));
  for (guint i = 0; i < tried; i++)
    look_up (store, phrases->pdata[(guint64) i * phrases->len / tried], holders);

  /* Where the texts of two events do equally well, the words are a routine form. */
  const guint32 *items = (const guint32 *) holders->data;
  gint64 best = 0, event = 0;
  guint most = 0;
  for (guint i = 0; i < holders->len; i++)
    {
      guint count = 0;
      for (guint j = i; j < holders->len; j++)
        count += items[j] == items[i];
      g_auto (NewsEntry) entry = { 0 };
      if (count < MAX (most, LEAST_PHRASES) || count < LEAST_SHARE * tried
          || !news_entry_load (store, items[i], &entry, NULL) || !are_near (day, entry.day))
        continue;
      if (count > most)
        best = entry.item, event = entry.event, most = count;
      else if (entry.event != event)
        best = 0;
    }
  return best;
}

gboolean
news_speech_join_script (NewsStore *store, gint64 item, gint64 script, GError **error)
{
  g_auto (NewsEntry) own = { 0 };
  g_auto (NewsEntry) text = { 0 };
  if (script == 0 || !news_entry_load (store, script, &text, NULL)
      || !news_entry_load (store, item, &own, NULL) || news_event_is_pinned (store, own.event))
    return TRUE;
  g_autoptr (NewsQuery) query = news_query_parse ("type:text", NULL);
  g_autoptr (NewsSet) mates = news_event_items (store, own.event, error);
  g_autoptr (NewsSet) texts = mates != NULL ? news_query_items (store, query, mates, error) : NULL;
  if (texts != NULL && roaring_bitmap_is_empty (texts))
    news_event_merge (store, text.event, own.event);
  return texts != NULL;
}
