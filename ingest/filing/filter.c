#include "ingest/filing/filter.h"

#include "base/error.h"
#include "base/fields.h"
#include "base/fold.h"

#define GAP ' '
#define CHARACTER_BITS 21

typedef struct
{
  char *text;
  guint line;
  gboolean allows;
  gboolean is_prefix;
} Rule;

/* A trie over the characters of flatten(). Node 0 is the root. */
struct NewsFilter
{
  GHashTable *edges; /* node << CHARACTER_BITS | character -> node */
  GPtrArray *ends;   /* for each node, the Rule that ends there, or NULL */
  guint min_hits;
};

G_STATIC_ASSERT (sizeof (gsize) == 8);

static gboolean
is_spaced_letter (gunichar character)
{
  return character != GAP && !news_is_han (character);
}

/* Folds @text and turns each run of other characters into one gap. Space next to a Chinese
 * character is no gap, since a line may wrap anywhere. */
static GArray *
flatten (const char *text)
{
  g_autofree char *folded = news_fold (text);
  GArray *flat = g_array_sized_new (FALSE, FALSE, sizeof (gunichar), strlen (folded));
  gboolean after_space = FALSE, after_mark = FALSE;
  for (const char *at = folded; *at != '\0'; at = g_utf8_next_char (at))
    {
      gunichar character = g_utf8_get_char (at), gap = GAP;
      if (g_unichar_type (character) == G_UNICODE_FORMAT)
        continue;
      if (!g_unichar_isalnum (character))
        {
          *(g_unichar_isspace (character) ? &after_space : &after_mark) = TRUE;
          continue;
        }
      if (flat->len > 0
          && (after_mark
              || (after_space && is_spaced_letter (character)
                  && is_spaced_letter (g_array_index (flat, gunichar, flat->len - 1)))))
        g_array_append_val (flat, gap);
      g_array_append_val (flat, character);
      after_space = after_mark = FALSE;
    }
  return flat;
}

static gpointer
edge (gsize node, gunichar character)
{
  return GSIZE_TO_POINTER (node << CHARACTER_BITS | character);
}

static gsize
follow (const NewsFilter *filter, gsize node, gunichar character)
{
  return GPOINTER_TO_SIZE (g_hash_table_lookup (filter->edges, edge (node, character)));
}

static void
free_rule (gpointer data)
{
  if (data != NULL)
    g_free (((Rule *) data)->text);
  g_free (data);
}

static void
insert (NewsFilter *filter, const GArray *flat, Rule rule)
{
  gsize node = 0;
  for (guint i = 0; i < flat->len; i++)
    {
      gunichar character = g_array_index (flat, gunichar, i);
      gsize next = follow (filter, node, character);
      if (next == 0)
        {
          next = filter->ends->len;
          g_ptr_array_add (filter->ends, NULL);
          g_hash_table_insert (filter->edges, edge (node, character), GSIZE_TO_POINTER (next));
        }
      node = next;
    }
  Rule *earlier = filter->ends->pdata[node];
  if (earlier != NULL && !rule.allows && (earlier->allows || !rule.is_prefix))
    return;
  free_rule (earlier);
  rule.text = g_strdup (rule.text);
  filter->ends->pdata[node] = g_memdup2 (&rule, sizeof rule);
}

static char *
after_allow_mark (char *line)
{
  static const char *const marks[] = { "!", "！", "allow:", "allow：", "允许:", "允许：" };
  for (gsize i = 0; i < G_N_ELEMENTS (marks); i++)
    if (g_ascii_strncasecmp (line, marks[i], strlen (marks[i])) == 0)
      return g_strchug (line + strlen (marks[i]));
  return NULL;
}

static const char *
fault_of (const char *text, const GArray *flat)
{
  if (flat->len == 0)
    return "it has no word";
  if (strchr (text, '*') != NULL && strchr (text, '*')[1] != '\0')
    return "a * may only end a rule";
  if (strpbrk (text, "[](){}|\\^=") != NULL || *text == '/')
    return "rules are plain words, with no sections or patterns";
  if (strpbrk (text, ",;\t") != NULL || strstr (text, "，") != NULL || strstr (text, "、") != NULL)
    return "put each word or phrase on a line of its own, without commas";
  if (strchr (text, ':') != NULL)
    return "the only prefix is \"allow:\"";
  return NULL;
}

static gboolean
add_rule (NewsFilter *filter, char *line, guint number, GError **error)
{
  char *comment = strstr (line, " #");
  if (comment != NULL)
    *comment = '\0';
  if (*g_strstrip (line) == '\0' || *line == '#')
    return TRUE;
  g_autofree char *written = g_strdup (line);
  char *allowed = after_allow_mark (line), *text = allowed != NULL ? allowed : line;
  g_autoptr (GArray) flat = flatten (text);
  const char *fault = fault_of (text, flat);
  if (fault != NULL)
    return news_fail (error, NEWS_ERROR_INVALID, "line %u, \"%s\": %s", number, written, fault);
  insert (filter, flat, (Rule){ text, number, allowed != NULL, g_str_has_suffix (text, "*") });
  return TRUE;
}

NewsFilter *
news_filter_new (const char *rules, guint min_hits, GError **error)
{
  g_autoptr (NewsFilter) filter = g_new (NewsFilter, 1);
  *filter = (NewsFilter){ g_hash_table_new (NULL, NULL), g_ptr_array_new_with_free_func (free_rule),
                          min_hits };
  g_ptr_array_add (filter->ends, NULL);
  g_auto (GStrv) lines = g_strsplit (rules, strchr (rules, '\n') != NULL ? "\n" : "\r", -1);
  for (guint i = 0; lines[i] != NULL; i++)
    if (!add_rule (filter, lines[i], i + 1, error))
      return NULL;
  return g_steal_pointer (&filter);
}

void
news_filter_free (NewsFilter *filter)
{
  if (filter == NULL)
    return;
  g_hash_table_unref (filter->edges);
  g_ptr_array_unref (filter->ends);
  g_free (filter);
}

static gboolean
is_boundary (const GArray *flat, guint at)
{
  return at == 0 || at == flat->len || !is_spaced_letter (g_array_index (flat, gunichar, at - 1))
         || !is_spaced_letter (g_array_index (flat, gunichar, at));
}

/* Appends a Rule to @hits for each longest match that no allowed phrase covers. */
static void
scan (const NewsFilter *filter, const char *text, GPtrArray *hits)
{
  g_autoptr (GArray) flat = flatten (text != NULL ? text : "");
  guint allowed_until = 0, counted_until = 0;
  for (guint start = 0; start < flat->len; start++)
    {
      if (!is_boundary (flat, start))
        continue;
      Rule *hit = NULL;
      guint hit_end = 0;
      gsize node = 0;
      for (guint end = start + 1;
           end <= flat->len
           && (node = follow (filter, node, g_array_index (flat, gunichar, end - 1)));
           end++)
        {
          Rule *rule = filter->ends->pdata[node];
          if (rule == NULL || !(rule->is_prefix || is_boundary (flat, end)))
            continue;
          if (rule->allows)
            allowed_until = MAX (allowed_until, end);
          else
            hit = rule, hit_end = end;
        }
      if (hit != NULL && hit_end > allowed_until && start >= counted_until)
        {
          g_ptr_array_add (hits, hit);
          counted_until = hit_end;
        }
    }
}

/* What only repeats the body has been counted there. */
static void
scan_unless_in_body (const NewsFilter *filter, const NewsRecord *record, const char *text,
                     GPtrArray *hits)
{
  if (text != NULL && (record->body == NULL || strstr (record->body, text) == NULL))
    scan (filter, text, hits);
}

static int
compare_lines (gconstpointer a, gconstpointer b)
{
  return (int) (*(Rule *const *) a)->line - (int) (*(Rule *const *) b)->line;
}

char *
news_filter_check (const NewsFilter *filter, const NewsRecord *record)
{
  g_autoptr (GPtrArray) hits = g_ptr_array_new ();
  scan (filter, record->title, hits);
  scan (filter, record->body, hits);
  scan (filter, record->comments, hits);
  NEWS_EACH_FIELD (field, NEWS_SCREENED)
    {
      const GPtrArray *list = field->kind == NEWS_KIND_LIST || field->kind == NEWS_KIND_COLUMNS
                                  ? NEWS_LIST_AT (record, field->stated)
                                  : NULL;
      for (guint i = 0; list != NULL && i < list->len; i++)
        scan_unless_in_body (filter, record, list->pdata[i], hits);
      if (news_field_is_text (field))
        scan_unless_in_body (filter, record, NEWS_TEXT_AT (record, field->stated), hits);
    }
  if (hits->len < filter->min_hits)
    return NULL;

  g_ptr_array_sort (hits, compare_lines);
  GString *reason = g_string_new (NULL);
  for (guint first = 0, next = 0; first < hits->len; first = next)
    {
      while (next < hits->len && hits->pdata[next] == hits->pdata[first])
        next++;
      g_string_append_printf (reason, "%s%s (%u)", first > 0 ? "\n" : "",
                              ((Rule *) hits->pdata[first])->text, next - first);
    }
  return g_string_free (reason, FALSE);
}
