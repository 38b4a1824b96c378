#include "ingest/analyse/analyse.h"

#include "base/terms.h"
#include "base/text.h"
#include "ingest/analyse/category.h"
#include "ingest/analyse/dating.h"
#include "ingest/analyse/names.h"
#include "ingest/analyse/text-fingerprint.h"
#include "ingest/analyse/tone.h"

#include <math.h>

#define NEUTRAL_MENTIONS 16 /* keeps a word or two from giving a strong tone */
#define KANA_SEARCH 600

struct NewsAnalyser
{
  NewsNames *names;
  char *date_order;
  NewsWording wording; /* of the story in hand */
};

NewsAnalyser *
news_analyser_new (NewsSettings *settings, const char *aliases, GError **error)
{
  NewsNames *names = news_names_new (aliases, error);
  if (names == NULL)
    return NULL;

  NewsAnalyser *analyser = g_new (NewsAnalyser, 1);
  analyser->names = names;
  analyser->date_order = g_strdup (news_settings_text (settings, "date.order"));
  return analyser;
}

void
news_analyser_free (NewsAnalyser *analyser)
{
  news_names_free (analyser->names);
  g_free (analyser->date_order);
  g_free (analyser);
}

static char *
title_from_name (const char *name)
{
  g_autofree char *stem = g_path_get_basename (name);
  char *dot = strrchr (stem, '.');
  if (dot != NULL && dot > stem)
    *dot = '\0';
  return news_text_tidy_line (g_strdelimit (stem, "_", ' '));
}

static char *
find_title (const NewsRecord *record, const NewsOpening *opening)
{
  char *title = news_text_tidy_line (record->title);
  if (title == NULL)
    title = news_opening_headline (opening);
  if (title == NULL && record->name != NULL)
    title = title_from_name (record->name);
  return title != NULL ? title : g_strdup ("Untitled");
}

/* Japanese and Korean also run their words together, but have letters of their own. */
static const char *
unspaced_language (const char *text)
{
  guint han = 0, kana = 0, hangul = 0;
  for (const char *at = text; *at != '\0' && at - text < KANA_SEARCH; at = g_utf8_next_char (at))
    {
      gunichar character = g_utf8_get_char (at);
      han += character >= 0x3400 && character < 0xa000;
      kana += character >= 0x3041 && character < 0x30fb;
      hangul += character >= 0xac00 && character < 0xd7b0;
    }
  return hangul > han ? "ko" : kana * 5 > han ? "ja" : han > 0 ? "zh" : NULL;
}

/* The text outranks the label, which sites often leave at their template's default. */
static char *
find_language (const NewsRecord *record, const NewsWording *wording, const char *text)
{
  if (wording->n_han > wording->n_words && unspaced_language (text) != NULL)
    return g_strdup (unspaced_language (text));

  gboolean reads_as_english = wording->n_known_words * 5 > wording->n_words * 3;
  if (record->language != NULL && !(reads_as_english && g_str_has_prefix (record->language, "zh")))
    {
      gsize length = strcspn (record->language, "-_");
      if (length == 2 || (length == 3 && !reads_as_english))
        return g_ascii_strdown (record->language, length);
    }
  return g_strdup (record->heard_language ?: reads_as_english ? "en" : NULL);
}

void
news_analyse (NewsAnalyser *analyser, NewsRecord *record)
{
  NewsWording *wording = &analyser->wording;
  const char *body = record->body != NULL ? record->body : record->abstract;
  NewsOpening opening = news_opening_find (body != NULL ? body : "", record->title);

  news_record_clear_findings (record);
  news_wording_read (wording, record->title, body);
  record->found.title = find_title (record, &opening);
  record->found.abstract = record->abstract != NULL
                               ? news_text_tidy_line (record->abstract)
                               : news_opening_abstract (opening.lead, record->title);
  record->found.language =
      find_language (record, wording, body != NULL ? opening.lead : record->found.title);
  record->found.tone = lroundf (100 * (wording->good - wording->bad)
                                / (wording->good + wording->bad + NEUTRAL_MENTIONS));
  news_dating_find (record, &opening, analyser->date_order);
  news_names_find (analyser->names, record);
  news_tones_of_names (record, wording, news_names_mentions (analyser->names));
  news_wording_mark_names (wording, record->people_mentioned);
  news_wording_mark_names (wording, record->places_mentioned);
  news_wording_mark_names (wording, record->organisations_mentioned);
  record->text_fingerprint =
      news_text_fingerprint_new (wording, news_category_find (record, wording));
  record->terms = news_terms_of_record (record);
}
