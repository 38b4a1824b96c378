/* The query language, by recursive descent. OR binds more tightly than the AND between words.
 *
 *   all  := near…
 *   near := any ("NEAR/" number any)…
 *   any  := unit ("OR" unit)…
 *   unit := ("-" | "NOT") unit | key ":" unit | "(" all ")" | "="? ('"' phrase '"' | word)
 *
 * Whatever does not fit is punctuation and is passed over. Only a key, its value and the operands
 * of NEAR can be wrong. */
#include "base/fold.h"
#include "query/keys.h"
#include "query/tones.h"

#define MAX_DEPTH 32
#define MAX_DISTANCE 100000

/* "s*" reads a tenth of the index, and a query has room for 600 of them. */
#define MAX_SHORT_PREFIXES 32
#define SHORT_PREFIX_LETTERS 3

typedef struct
{
  const char *next;
  guint depth;
  const char *start;
  GError *error;
  const char *after_unknown_key; /* if that is the error */
} Parser;

/* The key whose value is being read. */
typedef struct
{
  const NewsKey *key;
  const char *name;
} Context;

static NewsQueryNode *parse_all (Parser *parser, const Context *context);
static NewsQueryNode *parse_unit (Parser *parser, const Context *context);

/* Full-width and curly forms count as their ASCII ones. */
static gunichar
syntax_at (const char *at)
{
  gunichar character = g_utf8_get_char (at);
  gunichar folded = news_fold_char (character);

  if (character != 0 && g_utf8_strchr ("「」『』„«»", -1, character) != NULL)
    return '"';
  if (g_unichar_isspace (character))
    return ' ';
  return folded != 0 ? folded : character;
}

static gboolean
is_one_of (const char *at, const char *characters)
{
  return *at != '\0' && g_utf8_strchr (characters, -1, syntax_at (at)) != NULL;
}

static const char *
skip_over (const char *at, const char *characters)
{
  while (is_one_of (at, characters))
    at = g_utf8_next_char (at);
  return at;
}

static const char *
skip_to (const char *at, const char *characters)
{
  while (*at != '\0' && !is_one_of (at, characters))
    at = g_utf8_next_char (at);
  return at;
}

#define PAUSES " ,;!?。、"
#define WORD_ENDS PAUSES "()\""

/* Other punctuation stays inside, and makes "U.S.", "3,000" and "e-mail" phrases. */
static const char *
end_of_word (const char *start, const char *ends)
{
  const char *end = skip_to (start, ends);

  while (end > start && is_one_of (end, ",:") && g_ascii_isdigit (end[-1])
         && g_ascii_isdigit (end[1]))
    end = skip_to (end + 1, ends);
  return end;
}

static gboolean
take_operator (Parser *parser, const char *operator)
{
  const char *at = skip_over (parser->next, PAUSES);

  if (!g_str_has_prefix (at, operator))
    return FALSE;

  /* On its own it is a word. */
  const char *after = at + strlen (operator);
  if (*after == '\0' ? at == parser->start : !is_one_of (after, " ()\""))
    return FALSE;
  parser->next = skip_over (after, " ");
  return TRUE;
}

typedef enum
{
  LEAF_BARE = 0,
  LEAF_QUOTED = 1 << 0,
  LEAF_EXACT = 1 << 1,
} LeafFlags;

/* Gives where the number of a "NEAR/5" at @at ends, or NULL. */
static const char *
near_at (const char *at, guint *distance)
{
  const gsize size = strlen ("NEAR/");
  char *end;

  if (g_ascii_strncasecmp (at, "NEAR/", size) != 0 || !g_ascii_isdigit (at[size]))
    return NULL;

  guint64 number = g_ascii_strtoull (at + size, &end, 10);
  *distance = CLAMP (number, 1, MAX_DISTANCE);
  return *end == '\0' || is_one_of (end, WORD_ENDS) ? end : NULL;
}

static NewsQueryNodeKind
kind_in (const Context *context)
{
  return context != NULL ? news_key_kind (context->key) : NEWS_NODE_WORDS;
}

/* As opposed to a name, a date, a number or running text. */
static gboolean
takes_words (const Context *context)
{
  return kind_in (context) >= NEWS_NODE_WORDS && kind_in (context) <= NEWS_NODE_ABSTRACT;
}

/* A leaf so that it reads the same wherever it stands. */
static char *
print_leaf (const Context *context, const char *text, LeafFlags flags)
{
  const char *quote = flags & LEAF_QUOTED || !takes_words (context) ? "\"" : "";
  const char *word = *quote != '\0' ? text : skip_over (text, "-=");
  guint unused;
  g_autofree char *plain =
      flags == LEAF_BARE && news_is_among (word, "AND OR NOT") ? g_ascii_strdown (word, -1) : NULL;

  return g_strconcat (context != NULL ? context->name : "", context != NULL ? ":" : "",
                      flags & LEAF_EXACT ? "=" : "",
                      *quote == '\0' && near_at (word, &unused) != NULL ? "." : quote,
                      plain != NULL ? plain : word, quote, NULL);
}

static NewsQueryNode *
make_leaf (Parser *parser, const Context *context, const char *start, const char *end,
           LeafFlags flags)
{
  g_autofree char *text = g_strndup (start, end - start);
  NewsQueryNodeKind kind = kind_in (context);
  NewsQueryNode *node;

  if (!takes_words (context))
    node = news_key_parse (context->key, context->name, text,
                           parser->error == NULL ? &parser->error : NULL);
  else if (flags & LEAF_EXACT)
    node = news_node_new_pattern (kind, text, NEWS_PATTERN_EXACT);
  else if (flags & LEAF_QUOTED)
    node = news_node_new_pattern (kind, text, NEWS_PATTERN_INFLECTED);
  else
    node = news_node_new_bare (kind, text);
  if (node != NULL)
    {
      node->text = print_leaf (context, text, flags);
      node->key = context != NULL ? context->key : NULL;
    }
  return node;
}

/* Takes @node. A group of one is that one, and a group of none is NULL. */
static NewsQueryNode *
simplify (NewsQueryNode *node)
{
  if (node->children->len > 1)
    return node;

  NewsQueryNode *only =
      node->children->len == 1 ? g_ptr_array_steal_index (node->children, 0) : NULL;
  news_node_free (node);
  return only;
}

/* The key that stands at @at, and where its colon ends. */
static const NewsKey *
key_at (const char *at, const char **after)
{
  const char *colon = skip_to (at, WORD_ENDS ":");

  if (!is_one_of (colon, ":"))
    return NULL;

  g_autofree char *name = g_strndup (at, colon - at);
  g_autofree char *folded = news_fold (name);
  *after = g_utf8_next_char (colon);
  return news_key_find (folded);
}

/* "type:image,video" is either. */
static NewsQueryNode *
parse_bare_values (Parser *parser, const Context *context)
{
  NewsQueryNode *values = news_node_new (NEWS_NODE_OR);
  const char *unused;

  do
    {
      const char *start = parser->next + (*parser->next == ',');

      parser->next = skip_to (start, WORD_ENDS);
      news_node_add (values, make_leaf (parser, context, start, parser->next, LEAF_BARE));
    }
  while (*parser->next == ',' && parser->next[1] != '\0' && !is_one_of (parser->next + 1, WORD_ENDS)
         && key_at (parser->next + 1, &unused) == NULL);
  return simplify (values);
}

/* A shell takes the quotes off about:"some words", so that key reads on up to the next key or
 * operator. */
static NewsQueryNode *
parse_bare_text (Parser *parser, const Context *context)
{
  const char *start = parser->next, *unused;
  Parser ahead = *parser;

  do
    {
      parser->next = skip_to (ahead.next, " ()\"");
      ahead.next = skip_over (parser->next, " ");
    }
  while (ahead.next > parser->next && !is_one_of (ahead.next, "-")
         && key_at (ahead.next, &unused) == NULL && !take_operator (&ahead, "OR")
         && !take_operator (&ahead, "AND") && !take_operator (&ahead, "NOT"));
  return make_leaf (parser, context, start, parser->next, LEAF_BARE);
}

static NewsQueryNode *
parse_word (Parser *parser, const Context *context, LeafFlags flags)
{
  const char *start = parser->next;

  if (kind_in (context) == NEWS_NODE_ABOUT && !is_one_of (start, WORD_ENDS))
    return parse_bare_text (parser, context);
  if (!takes_words (context) && !is_one_of (start, WORD_ENDS))
    return parse_bare_values (parser, context);

  parser->next = end_of_word (start, WORD_ENDS ":");
  if (parser->next > start)
    return make_leaf (parser, context, start, parser->next, flags);
  if (*start != '\0' && !is_one_of (start, ")"))
    parser->next = g_utf8_next_char (start);
  return NULL;
}

/* A pasted headline may begin "Source: …", so a space after the colon makes a key only of a name
 * without capitals, and only with a right value. Else it gives NULL and has read nothing. */
static NewsQueryNode *
parse_key (Parser *parser, const NewsKey *key, const char *after)
{
  g_autofree char *name = g_strndup (parser->next, g_utf8_prev_char (after) - parser->next);
  Parser value = { .next = skip_over (after, " "), .depth = parser->depth, .start = after };
  gboolean spaced = value.next != after;

  if (spaced && g_ascii_isupper (name[0]))
    return NULL;

  g_autoptr (NewsQueryNode) node = parse_unit (&value, &(Context){ key, name });
  if (value.error != NULL && !spaced && parser->error == NULL)
    parser->error = g_steal_pointer (&value.error);
  else if (value.error != NULL)
    {
      g_error_free (value.error);
      return NULL;
    }
  if (node != NULL)
    parser->next = value.next;
  return g_steal_pointer (&node);
}

/* Fails for "sorce:BBC". Text has colons too: in addresses and times, before a space, and after the
 * label or speaker that opens a headline. So a name with a capital, or in Chinese, must also be
 * nearly a key's. */
static void
refuse_unknown_key (Parser *parser, const char *start, const char *after)
{
  const char *colon = g_utf8_prev_char (after);
  g_autofree char *name = g_strndup (start, colon - start);
  g_autofree char *folded = news_fold (name);
  gboolean is_ascii = g_str_is_ascii (name);
  guint edits;

  if (parser->error != NULL || *after == '\0' || is_one_of (after, PAUSES ")/\\:")
      || g_utf8_strlen (name, -1) < 2
      || (start > parser->start && is_one_of (g_utf8_prev_char (start), ":"))
      || news_is_among (folded, "mailto tel urn doi isbn arxiv localhost"))
    return;
  if (is_ascii ? !g_ascii_isalpha (*name)
                     || folded[strspn (folded, "abcdefghijklmnopqrstuvwxyz-_")] != '\0'
               : *colon != ':')
    return;

  g_autofree char *nearest = news_key_nearest (folded, &edits);
  if ((g_ascii_islower (*name) && is_ascii && *colon == ':') || (edits <= 1 && strlen (name) > 4))
    {
      parser->after_unknown_key = after;
      news_fail (
          &parser->error, NEWS_ERROR_USAGE,
          "There is no key %s:. The nearest is %s:. To search for these words, put them in quotes",
          name, nearest);
    }
}

static NewsQueryNode *
parse_negation (Parser *parser, const Context *context)
{
  NewsQueryNode *unwanted = parse_unit (parser, context);

  return unwanted != NULL ? news_node_add (news_node_new (NEWS_NODE_NOT), unwanted) : NULL;
}

static NewsQueryNode *
parse_nested (Parser *parser, const Context *context)
{
  const char *start = parser->next;
  const char *second = *start != '\0' ? g_utf8_next_char (start) : start;

  if (is_one_of (start, "-") && !is_one_of (second, PAUSES "-"))
    {
      parser->next = second;
      return parse_negation (parser, context);
    }
  if (take_operator (parser, "NOT"))
    return parse_negation (parser, context);
  if (is_one_of (start, "("))
    {
      parser->next = second;
      NewsQueryNode *group = parse_all (parser, context);
      if (*parser->next != '\0')
        parser->next = g_utf8_next_char (parser->next);
      return group;
    }

  /* Keys do not nest, so no text is read more than twice. */
  const char *after = NULL;
  const NewsKey *key = context == NULL ? key_at (start, &after) : NULL;
  if (key == NULL && after != NULL)
    refuse_unknown_key (parser, start, after);

  NewsQueryNode *keyed = key != NULL ? parse_key (parser, key, after) : NULL;
  return keyed != NULL ? keyed : parse_word (parser, context, LEAF_BARE);
}

static NewsQueryNode *
parse_unit (Parser *parser, const Context *context)
{
  LeafFlags flags = takes_words (context) && is_one_of (parser->next, "=") ? LEAF_EXACT : LEAF_BARE;

  if (flags & LEAF_EXACT)
    parser->next = skip_over (parser->next, "=");
  if (is_one_of (parser->next, "\""))
    {
      const char *start = g_utf8_next_char (parser->next);
      const char *end = skip_to (start, "\"");

      parser->next = *end != '\0' ? g_utf8_next_char (end) : start;
      if (*end == '\0')
        return parse_word (parser, context, flags);
      if (!is_one_of (parser->next, "*"))
        return make_leaf (parser, context, start, end, flags | LEAF_QUOTED);

      g_autofree char *starred = g_strdup_printf ("%.*s*", (int) (end - start), start);
      return make_leaf (parser, context, starred, starred + strlen (starred), flags | LEAF_QUOTED);
    }
  if (parser->depth >= MAX_DEPTH || flags & LEAF_EXACT)
    return parse_word (parser, context, flags);

  parser->depth++;
  NewsQueryNode *unit = parse_nested (parser, context);
  parser->depth--;
  return unit;
}

static NewsQueryNode *
parse_any (Parser *parser, const Context *context)
{
  NewsQueryNode *any = news_node_new (NEWS_NODE_OR);

  do
    news_node_add (any, parse_unit (parser, context));
  while (take_operator (parser, "OR"));
  return simplify (any);
}

static gboolean
has_positions (const NewsQueryNode *node)
{
  for (guint i = 0; node->kind == NEWS_NODE_OR && i < node->children->len; i++)
    if (!has_positions (node->children->pdata[i]))
      return FALSE;
  return node->kind == NEWS_NODE_OR || news_node_is_text (node);
}

static NewsQueryNode *
parse_near (Parser *parser, const Context *context)
{
  NewsQueryNode *near = news_node_new (NEWS_NODE_NEAR);
  gboolean is_right = TRUE;
  guint distance = 0;

  for (const char *after = parser->next; after != NULL;
       after = near_at (skip_over (parser->next, PAUSES), &distance))
    {
      parser->next = skip_over (after, " ");

      guint unused;
      NewsQueryNode *operand =
          near_at (parser->next, &unused) == NULL ? parse_any (parser, context) : NULL;
      is_right &= operand != NULL && has_positions (operand);
      if (operand != NULL && distance > 0)
        operand->distance = distance;
      news_node_add (near, operand);
    }
  if (distance > 0 && !is_right && parser->error == NULL)
    news_fail (&parser->error, NEWS_ERROR_USAGE,
               "NEAR/%u takes a word, a phrase or (alternatives) on each side", distance);
  return simplify (near);
}

/* Takes @part, which may be NULL. An AND in an AND needs no node of its own. */
static void
add_part (NewsQueryNode *all, NewsQueryNode *part)
{
  if (part == NULL || part->kind != NEWS_NODE_AND || part->text != NULL)
    {
      news_node_add (all, part);
      return;
    }
  g_ptr_array_extend_and_steal (all->children, g_ptr_array_ref (part->children));
  news_node_free (part);
}

/* Stops at the end or at a closing bracket. */
static NewsQueryNode *
parse_all (Parser *parser, const Context *context)
{
  NewsQueryNode *all = news_node_new (NEWS_NODE_AND);

  for (;;)
    {
      parser->next = skip_over (parser->next, PAUSES);
      if (*parser->next == '\0' || is_one_of (parser->next, ")"))
        return simplify (all);
      if (!take_operator (parser, "AND") && !take_operator (parser, "OR"))
        add_part (all, parse_near (parser, context));
    }
}

static guint
count_short_prefixes (const NewsQueryNode *node)
{
  guint count = 0;

  for (guint i = 0; node->pattern != NULL && i < node->pattern->n_slots; i++)
    {
      const char *prefix = node->pattern->slots[i].prefix;
      count += prefix != NULL && g_utf8_strlen (prefix, -1) <= SHORT_PREFIX_LETTERS;
    }
  for (guint i = 0; i < node->children->len; i++)
    count += count_short_prefixes (node->children->pdata[i]);
  return count;
}

static NewsQueryNode *
parse_root (Parser *parser)
{
  NewsQueryNode *root = news_node_new (NEWS_NODE_AND);

  while (*(parser->next = skip_over (parser->next, ")")) != '\0')
    add_part (root, parse_all (parser, NULL));
  return root;
}

char *
news_query_without_unknown_keys (const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  GString *mended = g_string_new (valid);

  for (;;)
    {
      Parser parser = { .next = mended->str, .start = mended->str };

      news_node_free (parse_root (&parser));
      g_clear_error (&parser.error);
      if (parser.after_unknown_key == NULL)
        return g_string_free (mended, FALSE);
      g_string_insert_c (mended, parser.after_unknown_key - mended->str, ' ');
    }
}

NewsQuery *
news_query_parse (const char *text, GError **error)
{
  if (strlen (text) > NEWS_QUERY_MAX_BYTES)
    {
      news_fail (error, NEWS_ERROR_USAGE, "A query may have at most %d bytes",
                 NEWS_QUERY_MAX_BYTES);
      return NULL;
    }

  g_autofree char *valid = g_utf8_make_valid (text, -1);
  Parser parser = { .next = valid, .start = valid };
  g_autoptr (NewsQueryNode) root = parse_root (&parser);

  if (parser.error == NULL && count_short_prefixes (root) > MAX_SHORT_PREFIXES)
    news_fail (&parser.error, NEWS_ERROR_USAGE,
               "A query may have at most %d words with %d letters or fewer before their *",
               MAX_SHORT_PREFIXES, SHORT_PREFIX_LETTERS);
  if (parser.error != NULL)
    {
      g_propagate_error (error, parser.error);
      return NULL;
    }
  /* Nothing but punctuation finds nothing. */
  if (root->children->len == 0 && *skip_over (valid, " *") != '\0')
    root->kind = NEWS_NODE_OR;

  news_tones_bind (root);
  static gsize n_parsed;
  NewsQuery *query = g_new (NewsQuery, 1);
  query->serial = g_atomic_pointer_add (&n_parsed, 1) + 1;
  query->root = g_steal_pointer (&root);
  query->text = g_steal_pointer (&valid);
  return query;
}
