/* by-event and by-connector. An event's directory is found by its connector alone, so one that was
 * renamed, merged or moved to another month still resolves. */

#include "fs-layout/views/events.h"

#include "catalogue/browse.h"
#include "catalogue/events.h"
#include "fs-layout/views.h"
#include "render/naming.h"

#define LAST_DAY 99999999
#define PREFIX_LENGTH 2
#define N_PREFIXES 256

static const NewsDirKind year_kind, month_kind, event_kind, prefix_kind, connector_kind;

static NewsSet *
select_event (NewsStore *store, NewsDir *dir, GError **error)
{
  return news_event_items (store, dir->number, error);
}

static NewsDir *
event_dir_new (NewsDir *parent, const NewsDirKind *kind, const char *name, gint64 event)
{
  return news_dir_new_scoped (parent, kind, name, (NewsScope){ NEWS_SCOPE_EVENT, event });
}

NewsDir *
news_event_dir_new (NewsDir *parent, const char *name, gint64 event)
{
  return event_dir_new (parent, &event_kind, name, event);
}

static gboolean
offer_event (NewsStore *store, NewsDir *dir, const NewsDirKind *kind, const char *name,
             const char *connector, NewsNode *node, GError **error)
{
  gint64 event = news_event_from_connector (store, connector);
  event = event != 0 ? news_event_resolve (store, event) : 0;
  return event == 0
         || news_dir_offer_if_filled (store, event_dir_new (dir, kind, name, event), node, error);
}

/* The events of the view, for a top directory's memo. */
static gpointer
find_events (NewsStore *store, NewsDir *top, GError **error)
{
  const NewsSet *within;
  if (!news_dir_within (store, top, &within, error))
    return NULL;
  return within != NULL ? news_events_of_items (store, within, error)
                        : news_set_take_numbers (news_events_begun (store, 0, LAST_DAY, error));
}

static const NewsSet *
events_of_view (NewsStore *store, NewsDir *dir, GError **error)
{
  while (dir->kind != dir->view->kind)
    dir = dir->parent;
  return news_dir_memo_set (store, dir, find_events, error);
}

static guint
count_one (NewsStore *store G_GNUC_UNUSED, const NewsEntry *entry G_GNUC_UNUSED)
{
  return 1;
}

/* by-event. A year's number is yyyy, a month's yyyymm, and that of undated/ is 0. */

static int
days_spanned (const NewsDir *dir)
{
  return dir->kind == &year_kind ? 10000 : 100;
}

static NewsSet *
select_period (NewsStore *store, NewsDir *dir, GError **error)
{
  int first = (int) dir->number * days_spanned (dir);
  return news_items_of_events_begun (store, first, first + days_spanned (dir) - 1, error);
}

static NewsDir *
period_dir_new (NewsDir *parent, int month)
{
  gboolean is_year = parent->kind != &year_kind && month != 0;
  g_autofree char *name =
      is_year ? g_strdup_printf ("%04d", month / 100) : g_strdup_printf ("%02d", month % 100);
  return is_year
             ? news_dir_new_numbered (parent, &year_kind, name, month / 100)
             : news_dir_new_numbered (parent, &month_kind, month != 0 ? name : "undated", month);
}

static gboolean
list_periods (NewsStore *store, NewsDir *dir, NewsListing *listing, GError **error)
{
  const NewsSet *events = news_dir_is_narrowed (dir) ? events_of_view (store, dir, error) : NULL;
  if (events == NULL && news_dir_is_narrowed (dir))
    return FALSE;
  g_autoptr (NewsSet) months = news_event_months (store, events, error);
  if (months == NULL)
    return FALSE;
  NEWS_SET_EACH (each, months)
    if (dir->kind != &year_kind || each.current_value / 100 == dir->number)
      {
        NewsDir *period = period_dir_new (dir, (int) each.current_value);
        news_listing_add_dir (listing, period->number + 1, period);
      }
  return TRUE;
}

/* Any period in which an item was ever dated resolves, since an old path may lead through it. */
static gboolean
lookup_period (NewsStore *store, NewsDir *dir, const char *name, NewsNode *node,
               GError **error G_GNUC_UNUSED)
{
  gboolean in_year = dir->kind == &year_kind;
  g_autofree char *key = in_year ? g_strjoin ("/", dir->name, name, NULL) : g_strdup (name);
  if (news_tag_find (store, NEWS_FACET_DATE, key) == 0)
    return TRUE;
  int number = (int) g_ascii_strtoll (name, NULL, 10);
  int month = in_year ? (int) dir->number * 100 + number : number * 100;
  *node = news_node_for_dir (period_dir_new (dir, month));
  return TRUE;
}

static gpointer
find_events_of_month (NewsStore *store, NewsDir *dir, GError **error)
{
  int first = (int) dir->number * 100;
  g_autoptr (NewsSet) events =
      news_set_take_numbers (news_events_begun (store, first, first + 99, error));
  if (events == NULL || !news_dir_is_narrowed (dir))
    return g_steal_pointer (&events);
  const NewsSet *within = events_of_view (store, dir, error);
  return within != NULL ? roaring_bitmap_and (events, within) : NULL;
}

static NewsDir *
make_event_dir (NewsStore *store, NewsDir *month, gint64 number, GError **error)
{
  g_autoptr (NewsEvent) event = news_event_load (store, number, error);
  if (event == NULL || event->event != number)
    return NULL;
  g_autofree char *name = news_event_dir_name (store, event);
  return news_event_dir_new (month, name, number);
}

static gboolean
list_month (NewsStore *store, NewsDir *dir, NewsListing *listing, GError **error)
{
  const NewsSet *events = news_dir_memo_set (store, dir, find_events_of_month, error);
  return news_listing_add_dirs (listing, store, dir, events, make_event_dir, error);
}

gboolean
news_event_dir_lookup (NewsStore *store, NewsDir *dir, const char *name, NewsNode *node,
                       GError **error)
{
  const char *underscore = strrchr (name, '_');
  return name[0] == '.'
         || offer_event (store, dir, &event_kind, name, underscore != NULL ? underscore + 1 : name,
                         node, error);
}

/* by-connector. Under tree.split, a prefix's number is its two hex digits. */

static NewsDir *
make_connector_dir (NewsStore *store, NewsDir *parent, gint64 event, GError **error G_GNUC_UNUSED)
{
  return event_dir_new (parent, &connector_kind, news_event_connector (store, event).text, event);
}

static guint
prefix_of (const char *connector)
{
  return g_ascii_xdigit_value (connector[0]) * 16 + g_ascii_xdigit_value (connector[1]);
}

static gpointer
find_events_of_prefix (NewsStore *store, NewsDir *dir, GError **error)
{
  const NewsSet *all = events_of_view (store, dir, error);
  if (all == NULL)
    return NULL;
  NewsSet *events = roaring_bitmap_create ();
  NEWS_SET_EACH (each, all)
    {
      NewsId connector = news_event_connector (store, each.current_value);
      if (prefix_of (connector.text) == dir->number)
        roaring_bitmap_add (events, each.current_value);
    }
  return events;
}

static const NewsSet *
events_of_prefix (NewsStore *store, NewsDir *dir, GError **error)
{
  return news_dir_memo_set (store, dir, find_events_of_prefix, error);
}

static NewsSet *
select_prefix (NewsStore *store, NewsDir *dir, GError **error)
{
  const NewsSet *events = events_of_prefix (store, dir, error);
  return events != NULL ? news_items_of_events (store, events, error) : NULL;
}

static gboolean
list_prefix (NewsStore *store, NewsDir *dir, NewsListing *listing, GError **error)
{
  const NewsSet *events = events_of_prefix (store, dir, error);
  return news_listing_add_dirs (listing, store, dir, events, make_connector_dir, error);
}

static NewsDir *
prefix_dir_new (NewsDir *top, guint prefix)
{
  char name[PREFIX_LENGTH + 1];
  g_snprintf (name, sizeof name, "%02x", prefix);
  return news_dir_new_numbered (top, &prefix_kind, name, prefix);
}

static gboolean
list_all_connectors (NewsStore *store, NewsDir *top, NewsListing *listing, GError **error)
{
  const NewsSet *events = events_of_view (store, top, error);
  if (events == NULL || !news_tree_is_split (store))
    return news_listing_add_dirs (listing, store, top, events, make_connector_dir, error);

  gboolean is_used[N_PREFIXES] = { FALSE };
  NEWS_SET_EACH (each, events)
    {
      NewsId connector = news_event_connector (store, each.current_value);
      is_used[prefix_of (connector.text)] = TRUE;
    }
  for (guint prefix = 0; prefix < N_PREFIXES; prefix++)
    if (is_used[prefix])
      news_listing_add_dir (listing, prefix + 1, prefix_dir_new (top, prefix));
  return TRUE;
}

static gboolean
lookup_connector (NewsStore *store, NewsDir *dir, const char *name, NewsNode *node, GError **error)
{
  gboolean is_prefix =
      strlen (name) == PREFIX_LENGTH && strspn (name, "0123456789abcdef") == PREFIX_LENGTH;
  if (is_prefix && dir->kind != &prefix_kind && news_tree_is_split (store))
    {
      *node = news_node_for_dir (prefix_dir_new (dir, prefix_of (name)));
      return TRUE;
    }
  return offer_event (store, dir, &connector_kind, name, name, node, error);
}

/* An event's few items are sorted one by one, as the set of a type may hold a million. */
static gpointer
sort_by_type (NewsStore *store, NewsDir *dir, GError **error)
{
  const NewsSet *items = news_dir_items (store, dir, error);
  if (items == NULL)
    return NULL;
  g_autoptr (GPtrArray) sets =
      g_ptr_array_new_with_free_func ((GDestroyNotify) roaring_bitmap_free);
  for (NewsType type = 0; type < NEWS_N_TYPES; type++)
    g_ptr_array_add (sets, roaring_bitmap_create ());
  NEWS_SET_EACH (each, items)
    {
      g_auto (NewsEntry) entry = { 0 };
      if (!news_entry_load_any (store, each.current_value, &entry, error))
        return NULL;
      roaring_bitmap_add (sets->pdata[entry.type], each.current_value);
    }
  return g_steal_pointer (&sets);
}

static const NewsSet *
items_of_type (NewsStore *store, NewsDir *connector, NewsType type, GError **error)
{
  GPtrArray *sets =
      news_dir_memo (store, connector, sort_by_type, (GDestroyNotify) g_ptr_array_unref, error);
  return sets != NULL ? sets->pdata[type] : NULL;
}

static NewsSet *
select_medium (NewsStore *store, NewsDir *dir, GError **error)
{
  const NewsSet *items = items_of_type (store, dir->parent, dir->number, error);
  return items != NULL ? roaring_bitmap_copy (items) : NULL;
}

static NewsDir *
medium_dir_new (NewsDir *connector, NewsType type)
{
  static const NewsDirKind kind = { .select = select_medium, .hold = news_dir_holds_all };
  return news_dir_new_numbered (connector, &kind, news_type_name (type), type);
}

static gboolean
list_media (NewsStore *store, NewsDir *dir, NewsListing *listing, GError **error)
{
  for (NewsType type = 0; type < NEWS_N_TYPES; type++)
    {
      const NewsSet *items = items_of_type (store, dir, type, error);
      if (items == NULL)
        return FALSE;
      if (!roaring_bitmap_is_empty (items))
        news_listing_add_dir (listing, type + 1, medium_dir_new (dir, type));
    }
  return TRUE;
}

/* All four resolve, so that a script need not ask first; only those with an item are listed. */
static gboolean
lookup_medium (NewsStore *store G_GNUC_UNUSED, NewsDir *dir, const char *name, NewsNode *node,
               GError **error G_GNUC_UNUSED)
{
  for (NewsType type = 0; type < NEWS_N_TYPES; type++)
    if (g_str_equal (news_type_name (type), name))
      *node = news_node_for_dir (medium_dir_new (dir, type));
  return TRUE;
}

static const NewsDirKind periods_kind = { .lookup = lookup_period, .list = list_periods };
static const NewsDirKind year_kind = { .select = select_period,
                                       .lookup = lookup_period,
                                       .list = list_periods };
static const NewsDirKind month_kind = { .select = select_period,
                                        .lookup = news_event_dir_lookup,
                                        .list = list_month };
static const NewsDirKind event_kind = { .select = select_event, .hold = news_dir_holds_all };

static const NewsDirKind connectors_kind = { .lookup = lookup_connector,
                                             .list = list_all_connectors };
static const NewsDirKind prefix_kind = { .select = select_prefix,
                                         .lookup = lookup_connector,
                                         .list = list_prefix };
static const NewsDirKind connector_kind = { .select = select_event,
                                            .lookup = lookup_medium,
                                            .list = list_media };

const NewsView news_view_by_event = { "by-event", &periods_kind, NEWS_UNTIL_CHANGED,
                                      .narrows = TRUE, .count_links = count_one };
const NewsView news_view_by_connector = { "by-connector", &connectors_kind, NEWS_UNTIL_CHANGED,
                                          .narrows = TRUE, .count_links = count_one };
