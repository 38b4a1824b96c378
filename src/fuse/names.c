#include "fuse/names.h"

#include "fs-layout/views.h"
#include "fs-layout/views/tags.h"
#include "fuse/writing.h"
#include "ingest/mending.h"

#define MAX_REMEMBERED 4096

static gboolean
deny (GError **error)
{
  return news_fail (error, NEWS_ERROR_DENIED, "That cannot be changed");
}

/* Returns: (transfer full) (nullable): the name of @dir as news_names_mend() cannot mistake it. */
static char *
exact_name (NewsStore *store, const NewsDir *dir, GError **error)
{
  g_autoptr (NewsTag) tag = news_tag_load (store, news_dir_name_tag (dir), error);
  return tag != NULL
             ? g_strconcat (news_facet_is (tag->facet, NEWS_LEVELS) ? "/" : "", tag->key, NULL)
             : NULL;
}

/* A place keeps its key when it only moves, though it may be listed in the other language. */
static char *
place_target (NewsStore *store, const NewsDir *dir, const char *old, const NewsDir *to,
              const char *value, gboolean keeps_name, GError **error)
{
  if (!keeps_name && to->number == dir->parent->number && strchr (value, '/') == NULL)
    return g_strdup (value);
  g_autofree char *above =
      news_dir_name_tag (to) != 0 ? exact_name (store, to, error) : g_strdup ("");
  return above != NULL ? g_strconcat (above, "/", keeps_name ? strrchr (old, '/') + 1 : value, NULL)
                       : NULL;
}

gboolean
news_name_dir_move (NewsStore *store, const NewsDir *dir, const NewsDir *to, const char *new_name,
                    GError **error)
{
  gboolean is_into_name = news_dir_name_tag (to) != 0;
  if (!(is_into_name || news_dir_lists_top_names (to)) || to->view->facet != dir->view->facet)
    return deny (error);
  NewsFacet facet = dir->view->facet;
  gboolean has_levels = news_facet_is (facet, NEWS_LEVELS);
  /* `mv A B` asks for B/A if B exists, which it also does when it is A in another case. */
  gboolean is_onto = is_into_name && (!has_levels || to->number == dir->number);
  const char *wanted = is_onto ? to->name : new_name;
  g_autofree char *value = g_utf8_validate (wanted, -1, NULL) ? news_name_value (wanted) : NULL;
  if (value == NULL)
    return news_fail (error, NEWS_ERROR_USAGE, "That is no name");
  g_autofree char *old = exact_name (store, dir, error);
  if (old == NULL)
    return FALSE;
  g_autofree char *target =
      is_onto && to->number != dir->number ? exact_name (store, to, error)
      : has_levels && !is_onto
          ? place_target (store, dir, old, to, value, g_str_equal (new_name, dir->name), error)
          : g_steal_pointer (&value);
  return target != NULL
         && news_names_mend (store, NEWS_NAMES_RENAME, facet, (const char *[]){ old, target, NULL },
                             NULL, error);
}

/* Some programs that remove a tree go on to a directory though they could not empty it, and that
 * must not drop its name. So each refusal is remembered, as "PROCESS/DIRECTORY". */
static GHashTable *refusals;
G_LOCK_DEFINE_STATIC (refusals);

/* Sets whether @process has been refused in @dir, and returns whether it had. */
static gboolean
swap_refusal (int process, const NewsDir *dir, gboolean is_refused)
{
  g_autofree char *path = news_dir_path (dir);
  g_autofree char *key = g_strdup_printf ("%d/%s", process, path);
  G_LOCK (refusals);
  refusals = refusals ?: g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  gboolean was_refused = g_hash_table_remove (refusals, key);
  if (g_hash_table_size (refusals) >= MAX_REMEMBERED)
    g_hash_table_remove_all (refusals);
  if (is_refused)
    g_hash_table_add (refusals, g_steal_pointer (&key));
  G_UNLOCK (refusals);
  return was_refused;
}

gboolean
news_name_dir_remove (NewsStore *store, NewsDir *above, const char *name, int caller,
                      GError **error)
{
  int process = news_process_of (caller) ?: caller;
  g_auto (NewsNode) node = { NEWS_NODE_NONE };
  if (!news_dir_lookup (store, above, name, &node, NULL) || news_dir_name_tag (node.dir) == 0
      || swap_refusal (process, node.dir, FALSE))
    {
      swap_refusal (process, above, TRUE);
      return deny (error);
    }
  g_autofree char *exact = exact_name (store, node.dir, error);
  return exact != NULL
         && news_names_mend (store, NEWS_NAMES_DROP, node.dir->view->facet,
                             (const char *[]){ exact, NULL }, NULL, error);
}
