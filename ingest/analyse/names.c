/* The finders in names/ mark the names in a story's text; people.c and places.c decide who and
 * where they are and which of them the story is about. docs/reference/names.md describes the
 * method. */
#include "ingest/analyse/names.h"

#include "ingest/analyse/names/gazetteer.h"
#include "ingest/analyse/names/people.h"
#include "ingest/analyse/names/places.h"

#define MAX_TEXT_SIZE (1 << 20)
#define LEAD_SIZE 300

struct NewsNames
{
  NewsPeople people;
};

NewsNames *
news_names_new (const char *aliases, GError **error)
{
  g_autoptr (NewsNames) names = g_new0 (NewsNames, 1);

  return news_people_init (&names->people, aliases, error) ? g_steal_pointer (&names) : NULL;
}

void
news_names_free (NewsNames *names)
{
  news_people_clear (&names->people);
  g_free (names);
}

/* The headline, then the body from *@body_start. A headline that analysis cut from the body would
 * count twice and might end inside a name, so it is left out. */
static GString *
text_of (const NewsRecord *record, gsize *body_start)
{
  const char *body = record->body != NULL ? record->body : record->abstract;
  const char *title = record->title != NULL || body != NULL ? record->title : record->found.title;
  GString *text = g_string_new (title);

  g_string_append_c (text, '\n');
  *body_start = text->len;
  if (body != NULL)
    g_string_append_len (text, body, (gssize) strnlen (body, MAX_TEXT_SIZE + 1));
  if (text->len > MAX_TEXT_SIZE)
    g_string_truncate (text, g_utf8_prev_char (text->str + MAX_TEXT_SIZE) - text->str);
  *body_start = MIN (*body_start, text->len);
  return text;
}

static int
earlier_first (gconstpointer first, gconstpointer second)
{
  const NewsMention *a = first;
  const NewsMention *b = second;

  return (a->text > b->text) - (a->text < b->text);
}

static GArray *
find_mentions (const NewsNames *names, const GString *text, const char *language)
{
  GArray *mentions = g_array_sized_new (FALSE, FALSE, sizeof (NewsMention), 64);
  gsize spaces = 0;
  gsize han = 0;

  for (gsize i = 0; i < text->len; i++)
    {
      spaces += text->str[i] == ' ';
      han += (guchar) (text->str[i] - 0xe4) < 6; /* the first bytes of U+4000 to U+9FFF */
    }

  /* The Latin words in Chinese news are mostly brands. */
  if (han == 0 || spaces * 3 > han)
    news_find_english_names (text->str, names->people.keys, mentions);
  if (han > 1 && g_strcmp0 (language, "ja") != 0)
    news_find_chinese_names (text->str, names->people.keys, mentions);
  g_array_sort (mentions, earlier_first);
  return mentions;
}

static void
list_mentions (const GArray *mentions, NewsRecord *record)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < mentions->len; i++)
    {
      const NewsMention *mention = &g_array_index (mentions, NewsMention, i);
      GPtrArray **list = mention->kind == NEWS_MENTION_PERSON ? &record->people_mentioned
                                                              : &record->places_mentioned;

      if (mention->kind == NEWS_MENTION_HINT)
        continue;

      g_autofree char *name = g_strndup (mention->text, mention->length);
      if (g_hash_table_contains (seen, name))
        continue;
      if (*list == NULL)
        *list = g_ptr_array_new_with_free_func (g_free);
      g_hash_table_add (seen, name);
      g_ptr_array_add (*list, g_steal_pointer (&name));
    }
}

static void
add_keys (NewsNames *names, const GPtrArray *stated, char *(*key_of) (NewsNames *, const char *),
          GPtrArray **keys)
{
  for (guint i = 0; stated != NULL && i < stated->len; i++)
    {
      g_autofree char *key = key_of (names, stated->pdata[i]);

      news_texts_add (keys, key);
    }
}

/* An item stated to be in Asia, China and Chongqing sits in Chongqing. */
static void
drop_wider_places (GPtrArray *keys)
{
  for (guint i = keys != NULL ? keys->len : 0; i-- > 0;)
    {
      const char *wider = keys->pdata[i];
      gsize length = strlen (wider);

      for (guint j = 0; j < keys->len; j++)
        if ((g_str_has_prefix (keys->pdata[j], wider) && ((char *) keys->pdata[j])[length] == '/')
            || (j != i && news_place_is_area (wider)))
          {
            g_ptr_array_remove_index (keys, i);
            break;
          }
    }
}

void
news_names_find (NewsNames *names, NewsRecord *record)
{
  gsize body_start;
  g_autoptr (GString) text = text_of (record, &body_start);
  g_autoptr (GArray) mentions = find_mentions (names, text, record->found.language);
  const char *body = text->str + body_start;
  const char *rest = text->str + MIN (body_start + LEAD_SIZE, text->len);

  list_mentions (mentions, record);

  add_keys (names, record->people, news_names_person_key, &record->found.people);
  if (record->people == NULL)
    news_choose_people (&names->people, mentions, body, rest, record->byline,
                        &record->found.people);

  add_keys (names, record->places, news_names_place_key, &record->found.places);
  if (record->places == NULL && record->has_position)
    news_texts_add (&record->found.places,
                    news_place_key (news_place_at (record->latitude, record->longitude)));
  if (record->places == NULL && record->found.places == NULL)
    news_choose_places (mentions, body, rest, &record->found.places);
  drop_wider_places (record->found.places);
}

char *
news_names_person_key (NewsNames *names, const char *name)
{
  g_autofree char *valid = g_utf8_make_valid (name, -1);

  return news_people_key (&names->people, valid);
}

char *
news_names_place_key (G_GNUC_UNUSED NewsNames *names, const char *name)
{
  g_autofree char *valid = g_utf8_make_valid (name, -1);

  return news_place_parse (valid);
}

NewsSpellings *
news_names_spell_person (NewsNames *names, const char *key)
{
  return news_people_spell (&names->people, key);
}

NewsSpellings *
news_names_spell_place (G_GNUC_UNUSED NewsNames *names, const char *key)
{
  return news_place_spell (key);
}
