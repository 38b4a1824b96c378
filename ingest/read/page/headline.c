/* The headline is the line on the page that the metadata's titles repeat. They add the site's name
 * and section, and the page's own headings include the logo, so neither will do alone. */
#include "ingest/read/page/page.h"
#include "ingest/read/page/phrases.h"

#include <string.h>

#define MIN_WEIGHT 6
#define MAX_LENGTH 400
#define MAX_SITE_NAME 26 /* weight */
#define DATELINE_REACH 4 /* blocks */

/* A line that the titles do not repeat scores between these when a dateline follows it. */
#define SITE_NAME_SCORE 1.15
#define DATED_SCORE 1.2

/* Letters and digits alone, since quotes and dashes differ between a title and its heading. */
static char *
comparable (const char *text, gsize length)
{
  GString *out = g_string_sized_new (length);
  for (const char *at = text; at < text + length; at = g_utf8_next_char (at))
    if ((guchar) *at < 0x80 ? g_ascii_isalnum (*at) : g_unichar_isalnum (g_utf8_get_char (at)))
      g_string_append_unichar (out, (guchar) *at < 0x80 ? (gunichar) g_ascii_tolower (*at)
                                                        : g_utf8_get_char (at));
  return g_string_free (out, FALSE);
}

/* The largest share of any title that @block makes up, from 0 to 1. */
static double
share_of_titles (const GPtrArray *titles, const PageBlock *block)
{
  g_autofree char *text = comparable (block->text, block->length);
  double best = 0;
  for (guint i = 0; i < titles->len && *text != '\0'; i++)
    if (strstr (titles->pdata[i], text) != NULL)
      {
        double share = (double) strlen (text) / (double) strlen (titles->pdata[i]);
        /* What a title ends in is more often the site's name. */
        best = MAX (best, g_str_has_prefix (titles->pdata[i], text) ? share : share * 0.6);
      }
  return best;
}

static gboolean
has_dateline (const Page *page, guint index)
{
  for (guint i = index + 1; i <= index + DATELINE_REACH && i < page->document->n_blocks; i++)
    {
      const PageBlock *block = &page->blocks[i];
      if (block->length > PAGE_MAX_DATELINE || page_is_heading (block->box))
        break;
      if (page_is_dateline (block))
        return TRUE;
    }
  return FALSE;
}

/* Many small sites give every page the same title. Their headline is told by its look alone. */
static gboolean
looks_like_headline (const Page *page, guint index)
{
  const PageBlock *block = &page->blocks[index];
  GumboTag tag = block->owner->tag;
  guint roles = block->box->roles | block->owner->roles;
  return block->weight >= 12 && block->link_weight == 0
         && !(roles & (PAGE_ROLE_FURNITURE | PAGE_ROLE_COMMENTS))
         && (page_is_heading (block->box) || (roles & PAGE_ROLE_TITLE) || tag == GUMBO_TAG_B
             || tag == GUMBO_TAG_STRONG)
         && !page_is_closing_phrase (block) && has_dateline (page, index) && !page_has_date (block);
}

static double
score_block (const Page *page, const GPtrArray *titles, guint index, gboolean is_before_text)
{
  const PageBlock *block = &page->blocks[index];
  const PageElement *box = block->box;
  if ((block->weight < MIN_WEIGHT && box->tag != GUMBO_TAG_H1) || block->length > MAX_LENGTH
      || box->hidden)
    return 0;
  double share = share_of_titles (titles, block);
  double score = share >= 0.3 ? 1 + share : 0;
  if (box->tag == GUMBO_TAG_H1)
    score += block->weight >= 20 && block->link_weight == 0 ? 1.2 : 0.6;
  else if (score > 0 && (box->tag == GUMBO_TAG_H2 || box->tag == GUMBO_TAG_H3))
    score += 0.3;
  if (score > 0 && ((block->box->roles | block->owner->roles) & PAGE_ROLE_TITLE))
    score += 0.2;
  if (block->link_weight > 0)
    score -= 0.25;
  if (score > SITE_NAME_SCORE && block->weight <= MAX_SITE_NAME && !has_dateline (page, index)
      && (box->tag != GUMBO_TAG_H1 || block->link_weight > 0))
    return SITE_NAME_SCORE;
  return score < DATED_SCORE && is_before_text && looks_like_headline (page, index) ? DATED_SCORE
                                                                                    : score;
}

/* "Quake hits Chongqing - World - Example Daily" and "重庆地震_新闻中心_示例网" without their
 * tails. */
static char *
strip_site (const char *title, const char *site)
{
  static const char *const separators[] = {
    " | ", " - ", " – ", " — ", " :: ", "_", "|", "--", "｜"
  };
  const char *end = title + strlen (title);
  for (gsize i = 0; i < G_N_ELEMENTS (separators); i++)
    for (const char *at; (at = g_strrstr_len (title, end - title, separators[i])) != NULL; end = at)
      {
        const char *tail = at + strlen (separators[i]);
        gboolean names_site = site != NULL && g_str_has_prefix (tail, site) && at > title;
        if (!names_site && (end - tail > 30 || at - title < end - tail))
          break;
      }
  return g_strndup (title, end - title);
}

void
page_find_headline (Page *page)
{
  const PageDocument *document = page->document;
  g_autoptr (GPtrArray) titles = g_ptr_array_new_with_free_func (g_free);
  for (guint i = 0; i < page->titles->len; i++)
    g_ptr_array_add (titles, comparable (page->titles->pdata[i], strlen (page->titles->pdata[i])));

  double best = titles->len > 0 ? 1 : 0.5;
  guint prose = 0; /* since the best line so far */
  for (guint i = 0; i < document->n_blocks; i++)
    {
      const PageBlock *block = &page->blocks[i];
      double score = score_block (page, titles, i, prose < PAGE_MAX_DATELINE);
      if (page_ends_sentence (block))
        prose += block->weight - block->link_weight;
      if (score > best)
        {
          prose = 0;
          best = score;
          page->headline = i;
        }
    }

  if (page->headline != PAGE_NO_BLOCK)
    {
      const PageBlock *block = &page->blocks[page->headline];
      const PageElement *box = block->box;
      page->record->title =
          box->tag == GUMBO_TAG_H1 && best < 2 && box->end_block - box->first_block == 2
              ? page_element_text (document, box)
              : g_strndup (block->text, block->length);
    }
  else if (titles->len > 0)
    page->record->title = strip_site (page->titles->pdata[0], page->record->source);
}
