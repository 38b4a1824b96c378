#include "http/api/views.h"

#include "store/browse.h"

static GArray *
latest (NewsStore *store, const char *reader G_GNUC_UNUSED, GError **error)
{
  g_autoptr (NewsSet) all = news_all_items (store, error);
  if (all == NULL)
    return NULL;
  GArray *items = g_array_new (FALSE, FALSE, sizeof (gint64));
  roaring_uint32_iterator_t each;
  for (roaring_init_iterator_last (all, &each); each.has_value && items->len < NEWS_LATEST_COUNT;
       roaring_previous_uint32_iterator (&each))
    g_array_append_vals (items, &(gint64){ each.current_value }, 1);
  return items;
}

static const struct
{
  const char *name;
  GArray *(*list) (NewsStore *store, const char *reader, GError **error);
} views[] = {
  { "latest", latest },
};

GArray *
news_view_items (NewsRequest *request, const char *name, GError **error)
{
  const char *names[G_N_ELEMENTS (views) + 1] = { NULL };
  for (gsize i = 0; i < G_N_ELEMENTS (views); i++)
    names[i] = views[i].name;
  guint chosen;
  return news_choose ("view", name, names, &chosen, error)
             ? views[chosen].list (request->store, request->login->account->name, error)
             : NULL;
}
