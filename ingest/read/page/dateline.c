/* What a reader sees between the headline and the text: when, by whom and from where. A page shows
 * many other dates, such as today's and those of teasers, so only lines near the article count. */
#include "ingest/read/page/page.h"
#include "ingest/read/page/phrases.h"

#include <string.h>

#define MAX_LINE 200
#define MAX_NAME 80
#define BLOCKS_AFTER_HEADLINE 30
#define BLOCKS_AROUND 6

static const char *
find_in_block (const Page *page, const PageBlock *block, const char *text)
{
  return memmem (page_block_text (page->document, block), block->length, text, strlen (text));
}

gboolean
page_is_dateline (const PageDocument *document, guint index)
{
  const PageBlock *block = page_block (document, index);
  const char *text = page_block_text (document, block);
  NewsDate date;
  return block->length <= MAX_LINE && !page_ends_sentence (text, block->length)
         && news_date_find (text, block->length, "dmy", &date);
}

/* The machine-readable form of a <time> or <abbr> in or around the block. */
static gboolean
read_time_element (const Page *page, const PageBlock *block, NewsDate *date)
{
  const PageElement *owner = page_element (page->document, block->owner);
  guint first = block->owner - MIN (block->owner, 1);
  for (guint i = first; i < MIN (owner->end, first + 20); i++)
    {
      const PageElement *element = page_element (page->document, i);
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
speaks_of_update (const Page *page, const PageBlock *block)
{
  const char *text = page_block_text (page->document, block);
  return g_ascii_strncasecmp (text, "update", 6) == 0
         || g_ascii_strncasecmp (text, "last ", 5) == 0;
}

/* Whether a block outside the story is in the site's own head or foot, whose date is today's. */
static gboolean
is_in_masthead (const Page *page, guint index)
{
  const PageDocument *document = page->document;
  guint start = page->headline != PAGE_NO_BLOCK ? page->headline : page->first_block;
  if (index >= start && (index < page->end_block || page->first_block == PAGE_NO_BLOCK))
    return FALSE;
  const PageBlock *block = page_block (document, index);
  if (find_in_block (page, block, "今天是") != NULL || find_in_block (page, block, "农历") != NULL
      || find_in_block (page, block, "Today is") != NULL)
    return TRUE;

  guint roles = 0, shared = block->owner, branch = shared;
  for (; !page_holds_block (page_element (document, shared), start) && shared != 0;
       shared = page_element (document, shared)->parent)
    roles |= page->roles[branch = shared];
  gboolean is_outside = FALSE;
  for (guint i = page_block (document, start)->owner; i != 0;
       i = page_element (document, i)->parent)
    {
      GumboTag tag = page_element (document, i)->tag;
      if (i <= shared && (tag == GUMBO_TAG_ARTICLE || tag == GUMBO_TAG_HEADER))
        return FALSE;
      is_outside |= i > shared && tag == GUMBO_TAG_MAIN;
    }
  /* A menu between a date and the headline parts them too. */
  guint links = 0;
  for (guint i = page_element (document, branch)->first_block; i < start; i++)
    links += page_is_links (page_block (document, i));
  return is_outside || (roles & PAGE_ROLE_MASTHEAD) || links >= 2;
}

static void
read_date (Page *page, guint index, NewsDate *date)
{
  const PageBlock *block = page_block (page->document, index);
  const char *text = page_block_text (page->document, block);
  NewsDate found = { 0 };
  gboolean in_text = index >= page->first_block && index < page->end_block;
  gboolean is_sentence = block->weight > 50 && (in_text || page_ends_sentence (text, block->length))
                         && !(page->roles[block->owner] & PAGE_ROLE_DATE)
                         && memchr (text, ':', block->length) == NULL;
  gboolean is_teaser = index >= page->end_block && block->link_weight > 20;
  if (date->day != 0 || block->length > MAX_LINE || index == page->headline || is_sentence
      || is_teaser)
    return;
  if (!read_time_element (page, block, &found)
      && !news_date_find (text, block->length, page->date_order, &found))
    {
      g_autofree char *value = g_strndup (text, block->length);
      if (!(page->roles[block->owner] & PAGE_ROLE_DATE)
          || !news_date_parse (value, page->date_order, &found, NULL))
        return;
    }
  if (is_in_masthead (page, index))
    return;
  if (!speaks_of_update (page, block))
    *date = found;
  else if (page->weak_date.day == 0)
    page->weak_date = found;
}

/* The word after a label such as "来源：". */
static char *
read_labelled (const Page *page, const PageBlock *block, const char *label)
{
  const char *at = block->length <= MAX_LINE ? find_in_block (page, block, label) : NULL;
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
read_credits (Page *page, guint index)
{
  NewsRecord *record = page->record;
  const PageBlock *block = page_block (page->document, index);
  const char *text = page_block_text (page->document, block);
  if (record->source == NULL)
    record->source = read_labelled (page, block, "来源");
  if (record->source == NULL)
    record->source = read_labelled (page, block, "來源");
  if (record->byline == NULL)
    record->byline = read_labelled (page, block, "作者");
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
  guint count = page->document->blocks->len;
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
              read_credits (page, at);
            }
    }
  settle_date (page, shown);
  if (page->record->source == NULL)
    page->record->source = host_of (page->record->url);
}
