/* The nodes for what a query wants in the text. */
#include "base/thesaurus.h"
#include "query/node.h"

#define MIN_TOKENS_TO_CUT 4

NewsQueryNode *
news_node_new_pattern (NewsQueryNodeKind kind, const char *text, NewsPatternFlags flags)
{
  g_autoptr (NewsQueryNode) node = news_node_new (kind);

  node->pattern = news_pattern_new (text, flags);
  return node->pattern != NULL ? g_steal_pointer (&node) : NULL;
}

static void
add_piece (NewsQueryNode *run, GString *piece)
{
  NewsQueryNode *node = news_node_new_pattern (run->kind, piece->str, NEWS_PATTERN_INFLECTED);

  if (node != NULL)
    node->bare = g_strdup (piece->str);
  news_node_add (run, node);
  g_string_truncate (piece, 0);
}

/* Words such as 的 are left out. Numbers and characters that make no word stay together, as in
 * 3月5日 or a name that the thesaurus lacks. */
static void
cut_run (NewsQueryNode *run)
{
  g_autoptr (GArray) words = news_thesaurus_read (run->bare, G_MAXUINT);
  g_autoptr (GString) piece = g_string_new (NULL);

  for (guint i = 0; i < words->len; i++)
    {
      const NewsTextWord *word = &g_array_index (words, NewsTextWord, i);
      gboolean is_number = g_ascii_isdigit (*word->folded);
      gboolean is_short = is_number || g_utf8_strlen (word->folded, -1) == 1;
      gboolean follows_number = piece->len > 0 && g_ascii_isdigit (piece->str[piece->len - 1]);

      if (is_short && !is_number && !follows_number && word->word != NULL
          && news_thesaurus_rarity (word->word) == 0)
        {
          add_piece (run, piece);
          continue;
        }
      if (!is_short)
        add_piece (run, piece);
      g_string_append_printf (piece, "%s%s", follows_number && is_number ? " " : "", word->folded);
      if (!is_short)
        add_piece (run, piece);
    }
  add_piece (run, piece);
  if (run->children->len < 2)
    g_ptr_array_set_size (run->children, 0);
}

NewsQueryNode *
news_node_new_bare (NewsQueryNodeKind kind, const char *text)
{
  NewsQueryNode *node = news_node_new_pattern (kind, text, NEWS_PATTERN_INFLECTED);
  gboolean has_run = FALSE, has_prefix = FALSE;

  for (guint i = 0; node != NULL && i < node->pattern->n_slots; i++)
    {
      has_run |= node->pattern->slots[i].joined;
      has_prefix |= node->pattern->slots[i].prefix != NULL;
    }
  if (node == NULL || has_prefix)
    return node;

  node->bare = g_strdup (text);
  if (has_run && node->pattern->n_slots >= MIN_TOKENS_TO_CUT)
    cut_run (node);
  return node;
}
