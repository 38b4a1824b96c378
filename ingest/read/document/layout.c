/* A paragraph goes on while its type stays the same size, its lines keep their usual distance, and
 * each is too full for the next word. Every test looks at a few neighbours, so time is linear. */
#include "ingest/read/document/layout.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "ingest/read/document/drop-caps.h"
#include "ingest/read/draft.h"

enum
{
  NEIGHBOURS = 6,
  N_BINS = 400,
};

static NewsLine *
line_at (GArray *lines, guint index)
{
  return &g_array_index (lines, NewsLine, index);
}

static void
clear_line (gpointer line)
{
  g_free (((NewsLine *) line)->text);
}

GArray *
news_lines_new (void)
{
  GArray *lines = g_array_new (FALSE, FALSE, sizeof (NewsLine));
  g_array_set_clear_func (lines, clear_line);
  return lines;
}

static gboolean
is_gap_in_chinese (const char *text, const char *at)
{
  return *at == ' ' && at > text && g_unichar_iswide (g_utf8_get_char (g_utf8_prev_char (at)))
         && g_unichar_iswide (g_utf8_get_char (at + 1));
}

/* The characters that look like the radicals from U+2E80 on, which have no decomposition. This is
 * Unicode's property Equivalent_Unified_Ideograph. */
static const char like_radicals[] = "⺀厂乛乚乙亻冂𠘨刀刂卜㔾小小兀尣"
                                    "尢𡯂巳幺彑彐忄心扌攵⺚旡日月歺母"
                                    "民氵氺灬爫爫丬牛犭王𤴔目示礻𥫗糹"
                                    "纟罓罒㓁冗𦉫羊𦍌𦍋耂肀聿肉𦥑艹艹"
                                    "艹虎衤覀西见角𧢲讠贝𧾷车辶辶辶邑"
                                    "钅長镸长门𨸏阝雨青韦页风飞食𩙿飠"
                                    "饣𩠐马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜"
                                    "龙龜亀龟";

/* Fonts hand back ligatures, and radicals for the characters that look like them. Wide tracking
 * and OCR put spaces between Chinese characters. */
static char *
spell_plainly (const char *text)
{
  glong gaps = 0;
  for (const char *at = text; *at != '\0'; at = g_utf8_next_char (at))
    gaps += is_gap_in_chinese (text, at);
  gboolean is_spaced_out = gaps * 5 > g_utf8_strlen (text, -1);

  GString *plain = g_string_new (NULL);
  for (const char *at = text; *at != '\0'; at = g_utf8_next_char (at))
    {
      gunichar letters[G_UNICHAR_MAX_DECOMPOSITION_LENGTH] = { g_utf8_get_char (at) };
      gsize count = is_spaced_out && is_gap_in_chinese (text, at) ? 0 : 1;
      if (*letters >= 0x2E80 && *letters <= 0x2EF3)
        *letters = g_utf8_get_char (g_utf8_offset_to_pointer (like_radicals, *letters - 0x2E80));
      else if ((*letters >= 0xF900 && *letters <= 0xFB06)
               || (*letters >= 0x2F00 && *letters <= 0x2FDF))
        count = g_unichar_fully_decompose (*letters, TRUE, letters, G_N_ELEMENTS (letters));
      for (gsize i = 0; i < count; i++)
        g_string_append_unichar (plain, letters[i]);
    }
  return g_string_free (plain, FALSE);
}

void
news_lines_add (GArray *lines, NewsLine line, const char *text, gsize length)
{
  g_autofree char *valid = g_utf8_make_valid (text, (gssize) length);
  g_autofree char *tidy = news_text_tidy_line (valid);
  if (tidy == NULL || !isfinite (line.size + line.left + line.right + line.bottom))
    return;
  line.text = spell_plainly (tidy);
  line.size = MAX (line.size, 1);
  g_array_append_val (lines, line);
}

/* Returns: (transfer full) (nullable): for a line in the top or bottom margin, its letters. */
static char *
margin_key (const NewsLine *line)
{
  if (line->bottom > 0.1 * line->page_height && line->bottom < 0.9 * line->page_height)
    return NULL;
  GString *key = g_string_new (NULL);
  for (const char *at = line->text; *at != '\0'; at = g_utf8_next_char (at))
    if (g_unichar_isalpha (g_utf8_get_char (at)))
      g_string_append_unichar (key, g_utf8_get_char (at));
  return g_string_free (key, FALSE);
}

/* A running head is kept where it first appears, as it may be the title. */
static gboolean
is_furniture (const NewsLine *line, GHashTable *first_pages)
{
  g_autofree char *key = margin_key (line);
  if (key == NULL || *key == '\0')
    return key != NULL && strlen (line->text) <= 7; /* a page number */
  gpointer page;
  if (g_hash_table_lookup_extended (first_pages, key, NULL, &page))
    return GPOINTER_TO_INT (page) != line->page;
  g_hash_table_insert (first_pages, g_steal_pointer (&key), GINT_TO_POINTER (line->page));
  return FALSE;
}

/* Lines with no text go too. */
static void
drop_furniture (GArray *lines)
{
  g_autoptr (GHashTable) first_pages =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  guint kept = 0;
  for (guint i = 0; i < lines->len; i++)
    {
      NewsLine line = *line_at (lines, i);
      line_at (lines, i)->text = NULL;
      if (line.text == NULL || is_furniture (&line, first_pages))
        clear_line (&line);
      else
        *line_at (lines, kept++) = line;
    }
  g_array_set_size (lines, kept);
}

typedef struct
{
  double size;
  double pitch; /* from one line to the next, in units of their size */
} Habits;

static double
commonest (const gsize *bins, double step)
{
  guint best = 0;
  for (guint i = 1; i < N_BINS; i++)
    best = bins[i] > bins[best] ? i : best;
  return best * step;
}

static Habits
observe (GArray *lines)
{
  gsize sizes[N_BINS] = { 0 }, pitches[N_BINS] = { 0 };
  for (guint i = 0; i < lines->len; i++)
    {
      const NewsLine *line = line_at (lines, i);
      gsize length = strlen (line->text);
      sizes[lround (MIN (line->size * 2, N_BINS - 1))] += length;

      double pitch = i > 0 ? (line->bottom - line[-1].bottom) / line->size : 0;
      if (pitch > 0.5 && pitch < 4)
        pitches[lround (pitch * 10)] += strlen (line[-1].text);
    }
  return (Habits){ commonest (sizes, 0.5), MAX (commonest (pitches, 0.1), 1.1) };
}

static gboolean
ends_sentence (const char *text)
{
  gunichar last = g_utf8_get_char (g_utf8_prev_char (text + strlen (text)));
  return g_utf8_strchr (".!?:\"”。！？：", -1, last) != NULL;
}

/* Whether the first word of the next line would have fitted after this one. */
static gboolean
has_room (GArray *lines, guint index)
{
  const NewsLine *line = line_at (lines, index), *next = line + 1;
  double edge = line->right;
  guint as_long = 0;
  for (guint i = MAX (index, NEIGHBOURS) - NEIGHBOURS; i < MIN (lines->len, index + NEIGHBOURS);
       i++)
    {
      const NewsLine *other = line_at (lines, i);
      if (other->page == line->page && other->left < line->right && other->right > line->left
          && other->left > line->left - line->page_width / 3
          && fabs (other->size - line->size) < 0.15 * line->size)
        {
          edge = MAX (edge, other->right);
          as_long += other->right > line->right - 3 * line->size;
        }
    }
  /* A short line that no other matches shows no margin. */
  if (as_long == 1 && line->right - line->left < 0.55 * line->page_width)
    return TRUE;
  double word = g_unichar_iswide (g_utf8_get_char (next->text))
                    ? 2
                    : 0.55 * (double) strcspn (next->text, " ") + 2;
  return edge - line->right > word * line->size;
}

static gboolean
ends_paragraph (GArray *lines, guint index, const Habits *habits)
{
  if (index + 1 == lines->len)
    return TRUE;
  const NewsLine *line = line_at (lines, index), *next = line + 1;
  double pitch = (next->bottom - line->bottom) / line->size;
  if (fabs (next->size - line->size) > 0.13 * line->size || g_str_has_prefix (next->text, "•"))
    return TRUE;
  if (next->page != line->page || pitch < -0.5)
    return !g_unichar_islower (g_utf8_get_char (next->text))
           && (ends_sentence (line->text) || has_room (lines, index) || next->page == line->page
               || strlen (line->text) < 30);
  if (pitch > habits->pitch * 1.25 + 0.1)
    return TRUE;
  if (pitch < 0.5)
    return FALSE;
  /* A headline is broken for looks, but not before it is nearly half as wide as the page. */
  if (line->size > habits->size * 1.15)
    return line->right - line->left < 0.45 * line->page_width
           && !g_unichar_islower (g_utf8_get_char (next->text));
  if (next->left > line->left + line->size && ends_sentence (line->text))
    return TRUE;
  return has_room (lines, index) && !g_unichar_islower (g_utf8_get_char (next->text));
}

#define WORD_BYTES G_CSET_a_2_z G_CSET_A_2_Z "-"

/* Returns: (transfer full) (nullable): the word that a hyphen splits between @line and @next, with
 * @joint in its place. */
static char *
split_word (const char *line, const char *next, const char *joint)
{
  const char *hyphen = line + strlen (line) - 1, *start = hyphen;
  while (start > line && g_ascii_isalpha (start[-1]))
    start--;
  if (*hyphen != '-' || start == hyphen || !g_ascii_islower (*next))
    return NULL;
  g_autofree char *word = g_strdup_printf ("%.*s%s%.*s", (int) (hyphen - start), start, joint,
                                           (int) strspn (next, G_CSET_a_2_z), next);
  return g_ascii_strdown (word, -1);
}

static GHashTable *
list_words (GArray *lines)
{
  GHashTable *words = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < lines->len; i++)
    for (const char *at = line_at (lines, i)->text; *(at += strcspn (at, WORD_BYTES)) != '\0';)
      {
        gsize length = strspn (at, WORD_BYTES);
        g_hash_table_add (words, g_ascii_strdown (at, (gssize) length));
        at += length;
      }
  return words;
}

/* Word processors break only at hyphens that are there already, as in "well-known". A document has
 * been hyphenated if one of its split words is written whole elsewhere in it. */
static gboolean
is_hyphenated (GArray *lines, GHashTable *words)
{
  for (guint i = 0; i + 1 < lines->len; i++)
    {
      g_autofree char *whole =
          split_word (line_at (lines, i)->text, line_at (lines, i + 1)->text, "");
      if (whole != NULL && g_hash_table_contains (words, whole))
        return TRUE;
    }
  return FALSE;
}

void
news_lines_to_paragraphs (GArray *lines, NewsDocument *document)
{
  g_autoptr (GHashTable) words = list_words (lines);
  news_lines_join_drop_caps (lines, words);
  drop_furniture (lines);
  Habits habits = observe (lines);
  gboolean drops_hyphens = is_hyphenated (lines, words);
  g_autoptr (GString) text = g_string_new (NULL);
  for (guint i = 0; i < lines->len; i++)
    {
      const NewsLine *line = line_at (lines, i);
      g_autofree char *split =
          drops_hyphens && text->len > 0 ? split_word (line[-1].text, line->text, "-") : NULL;
      if (split != NULL && !g_hash_table_contains (words, split))
        g_string_append (g_string_truncate (text, text->len - 1), line->text);
      else
        news_draft_join (text, line->text);
      gboolean is_short = document->has_one_column && line->size < habits.size * 1.15
                          && line->right - line->left < 0.5 * line->page_width;
      if (!is_short && !ends_paragraph (lines, i, &habits))
        continue;
      news_document_end_paragraph (document, text, line->size / habits.size);
      if (line->page == line_at (lines, 0)->page)
        document->first_page = document->paragraphs->len;
    }
}
