#include "query/node.h"

NewsQueryNode *
news_node_new (NewsQueryNodeKind kind)
{
  NewsQueryNode *node = g_new0 (NewsQueryNode, 1);

  node->kind = kind;
  node->children = g_ptr_array_new_with_free_func ((GDestroyNotify) news_node_free);
  return node;
}

void
news_node_free (NewsQueryNode *node)
{
  g_ptr_array_unref (node->children);
  g_clear_pointer (&node->pattern, news_pattern_free);
  g_free (node->value);
  g_free (node->bare);
  g_free (node->text);
  g_free (node);
}

NewsQueryNode *
news_node_add (NewsQueryNode *node, NewsQueryNode *child)
{
  if (child != NULL)
    g_ptr_array_add (node->children, child);
  return node;
}

void
news_query_free (NewsQuery *query)
{
  news_node_free (query->root);
  g_free (query->text);
  g_free (query);
}

gboolean
news_node_is_condition (const NewsQueryNode *node)
{
  for (guint i = 0; i < node->children->len; i++)
    if (!news_node_is_condition (node->children->pdata[i]))
      return FALSE;
  return !news_node_is_text (node) && !news_node_is_topic (node);
}

static gboolean
drifts (const NewsQueryNode *node)
{
  gboolean found = node->days.relative || (news_node_is_text (node) && node->children->len > 0)
                   || news_node_is_topic (node) || node->kind == NEWS_NODE_EVENT
                   || node->kind == NEWS_NODE_EVENT_DATE || node->kind == NEWS_NODE_STORY;

  for (guint i = 0; !found && i < node->children->len; i++)
    found = drifts (node->children->pdata[i]);
  return found;
}

gboolean
news_query_drifts (const NewsQuery *query)
{
  return drifts (query->root);
}
