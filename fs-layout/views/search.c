/* search/<query>/: any name is a query. It runs only when its directory is used. */

#include "fs-layout/views.h"
#include "query/query.h"
#include "render/naming.h"

/* A name's aliases can change with no entry in the history. */
#define LIFETIME_SECONDS 60

static gboolean lookup_query (NewsStore *store, NewsDir *dir, const char *name, NewsNode *node,
                              GError **error);

/* The slash of `a NEAR/5 b` splits a path, so "a NEAR" is a directory in which the query goes on.
 */
static const NewsDirKind unfinished = { .lookup = lookup_query, .is_plain = TRUE };

/* Returns: (transfer full): the query that @name ends in @parent. */
static char *
text_of (const NewsDir *parent, const char *name)
{
  g_autofree char *own = news_name_unescape (name);
  g_autofree char *before =
      parent->kind == &unfinished ? text_of (parent->parent, parent->name) : NULL;
  return g_strconcat (before ?: "", before != NULL ? "/" : "", own ?: name, NULL);
}

static NewsSet *
select_matches (NewsStore *store, NewsDir *dir, GError **error)
{
  g_autofree char *text = text_of (dir->parent, dir->name);
  const NewsSet *within;
  return news_dir_within (store, dir, &within, error)
             ? news_items_matching (store, text, within, error)
             : NULL;
}

/* A briefing and a table show the passages that matched. The others show those that are spoken. */
static GBytes *
form_digest (NewsStore *store, NewsDir *dir, const NewsSet *items, const NewsDigestOptions *options,
             GError **error)
{
  g_autofree char *text = text_of (dir->parent, dir->name);
  g_autoptr (GPtrArray) queries = news_named_queries_of (text, error);
  NewsDigestOptions own = *options;
  own.queries = queries;
  own.quotes_only_speech = !news_digest_is_briefing (own.kind) && own.kind != NEWS_DIGEST_TABLE;
  return queries != NULL ? news_digest (store, items, &own, error) : NULL;
}

static gboolean
lookup_query (NewsStore *store G_GNUC_UNUSED, NewsDir *dir, const char *name, NewsNode *node,
              GError **error)
{
  static const NewsDirKind kind = { .select = select_matches,
                                    .hold = news_dir_holds_all,
                                    .digest = form_digest };

  /* Shells and file managers look for .git and .hidden wherever they are. */
  if (name[0] == '.')
    return TRUE;
  if (dir->kind == &unfinished && !g_ascii_isdigit (name[0]))
    return TRUE;
  if (g_str_has_suffix (name, " NEAR"))
    {
      *node = news_node_for_dir (news_dir_new (dir, &unfinished, name));
      return TRUE;
    }
  g_autofree char *text = text_of (dir, name);
  g_autoptr (NewsQuery) query = news_query_parse (text, error);
  if (query == NULL)
    return FALSE;
  *node = news_node_for_dir (news_dir_new (dir, &kind, name));
  if (news_query_drifts (query))
    node->dir->lifetime = NEWS_NEVER_KEPT;
  return TRUE;
}

static const NewsDirKind kind = { .lookup = lookup_query, .is_plain = TRUE };

const NewsView news_view_search = { "search", &kind, LIFETIME_SECONDS, .narrows = TRUE };
