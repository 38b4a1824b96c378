/* The longest common subsequence of sentences, between what the two texts share at either end. */

#include "render/diff.h"

#include <glib.h>

/* Bounds the table at 8 MB. Past it, all that lies between the shared ends is shown as changed. */
#define MAX_CELLS 4000000

static gboolean
ends_sentence (const char *at)
{
  gunichar character = g_utf8_get_char (at);
  const char *next = g_utf8_next_char (at);
  if (character == '\n' || *next == '\0')
    return TRUE;
  if (character == 0x3002 || character == 0xFF01 || character == 0xFF1F)
    return g_unichar_type (g_utf8_get_char (next)) != G_UNICODE_FINAL_PUNCTUATION;
  return (character == '.' || character == '!' || character == '?') && *next == ' ';
}

static GPtrArray *
split_sentences (const char *text)
{
  GPtrArray *sentences = g_ptr_array_new_with_free_func (g_free);
  const char *start = text;
  for (const char *at = text; *at != '\0'; at = g_utf8_next_char (at))
    if (ends_sentence (at))
      {
        const char *end = g_utf8_next_char (at);
        g_autofree char *sentence = g_strstrip (g_strndup (start, end - start));
        if (*sentence != '\0')
          g_ptr_array_add (sentences, g_steal_pointer (&sentence));
        start = end;
      }
  return sentences;
}

typedef struct
{
  char **sentences;
  gsize count;
} Run;

/* Cell (i, j) is the length of what @before from i on and @after from j on have in common. */
static guint16 *
measure_common (Run before, Run after)
{
  gsize width = after.count + 1;
  if ((before.count + 1) * width > MAX_CELLS)
    return NULL;
  guint16 *common = g_new0 (guint16, (before.count + 1) * width);
  for (gsize i = before.count; i-- > 0;)
    for (gsize j = after.count; j-- > 0;)
      {
        guint16 *cell = &common[i * width + j];
        *cell = g_str_equal (before.sentences[i], after.sentences[j]) ? cell[width + 1] + 1
                                                                      : MAX (cell[width], cell[1]);
      }
  return common;
}

static void
append_changes (GString *diff, Run before, Run after)
{
  g_autofree guint16 *common = measure_common (before, after);
  gsize width = after.count + 1;
  gboolean after_shared = TRUE;
  for (gsize i = 0, j = 0; i < before.count || j < after.count;)
    {
      gboolean can_choose = common != NULL && i < before.count && j < after.count;
      if (can_choose && g_str_equal (before.sentences[i], after.sentences[j]))
        {
          after_shared = TRUE;
          i++;
          j++;
          continue;
        }
      if (after_shared)
        g_string_append (diff, "@@\n");
      after_shared = FALSE;
      if (can_choose ? common[(i + 1) * width + j] >= common[i * width + j + 1] : i < before.count)
        g_string_append_printf (diff, "- %s\n", before.sentences[i++]);
      else
        g_string_append_printf (diff, "+ %s\n", after.sentences[j++]);
    }
}

char *
news_diff (const char *copy, const char *shown)
{
  g_autoptr (GPtrArray) old_sentences = split_sentences (copy);
  g_autoptr (GPtrArray) new_sentences = split_sentences (shown);
  Run before = { (char **) old_sentences->pdata, old_sentences->len };
  Run after = { (char **) new_sentences->pdata, new_sentences->len };
  while (before.count > 0 && after.count > 0 && g_str_equal (*before.sentences, *after.sentences))
    {
      before = (Run){ before.sentences + 1, before.count - 1 };
      after = (Run){ after.sentences + 1, after.count - 1 };
    }
  while (before.count > 0 && after.count > 0
         && g_str_equal (before.sentences[before.count - 1], after.sentences[after.count - 1]))
    {
      before.count--;
      after.count--;
    }

  GString *diff = g_string_new ("--- this copy\n+++ the text shown\n");
  if (before.count + after.count == 0)
    g_string_append (diff, "The wording is the same.\n");
  append_changes (diff, before, after);
  return g_string_free (diff, FALSE);
}
