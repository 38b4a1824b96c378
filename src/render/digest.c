/* Chooses and groups a digest's items. It costs one record read for each, up to the limit. */
#include "base/text.h"
#include "render/digest-parts.h"
#include "render/table.h"

static const struct
{
  const char *name;
  const char *media_type;
  void (*write) (NewsDigest *digest);
} kinds[NEWS_N_DIGESTS] = {
  [NEWS_DIGEST_TEXT] = { "digest.txt", "text/plain; charset=utf-8", news_digest_write_text },
  [NEWS_DIGEST_HTML] = { "digest.html", "text/html; charset=utf-8", news_digest_write_html },
  [NEWS_DIGEST_PLAYLIST] = { "playlist.m3u", "audio/x-mpegurl", news_digest_write_playlist },
  [NEWS_DIGEST_FEED] = { "feed.xml", "application/atom+xml", news_digest_write_feed },
  [NEWS_DIGEST_BRIEFING_TEXT] = { "briefing.txt", "text/plain; charset=utf-8",
                                  news_digest_write_text },
  [NEWS_DIGEST_BRIEFING_HTML] = { "briefing.html", "text/html; charset=utf-8",
                                  news_digest_write_html },
  [NEWS_DIGEST_TABLE] = { "table.csv", "text/csv; charset=utf-8" },
};

static const NewsDigestWords english = {
  .language = "en",
  .all_items = "All news",
  .items = "Items: ",
  .events = "Events: ",
  .limited = "There are more: these are the newest of ",
  .weightiest = "These are the weightiest ",
  .reports = "Reports: ",
  .subscriptions = "Subscriptions: ",
  .undated = "undated",
  .sources = "Sources: ",
  .separator = ", ",
  .types = { "text", "picture", "audio", "video" },
};

static const NewsDigestWords chinese = {
  .language = "zh",
  .all_items = "全部新闻",
  .items = "条目：",
  .events = "事件：",
  .limited = "还有更多：仅列出最新部分，总数 ",
  .weightiest = "仅列出最重要的事件：",
  .reports = "报道：",
  .subscriptions = "订阅：",
  .undated = "无日期",
  .sources = "来源：",
  .separator = "、",
  .types = { "文字", "图片", "音频", "视频" },
};

const char *
news_digest_name (NewsDigestKind kind)
{
  return kinds[kind].name;
}

const char *
news_digest_media_type (NewsDigestKind kind)
{
  return kinds[kind].media_type;
}

NewsDigestKind
news_digest_named (const char *name)
{
  NewsDigestKind kind = 0;
  while (kind < NEWS_N_DIGESTS && !g_str_equal (kinds[kind].name, name))
    kind++;
  return kind;
}

gboolean
news_digest_is_html (NewsDigestKind kind)
{
  return kinds[kind].write == news_digest_write_html;
}

gboolean
news_digest_is_briefing (NewsDigestKind kind)
{
  return kind == NEWS_DIGEST_BRIEFING_TEXT || kind == NEWS_DIGEST_BRIEFING_HTML;
}

char *
news_digest_title (const NewsDigest *digest)
{
  g_autofree char *valid = g_utf8_make_valid (digest->options->title ?: "", -1);

  return news_text_tidy_line (valid) ?: g_strdup (digest->words->all_items);
}

char *
news_digest_extent (const NewsDigest *digest)
{
  const NewsDigestWords *words = digest->words;
  gboolean is_briefing = news_digest_is_briefing (digest->options->kind);
  guint shown = digest->items->len;
  GString *line = g_string_new (NULL);

  g_string_printf (line, "%s%" G_GUINT64_FORMAT NEWS_BETWEEN "%s%u", words->items,
                   is_briefing ? digest->total : shown, words->events,
                   is_briefing ? digest->total_events : digest->events->len);
  if (is_briefing && digest->total_events > shown)
    g_string_append_printf (line, NEWS_BETWEEN "%s%u", words->weightiest, shown);
  if (!is_briefing && digest->total > shown)
    g_string_append_printf (line, NEWS_BETWEEN "%s%" G_GUINT64_FORMAT, words->limited,
                            digest->total);
  return g_string_free (line, FALSE);
}

void
news_digest_append_list (const NewsDigest *digest, GString *line, const char *label,
                         const GPtrArray *names, guint most)
{
  for (guint i = 0; names != NULL && i < MIN (names->len, most); i++)
    g_string_append_printf (line, "%s%s%s", i > 0 ? "" : NEWS_BETWEEN,
                            i > 0 ? digest->words->separator : label,
                            (const char *) names->pdata[i]);
  if (names != NULL && names->len > most)
    g_string_append_printf (line, " (+%u)", names->len - most);
}

static GString *
line_with_day (const NewsDigest *digest, int day)
{
  g_autofree char *text = news_day_format (day);

  return g_string_new (text ?: digest->words->undated);
}

GString *
news_digest_span (const NewsDigest *digest, int first, int last, int stars)
{
  GString *line = line_with_day (digest, first);
  if (last != first)
    {
      g_autofree char *text = news_day_format (last);
      g_string_append_printf (line, " – %s", text);
    }
  g_string_append (line, NEWS_BETWEEN);
  while (stars-- > 0)
    g_string_append (line, "★");
  return line;
}

char *
news_digest_event_line (const NewsDigest *digest, const GPtrArray *event)
{
  const NewsItem *first = event->pdata[0];
  int first_day = first->entry.day, last_day = 0, stars = 0;

  for (guint i = 0; i < event->len; i++)
    {
      const NewsItem *item = event->pdata[i];

      if (item->entry.day != 0)
        first_day = MIN (first_day, item->entry.day);
      last_day = MAX (last_day, item->entry.day);
      stars = MAX (stars, item->entry.stars);
    }

  GString *line = news_digest_span (digest, first_day, last_day, stars);
  g_string_append_printf (line, NEWS_BETWEEN "%s", first->connector.text);
  return g_string_free (line, FALSE);
}

char *
news_digest_item_line (const NewsDigest *digest, const NewsItem *item)
{
  if (news_digest_is_briefing (digest->options->kind))
    return g_strdup (g_hash_table_lookup (digest->lines, item));

  GString *line = line_with_day (digest, item->entry.day);
  g_autoptr (GPtrArray) sources = NULL;

  if (item->entry.type != NEWS_TYPE_TEXT)
    g_string_append_printf (line, NEWS_BETWEEN "%s", digest->words->types[item->entry.type]);

  news_texts_add (&sources, item->record->source);
  for (guint i = 0; i < item->copies->len; i++)
    news_texts_add (&sources, ((const NewsVersion *) item->copies->pdata[i])->record->source);
  news_digest_append_list (digest, line, digest->words->sources, sources, G_MAXUINT);
  return g_string_free (line, FALSE);
}

const char *
news_digest_item_text (const NewsDigest *digest, const NewsItem *item)
{
  const NewsRecord *record = item->record;
  const char *text =
      digest->options->full_text && record->body ? record->body : record->found.abstract;

  return g_strcmp0 (text, record->found.title) != 0 ? text : NULL;
}

const char *
news_digest_web_address (const NewsItem *item)
{
  const char *scheme = item->record->url != NULL ? g_uri_peek_scheme (item->record->url) : NULL;

  return g_strcmp0 (scheme, "http") == 0 || g_strcmp0 (scheme, "https") == 0 ? item->record->url
                                                                             : NULL;
}

char *
news_digest_url (const NewsDigest *digest, const NewsItem *item, const char *part)
{
  g_autofree char *link = digest->options->link (item, part, digest->options->link_data);

  return digest->options->links_are_urls ? g_steal_pointer (&link)
                                         : g_uri_escape_string (link, "/", FALSE);
}

void
news_digest_markup (NewsDigest *digest, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *markup = g_markup_vprintf_escaped (format, arguments);
  va_end (arguments);

  /* Stored text has no control characters, but it may have these two. */
  const char *rest = markup;
  for (const char *at = rest; (at = strstr (at, "\xef\xbf")) != NULL; at += 3)
    if (g_utf8_get_char (at) >= 0xfffe)
      {
        g_string_append_len (digest->out, rest, at - rest);
        rest = at + 3;
      }
  g_string_append (digest->out, rest);
}

/* Whether the abstract, which the digest shows anyway, has as many hits as @passage. */
static gboolean
abstract_will_do (NewsStore *store, const NewsQuery *query, const NewsItem *item,
                  const NewsSnippet *passage)
{
  NewsRecord abstract = { .found = item->record->found };
  g_autoptr (NewsSnippet) own =
      news_query_snippet (store, query, &(NewsItem){ item->entry, .record = &abstract });

  return own->hits->len >= passage->hits->len && passage->millisecond < 0;
}

static void
find_passage (NewsDigest *digest, const NewsItem *item)
{
  const GPtrArray *queries = digest->options->queries;

  if (digest->options->quotes_only_speech && item->record->cues == NULL)
    return;
  for (guint i = 0; queries != NULL && i < queries->len; i++)
    {
      const NewsNamedQuery *asked = queries->pdata[i];
      if (asked->items != NULL && !roaring_bitmap_contains (asked->items, item->entry.item))
        continue;

      g_autoptr (NewsSnippet) passage = news_query_snippet (digest->store, asked->query, item);
      if (passage->hits->len == 0)
        continue;
      if (digest->options->full_text
          || !abstract_will_do (digest->store, asked->query, item, passage))
        g_hash_table_insert (digest->passages, (gpointer) item, g_steal_pointer (&passage));
      return;
    }
}

const NewsItem *
news_digest_add_item (NewsDigest *digest, gint64 number, GError **error)
{
  NewsItem *item = news_item_load (digest->store, number, error);
  if (item == NULL)
    return NULL;
  find_passage (digest, item);
  if (!digest->options->full_text)
    g_clear_pointer (&item->record->body, g_free);
  g_ptr_array_add (digest->items, item);
  return item;
}

/* Returns: (transfer full): the items of a feed that cannot have them all. Half are the latest to
 * arrive, so that a new item is announced even if it is undated or old, and the rest the newest. */
static NewsSet *
choose_for_feed (NewsStore *store, const NewsSet *eligible, GError **error)
{
  g_autoptr (NewsSet) chosen = roaring_bitmap_create ();
  roaring_uint32_iterator_t each;
  roaring_init_iterator_last (eligible, &each);
  for (guint i = 0; i < NEWS_DIGEST_LIMIT / 2; i++, roaring_previous_uint32_iterator (&each))
    roaring_bitmap_add (chosen, each.current_value);

  g_autoptr (NewsSet) rest = roaring_bitmap_andnot (eligible, chosen);
  NewsSet *newest = news_set_take_numbers (
      news_items_page (store, rest, NEWS_ORDER_NEWEST, NEWS_DIGEST_LIMIT / 2, error));
  if (newest != NULL)
    roaring_bitmap_or_inplace (newest, chosen);
  return newest;
}

static gboolean
load_items (NewsDigest *digest, const NewsSet *within, GError **error)
{
  const char *wanted = digest->options->kind == NEWS_DIGEST_PLAYLIST ? "type:audio,video" : "";
  g_autoptr (NewsSet) eligible = news_items_matching (digest->store, wanted, within, error);
  if (eligible == NULL)
    return FALSE;
  digest->total = roaring_bitmap_get_cardinality (eligible);
  if (news_digest_is_briefing (digest->options->kind))
    return news_briefing_load (digest, eligible, error);

  g_autoptr (NewsSet) chosen =
      digest->options->kind == NEWS_DIGEST_FEED && digest->total > NEWS_DIGEST_LIMIT
          ? choose_for_feed (digest->store, eligible, error)
          : g_steal_pointer (&eligible);
  g_autoptr (GArray) newest =
      chosen != NULL
          ? news_items_page (digest->store, chosen, NEWS_ORDER_NEWEST, NEWS_DIGEST_LIMIT, error)
          : NULL;
  for (guint i = 0; newest != NULL && i < newest->len; i++)
    if (news_digest_add_item (digest, g_array_index (newest, gint64, i), error) == NULL)
      return FALSE;
  return newest != NULL;
}

static int
compare_moments (gconstpointer first, gconstpointer second)
{
  const NewsItem *a = *(NewsItem *const *) first, *b = *(NewsItem *const *) second;

  if (a->entry.day == 0 || b->entry.day == 0)
    return (a->entry.day == 0) - (b->entry.day == 0);

  gint64 lead =
      news_date_to_unix (&a->record->found.date) - news_date_to_unix (&b->record->found.date);
  return (lead > 0) - (lead < 0);
}

/* Dated items first, so that an event with none comes last. */
static void
group_by_event (NewsDigest *digest)
{
  g_autoptr (GHashTable) events = g_hash_table_new (g_int64_hash, g_int64_equal);

  for (int undated = FALSE; undated <= TRUE; undated++)
    for (guint i = digest->items->len; i-- > 0;)
      {
        NewsItem *item = digest->items->pdata[i];
        GPtrArray *event = g_hash_table_lookup (events, &item->entry.event);

        if ((item->entry.day == 0) != undated)
          continue;
        if (event == NULL)
          {
            event = g_ptr_array_new ();
            g_hash_table_insert (events, &item->entry.event, event);
            g_ptr_array_add (digest->events, event);
          }
        g_ptr_array_add (event, item);
      }
  /* So far they are by their own days, which differ between zones. The sort is stable. */
  for (guint i = 0; i < digest->events->len; i++)
    g_ptr_array_sort (digest->events->pdata[i], compare_moments);
}

static GBytes *
form_table (NewsStore *store, const NewsSet *items, const GPtrArray *queries, GError **error)
{
  NewsColumnChoice choice = { .with_body = TRUE };
  if (queries != NULL && queries->len == 1)
    choice.query = ((const NewsNamedQuery *) queries->pdata[0])->query;
  g_autoptr (GArray) newest = news_items_page (store, items, NEWS_ORDER_NEWEST, 0, error);
  g_autoptr (NewsItemTable) table =
      newest != NULL ? news_item_table_new (store, newest, &choice, TRUE, error) : NULL;

  return table != NULL ? news_item_table_csv (table, error) : NULL;
}

GBytes *
news_digest (NewsStore *store, const NewsSet *items, const NewsDigestOptions *options,
             GError **error)
{
  if (options->kind == NEWS_DIGEST_TABLE)
    return form_table (store, items, options->queries, error);

  g_autoptr (GHashTable) passages =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) news_snippet_free);
  g_autoptr (GHashTable) lines = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_autoptr (GPtrArray) loaded = g_ptr_array_new_with_free_func ((GDestroyNotify) news_item_free);
  g_autoptr (GPtrArray) events =
      g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  NewsDigest digest = {
    store,         options, news_store_speaks_chinese (store) ? &chinese : &english,
    loaded,        events,  .passages = passages,
    .lines = lines
  };

  news_store_begin_reading (store);
  gboolean succeeded = load_items (&digest, items, error);
  news_store_end_reading (store);
  if (!succeeded)
    return NULL;

  if (!news_digest_is_briefing (options->kind))
    group_by_event (&digest);
  digest.out = g_string_new (NULL);
  kinds[options->kind].write (&digest);
  return g_string_free_to_bytes (digest.out);
}
