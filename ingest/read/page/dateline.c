/* What a reader sees between the headline and the text: when, by whom and from where. A page shows
 * many other dates, such as today's and those of teasers, so only lines near the article count. */
#include "ingest/read/page/page.h"
#include "ingest/read/page/phrases.h"

#include <string.h>

#define MAX_NAME 80
#define BLOCKS_AFTER_HEADLINE 30
#define BLOCKS_AROUND 6

static const char *
find_in_block (const PageBlock *block, const char *text)
{
  return memmem (block->text, block->length, text, strlen (text));
}

/* The machine-readable form of a <time> or <abbr> in or around the block. */
static gboolean
read_time_element (const Page *page, const PageBlock *block, NewsDate *date)
{
  const PageElement *first = block->owner - (block->owner != page->document->root);
  for (const PageElement *element = first; element < block->owner->end && element - first < 20;
       element++)
    {
      const char *value =
          page_attribute (element, element->tag == GUMBO_TAG_ABBR ? "title" : "datetime");
      if (*value != '\0' && element->text_end > block->start
          && element->text_start < block->start + block->length
          && news_date_parse (value, page->date_order, date, NULL))
        return TRUE;
    }
  return FALSE;
}

static gboolean
speaks_of_update (const char *text)
{
  return g_ascii_strncasecmp (text, "update", 6) == 0
         || g_ascii_strncasecmp (text, "last ", 5) == 0;
}

/* Whether a block outside the story is in the site's own head or foot, whose date is today's. */
static gboolean
is_in_masthead (const Page *page, guint index)
{
  guint start = page->headline != PAGE_NO_BLOCK ? page->headline : page->first_block;
  if (index >= start && (index < page->end_block || page->first_block == PAGE_NO_BLOCK))
    return FALSE;
  const PageBlock *block = &page->blocks[index];
  if (find_in_block (block, "今天是") != NULL || find_in_block (block, "农历") != NULL
      || find_in_block (block, "Today is") != NULL)
    return TRUE;

  guint roles = 0;
  const PageElement *root = page->document->root, *shared = block->owner, *branch = shared;
  for (; !page_holds_block (shared, start) && shared != root; shared = shared->parent)
    {
      branch = shared;
      roles |= branch->roles;
    }
  gboolean is_outside = FALSE;
  for (const PageElement *around = page->blocks[start].owner; around != root;
       around = around->parent)
    {
      if (around <= shared && (around->tag == GUMBO_TAG_ARTICLE || around->tag == GUMBO_TAG_HEADER))
        return FALSE;
      is_outside |= around > shared && around->tag == GUMBO_TAG_MAIN;
    }
  /* A menu between a date and the headline parts them too. */
  guint links = 0;
  for (guint i = branch->first_block; i < start; i++)
    links += page_is_links (&page->blocks[i]);
  return is_outside || (roles & PAGE_ROLE_MASTHEAD) || links >= 2;
}

static void
read_date (Page *page, guint index, NewsDate *date)
{
  const PageBlock *block = &page->blocks[index];
  const char *text = block->text;
  NewsDate found = { 0 };
  gboolean in_text = index >= page->first_block && index < page->end_block;
  gboolean is_sentence = block->weight > 50 && (in_text || page_ends_sentence (block))
                         && !(block->owner->roles & PAGE_ROLE_DATE)
                         && memchr (text, ':', block->length) == NULL;
  gboolean is_teaser = index >= page->end_block && block->link_weight > 20;
  if (date->day != 0 || block->length > PAGE_MAX_DATELINE || index == page->headline || is_sentence
      || is_teaser)
    return;
  if (!read_time_element (page, block, &found)
      && !news_date_find (text, block->length, page->date_order, &found))
    {
      g_autofree char *value = g_strndup (text, block->length);
      if (!(block->owner->roles & PAGE_ROLE_DATE)
          || !news_date_parse (value, page->date_order, &found, NULL))
        return;
    }
  if (is_in_masthead (page, index))
    return;
  if (!speaks_of_update (block->text))
    *date = found;
  else if (page->weak_date.day == 0)
    page->weak_date = found;
}

/* The word after a label such as "来源：". */
static char *
read_labelled (const PageBlock *block, const char *label)
{
  const char *at = block->length <= PAGE_MAX_DATELINE ? find_in_block (block, label) : NULL;
  at = at != NULL ? at + strlen (label) + strspn (at + strlen (label), " ") : "";
  if (*at != ':' && !g_str_has_prefix (at, "："))
    return NULL;
  at = g_utf8_next_char (at);
  const char *name = at += strspn (at, " ");
  while (g_unichar_isalnum (g_utf8_get_char (at)) && !g_str_has_prefix (at, "作者")
         && !g_str_has_prefix (at, "发布") && !g_str_has_prefix (at, "20"))
    at = g_utf8_next_char (at);
  return at > name && at - name <= MAX_NAME && !g_str_has_prefix (at, "：")
             ? g_strndup (name, at - name)
             : NULL;
}

static void
read_credits (NewsRecord *record, const PageBlock *block)
{
  const char *text = block->text;
  if (record->source == NULL)
    record->source = read_labelled (block, "来源");
  if (record->source == NULL)
    record->source = read_labelled (block, "來源");
  if (record->byline == NULL)
    record->byline = read_labelled (block, "作者");
  if (record->byline == NULL && block->length <= MAX_NAME
      && g_ascii_strncasecmp (text, "by ", 3) == 0 && g_ascii_isupper (text[3]))
    record->byline = g_strndup (text + 3, strcspn (text + 3, "|,0123456789\n"));
}

static char *
host_of (const char *url)
{
  g_autofree char *host = NULL;
  if (url == NULL
      || !g_uri_split_network (url, G_URI_FLAGS_PARSE_RELAXED | G_URI_FLAGS_ENCODED, NULL, &host,
                               NULL, NULL))
    return NULL;
  return g_ascii_strdown (host + (g_str_has_prefix (host, "www.") ? 4 : 0), -1);
}

/* A date that scripts will put on the page, as in `publishTime: "2024-03-02 08:15"`. Teasers have
 * theirs in the same form, so it counts only if all agree. */
static NewsDate
find_scripted_date (const Page *page)
{
  NewsDate agreed = { 0 };
  for (const char *at = page->html; (at = strstr (at, "ublish")) != NULL;)
    {
      while (g_ascii_isalpha (*at) || *at == '_')
        at++;
      gsize gap = strspn (at, "\\\"' :=");
      g_autofree char *value = g_strndup (at + gap, 40);
      value[strcspn (value, "\\\"',;<}")] = '\0';
      NewsDate date;
      if (strcspn (at, ":=") >= gap || !news_date_parse (value, page->date_order, &date, NULL))
        continue;
      if (agreed.day != 0 && agreed.day != date.day)
        return (NewsDate){ 0 };
      agreed = date;
    }
  return agreed;
}

/* Many sites state the moment in UTC. The day is then the one that the page itself shows, provided
 * that some zone on Earth has that day at that moment. */
static gboolean
is_local_day_of (const NewsDate *stated, const NewsDate *shown)
{
  const int hour = 3600;
  if (shown->day == 0 || !stated->has_zone || stated->utc_offset != 0 || stated->second == 0)
    return FALSE;
  int days = news_day_to_count (shown->day) - news_day_to_count (stated->day);
  return (days == -1 && stated->second < 10 * hour) || (days == 1 && stated->second >= 11 * hour);
}

static void
settle_date (Page *page, NewsDate shown)
{
  NewsRecord *record = page->record;
  NewsDate addressed = { 0 };
  if (record->url != NULL)
    news_date_find_in_name (record->url, page->date_order, &addressed);
  /* A later day on the page may be that of a change, which the address then contradicts. */
  gboolean confirmed = addressed.day == record->date.day;
  if (record->date.day != 0
      && (confirmed
          || !(is_local_day_of (&record->date, &shown)
               || is_local_day_of (&record->date, &addressed))))
    return;
  if (record->date.day != 0 && !is_local_day_of (&record->date, &shown))
    shown.day = 0;

  const char *from = shown.day != 0 ? "dateline" : addressed.day != 0 ? "url" : "metadata";
  record->date = shown.day != 0       ? shown
                 : addressed.day != 0 ? addressed
                                      : find_scripted_date (page);
  if (record->date.day == 0)
    record->date = page->weak_date;
  record->date_from = record->date.day != 0 ? g_strdup (from) : NULL;
}

void
page_read_dateline (Page *page)
{
  guint count = page->document->n_blocks;
  guint start = page->headline != PAGE_NO_BLOCK ? page->headline : page->first_block;
  NewsDate shown = { 0 };
  if (start != PAGE_NO_BLOCK)
    {
      guint text = page->first_block != PAGE_NO_BLOCK && page->first_block >= start
                       ? page->first_block
                       : start + BLOCKS_AROUND;
      /* Nearest first: under the headline, over the text, over the headline, under the text. */
      const struct
      {
        gint64 from;
        int step;
        guint blocks;
      } stretches[] = {
        { start, 1, MIN (text + 3 - start, BLOCKS_AFTER_HEADLINE) },
        { (gint64) text - 1, -1, BLOCKS_AROUND },
        { (gint64) start - 1, -1, BLOCKS_AROUND },
        { (gint64) page->end_block - 2, 1, BLOCKS_AROUND + 2 },
      };
      for (gsize i = 0; i < G_N_ELEMENTS (stretches); i++)
        for (gint64 n = 0, at = stretches[i].from; n < stretches[i].blocks;
             n++, at += stretches[i].step)
          if (at >= 0 && at < count)
            {
              read_date (page, at, &shown);
              read_credits (page->record, &page->blocks[at]);
            }
    }
  settle_date (page, shown);
  if (page->record->source == NULL)
    page->record->source = host_of (page->record->url);
}
