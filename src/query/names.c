/* A part of a name is found by reading all the facet's names. Each handle remembers how far it has
 * read for a value, so a subscription to a name that has not turned up yet reads only new tags. */
#include "query/names.h"

#include "base/fold.h"
#include "catalogue/name-rules.h"
#include "db/db.h"

#define MAX_REMEMBERED 4096

typedef struct
{
  gint64 last_tag;
  GArray *tags;
} Scan;

static void
scan_free (gpointer data)
{
  Scan *scan = data;

  g_array_unref (scan->tags);
  g_free (scan);
}

static gpointer
create_scans (NewsStore *store G_GNUC_UNUSED)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, scan_free);
}

static const NewsModule module = {
  .create = create_scans,
  .free = (GDestroyNotify) g_hash_table_unref,
};

static Scan *
find_scan (NewsStore *store, const NewsQueryNode *node)
{
  GHashTable *scans = news_db_module (store, &module);
  g_autofree char *key = g_strdup_printf ("%d %s", node->facet, node->value);
  Scan *scan = g_hash_table_lookup (scans, key);

  if (scan != NULL)
    return scan;
  if (g_hash_table_size (scans) >= MAX_REMEMBERED)
    g_hash_table_remove_all (scans);
  scan = g_new0 (Scan, 1);
  scan->tags = g_array_new (FALSE, FALSE, sizeof (gint64));
  g_hash_table_insert (scans, g_steal_pointer (&key), scan);
  return scan;
}

/* 新华 is 新华社 and 奥巴马 is 贝拉克·奥巴马, but 李伟 is not 李伟明. */
static gboolean
is_part_of (const NewsQueryNode *node, const char *name)
{
  g_autoptr (GArray) tokens = news_tokens (name);

  for (guint at = 0; news_pattern_find (node->pattern, name, tokens, &at); at++)
    {
      const NewsToken *first = &g_array_index (tokens, NewsToken, at);
      guint count = node->pattern->n_slots;

      if (node->facet == NEWS_FACET_SOURCE
          || (!first->joined && (at + count == tokens->len || !first[count].joined)))
        return TRUE;
    }
  return FALSE;
}

static void
add_partly_named (NewsStore *store, const NewsQueryNode *node, GArray *tags)
{
  Scan *scan = find_scan (store, node);
  gint64 last_tag = news_db_number (store, "SELECT max (tag) FROM tags");
  g_autoptr (NewsRows) rows = news_db_query (
      store, "SELECT tag, key, english, chinese FROM tags WHERE tag > ?1 AND +facet = ?2",
      scan->last_tag, node->facet);

  while (news_rows_next (rows))
    {
      gint64 tag = news_rows_number (rows, 0);

      for (int column = 1; column <= 3; column++)
        if (news_rows_text (rows, column) != NULL
            && is_part_of (node, news_rows_text (rows, column)))
          {
            g_array_append_val (scan->tags, tag);
            break;
          }
    }
  scan->last_tag = last_tag;
  g_array_append_vals (tags, scan->tags->data, scan->tags->len);
}

/* A path may leave out levels: "China/Wuhan" is China/Hubei/Wuhan. */
static gboolean
lies_under (NewsStore *store, gint64 tag, const GArray *ancestors)
{
  while ((tag = news_db_number (store, "SELECT parent FROM tags WHERE tag = ?1", tag)) != 0)
    for (guint i = 0; i < ancestors->len; i++)
      if (g_array_index (ancestors, gint64, i) == tag)
        return TRUE;
  return FALSE;
}

/* "/Georgia" is the tag with that very key, and not the state of the same name. */
static gint64
find_by_key (NewsStore *store, const NewsQueryNode *node)
{
  const char *last = strrchr (node->value, '/') + 1;
  g_autoptr (NewsRows) rows = news_db_query (
      store,
      "SELECT tag, key FROM spellings CROSS JOIN tags USING (tag) WHERE folded = ?1 AND facet = ?2",
      last, node->facet);

  while (news_rows_next (rows))
    {
      g_autofree char *key = news_fold (news_rows_text (rows, 1));
      if (g_str_equal (key, node->value + 1))
        return news_rows_number (rows, 0);
    }
  return 0;
}

static GArray *
tags_spelled (NewsStore *store, NewsFacet facet, const char *spelling)
{
  GError *error = NULL;
  GArray *tags = news_tags_spelled (store, facet, NEWS_ANY_PARENT, spelling, &error);

  if (tags == NULL)
    news_db_fault (store, error);
  return tags ?: g_array_new (FALSE, FALSE, sizeof (gint64));
}

static GArray *
follow_path (NewsStore *store, const NewsQueryNode *node)
{
  g_auto (GStrv) levels = g_strsplit (node->value, "/", -1);
  GArray *tags = tags_spelled (store, node->facet, g_strstrip (levels[0]));

  for (guint i = 1; levels[i] != NULL; i++)
    {
      if (*g_strstrip (levels[i]) == '\0')
        continue;

      g_autoptr (GArray) above = tags;
      tags = tags_spelled (store, node->facet, levels[i]);
      for (guint j = tags->len; j-- > 0;)
        if (!lies_under (store, g_array_index (tags, gint64, j), above))
          g_array_remove_index_fast (tags, j);
    }
  return tags;
}

GArray *
news_name_tags (NewsStore *store, const NewsQueryNode *node)
{
  GArray *tags = tags_spelled (store, node->facet, node->value);
  gint64 exact = node->value[0] == '/' ? find_by_key (store, node) : 0;

  if (exact != 0)
    g_array_append_val (tags, exact);
  if (tags->len == 0 && strchr (node->value, '/') != NULL)
    {
      g_array_unref (tags);
      tags = follow_path (store, node);
    }
  if (tags->len == 0 && node->pattern != NULL)
    add_partly_named (store, node, tags);
  news_tags_follow_rules (store, node->facet, tags);
  return tags;
}

gint64
news_query_part_tag (NewsStore *store, const NewsQuery *query, guint part)
{
  const GPtrArray *parts = query->root->children;
  const NewsQueryNode *node = part < parts->len ? parts->pdata[part] : NULL;
  g_autoptr (GArray) tags =
      node != NULL && node->kind == NEWS_NODE_NAME ? news_name_tags (store, node) : NULL;

  return tags != NULL && tags->len == 1 ? g_array_index (tags, gint64, 0) : 0;
}
