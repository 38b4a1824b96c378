#include "base/cues.h"

#include "base/text.h"

#include <string.h>

#define MACHINE_NOTE "transcribed by a machine"
#define SILENCE_NOTE "no speech was heard"
#define LEAST_ANCHOR 8   /* bytes; shorter words stand in too many places */
#define EDIT_REACH 16384 /* bytes that an edit may insert between two cues */

const NewsCue *
news_cues_view (GBytes *cues, gsize *count)
{
  *count = 0;
  const NewsCue *first = cues != NULL ? g_bytes_get_data (cues, count) : NULL;
  *count /= sizeof (NewsCue);
  return first;
}

char *
news_cue_words (const NewsRecord *record, gsize index)
{
  gsize count;
  const NewsCue *cues = news_cues_view (record->cues, &count);
  gsize start = cues[index].offset;
  gsize end = index + 1 < count ? cues[index + 1].offset : G_MAXUINT32;
  /* A record may come from a bag, with any offsets. */
  if (record->body == NULL || start >= end || strnlen (record->body, start) < start)
    return NULL;
  g_autofree char *words =
      g_utf8_make_valid (record->body + start, strnlen (record->body + start, end - start));
  return news_text_tidy_line (words);
}

static void
set_cues (NewsRecord *record, const GArray *cues)
{
  g_clear_pointer (&record->cues, g_bytes_unref);
  if (cues != NULL && cues->len > 0)
    record->cues = g_bytes_new (cues->data, cues->len * sizeof (NewsCue));
}

gsize
news_cues_caption_size (const NewsRecord *record)
{
  gsize count;
  const NewsCue *cues = news_cues_view (record->cues, &count);
  return strnlen (record->body ?: "", count > 0 ? cues[0].offset : G_MAXUINT32);
}

static void
drop_transcript (NewsRecord *record)
{
  if (record->cues != NULL && record->body != NULL)
    {
      g_autofree char *caption = g_utf8_make_valid (record->body, news_cues_caption_size (record));
      news_text_replace (&record->body, news_text_tidy_body (caption));
    }
  set_cues (record, NULL);
  g_clear_pointer (&record->transcriber, g_free);
  g_clear_pointer (&record->heard_language, g_free);
  for (guint i = record->notes != NULL ? record->notes->len : 0; i-- > 0;)
    if (g_str_equal (record->notes->pdata[i], MACHINE_NOTE)
        || g_str_equal (record->notes->pdata[i], SILENCE_NOTE))
      g_ptr_array_remove_index (record->notes, i);
}

static void
append_shifted (GArray *cues, GBytes *more, gsize shift)
{
  gsize count;
  const NewsCue *first = news_cues_view (more, &count);
  for (gsize i = 0; i < count; i++)
    {
      NewsCue cue = { first[i].offset + shift, first[i].millisecond };
      g_array_append_val (cues, cue);
    }
}

void
news_cues_append (NewsRecord *record, const NewsRecord *spoken)
{
  if (record->transcriber != NULL)
    drop_transcript (record);
  if (spoken->transcriber != NULL)
    {
      if (record->cues != NULL)
        return;
      record->transcriber = g_strdup (spoken->transcriber);
      record->heard_language = g_strdup (spoken->heard_language);
      news_texts_add (&record->notes, spoken->body != NULL ? MACHINE_NOTE : SILENCE_NOTE);
    }
  if (spoken->body == NULL)
    return;
  const char *known = record->body != NULL ? strstr (record->body, spoken->body) : NULL;
  if (known != NULL && record->cues != NULL)
    return;
  /* A transcript is always an addition, so that dropping it leaves the caption whole. */
  if (known == NULL || spoken->transcriber != NULL)
    {
      news_text_replace (&record->body, record->body != NULL
                                            ? g_strjoin ("\n\n", record->body, spoken->body, NULL)
                                            : g_strdup (spoken->body));
      known = record->body + strlen (record->body) - strlen (spoken->body);
    }
  g_autoptr (GArray) cues = g_array_new (FALSE, FALSE, sizeof (NewsCue));
  append_shifted (cues, record->cues, 0);
  append_shifted (cues, spoken->cues, known - record->body);
  set_cues (record, cues);
}

void
news_cues_set_caption (NewsRecord *record, const char *caption)
{
  gsize old_size = news_cues_caption_size (record);
  char *body = g_strjoin ("\n\n", caption, (record->body ?: "") + old_size, NULL);
  g_autoptr (GArray) cues = g_array_new (FALSE, FALSE, sizeof (NewsCue));
  append_shifted (cues, record->cues, strlen (caption) + strlen ("\n\n") - old_size);
  news_text_replace (&record->body, body);
  set_cues (record, cues);
}

/* A stretch of the old body, and what has become of it in the new. */
typedef struct
{
  gsize old_start, old_end;
  gsize start, end;
} Edit;

/* Spreads cues that lay in the edited stretch over its new words, each from a word's start. One
 * that had no words gets none. */
static void
spread (NewsCue *cues, guint count, const Edit *edit, const char *old_body, const char *body)
{
  gsize old_next = edit->old_end, next = edit->end;
  for (guint i = count; i-- > 0;)
    {
      gsize old = CLAMP (cues[i].offset, edit->old_start, old_next);
      gsize at = edit->start
                 + (old - edit->old_start) * (edit->end - edit->start)
                       / MAX (1, edit->old_end - edit->old_start);
      while (at > edit->start
             && ((body[at] & 0xc0) == 0x80
                 || (g_ascii_isalnum (body[at]) && g_ascii_isalnum (body[at - 1]))))
        at--;
      if (old + strspn (old_body + old, " \n") < old_next)
        next = at;
      cues[i].offset = next;
      old_next = old;
    }
}

void
news_cues_follow_edit (NewsRecord *record, const char *old_body)
{
  const char *body = record->body ?: "";
  gsize length = strlen (body), old_length = strlen (old_body);
  g_autoptr (GArray) all = g_array_new (FALSE, FALSE, sizeof (NewsCue));
  append_shifted (all, record->cues, 0);
  NewsCue *cues = (NewsCue *) all->data;

  Edit edit = { 0 };
  guint placed = 0;
  for (guint i = 0; i < all->len; i++)
    {
      gsize from = cues[i].offset;
      gsize to = MIN (i + 1 < all->len ? cues[i + 1].offset : old_length, old_length);
      if (from < edit.old_start || to < from + LEAST_ANCHOR)
        continue;
      const char *found = memmem (body + edit.start, MIN (length - edit.start, EDIT_REACH),
                                  old_body + from, to - from);
      if (found == NULL)
        continue;
      edit.old_end = from;
      edit.end = found - body;
      spread (cues + placed, i - placed, &edit, old_body, body);
      cues[i].offset = edit.end;
      edit = (Edit){ .old_start = to, .start = edit.end + to - from };
      placed = i + 1;
    }
  edit.old_end = old_length;
  edit.end = length;
  if (all->len > 0)
    spread (cues + placed, all->len - placed, &edit, old_body, body);
  gboolean is_as_long = 4 * MIN (length, old_length) > 3 * MAX (length, old_length);
  set_cues (record, placed > 0 || is_as_long ? all : NULL);
}

const char *
news_cues_maker (const NewsRecord *record)
{
  return record->cues == NULL ? NULL : record->transcriber != NULL ? "machine" : "subtitles";
}
