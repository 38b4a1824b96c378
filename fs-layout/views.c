#include "fs-layout/views.h"

#include "base/embedded.h"
#include "catalogue/browse.h"
#include "render/digest.h"
#include "render/naming.h"

NEWS_EMBEDDED (README_txt);

/* clang-format off */
#define VIEWS(X) \
  X (latest) \
  X (by_event) \
  X (by_story) \
  X (by_stars) \
  X (by_connector) \
  X (by_type) \
  X (search) \
  X (item) \
  X (headlines) \
  X (hot_pictures) \
  X (favourites) \
  X (subscriptions) \
  X (for_you) \
  X (quarantine) \
  X (reports) \

#define DECLARE_VIEW(name) extern const NewsView news_view_##name;
#define VIEW_ROW(name) &news_view_##name,
VIEWS (DECLARE_VIEW)
static const NewsView *const own_views[] = { VIEWS (VIEW_ROW) };
/* clang-format on */

static NewsView facet_views[NEWS_N_FACETS];
static const NewsView *views[NEWS_N_FACETS + G_N_ELEMENTS (own_views)];
static gsize n_views;

__attribute__ ((constructor)) static void
gather_views (void)
{
  for (NewsFacet facet = 1; facet < NEWS_N_FACETS; facet++)
    if (news_facet (facet)->views != NULL)
      {
        facet_views[facet] = news_view_of_facet (facet);
        views[n_views++] = &facet_views[facet];
      }
  for (gsize i = 0; i < G_N_ELEMENTS (own_views); i++)
    views[n_views++] = own_views[i];
}

static NewsDir *
open_view (NewsDir *parent, const NewsView *view)
{
  NewsDir *dir = news_dir_new (parent, view->kind, view->name);
  dir->view = view;
  dir->scope = (NewsScope){ NEWS_SCOPE_ANY };
  dir->lifetime = MIN (parent->lifetime, view->lifetime);
  dir->number = 0;
  if (view->lists_lesser)
    dir->quality = NEWS_QUALITY_LESSER;
  dir->base = parent->parent != NULL ? parent : NULL;
  return dir;
}

static gboolean
fill_root (NewsStore *store G_GNUC_UNUSED, NewsDir *root, GArray *entries,
           GError **error G_GNUC_UNUSED)
{
  GBytes *readme = g_bytes_new_static (news_embedded_README_txt, news_embedded_README_txt_size);
  news_entries_add (entries, "README.txt", news_node_for_bytes (readme, 0));
  news_entries_add (entries, "inbox", (NewsNode){ NEWS_NODE_INBOX });
  news_entries_add (entries, "rejected", (NewsNode){ NEWS_NODE_REJECTED });
  for (gsize i = 0; i < n_views; i++)
    if (!views[i]->is_unlisted)
      news_entries_add (entries, views[i]->name, news_node_for_dir (open_view (root, views[i])));
  return TRUE;
}

static NewsSet *
select_all (NewsStore *store, NewsDir *root G_GNUC_UNUSED, GError **error)
{
  return news_all_items (store, error);
}

NewsDir *
news_root_new (void)
{
  static const NewsDirKind root_kind = { .select = select_all, .fill = fill_root };
  return news_dir_new (NULL, &root_kind, "");
}

gboolean
news_views_lookup (NewsStore *store G_GNUC_UNUSED, NewsDir *dir, const char *name, NewsNode *node,
                   GError **error G_GNUC_UNUSED)
{
  for (gsize i = 0; !dir->kind->is_plain && i < n_views; i++)
    if ((views[i]->narrows || dir->parent == NULL)
        && (g_str_equal (views[i]->name, name)
            || news_is_among (name, news_facet (views[i]->facet)->views)))
      *node = news_node_for_dir (open_view (dir, views[i]));
  return TRUE;
}

guint
news_views_count_links (NewsStore *store, const NewsEntry *entry)
{
  guint filings[NEWS_N_FACETS];
  news_item_count_filings (store, entry->tags, filings);
  guint links = 0;
  for (gsize i = 0; i < n_views; i++)
    {
      if (views[i]->facet != NEWS_FACET_NONE)
        links += filings[views[i]->facet];
      if (views[i]->count_links != NULL)
        links += views[i]->count_links (store, entry);
    }
  return links;
}

static gboolean
is_word (const char *word, const char *text, gsize length)
{
  return g_ascii_strncasecmp (word, text, length) == 0 && word[length] == '\0';
}

/* Also with underscores after it, so that "search" and "search_" keep two names. */
static gboolean
is_reserved (const char *value)
{
  gsize length = strlen (value);
  while (length > 0 && value[length - 1] == '_')
    length--;
  /* Without regard to case, as a Windows share looks names up. */
  for (gsize i = 0; i < n_views; i++)
    if (is_word (views[i]->name, value, length))
      return TRUE;
  for (NewsDigestKind kind = 0; kind < NEWS_N_DIGESTS; kind++)
    if (is_word (news_digest_name (kind), value, length))
      return TRUE;
  return FALSE;
}

char *
news_value_name (const char *value, gint64 number)
{
  gboolean cut;
  g_autofree char *name = news_name_escape (value, is_reserved (value) ? "_" : NULL, &cut);
  if (!cut)
    return g_steal_pointer (&name);
  g_autofree char *suffix = g_strdup_printf ("~%" G_GINT64_FORMAT, number);
  return news_name_escape (value, suffix, NULL);
}

char *
news_name_value (const char *name)
{
  char *value = news_name_unescape (name);
  if (value != NULL && g_str_has_suffix (value, "_") && is_reserved (value))
    value[strlen (value) - 1] = '\0';
  return value;
}
