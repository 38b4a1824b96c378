#include "ingest/read/document/drop-caps.h"

#include <string.h>

/* Lines. Poppler and Tesseract may put a drop cap before or after the text beside it. */
#define REACH 40

/* "A" is a word too. These are the usual openings in which it is not. */
static const char openings[] =
    " aaron abortion about above abu academics according accused across activists actor actress"
    " adam adults afghan afghanistan africa african after again against ahead aid air airlines"
    " airport alan alex all almost alone along already also although amazon america american"
    " americans amid among an analysts ancient and andrew angry animal ann anna anne annual another"
    " anti any anyone anything apart apple april archaeologists are argentina armed army around"
    " art artificial artists as asia asian ask asked astronomers at attempts attorney august"
    " australia australian authorities autumn ";

static gboolean
is_one_letter (const char *text)
{
  while (*text != '\0' && g_utf8_strchr ("\"'“‘«「", -1, g_utf8_get_char (text)) != NULL)
    text = g_utf8_next_char (text);
  gunichar letter = g_utf8_get_char (text);
  return g_unichar_isalpha (letter) && !g_unichar_islower (letter)
         && *g_utf8_next_char (text) == '\0';
}

static gboolean
is_beside (const NewsLine *cap, const NewsLine *line)
{
  return line->text != NULL && line->page == cap->page && cap->size > 1.7 * line->size
         && line->left > cap->right - line->size && line->left < cap->right + 2 * line->size
         && line->bottom > cap->bottom - cap->size && line->bottom - 0.7 * line->size < cap->bottom;
}

/* Whether the cap is a whole word, as in "A ferry", and not the start of one, as in "After". */
static gboolean
is_word (const char *cap, const char *line, GHashTable *words)
{
  char letter = cap[strlen (cap) - 1];
  if ((letter != 'A' && letter != 'I') || !g_ascii_isalnum (*line))
    return FALSE;
  g_autofree char *rest = g_ascii_strdown (line, (gssize) strspn (line, G_CSET_a_2_z G_CSET_A_2_Z));
  if (letter == 'I')
    {
      g_autofree char *spaced = g_strdup_printf (" %s ", rest);
      return strstr (" am can could did do don first had have know met once remember saw think "
                     "want was went will would ",
                     spaced)
                 != NULL
             || (g_str_has_suffix (rest, "ed") && strchr ("mn", *rest) == NULL);
    }
  g_autofree char *joined = g_strdup_printf (" a%s ", rest);
  return *rest == '\0'
         || (strstr (openings, joined) == NULL
             && !g_hash_table_contains (words, g_strstrip (joined)));
}

static gboolean
join (GArray *lines, guint index, GHashTable *words)
{
  NewsLine *all = (NewsLine *) lines->data, *cap = &all[index], *top = NULL;
  guint first = MAX (index, REACH) - REACH, end = MIN (lines->len, index + REACH);
  for (guint i = first; i < end; i++)
    if (is_beside (cap, &all[i]) && (top == NULL || all[i].bottom < top->bottom))
      top = &all[i];
  if (top == NULL)
    return FALSE;
  char *text =
      g_strconcat (cap->text, is_word (cap->text, top->text, words) ? " " : "", top->text, NULL);
  g_free (top->text);
  top->text = text;
  /* Their indent would pass for the start of a paragraph. */
  for (guint i = first; i < end; i++)
    if (is_beside (cap, &all[i]))
      all[i].left = cap->left;
  return TRUE;
}

void
news_lines_join_drop_caps (GArray *lines, GHashTable *words)
{
  NewsLine *all = (NewsLine *) lines->data;
  for (guint i = 0; i < lines->len; i++)
    if (is_one_letter (all[i].text) && join (lines, i, words))
      g_clear_pointer (&all[i].text, g_free);
}
