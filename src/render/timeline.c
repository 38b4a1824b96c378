#include "render/timeline.h"

#include "base/text.h"
#include "catalogue/events.h"
#include "catalogue/items.h"

#define EVENTS_TOLD 16
#define ABSTRACT_BYTES 200

typedef struct
{
  const char *events;
  const char *items;
  const char *undated;
  const char *abridged;
} Words;

static const Words english = { "Events: ", "Items: ", "undated",
                               "These are the first, the last and the largest events. Left out: " };
static const Words chinese = { "事件：", "条目：", "无日期",
                               "以上是最早、最晚和报道最多的事件。未列出：" };

static int
compare_sizes (gconstpointer first, gconstpointer second)
{
  const NewsEvent *a = *(NewsEvent *const *) first, *b = *(NewsEvent *const *) second;
  return (a->items < b->items) - (a->items > b->items);
}

/* Returns: (transfer container): the @events that fit on the page. */
static GHashTable *
choose_events (const GPtrArray *events)
{
  GHashTable *told = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) by_size = g_ptr_array_new ();
  for (guint i = 0; i < events->len; i++)
    if (i == 0 || i == events->len - 1)
      g_hash_table_add (told, events->pdata[i]);
    else
      g_ptr_array_add (by_size, events->pdata[i]);
  g_ptr_array_sort (by_size, compare_sizes);
  for (guint i = 0; i < by_size->len && g_hash_table_size (told) < EVENTS_TOLD; i++)
    g_hash_table_add (told, by_size->pdata[i]);
  return told;
}

static void
append_day (GString *out, const Words *words, int day)
{
  g_autofree char *text = news_day_format (day);
  g_string_append (out, text != NULL ? text : words->undated);
}

static void
write_heading (GString *out, NewsStore *store, const Words *words, const NewsStory *story,
               const GPtrArray *events)
{
  int began = 0, ended = 0;
  guint items = 0;
  for (guint i = 0; i < events->len; i++)
    {
      const NewsEvent *event = events->pdata[i];
      if (event->began != 0 && (began == 0 || event->began < began))
        began = event->began;
      ended = MAX (ended, event->ended);
      items += event->items;
    }
  g_string_append_printf (out, "%s\n", story->name);
  append_day (out, words, began);
  if (ended != began)
    append_day (g_string_append (out, " – "), words, ended);
  g_string_append_printf (out, " · %s%u · %s%u · %s\n", words->events, events->len, words->items,
                          items, news_story_id (store, story->story).text);
}

static gboolean
write_event (GString *out, NewsStore *store, const Words *words, const NewsEvent *event,
             GError **error)
{
  g_autoptr (NewsRecord) record =
      news_item_load_record (store, news_event_leader (store, event->event), error);
  if (record == NULL)
    return FALSE;
  append_day (g_string_append_c (out, '\n'), words, event->began);
  g_string_append_printf (out, "  %s · %s%u · %s\n", event->name, words->items, event->items,
                          news_event_connector (store, event->event).text);
  const char *abstract = record->found.abstract;
  if (abstract == NULL || g_str_equal (abstract, record->found.title))
    return TRUE;
  g_autofree char *start = news_text_shorten (abstract, ABSTRACT_BYTES);
  g_string_append_printf (out, "  %s%s\n", start, strlen (start) < strlen (abstract) ? "…" : "");
  return TRUE;
}

static gboolean
write_page (GString *out, NewsStore *store, const NewsStory *story, const GArray *numbers,
            GError **error)
{
  const Words *words = news_store_speaks_chinese (store) ? &chinese : &english;
  g_autoptr (GPtrArray) events = g_ptr_array_new_with_free_func ((GDestroyNotify) news_event_free);
  for (guint i = 0; i < numbers->len; i++)
    {
      /* It may have been hidden since it was listed. */
      NewsEvent *event = news_event_load (store, g_array_index (numbers, gint64, i), NULL);
      if (event != NULL)
        g_ptr_array_add (events, event);
    }

  write_heading (out, store, words, story, events);
  g_autoptr (GHashTable) told = choose_events (events);
  for (guint i = 0; i < events->len; i++)
    if (g_hash_table_contains (told, events->pdata[i])
        && !write_event (out, store, words, events->pdata[i], error))
      return FALSE;
  if (events->len > EVENTS_TOLD)
    g_string_append_printf (out, "\n%s%u\n", words->abridged, events->len - EVENTS_TOLD);
  return TRUE;
}

GBytes *
news_story_timeline (NewsStore *store, const NewsStory *story, const GArray *events, GError **error)
{
  g_autoptr (GString) out = g_string_new (NULL);
  news_store_begin_reading (store);
  gboolean succeeded = write_page (out, store, story, events, error);
  news_store_end_reading (store);
  return succeeded ? g_string_free_to_bytes (g_steal_pointer (&out)) : NULL;
}
