/* The comparer holds nothing of the store in memory: fingerprints are in the catalogue, and the
 * hints that lead to them are a mapped file that catches up with the fingerprints at the start of a
 * batch. */
#include "ingest/compare/comparer.h"

#include "base/embedded.h"
#include "base/media-fingerprint.h"
#include "catalogue/events.h"
#include "ingest/compare/category-model.h"
#include "ingest/compare/chaining.h"
#include "ingest/compare/event-split.h"
#include "ingest/compare/grouping.h"
#include "ingest/compare/likeness.h"

#include <math.h>

#define THRESHOLD_POWER 0.65f /* turns threshold.m into a cosine; 0 and 1 stay */
#define REPLAY_BATCH 256
#define MATES_READ 8
#define TEXTS_READ 3
#define VERSIONS_READ 4
#define COPY_COSINE 0.7f     /* worth reading even with no key in common */
#define KEY_COSINE 0.12f     /* what each key in common takes off that */
#define EDITION_APART_DAYS 6 /* a routine report this much later is another event */
#define LEAD_BYTES 1500

NEWS_EMBEDDED (day_regex);

G_STATIC_ASSERT (NEWS_MEDIA_KEYS_MAX <= NEWS_FINGERPRINT_KEYS
                 && NEWS_TEXT_KEYS <= NEWS_FINGERPRINT_KEYS);

struct NewsComparer
{
  NewsStore *store;
  NewsCandidates *candidates;
  float event_threshold;
  float copy_threshold;

  /* The fingerprint of the story last matched, which is learnt next. */
  GBytes *weighed;
  NewsTopic topic;
  gboolean is_dayless; /* its text tells of no day */
  NewsMatch match;
};

NewsComparer *
news_comparer_new (NewsStore *store)
{
  NewsComparer *comparer = g_new0 (NewsComparer, 1);
  comparer->store = store;
  comparer->candidates = news_candidates_new (news_store_dir (store));
  return comparer;
}

void
news_comparer_free (NewsComparer *comparer)
{
  news_candidates_free (comparer->candidates);
  g_bytes_unref (comparer->weighed);
  g_free (comparer);
}

static gboolean
add_candidates (NewsComparer *comparer, const NewsFingerprint *print, GError **error)
{
  news_neighbours_enter (comparer->candidates, print);
  news_category_model_learn (comparer->candidates, print);
  news_candidates_count_item (comparer->candidates, print->item);
  return news_candidates_make_room (comparer->candidates, error);
}

static gboolean
catch_up (NewsComparer *comparer, GError **error)
{
  g_autofree NewsFingerprint *prints = g_new (NewsFingerprint, REPLAY_BATCH);
  for (guint count = REPLAY_BATCH; count == REPLAY_BATCH;)
    {
      count = news_fingerprints_after (comparer->store, news_candidates_last (comparer->candidates),
                                       prints, REPLAY_BATCH);
      for (guint i = 0; i < count; i++)
        if (!add_candidates (comparer, &prints[i], error))
          return FALSE;
    }
  return news_fingerprints_ok (comparer->store, error);
}

gboolean
news_comparer_begin (NewsComparer *comparer, GError **error)
{
  NewsSettings *settings = news_store_settings (comparer->store);
  comparer->event_threshold =
      1 - powf (1 - news_settings_number (settings, "threshold.m"), THRESHOLD_POWER);
  comparer->copy_threshold = news_settings_number (settings, "threshold.n");

  gint64 last = news_fingerprints_last (comparer->store);
  return news_fingerprints_ok (comparer->store, error)
         && news_candidates_attach (comparer->candidates, last, error)
         && catch_up (comparer, error);
}

static gboolean
tells_of_a_day (const char *body)
{
  static GRegex *regex;
  if (g_once_init_enter (&regex))
    g_once_init_leave (&regex,
                       g_regex_new (news_embedded_day_regex,
                                    G_REGEX_RAW | G_REGEX_OPTIMIZE | G_REGEX_EXTENDED, 0, NULL));
  return g_regex_match_full (regex, body, strnlen (body, LEAD_BYTES), 0, 0, NULL, NULL);
}

static void
make_print (NewsComparer *comparer, const NewsRecord *record, NewsFingerprint *print)
{
  const NewsTextFingerprint *text = news_text_fingerprint_view (record->text_fingerprint);
  if (record->text_fingerprint == NULL || record->text_fingerprint != comparer->weighed)
    {
      g_bytes_unref (comparer->weighed);
      comparer->weighed =
          record->text_fingerprint != NULL ? g_bytes_ref (record->text_fingerprint) : NULL;
      news_topic_weigh (&comparer->topic, text, comparer->candidates);
      comparer->is_dayless = record->type == NEWS_TYPE_TEXT && record->found.date.day == 0
                             && record->body != NULL && !tells_of_a_day (record->body);
    }
  *print = (NewsFingerprint){ .topic = comparer->topic, .type = record->type };
  print->day = record->found.date.day;
  print->source = record->source != NULL ? g_str_hash (record->source) % G_MAXUINT16 + 1 : 0;

  if (record->type == NEWS_TYPE_TEXT)
    {
      print->is_timeless = print->day == 0 && comparer->is_dayless;
      print->n_keys = text->keys[0] != 0 ? NEWS_TEXT_KEYS : 0;
      memcpy (print->keys, text->keys, sizeof text->keys);
      return;
    }
  guint64 keys[NEWS_MEDIA_KEYS_MAX];
  print->n_keys = news_media_fingerprint_keys (record->media_fingerprint, keys);
  for (guint i = 0; i < print->n_keys; i++)
    print->keys[i] = news_hash_join (keys[i] >> 32, keys[i]);
}

static void
look_around (NewsComparer *comparer, const NewsRecord *record, NewsFingerprint *print,
             NewsNeighbours *neighbours)
{
  make_print (comparer, record, print);
  news_neighbours_find (neighbours, comparer->store, comparer->candidates, print);
}

static gboolean
can_take_copies (const NewsFingerprint *print, NewsType type)
{
  return print->type == type && print->state != NEWS_STATE_TRASHED;
}

/* A version with no headline or date denies nothing, so those under it are asked in its place. Else
 * it would join two things that deny each other. */
static gboolean
is_denied_under (NewsStore *store, const NewsLikenessText *text, gint64 item,
                 const NewsRecord *shown)
{
  if (shown->title != NULL && shown->found.date.day != 0)
    return FALSE;
  g_autoptr (GArray) versions = news_fingerprint_dated_versions (store, item, VERSIONS_READ);
  gboolean is_denied = FALSE;
  for (guint i = 0; i < versions->len && !is_denied; i++)
    {
      g_autoptr (NewsRecord) record =
          news_version_load (store, g_array_index (versions, gint64, i), NULL);
      g_autoptr (NewsLikenessText) other = record != NULL ? news_likeness_text_new (record) : NULL;
      is_denied = other != NULL && news_likeness_is_denied (text, other);
    }
  return is_denied;
}

static gboolean
find_media_copy (NewsComparer *comparer, const NewsRecord *record, const NewsNeighbours *neighbours,
                 NewsMatch *match, GError **error)
{
  for (guint i = 0; i < neighbours->count && match->copy_of == 0; i++)
    {
      const NewsNeighbour *neighbour = &neighbours->all[i];
      if (!can_take_copies (&neighbour->print, record->type))
        continue;
      g_autoptr (NewsRecord) other =
          news_item_load_unruled (comparer->store, neighbour->print.item, error);
      if (other == NULL)
        return FALSE;
      if (!news_media_fingerprint_same (record->media_fingerprint, other->media_fingerprint))
        continue;
      g_autoptr (NewsLikenessText) text = news_likeness_text_new (record);
      g_autoptr (NewsLikenessText) other_text = news_likeness_text_new (other);
      if (!news_likeness_is_denied (text, other_text)
          && !is_denied_under (comparer->store, text, neighbour->print.item, other))
        match->copy_of = neighbour->print.item;
    }
  return TRUE;
}

/* The likeliest text whose bit is not yet set in *@read, or NULL. */
static const NewsFingerprint *
next_likely_copy (const NewsNeighbours *neighbours, guint *read)
{
  int best = -1;
  float most = COPY_COSINE;
  for (guint i = 0; i < neighbours->count; i++)
    {
      const NewsNeighbour *neighbour = &neighbours->all[i];
      float promise = neighbour->cosine + KEY_COSINE * neighbour->shared_keys
                      + (neighbour->shared_keys > 0 ? KEY_COSINE : 0);
      if (can_take_copies (&neighbour->print, NEWS_TYPE_TEXT) && !(*read >> i & 1)
          && promise > most)
        {
          most = promise;
          best = i;
        }
    }
  if (best < 0)
    return NULL;
  *read |= 1 << best;
  return &neighbours->all[best].print;
}

static gboolean
is_long_before_or_after (int day, int other)
{
  return day != 0 && other != 0
         && ABS (news_day_to_count (day) - news_day_to_count (other)) >= EDITION_APART_DAYS;
}

/* Sets *@barred to the event of an earlier edition of a routine report. */
static gboolean
find_text_copy (NewsComparer *comparer, const NewsRecord *record, const NewsNeighbours *neighbours,
                NewsMatch *match, gint64 *barred, gboolean *is_boilerplate, GError **error)
{
  g_autoptr (NewsLikenessText) text = NULL;
  float closest = -G_MAXFLOAT;
  guint read = 0;
  for (guint tries = 0; tries < TEXTS_READ && closest < 1; tries++)
    {
      const NewsFingerprint *print = next_likely_copy (neighbours, &read);
      if (print == NULL)
        break;
      g_autoptr (NewsRecord) other = news_item_load_unruled (comparer->store, print->item, error);
      if (other == NULL)
        return FALSE;

      text = text != NULL ? text : news_likeness_text_new (record);
      g_autoptr (NewsLikenessText) other_text = news_likeness_text_new (other);
      NewsLikeness likeness = news_likeness (text, other_text, comparer->copy_threshold);
      likeness.closeness -= print->state == NEWS_STATE_QUARANTINED;
      if (likeness.kind == NEWS_LIKENESS_COPY && likeness.closeness > closest
          && !is_denied_under (comparer->store, text, print->item, other))
        {
          closest = likeness.closeness;
          *match = (NewsMatch){ .copy_of = print->item, .is_full = likeness.is_full };
        }
      if (likeness.kind == NEWS_LIKENESS_EDITION
          && is_long_before_or_after (record->found.date.day, print->day))
        *barred = print->event;
      *is_boilerplate |= likeness.kind == NEWS_LIKENESS_BOILERPLATE;
    }
  return TRUE;
}

static void
improve_category (NewsComparer *comparer, NewsRecord *record, const NewsTopic *topic)
{
  float margin = news_text_fingerprint_view (record->text_fingerprint)->category_margin;
  gint64 label = margin < 1 ? news_category_model_label (comparer->candidates, topic, margin) : 0;
  char *category = label != 0 ? news_label_category (comparer->store, label) : NULL;
  if (category != NULL)
    news_text_replace (&record->found.category, category);
}

/* Spends @neighbours. */
static void
choose_event (NewsComparer *comparer, const NewsFingerprint *print, NewsNeighbours *neighbours,
              gint64 barred, NewsMatch *match)
{
  news_grouping_choose (comparer->store, print, neighbours, comparer->event_threshold, barred,
                        match);
  news_neighbours_find_foreign (neighbours, comparer->store, comparer->candidates, print);
  news_grouping_pair (comparer->store, print, neighbours, comparer->event_threshold, match);
}

gboolean
news_comparer_match (NewsComparer *comparer, NewsRecord *record, NewsMatch *match, GError **error)
{
  NewsFingerprint print;
  NewsNeighbours neighbours;
  *match = (NewsMatch){ 0 };
  look_around (comparer, record, &print, &neighbours);
  improve_category (comparer, record, &print.topic);

  gint64 barred = 0;
  gboolean is_boilerplate = FALSE;
  if (record->type == NEWS_TYPE_TEXT
          ? !find_text_copy (comparer, record, &neighbours, match, &barred, &is_boilerplate, error)
          : !find_media_copy (comparer, record, &neighbours, match, error))
    return FALSE;
  if (match->copy_of == 0)
    {
      if (is_boilerplate)
        {
          news_topic_keep_headline (&comparer->topic);
          look_around (comparer, record, &print, &neighbours);
        }
      choose_event (comparer, &print, &neighbours, barred, match);
    }
  comparer->match = *match;
  return news_fingerprints_ok (comparer->store, error);
}

static gboolean
remember (NewsComparer *comparer, const NewsFingerprint *print, GError **error)
{
  news_fingerprint_save (comparer->store, print);
  return news_fingerprints_ok (comparer->store, error) && add_candidates (comparer, print, error);
}

static void
make_labelled_print (NewsComparer *comparer, const NewsRecord *record, gint64 item,
                     NewsFingerprint *print)
{
  make_print (comparer, record, print);
  print->item = item;
  if (news_text_fingerprint_view (record->text_fingerprint)->category_margin == 1
      && record->found.category != NULL)
    print->label = news_label_for (comparer->store, record->found.category);
}

static void
inherit_label (NewsFingerprint *print, const NewsFingerprint *known)
{
  if (known->by_user || print->label == 0)
    {
      print->label = known->label;
      print->by_user = known->by_user;
    }
}

static gboolean
chain (NewsComparer *comparer, gint64 item, GError **error)
{
  NewsFingerprint print;
  if (news_fingerprint_load (comparer->store, item, &print))
    news_chaining_link (comparer->store, comparer->candidates, &print);
  return news_fingerprints_ok (comparer->store, error);
}

gboolean
news_comparer_learn (NewsComparer *comparer, const NewsRecord *record, gint64 item, gint64 event,
                     gboolean is_copy, GError **error)
{
  NewsFingerprint print, known;
  gboolean joined_by_likeness =
      event != 0 && record->text_fingerprint == comparer->weighed
      && (event == comparer->match.event || event == comparer->match.also_event);
  make_labelled_print (comparer, record, item, &print);
  if (!news_fingerprint_load (comparer->store, item, &known))
    return remember (comparer, &print, error)
           && (!joined_by_likeness
               || news_event_split_review (comparer->store, event, comparer->event_threshold,
                                           error))
           && (print.day == 0 || chain (comparer, item, error));

  /* An item keeps the fingerprint of its first story, unless that was a stub or has been replaced.
   */
  if (is_copy && print.topic.count <= known.topic.count)
    {
      news_neighbours_enter (comparer->candidates, &print);
      return news_fingerprints_ok (comparer->store, error);
    }
  inherit_label (&print, &known);
  return remember (comparer, &print, error);
}

/* Whether no other item of @known's event has words. */
static gboolean
speaks_alone (NewsStore *store, const NewsFingerprint *known)
{
  NewsFingerprint members[MATES_READ];
  guint count = news_fingerprints_of_event (store, known->event, members, MATES_READ), terms = 0;
  for (guint i = 0; i < count; i++)
    terms += members[i].item != known->item ? members[i].topic.count : 0;
  return terms == 0;
}

gboolean
news_comparer_relearn (NewsComparer *comparer, const NewsRecord *record, gint64 item,
                       GError **error)
{
  NewsFingerprint known, print;
  NewsNeighbours neighbours;
  NewsMatch match = { 0 };
  if (news_fingerprint_load (comparer->store, item, &known) && record->event == NULL
      && !news_event_is_pinned (comparer->store, known.event)
      && speaks_alone (comparer->store, &known))
    {
      look_around (comparer, record, &print, &neighbours);
      choose_event (comparer, &print, &neighbours, known.event, &match);
    }
  if (match.event != 0)
    news_event_merge (comparer->store, match.event, known.event);
  return news_comparer_learn (comparer, record, item, 0, FALSE, error)
         && chain (comparer, item, error);
}

gboolean
news_comparer_learn_category (NewsComparer *comparer, gint64 item, const char *category,
                              GError **error)
{
  NewsFingerprint print;
  if (!news_fingerprint_load (comparer->store, item, &print))
    return news_fingerprints_ok (comparer->store, error);
  print.label = category != NULL ? news_label_for (comparer->store, category) : 0;
  print.by_user = category != NULL;
  return remember (comparer, &print, error);
}

void
news_comparer_forget_terms (NewsComparer *comparer)
{
  news_candidates_forget_terms (comparer->candidates);
}

gboolean
news_comparer_reprint (NewsComparer *comparer, const NewsRecord *record, gint64 item,
                       GError **error)
{
  NewsFingerprint print, known;
  make_labelled_print (comparer, record, item, &print);
  if (news_fingerprint_load (comparer->store, item, &known))
    {
      inherit_label (&print, &known);
      print.day = known.day; /* as corrected */
    }
  return remember (comparer, &print, error) && (print.day == 0 || chain (comparer, item, error));
}

gboolean
news_comparer_renew_candidates (NewsComparer *comparer, GError **error)
{
  return news_candidates_reset (comparer->candidates, error) && catch_up (comparer, error);
}
