#include "http/api/selection.h"

#include "catalogue/versions.h"
#include "http/api/views.h"
#include "render/passage.h"

#define USUAL_LIMIT 50
#define MAX_LIMIT 1000

gboolean
news_selection_read (NewsWebRequest *request, const char *query, const char *view, GError **error)
{
  return (request->selection.query = news_query_parse (query ?: "", error)) != NULL
         && (view == NULL || news_selection_set_view (request, view, error));
}

NewsSet *
news_selection_items (const NewsWebRequest *request, GError **error)
{
  return news_query_items (request->store, request->selection.query, request->selection.within,
                           error);
}

/* Items that arrive after the first page stay out of the later ones, so that paging ends. */
typedef struct
{
  NewsMark given;
  guint64 bound; /* the first item that is too new */
} Cursor;

static gboolean
read_cursor (NewsWebRequest *request, Cursor *cursor, GError **error)
{
  const char *text = news_request_text (request, "cursor");
  *cursor = (Cursor){ .bound = news_item_next (request->store) };
  if (text == NULL)
    return TRUE;
  g_auto (GStrv) parts = g_strsplit (text, "-", 4);
  return (g_strv_length (parts) == 3
          && g_ascii_string_to_unsigned (parts[0], 16, 1, G_MAXINT, &cursor->given.count, NULL)
          && g_ascii_string_to_unsigned (parts[1], 16, 0, G_MAXUINT64, &cursor->given.hash, NULL)
          && g_ascii_string_to_unsigned (parts[2], 16, 1, G_MAXINT, &cursor->bound, NULL))
         || news_fail (error, NEWS_ERROR_USAGE, "cursor takes the `next` of an earlier answer");
}

static GArray *
first_items (const NewsSelection *selection, NewsStore *store, const NewsSet *within,
             NewsOrder order, guint limit, GError **error)
{
  if (selection->view == NULL || order != NEWS_ORDER_RANK)
    return news_query_page (store, selection->query, within, order, limit, error);
  g_autoptr (NewsSet) matches = news_query_items (store, selection->query, within, error);
  if (matches == NULL)
    return NULL;
  GArray *page = g_array_new (FALSE, FALSE, sizeof (gint64));
  for (guint i = 0; i < selection->view->len && page->len < limit; i++)
    {
      gint64 item = g_array_index (selection->view, gint64, i);
      if (roaring_bitmap_contains (matches, item))
        g_array_append_val (page, item);
    }
  return page;
}

/* Returns: (transfer full): what the page after @cursor is chosen from. */
static NewsSet *
items_left (NewsWebRequest *request, NewsOrder order, Cursor cursor, GError **error)
{
  const NewsSelection *selection = &request->selection;
  NewsCursors *cursors = request->server->cursors;
  g_autoptr (NewsSet) left = roaring_bitmap_from_range (0, cursor.bound, 1);
  if (selection->within != NULL)
    roaring_bitmap_and_inplace (left, selection->within);

  g_autoptr (NewsSet) given = news_cursors_items (cursors, cursor.given);
  if (given == NULL)
    {
      /* As after a restart. The mark is met again if the same items still come first. */
      g_autoptr (GArray) first =
          first_items (selection, request->store, left, order, cursor.given.count, error);
      if (first == NULL)
        return NULL;
      if (first->len == cursor.given.count)
        news_cursors_extend (cursors, (NewsMark){ 0 }, (gint64 *) first->data, first->len);
      given = news_cursors_items (cursors, cursor.given);
    }
  if (given == NULL)
    {
      news_fail (error, NEWS_ERROR_USAGE, "This cursor has expired; ask for the first page again");
      return NULL;
    }
  roaring_bitmap_andnot_inplace (left, given);
  return g_steal_pointer (&left);
}

GArray *
news_selection_page (NewsWebRequest *request, NewsOrder usual_order, GError **error)
{
  NewsSelection *selection = &request->selection;
  guint order = usual_order, limit = USUAL_LIMIT;
  Cursor cursor;
  if (!news_request_choice (request, "sort", news_order_names, &order, error)
      || !news_request_number (request, "limit", 1, G_MAXUINT, &limit, error)
      || !read_cursor (request, &cursor, error))
    return NULL;
  limit = MIN (limit, MAX_LIMIT);

  g_autoptr (NewsSet) left = NULL;
  if (cursor.given.count > 0 && (left = items_left (request, order, cursor, error)) == NULL)
    return NULL;
  g_autoptr (GArray) page =
      first_items (selection, request->store, left ?: selection->within, order, limit + 1, error);
  if (page == NULL)
    return NULL;
  selection->next = json_null ();
  if (page->len > limit)
    {
      g_array_set_size (page, limit);
      NewsMark given = news_cursors_extend (request->server->cursors, cursor.given,
                                            (gint64 *) page->data, limit);
      selection->next = json_sprintf ("%x-%" G_GINT64_MODIFIER "x-%x", (guint) given.count,
                                      given.hash, (guint) cursor.bound);
    }
  return g_steal_pointer (&page);
}

GPtrArray *
news_selection_queries (const NewsWebRequest *request)
{
  return request->selection.subscriptions != NULL
             ? g_ptr_array_ref (request->selection.subscriptions)
             : news_named_queries_of (news_request_text (request, "q") ?: "", NULL);
}

/* Plain and matching stretches in turn, so that no client need count bytes or parse markup. */
static json_t *
stretches_json (const char *text, const GArray *hits)
{
  g_autoptr (GPtrArray) stretches = news_stretches (text, hits);
  return news_json_texts (stretches);
}

json_t *
news_selection_snippet (const NewsWebRequest *request, const NewsItem *item)
{
  g_autoptr (NewsSnippet) snippet =
      news_query_snippet (request->store, request->selection.query, item);
  const GPtrArray *others = request->selection.subscriptions;
  for (guint i = 0;
       others != NULL && i < others->len && snippet->hits->len + snippet->title_hits->len == 0; i++)
    {
      const NewsNamedQuery *other = others->pdata[i];
      if (other->items != NULL && !roaring_bitmap_contains (other->items, item->entry.item))
        continue;
      news_snippet_free (snippet);
      snippet = news_query_snippet (request->store, other->query, item);
    }
  return json_pack ("{so so so sb}", "title",
                    stretches_json (item->record->found.title, snippet->title_hits), "text",
                    stretches_json (snippet->text, snippet->hits), "second",
                    news_passage_second (snippet), "in_copy", snippet->in_copy);
}

char *
news_part_url (const NewsWebRequest *request, const NewsItem *item, const char *part)
{
  g_autofree char *origin = news_request_origin (request);
  gboolean has_key = request->login->kind == NEWS_TOKEN_FEED;
  return g_strconcat (origin, "/api/items/", item->id.text, "/", part, has_key ? "?key=" : NULL,
                      news_request_text (request, "key"), NULL);
}

static char *
link_to_file (const NewsItem *item, const char *part, gpointer request)
{
  return news_part_url (request, item, part ?: news_best_part (item->entry.type) ?: "story.txt");
}

/* In a browser a story is better seen in the reader, and FLV does not play at all. */
static char *
link_to_page (const NewsItem *item, const char *part, gpointer data)
{
  NewsWebRequest *request = data;
  if (part != NULL
      || (item->entry.type == NEWS_TYPE_AUDIO && !news_request_flag (request, "standalone")))
    return link_to_file (item, part, request);
  g_autofree char *origin = news_request_origin (request);
  return g_strconcat (origin, "/#/item/", item->id.text, NULL);
}

NewsDigestOptions
news_digest_options (NewsWebRequest *request, NewsDigestKind kind)
{
  return (NewsDigestOptions){
    .kind = kind,
    .title = news_request_text (request, "q") ?: news_request_text (request, "view") ?: "",
    .link = kind == NEWS_DIGEST_PLAYLIST || kind == NEWS_DIGEST_FEED ? link_to_file : link_to_page,
    .link_data = request,
    .links_are_urls = TRUE,
.embeds_pictures = news_request_flag (request, "standalone"),
    .full_text = news_request_flag (request, "full"),
  };
}

gboolean
news_reply_digest (NewsWebRequest *request, NewsDigestKind kind, GBytes *digest)
{
  if (!news_reply_bytes (request, digest, news_digest_media_type (kind), NULL))
    return FALSE;
  if (news_digest_is_html (kind))
    request->content->policy = NEWS_POLICY_DIGEST;
  return TRUE;
}
