/* A parsed query as text again, whole or with a condition changed. The text has no open quote or
 * bracket and no operator that lacks an operand, so what is put after it cannot change its sense.
 */
#include "query/node.h"

/* Punctuation alone finds nothing. */
#define NOTHING "?"

static void
print_node (GString *out, const NewsQueryNode *node, NewsQueryNodeKind parent)
{
  if (node->text != NULL)
    {
      g_string_append (out, node->text);
      return;
    }
  if (node->kind == NEWS_NODE_NOT)
    {
      /* "--a" would be a word. */
      g_string_append (out, parent == NEWS_NODE_NOT ? "NOT " : "-");
      print_node (out, node->children->pdata[0], NEWS_NODE_NOT);
      return;
    }

  gboolean is_bracketed = parent != NEWS_NODE_AND || node->kind != NEWS_NODE_NEAR;
  g_string_append (out, is_bracketed ? "(" : "");
  for (guint i = 0; i < node->children->len; i++)
    {
      const NewsQueryNode *child = node->children->pdata[i];

      if (i > 0 && node->kind == NEWS_NODE_NEAR)
        g_string_append_printf (out, " NEAR/%u ", child->distance);
      else if (i > 0)
        g_string_append (out, node->kind == NEWS_NODE_OR ? " OR " : " ");
      print_node (out, child, node->kind);
    }
  g_string_append (out, is_bracketed ? ")" : "");
}

static char *
text_of (const NewsQueryNode *node)
{
  GString *out = g_string_new (NULL);

  print_node (out, node, NEWS_NODE_AND);
  return g_string_free (out, FALSE);
}

GPtrArray *
news_query_parts (const NewsQuery *query)
{
  GPtrArray *parts = g_ptr_array_new_with_free_func (g_free);

  if (query->root->kind == NEWS_NODE_OR)
    g_ptr_array_add (parts, g_strdup (NOTHING));
  for (guint i = 0; i < query->root->children->len; i++)
    g_ptr_array_add (parts, text_of (query->root->children->pdata[i]));
  return parts;
}

/* The one key of which @node wants a value, or any of several values; else NULL. */
static const NewsKey *
key_of (const NewsQueryNode *node)
{
  if (node->text != NULL || node->kind != NEWS_NODE_OR)
    return node->key;

  const NewsKey *key = key_of (node->children->pdata[0]);
  for (guint i = 1; i < node->children->len; i++)
    if (key_of (node->children->pdata[i]) != key)
      return NULL;
  return key;
}

/* Keys and values are compared as they were understood, so `来源:bbc` is `source:"BBC"`. */
static gboolean
are_same (const NewsQueryNode *a, const NewsQueryNode *b)
{
  if (a->kind != b->kind || a->key != b->key || a->children->len != b->children->len
      || a->distance != b->distance || g_strcmp0 (a->value, b->value) != 0
      || a->days.first != b->days.first || a->days.last != b->days.last
      || a->days.relative != b->days.relative || a->sign != b->sign
      || (a->value == NULL && a->pattern != NULL && g_strcmp0 (a->text, b->text) != 0))
    return FALSE;
  for (guint i = 0; i < a->children->len; i++)
    if (!are_same (a->children->pdata[i], b->children->pdata[i]))
      return FALSE;
  return TRUE;
}

static gboolean
gives_way (const NewsQueryNode *part, NewsQueryEdit edit, const NewsQueryNode *conditions)
{
  gboolean is_by_key = edit == NEWS_QUERY_REPLACE || edit == NEWS_QUERY_CLEAR;

  for (guint i = 0; i < conditions->children->len; i++)
    {
      const NewsQueryNode *condition = conditions->children->pdata[i];

      if (are_same (part, condition)
          || (is_by_key && key_of (part) != NULL && key_of (part) == key_of (condition)))
        return TRUE;
    }
  return FALSE;
}

char *
news_query_edit (const NewsQuery *query, NewsQueryEdit edit, const char *condition, GError **error)
{
  g_autoptr (NewsQuery) change = news_query_parse (condition, error);

  if (change == NULL)
    return NULL;

  gboolean adds = edit == NEWS_QUERY_ADD || edit == NEWS_QUERY_REPLACE;
  if (query->root->kind == NEWS_NODE_OR || (adds && change->root->kind == NEWS_NODE_OR))
    return g_strdup (NOTHING);

  g_autoptr (GPtrArray) parts = news_query_parts (query);
  for (guint i = parts->len; i-- > 0;)
    if (gives_way (query->root->children->pdata[i], edit, change->root))
      g_ptr_array_remove_index (parts, i);
  if (adds)
    g_ptr_array_extend_and_steal (parts, news_query_parts (change));
  g_ptr_array_add (parts, NULL);
  return g_strjoinv (" ", (char **) parts->pdata);
}
