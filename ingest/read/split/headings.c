/* A wrong cut is worse than none, so a file is cut only on evidence:
 *
 * - most of its sections have a credit of their own: a dateline, a byline, a date or a link; or
 * - their headings read as headlines, no lead stands above them, and they share few words.
 *
 * Where only some of that holds, the file stays one story with a note. */
#include "ingest/read/split/headings.h"

#include "base/text.h"
#include "ingest/read/draft.h"
#include "ingest/read/fields.h"
#include "ingest/read/match.h"

#include <math.h>
#include <string.h>

enum
{
  LEVEL_LARGE_TYPE = 7,
  LEVEL_BOLD = 8,
  MAX_HEADING = 160, /* bytes */
  LEAST_PROSE = 80,  /* bytes in a paragraph */
  LEAST_HEADLINE_WORDS = 4,
  CREDIT_REACH = 120, /* bytes */
  SAMPLE = 1000,      /* bytes of a section that are compared, as long texts share more by chance */
  STEM = 6,           /* letters */
};

/* The share of words that neighbouring sections have in common. On English and Chinese news, about
 * 19 in 20 articles cut in three are above the first, and 3 in 4 above the second. */
#define UNRELATED 0.09
#define RELATED 0.16
/* Chinese is compared by runs of three characters, which recur that much less than words do. */
#define HAN_WEIGHT 6

#define DOUBT "It may hold %u stories; if so, `newsfs split` files them apart"

static const char dateline_pattern[] =
    "^(?:\\p{Lu}[\\pL .,'-]{2,50}(?:\\d\\d?,? ?\\d{0,4} )?\\([\\pL /.]{2,25}\\) ?[-—–:]"
    "|\\p{Lu}{3}[\\p{Lu} .]{0,25}(?:, [\\pL. ]{2,20}\\d{0,2})? (?:—|–|--) "
    "|[【(（]?\\p{Han}{2,12}(?:\\d+月\\d+日\\p{Han}{0,3}[电電讯訊]|[报報网網社台](?:消息|讯|訊)"
    "))";
static const char byline_pattern[] =
    "^(?:By(?: \\p{Lu}[\\pL.'’-]*,?| and){2,8}|[(（]?\\p{Han}{0,6}[记記]者[ ：:]?.{2,20})$";
static const char bulletin_pattern[] =
    "(?i)\\b(?:news|bulletin|briefing|digest|round-?up|headlines|newsletter|broadcast|"
    "clippings|cuttings|stories|edition)\\b|[联聯]播|新[闻聞]|[简簡早晚日周週剪][报報]"
    "|要[闻聞]|快[讯訊]|摘[编編]";
static const char date_pattern[] =
    "(?i)[《》【】()（）]|\\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day,? )?"
    "(?:\\d\\d?\\w{0,2} \\pL{3,9}\\.?,? \\d{4}|\\pL{3,9}\\.? \\d\\d?\\w{0,2},? \\d{4})"
    "|\\d{4}[-/.年]?\\d\\d?[-/.月]?\\d\\d?日?(?: ?星期.)?|\\d\\d?[-/.]\\d\\d?[-/.]\\d{4}"
    "|\\d\\d?:\\d\\d(?::\\d\\d)?(?: ?[ap]\\.?m\\b\\.?)?";
static const char edges_pattern[] = "^[\\s\\pP|]+|(?:\\s(?:for|of)\\b)?[\\s\\pP|]+$";

static gboolean
matches (const char *pattern, const char *text, gsize length)
{
  while (length > 0 && (text[length] & 0xc0) == 0x80)
    length--;
  return g_regex_match_full (news_regex (pattern, 0), text, (gssize) length, 0, 0, NULL, NULL);
}

/* Two Han characters count as a word. */
static guint
count_words (const char *text)
{
  guint count = 2;
  for (const char *at = text; *at != '\0'; at = g_utf8_next_char (at))
    count += *at == ' ' ? 2 : g_unichar_iswide (g_utf8_get_char (at));
  return count / 2;
}

/* Returns: (transfer full) (nullable): what a title says beside its date. */
static char *
without_date (const char *title)
{
  g_autofree char *rest =
      g_regex_replace_literal (news_regex (date_pattern, 0), title, -1, 0, " ", 0, NULL);
  g_autofree char *name =
      g_regex_replace_literal (news_regex (edges_pattern, 0), rest, -1, 0, "", 0, NULL);
  return news_text_tidy_line (name);
}

static gboolean
is_date_line (const char *text)
{
  NewsDate date;
  if (strlen (text) > MAX_HEADING / 2 || !news_date_find (text, G_MAXINT, "dmy", &date))
    return FALSE;
  g_autofree char *rest = without_date (text);
  return rest == NULL || strlen (rest) <= strlen ("CEST");
}

/* A line that says where one story is from. */
static gboolean
is_credit_line (const char *text)
{
  NewsField field = news_paragraph_header (text);
  return field == NEWS_FIELD_DATE || field == NEWS_FIELD_SOURCE || field == NEWS_FIELD_BYLINE
         || field == NEWS_FIELD_URL || is_date_line (text)
         || (strlen (text) <= CREDIT_REACH && matches (byline_pattern, text, strlen (text)));
}

gboolean
news_line_may_be_heading (const char *line, gsize length)
{
  if (length < 4 || length > MAX_HEADING
      || g_utf8_strchr (".,;:\"”。，；：、", -1,
                        g_utf8_get_char (g_utf8_prev_char (line + length))))
    return FALSE;
  g_autofree char *text = g_strndup (line, length);
  return strchr (text, '\n') == NULL && strchr (text, '\t') == NULL && strstr (text, "://") == NULL
         && !g_unichar_islower (g_utf8_get_char (text)) && strchr ("-*>|", *text) == NULL
         && news_paragraph_header (text) == NEWS_FIELD_NONE && !is_credit_line (text);
}

/* Sections. */

typedef struct
{
  guint heading; /* paragraphs */
  guint end;
} Section;

typedef struct
{
  NewsDocument *document;
  GArray *sections; /* Section */
  char *digest;     /* of a file that its stories share */
  int *levels;      /* of each paragraph; 0 for text */
  guint length;     /* in paragraphs, without the footnotes */
} Outline;

static const NewsParagraph *
paragraph_at (const Outline *outline, guint index)
{
  return &g_array_index (outline->document->paragraphs, NewsParagraph, index);
}

static const char *
text_at (const Outline *outline, guint index)
{
  return paragraph_at (outline, index)->text;
}

static Section
section_at (const Outline *outline, guint index)
{
  return g_array_index (outline->sections, Section, index);
}

static int
level_of (const NewsParagraph *paragraph)
{
  if (paragraph->level != 0)
    return paragraph->level;
  if ((paragraph->prominence < 1.2 && !paragraph->is_bold)
      || !news_line_may_be_heading (paragraph->text, strlen (paragraph->text)))
    return 0;
  return paragraph->prominence >= 1.2 ? LEVEL_LARGE_TYPE : LEVEL_BOLD;
}

static gboolean
is_prose (const Outline *outline, guint index)
{
  return outline->levels[index] == 0 && strlen (text_at (outline, index)) >= LEAST_PROSE;
}

/* Of guessed headings with no text between them, one heads the story: at the top of the file the
 * second, under the file's own title, and elsewhere the first, above its standfirst. */
static void
find_levels (Outline *outline)
{
  guint count = outline->length, open = G_MAXUINT;
  gboolean is_top = TRUE;
  for (guint i = 0; i < count; i++)
    {
      int level = outline->levels[i] = level_of (paragraph_at (outline, i));
      if (level < LEVEL_LARGE_TYPE && (level > 0 || is_prose (outline, i)))
        {
          open = G_MAXUINT;
          is_top &= level > 0;
        }
      else if (level > 0 && open != G_MAXUINT && !is_top)
        outline->levels[i] = 0;
      else if (level > 0)
        {
          if (open != G_MAXUINT)
            outline->levels[open] = 0;
          is_top &= open == G_MAXUINT;
          open = i;
        }
    }
  if (open != G_MAXUINT)
    outline->levels[open] = 0;
}

/* A higher heading ends a section too. Returns whether most begin with text of their own, and so
 * do more than group the headings below them. */
static gboolean
find_sections (Outline *outline, int level)
{
  guint count = outline->length, with_text = 0;
  g_array_set_size (outline->sections, 0);
  for (guint i = 0; i < count; i++)
    if (outline->levels[i] == level)
      {
        Section section = { i, i + 1 };
        while (section.end < count
               && (outline->levels[section.end] == 0 || outline->levels[section.end] > level))
          section.end++;
        with_text += section.end > i + 1 && outline->levels[i + 1] == 0;
        g_array_append_val (outline->sections, section);
      }
  return outline->sections->len >= 2 && 2 * with_text > outline->sections->len;
}

/* Evidence. */

/* The link of its heading, or of a first or last line that is little more than a link. */
static const char *
link_of (const Outline *outline, Section section)
{
  const guint places[] = { section.heading, section.heading + 1, section.end - 1, section.end - 2 };
  for (gsize i = 0; i < G_N_ELEMENTS (places); i++)
    if (places[i] >= section.heading && places[i] < section.end
        && news_draft_is_web_address (paragraph_at (outline, places[i])->link)
        && (i < 3 || !is_prose (outline, section.end - 1)))
      return paragraph_at (outline, places[i])->link;
  return NULL;
}

static gboolean
has_credit (const Outline *outline, Section section)
{
  if (news_paragraph_header (text_at (outline, section.heading)) == NEWS_FIELD_TITLE)
    return TRUE;
  for (guint i = section.heading + 1; i < section.end; i++)
    {
      const char *text = text_at (outline, i);
      if (is_credit_line (text)
          || matches (dateline_pattern, text, MIN (strlen (text), CREDIT_REACH)))
        return TRUE;
      if (is_prose (outline, i))
        break;
    }
  return FALSE;
}

/* Long words by their beginnings, short names, and runs of three Han characters. */
static void
add_terms (GHashTable *terms, const char *text, gsize size)
{
  for (const char *at = text; at < text + size;)
    {
      gboolean is_han = g_unichar_iswide (g_utf8_get_char (at));
      const char *end = at, *stem_end = at;
      glong length = 0;
      for (; g_unichar_isalpha (g_utf8_get_char (end))
             && g_unichar_iswide (g_utf8_get_char (end)) == is_han && !(is_han && length == 3);
           end = g_utf8_next_char (end))
        if (++length <= STEM)
          stem_end = g_utf8_next_char (end);
      gboolean is_name = g_ascii_isupper (*at) && at - text >= 2 && g_ascii_islower (at[-2]);
      if (length >= (is_han || is_name ? 3 : STEM))
        g_hash_table_add (terms, g_utf8_strdown (at, stem_end - at));
      at = is_han || length == 0 ? g_utf8_next_char (at) : end;
    }
}

static GHashTable *
terms_of (const Outline *outline, Section section)
{
  GHashTable *terms = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  for (gsize i = section.heading, left = SAMPLE; i < section.end && left > 0; i++)
    {
      gsize size = strnlen (text_at (outline, i), left);
      add_terms (terms, text_at (outline, i), size);
      left -= size;
    }
  return terms;
}

static double
overlap (GHashTable *a, GHashTable *b)
{
  double shared = 0;
  GHashTableIter iter;
  gpointer term;
  for (g_hash_table_iter_init (&iter, a); g_hash_table_iter_next (&iter, &term, NULL);)
    if (g_hash_table_contains (b, term))
      shared += g_unichar_iswide (g_utf8_get_char (term)) ? HAN_WEIGHT : 1;
  return shared / sqrt (MAX (1.0, (double) g_hash_table_size (a) * g_hash_table_size (b)));
}

static double
cohesion_of (const Outline *outline)
{
  double sum = 0;
  g_autoptr (GHashTable) before = terms_of (outline, section_at (outline, 0));
  for (guint i = 1; i < outline->sections->len; i++)
    {
      GHashTable *terms = terms_of (outline, section_at (outline, i));
      sum += overlap (before, terms);
      g_hash_table_unref (before);
      before = terms;
    }
  return sum / (outline->sections->len - 1);
}

/* What stands above the first story. */
typedef struct
{
  const char *title; /* nullable */
  NewsDate date;
  gboolean has_lead;
  gboolean is_bulletin; /* its title names a programme or a paper, and no story */
} Top;

static Top
read_top (const Outline *outline, const NewsInput *input)
{
  Top top = { outline->document->record->title };
  const char *order = news_settings_text (input->settings, "date.order");
  double largest = G_MAXINT;
  for (guint i = 0; i < section_at (outline, 0).heading; i++)
    {
      const char *text = text_at (outline, i);
      top.has_lead |= is_prose (outline, i);
      if (!top.has_lead && top.date.day == 0 && !news_date_find (text, G_MAXINT, order, &top.date))
        news_date_find_in_name (text, order, &top.date);
      /* A paper's name may have a price or a motto above it, in smaller type. */
      double prominence = paragraph_at (outline, i)->prominence;
      if (!top.has_lead && (top.title == NULL || prominence > 1.5 * largest)
          && !is_credit_line (text))
        {
          top.title = text;
          largest = prominence;
        }
    }
  g_autofree char *name = top.title != NULL ? without_date (top.title) : NULL;
  gboolean is_dated = top.date.day != 0 || outline->document->record->date.day != 0;
  top.is_bulletin =
      name == NULL ? is_dated
                   : count_words (name) <= 5
                         && (matches (bulletin_pattern, name, strlen (name))
                             || (top.date.day != 0 && !top.has_lead && count_words (name) <= 4));
  return top;
}

typedef enum
{
  ONE_STORY,
  DOUBTFUL,
  MANY_STORIES
} Verdict;

static Verdict
judge (const Outline *outline, const Top *top)
{
  guint count = outline->sections->len, credited = 0, linked = 0, headlines = 0;
  for (guint i = 0; i < count; i++)
    {
      Section section = section_at (outline, i);
      const char *heading = text_at (outline, section.heading);
      credited += has_credit (outline, section);
      linked += link_of (outline, section) != NULL;
      headlines += count_words (heading) >= LEAST_HEADLINE_WORDS && !g_str_has_suffix (heading, "?")
                   && !g_str_has_suffix (heading, "？");
    }
  gboolean is_headed = top->title != NULL && !top->is_bulletin; /* as an article is */
  if (top->is_bulletin || !top->has_lead)
    credited = MAX (credited, linked);
  if (credited >= 2 && 3 * credited >= 2 * count)
    return is_headed && top->has_lead && cohesion_of (outline) >= RELATED ? DOUBTFUL : MANY_STORIES;
  if (3 * headlines < 2 * count || (is_headed && top->has_lead))
    return top->is_bulletin && !top->has_lead ? DOUBTFUL : ONE_STORY;

  double cohesion = cohesion_of (outline);
  if (cohesion >= RELATED)
    return top->is_bulletin ? DOUBTFUL : ONE_STORY;
  if (top->is_bulletin)
    return !top->has_lead || cohesion < UNRELATED ? MANY_STORIES : DOUBTFUL;
  /* With no title above it, the first heading may be an article's and the rest its subheadings.
   * That is the usual case where headings are only guessed at, so those need twice the evidence. */
  if (outline->levels[section_at (outline, 0).heading] >= LEVEL_LARGE_TYPE)
    cohesion *= 2;
  if (cohesion < UNRELATED && !is_headed && !top->has_lead && headlines == count
      && (count > 2 || outline->levels[section_at (outline, 0).heading] < LEVEL_LARGE_TYPE))
    return MANY_STORIES;
  return cohesion < RELATED ? DOUBTFUL : ONE_STORY;
}

/* Among guessed headings, a short one with no credit is a subheading of the story above it. */
static void
join_subsections (Outline *outline)
{
  guint kept = 1;
  Section *sections = &g_array_index (outline->sections, Section, 0);
  for (guint i = 1; i < outline->sections->len; i++)
    if (outline->levels[sections[i].heading] >= LEVEL_LARGE_TYPE
        && count_words (text_at (outline, sections[i].heading)) < LEAST_HEADLINE_WORDS - 1
        && !has_credit (outline, sections[i]) && sections[kept - 1].end == sections[i].heading)
      sections[kept - 1].end = sections[i].end;
    else
      sections[kept++] = sections[i];
  g_array_set_size (outline->sections, kept);
}

/* Stories. */

static GBytes *
text_between (const Outline *outline, Section section)
{
  GString *text = g_string_new (NULL);
  for (guint i = section.heading; i < section.end; i++)
    {
      const NewsParagraph *paragraph = paragraph_at (outline, i);
      g_string_append_printf (text, "%s%s\n", text->len > 0 ? "\n" : "", paragraph->text);
      if (paragraph->link != NULL && !g_str_equal (paragraph->link, paragraph->text))
        g_string_append_printf (text, "%s\n", paragraph->link);
    }
  return g_string_free_to_bytes (text);
}

/* Returns: (transfer full): a story of these paragraphs, read as a document of its own. */
static NewsRecord *
read_story (const Outline *outline, Section section, const NewsInput *input)
{
  g_autoptr (NewsDocument) story = news_document_new (NULL);
  g_autoptr (GString) text = g_string_new (NULL);
  const char *link = link_of (outline, section);
  for (guint i = section.heading; i < section.end; i++)
    {
      const NewsParagraph *paragraph = paragraph_at (outline, i);
      g_string_assign (text, paragraph->text);
      if (i == section.heading)
        news_document_end_paragraph (story, text, NEWS_PROMINENCE_TITLE);
      else if (i <= section.heading + 2 && g_str_has_prefix (text->str, "By ")
               && matches (byline_pattern, text->str, text->len))
        news_draft_offer (&story->record->byline, g_strdup (text->str + 3));
      else if (link == NULL || paragraph->link != link)
        news_document_end_paragraph (story, text, 1);
    }
  for (guint i = outline->length; i < outline->document->paragraphs->len; i++)
    {
      const NewsParagraph *note = paragraph_at (outline, i);
      if (note->anchor > section.heading && note->anchor <= section.end)
        news_document_end_paragraph (story, g_string_assign (text, note->text), 1);
    }
  NewsRecord *record = news_document_to_record (story, input);
  news_draft_offer (&record->url, g_strdup (link));
  return record;
}

static gboolean
add_story (const Outline *outline, Section section, const Top *top, const NewsInput *input,
           NewsSink *sink, GError **error)
{
  const NewsRecord *file = outline->document->record;
  NewsRecord *record = read_story (outline, section, input);
  record->line = section.heading + 1;
  gboolean shares_file = outline->digest != NULL;
  /* Stories with one original and one name would be taken for the same. */
  if (shares_file)
    news_draft_offer (&record->id, g_strdup_printf ("%.12s-%u", outline->digest, section.heading));
  record->extension = g_strdup (file->extension ?: "txt");
  record->original = shares_file ? g_bytes_ref (input->bytes) : text_between (outline, section);

  news_draft_offer (&record->source, g_strdup (file->source));
  if (top->is_bulletin && top->title != NULL)
    news_draft_offer (&record->source, without_date (top->title));
  news_draft_offer (&record->byline, g_strdup (file->byline));
  news_draft_offer (&record->category, g_strdup (file->category));
  news_draft_offer (&record->language, g_strdup (file->language));
  if (record->date.day == 0)
    record->date = file->date.day != 0  ? file->date
                   : top->date.day != 0 ? top->date
                                        : outline->document->created;
  for (guint i = 0; file->notes != NULL && i < file->notes->len; i++)
    news_texts_add (&record->notes, file->notes->pdata[i]);
  return news_draft_submit (record, input, sink, error);
}

/* Whether text between the stories is worth an item: it has prose, and is no list of them. */
static gboolean
says_more (const Outline *outline, Section gap)
{
  gboolean has_prose = FALSE;
  for (guint i = gap.heading; i < gap.end; i++)
    has_prose |= is_prose (outline, i);
  if (!has_prose || gap.heading > 0)
    return has_prose;
  g_autoptr (GBytes) text = text_between (outline, gap);
  guint listed = 0, tried = MIN (outline->sections->len, 20);
  for (guint i = 0; i < tried; i++)
    {
      const char *heading = text_at (outline, section_at (outline, i).heading);
      listed += memmem (g_bytes_get_data (text, NULL), g_bytes_get_size (text), heading,
                        MIN (strlen (heading), 24))
                != NULL;
    }
  return 2 * listed < tried;
}

static gboolean
add_stories (Outline *outline, const Top *top, const NewsInput *input, NewsSink *sink,
             GError **error)
{
  /* Only a PDF or a word processor's file has its extension by now. */
  g_autofree char *digest = outline->document->record->extension != NULL
                                ? g_compute_checksum_for_bytes (G_CHECKSUM_SHA256, input->bytes)
                                : NULL;
  outline->digest = digest;
  guint done = 0, count = outline->length;
  for (guint i = 0; i <= outline->sections->len; i++)
    {
      Section section =
          i < outline->sections->len ? section_at (outline, i) : (Section){ count, count };
      Section gap = { done, section.heading };
      if ((says_more (outline, gap) && !add_story (outline, gap, top, input, sink, error))
          || (section.heading < count && !add_story (outline, section, top, input, sink, error)))
        return FALSE;
      done = section.end;
    }
  return TRUE;
}

NewsSplit
news_headings_split (NewsDocument *document, const NewsInput *input, NewsSink *sink, GError **error)
{
  if (input->splitting == NEWS_SPLITTING_NEVER)
    return NEWS_SPLIT_WHOLE;
  g_autoptr (GArray) sections = g_array_new (FALSE, FALSE, sizeof (Section));
  g_autofree int *levels = g_new0 (int, document->paragraphs->len + 1);
  Outline outline = { document, sections, .levels = levels };
  while (outline.length < document->paragraphs->len
         && paragraph_at (&outline, outline.length)->anchor == 0)
    outline.length++;
  find_levels (&outline);

  guint doubtful = 0;
  for (int level = 1; level <= NEWS_LEVEL_GUESSED; level++)
    {
      if (!find_sections (&outline, level))
        continue;
      Top top = read_top (&outline, input);
      Verdict verdict =
          input->splitting == NEWS_SPLITTING_ALWAYS ? MANY_STORIES : judge (&outline, &top);
      if (verdict == MANY_STORIES && input->splitting != NEWS_SPLITTING_ALWAYS)
        join_subsections (&outline);
      if (verdict == MANY_STORIES)
        return add_stories (&outline, &top, input, sink, error) ? NEWS_SPLIT_DONE
                                                                : NEWS_SPLIT_FAILED;
      if (verdict == DOUBTFUL && doubtful == 0)
        doubtful = sections->len;
    }
  g_autofree char *note = doubtful > 0 ? g_strdup_printf (DOUBT, doubtful) : NULL;
  if (note != NULL)
    news_texts_add (&document->record->notes, note);
  return NEWS_SPLIT_WHOLE;
}
