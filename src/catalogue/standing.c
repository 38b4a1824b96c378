#include "catalogue/standing.h"

#include <string.h>

/* A text shorter than this share of another is a trimmed one, and no correction. */
#define TRIMMED_BELOW 0.85
#define FULLER_TRIES 8
#define DAY_SECONDS (24 * 3600)
#define WIDEST_ZONE (14 * 3600)

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* How well a document can stand for its item, worst first. */
typedef enum
{
  RANK_NOTICE,
  RANK_REPLACED, /* killed, and then replaced under another id */
  RANK_TEASER,
  RANK_WHOLE,
} Rank;

typedef struct
{
  const NewsRecord *record;
  guint index;
  gsize length;
  gboolean is_whole;
} Version;

typedef struct
{
  GPtrArray *versions;
  const Version *head; /* the one that it shows */
  Rank rank;
  gsize longest;
} Document;

typedef struct
{
  gboolean has_name;
  GPtrArray *documents;
  guint arrival;        /* of its first version */
  const Version *first; /* the one that dates it */
  const Document *head;
  gsize longest;
} Line;

typedef gboolean (*VersionTest) (const Version *version);

/* Order */

static gint64
moment_or (const NewsDate *date, gint64 undated)
{
  return date->day != 0 ? news_date_to_unix (date) : undated;
}

static gint64
made_at (const Version *version)
{
  const NewsRecord *record = version->record;
  return moment_or (record->revised.day != 0 ? &record->revised : &record->found.date, G_MININT64);
}

static gint64
published_at (const Version *version)
{
  return moment_or (&version->record->found.date, G_MAXINT64);
}

/* The likeliest last of those that pass @test: by number, then by time, then by arrival. A version
 * with no number is compared by time with the one that has the highest. */
static const Version *
latest (const GPtrArray *versions, VersionTest test)
{
  gint64 highest = G_MININT64;
  for (guint i = 0; i < versions->len; i++)
    {
      const Version *version = versions->pdata[i];
      if (test (version) && version->record->revision != 0)
        highest = MAX (highest, version->record->revision);
    }
  const Version *best = NULL;
  for (guint i = 0; i < versions->len; i++)
    {
      const Version *version = versions->pdata[i];
      if (test (version) && (version->record->revision ?: highest) == highest
          && (best == NULL || made_at (version) >= made_at (best)))
        best = version;
    }
  return best;
}

/* Above 0 if @a is certainly the later, below 0 if @b is, and 0 if that cannot be told. */
static int
order_by_time (const Version *a, const Version *b)
{
  const NewsDate *x = &a->record->revised, *y = &b->record->revised;
  if (x->day == 0 || y->day == 0)
    return 0;
  gint64 gap = news_date_to_unix (x) - news_date_to_unix (y);
  /* A bare day counts as its noon. */
  gint64 margin = (!x->has_time + !y->has_time) * (DAY_SECONDS / 2 - 1)
                  + (x->has_zone != y->has_zone ? WIDEST_ZONE : 0);
  return ABS (gap) > margin ? COMPARE (gap, 0) : 0;
}

/* The same for two versions of one document. */
static int
order (const Version *a, const Version *b)
{
  gint64 x = a->record->revision, y = b->record->revision;
  return x != 0 && y != 0 && x != y ? COMPARE (x, y) : order_by_time (a, b);
}

/* Lines and documents */

static void
document_free (gpointer document)
{
  g_ptr_array_unref (((Document *) document)->versions);
  g_free (document);
}

static void
line_free (gpointer line)
{
  g_ptr_array_unref (((Line *) line)->documents);
  g_free (line);
}

/* Takes @key. Keeping the least value makes the table the same in every order. */
static void
keep_least (GHashTable *table, char *key, const char *value)
{
  const char *kept = g_hash_table_lookup (table, key);
  g_hash_table_insert (table, key,
                       (char *) (kept != NULL && strcmp (kept, value) < 0 ? kept : value));
}

/* A publisher is known by the issuer of its ids. A version with none is credited to the issuer that
 * uses its source's name, and versions of one URI share a source. */
static GPtrArray *
name_publishers (const Version *versions, guint count)
{
  g_autoptr (GHashTable) issuers = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) sources = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < count; i++)
    {
      const NewsRecord *record = versions[i].record;
      if (record->source == NULL || news_record_is_upload (record))
        continue;
      if (record->issuer != NULL)
        keep_least (issuers, g_ascii_strdown (record->source, -1), record->issuer);
      else if (g_strcmp0 (news_record_scope (record), "") == 0)
        keep_least (sources, g_strdup (record->id), record->source);
    }
  GPtrArray *names = g_ptr_array_new_full (count, g_free);
  for (guint i = 0; i < count; i++)
    {
      const NewsRecord *record = versions[i].record;
      const char *shared = record->id != NULL ? g_hash_table_lookup (sources, record->id) : NULL;
      g_autofree char *source = g_ascii_strdown (shared ?: record->source ?: "", -1);
      const char *name = record->issuer ?: (char *) g_hash_table_lookup (issuers, source) ?: source;
      g_ptr_array_add (names, g_ascii_strdown (name, -1));
    }
  return names;
}

static GPtrArray *
gather_lines (Version *versions, guint count)
{
  GPtrArray *lines = g_ptr_array_new_with_free_func (line_free);
  g_autoptr (GPtrArray) names = name_publishers (versions, count);
  g_autoptr (GHashTable) by_name = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) by_key = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < count; i++)
    {
      char *name = names->pdata[i];
      Line *line = g_hash_table_lookup (by_name, name);
      if (line == NULL)
        {
          line = g_new (Line, 1);
          *line = (Line){ *name != '\0', g_ptr_array_new_with_free_func (document_free), i };
          g_ptr_array_add (lines, line);
          g_hash_table_insert (by_name, name, line);
        }
      const NewsRecord *record = versions[i].record;
      g_autofree char *key =
          news_record_scope (record) != NULL ? g_strconcat (name, "\n", record->id, NULL) : NULL;
      Document *document = key != NULL ? g_hash_table_lookup (by_key, key) : NULL;
      if (document == NULL)
        {
          document = g_new0 (Document, 1);
          document->versions = g_ptr_array_new ();
          g_ptr_array_add (line->documents, document);
          if (key != NULL)
            g_hash_table_insert (by_key, g_steal_pointer (&key), document);
        }
      g_ptr_array_add (document->versions, &versions[i]);
    }
  return lines;
}

/* The version shown */

static gboolean
is_any (const Version *version G_GNUC_UNUSED)
{
  return TRUE;
}

static gboolean
says_something (const Version *version)
{
  const NewsRecord *record = version->record;
  return !record->killed
         && (record->type != NEWS_TYPE_TEXT || record->title != NULL || record->body != NULL
             || record->abstract != NULL || record->embargo == 0);
}

static gboolean
is_whole_alone (const Version *version)
{
  return version->is_whole && version->record->form == NEWS_FORM_ALONE;
}

static gboolean
is_whole_association (const Version *version)
{
  return version->is_whole && version->record->form == NEWS_FORM_ASSOCIATION;
}

static gboolean
is_trimmed (gsize length, gsize full)
{
  return length < TRIMMED_BELOW * full;
}

static void
choose_in_document (Document *document)
{
  for (guint i = 0; i < document->versions->len; i++)
    {
      Version *version = document->versions->pdata[i];
      version->is_whole = says_something (version) && version->record->form != NEWS_FORM_TEASER;
      if (version->is_whole)
        document->longest = MAX (document->longest, version->length);
    }
  /* A headline alone is whole only for a document that never had more. */
  for (guint i = 0; document->longest > 0 && i < document->versions->len; i++)
    {
      Version *version = document->versions->pdata[i];
      version->is_whole &= version->length > 0 || version->record->type != NEWS_TYPE_TEXT;
    }

  const Version *alone = latest (document->versions, is_whole_alone);
  const Version *inside = latest (document->versions, is_whole_association);
  gboolean is_overtaken = alone != NULL && inside != NULL && order (inside, alone) > 0
                          && !is_trimmed (inside->length, alone->length);
  const Version *whole = is_overtaken ? inside : alone ?: inside;
  const Version *teaser = latest (document->versions, says_something);
  document->head = whole ?: teaser ?: latest (document->versions, is_any);
  document->rank = whole != NULL ? RANK_WHOLE : teaser != NULL ? RANK_TEASER : RANK_NOTICE;
}

static gint64
pixels_of (const Version *version)
{
  return (gint64) version->record->width * version->record->height;
}

static gboolean
have_one_text (const NewsRecord *a, const NewsRecord *b)
{
  return g_strcmp0 (a->body, b->body) == 0 && g_strcmp0 (a->title, b->title) == 0;
}

/* Which of a line's documents is the more complete. */
static int
compare_extent (const Line *line, const Document *a, const Document *b)
{
  return COMPARE (a->rank, b->rank)
             ?: COMPARE (is_trimmed (b->longest, line->longest),
                         is_trimmed (a->longest, line->longest))
             ?: COMPARE (a->head->record->title != NULL, b->head->record->title != NULL)
             ?: COMPARE (pixels_of (a->head), pixels_of (b->head));
}

static gboolean
dates_better (const Version *version, const Version *best)
{
  return best == NULL
         || (COMPARE (published_at (best) == G_MAXINT64, published_at (version) == G_MAXINT64)
                 ?: COMPARE (version->is_whole, best->is_whole)
                 ?: COMPARE (published_at (best), published_at (version)))
                > 0;
}

static void
choose_in_line (Line *line)
{
  for (guint i = 0; i < line->documents->len; i++)
    {
      const Document *document = line->documents->pdata[i];
      if (document->rank == RANK_WHOLE)
        line->longest = MAX (line->longest, document->longest);
      for (guint j = 0; j < document->versions->len; j++)
        if (dates_better (document->versions->pdata[j], line->first))
          line->first = document->versions->pdata[j];
    }
  const Document *best = line->documents->pdata[0];
  for (guint i = 1; i < line->documents->len; i++)
    {
      const Document *document = line->documents->pdata[i];
      if ((compare_extent (line, document, best)
               ?: COMPARE (made_at (document->head), made_at (best->head))
               ?: COMPARE (document->head->index, best->head->index))
          > 0)
        best = document;
    }
  /* The same words sent again revise nothing. */
  for (guint i = 0; i < line->documents->len; i++)
    {
      const Document *document = line->documents->pdata[i];
      if (compare_extent (line, document, best) == 0
          && have_one_text (document->head->record, best->head->record)
          && (COMPARE (published_at (document->head), published_at (best->head))
                  ?: COMPARE (document->head->index, best->head->index))
                 < 0)
        best = document;
    }
  line->head = best;
}

static gboolean
is_upload (const Line *line)
{
  return news_record_is_upload (line->first->record);
}

/* First to publish first. An upload could state any date, so it gains nothing by one. */
static int
compare_lines (gconstpointer left, gconstpointer right)
{
  const Line *a = *(Line *const *) left, *b = *(Line *const *) right;
  return COMPARE (is_upload (a), is_upload (b))
             ?: COMPARE (b->head->rank, a->head->rank)
             ?: (is_upload (a) ? 0 : COMPARE (published_at (a->first), published_at (b->first)))
             ?: COMPARE (a->arrival, b->arrival);
}

/* The line that published first, unless it only ever had a part of what a later one has. */
static const Line *
choose_line (const GPtrArray *lines, NewsIsFuller is_fuller)
{
  const Line *best = lines->pdata[0];
  for (guint i = 1, tries = 0; i < lines->len; i++)
    {
      const Line *line = lines->pdata[i];
      const Version *its = line->head->head, *shown = best->head->head;
      if (is_upload (line) || line->head->rank != RANK_WHOLE
          || is_trimmed (its->length, shown->length)
          || (its->record->title == NULL && shown->record->title != NULL))
        continue;
      if (pixels_of (its) > pixels_of (shown)
          || (its->record->type == NEWS_TYPE_TEXT && is_trimmed (best->longest, its->length)
              && tries++ < FULLER_TRIES
              && (is_fuller (its->record, shown->record)
                  || (line->first != its && is_fuller (line->first->record, shown->record)))))
        best = line;
    }
  return best;
}

/* Holds */

static gboolean
can_lift (const Version *version)
{
  return is_whole_alone (version) && news_record_is_wire (version->record);
}

static gboolean
inherits_no_embargo (const Version *version)
{
  return version->is_whole && version->record->embargo_kind != NEWS_EMBARGO_INHERITED;
}

/* A package's embargo does not reach a document that has also come outside it. */
static gboolean
has_come_outside (const Version *part, const Version *outside)
{
  if (outside == NULL)
    return FALSE;
  return order (outside, part) > 0 || part->record->form == NEWS_FORM_TEASER
         || (part->record->revision != 0 && part->record->revision == outside->record->revision)
         || have_one_text (part->record, outside->record);
}

static gboolean
is_held (const NewsRecord *record, gint64 now)
{
  return record->killed || record->embargo > now
         || (record->withdraws_at != 0 && record->withdraws_at <= now);
}

static void
add_hold (NewsStanding *standing, const NewsRecord *record, gint64 now, const char *doubt)
{
  if (record->killed || (record->withdraws_at != 0 && record->withdraws_at <= now))
    {
      /* One hold that is beyond doubt settles the matter. */
      standing->withdrawal_doubt =
          !standing->is_withdrawn || standing->withdrawal_doubt != NULL ? doubt : NULL;
      standing->is_withdrawn = TRUE;
      return;
    }
  if (record->withdraws_at != 0)
    standing->withdraws_at =
        MIN (standing->withdraws_at ?: record->withdraws_at, record->withdraws_at);
  if (record->embargo <= now || record->embargo < standing->embargo)
    return;
  if (record->embargo_kind == NEWS_EMBARGO_UNREADABLE)
    doubt = NEWS_DOUBT_TIME;
  if (record->embargo > standing->embargo || g_strcmp0 (doubt, standing->embargo_doubt) < 0)
    standing->embargo_doubt = doubt;
  standing->embargo = record->embargo;
}

/* @substitute is the publisher's last whole version under any id, or NULL. */
static void
hold_document (NewsStanding *standing, Document *document, const Version *substitute, gint64 now)
{
  const Version *last = latest (document->versions, can_lift);
  const Version *outside = latest (document->versions, inherits_no_embargo);
  for (guint i = 0; i < document->versions->len; i++)
    {
      const Version *version = document->versions->pdata[i];
      const NewsRecord *record = version->record;
      if ((!is_held (record, now) && record->withdraws_at == 0)
          || (last != NULL && order (last, version) > 0)
          || (record->embargo_kind == NEWS_EMBARGO_INHERITED && !record->killed
              && has_come_outside (version, outside)))
        continue;
      if (substitute != NULL && substitute != last && order_by_time (substitute, version) > 0)
        {
          if (record->killed || record->embargo == NEWS_EMBARGO_INDEFINITE)
            document->rank = MIN (document->rank, RANK_REPLACED);
          continue;
        }
      gboolean is_in_doubt =
          last != NULL && !is_held (last->record, now) && order (last, version) == 0;
      add_hold (standing, record, now, is_in_doubt ? NEWS_DOUBT_ORDER : NULL);
    }
}

static void
hold_line (NewsStanding *standing, Line *line, gint64 now)
{
  const Version *substitute = NULL;
  for (guint i = 0; line->has_name && i < line->documents->len; i++)
    {
      const Version *last = latest (((Document *) line->documents->pdata[i])->versions, can_lift);
      if (last != NULL && (substitute == NULL || made_at (last) > made_at (substitute)))
        substitute = last;
    }
  for (guint i = 0; i < line->documents->len; i++)
    hold_document (standing, line->documents->pdata[i], substitute, now);
}

NewsStanding
news_standing_of (const NewsRecord *const *records, guint count, gint64 now, NewsIsFuller is_fuller)
{
  g_autofree Version *versions = g_new (Version, count);
  for (guint i = 0; i < count; i++)
    versions[i] = (Version){ records[i], i, strlen (records[i]->body ?: "") };
  g_autoptr (GPtrArray) lines = gather_lines (versions, count);

  NewsStanding standing = { 0 };
  for (guint i = 0; i < lines->len; i++)
    {
      Line *line = lines->pdata[i];
      for (guint j = 0; j < line->documents->len; j++)
        choose_in_document (line->documents->pdata[j]);
      /* An upload can hide only an item that is the uploader's alone. */
      if (lines->len == 1 || !news_record_is_upload (records[line->arrival]))
        hold_line (&standing, line, now);
      choose_in_line (line);
    }
  g_ptr_array_sort (lines, compare_lines);
  const Line *line = choose_line (lines, is_fuller);
  const Version *shown = line->head->head;
  const Version *first =
      line->first->record->found.date.day != 0 ? line->first : ((Line *) lines->pdata[0])->first;
  standing.shown = shown->index;
  standing.dated_by = published_at (first) == published_at (shown) ? shown->index : first->index;
  return standing;
}
