/* names/mentions.c marks the names in a record's text. people.c, places.c and organisations.c
 * decide what each stands for and which of them the record is about. docs/design/filing.md
 * describes the method. */
#include "ingest/analyse/names.h"

#include "ingest/analyse/names/gazetteer.h"
#include "ingest/analyse/names/organisations.h"
#include "ingest/analyse/names/people.h"
#include "ingest/analyse/names/places.h"

#define MAX_TEXT_SIZE (1 << 20)
#define LEAD_SIZE 300

struct NewsNames
{
  NewsPeople people;
  NewsNameFinder *finder;
  GString *text; /* of the record in hand */
  NewsMentions mentions;
};

NewsNames *
news_names_new (const char *aliases, GError **error)
{
  g_autoptr (NewsNames) names = g_new0 (NewsNames, 1);
  gboolean valid = news_people_init (&names->people, aliases, error);

  names->finder = news_name_finder_new (names->people.keys);
  names->text = g_string_new (NULL);
  names->mentions.all = g_array_new (FALSE, FALSE, sizeof (NewsMention));
  return valid ? g_steal_pointer (&names) : NULL;
}

void
news_names_free (NewsNames *names)
{
  g_array_unref (names->mentions.all);
  g_string_free (names->text, TRUE);
  news_name_finder_free (names->finder);
  news_people_clear (&names->people);
  g_free (names);
}

/* The headline, then the body. A headline that analysis cut from the body would count twice and
 * might end inside a name, so it is left out. */
static void
take_text (NewsNames *names, const NewsRecord *record)
{
  const char *body = record->body != NULL ? record->body : record->abstract;
  const char *title = record->title != NULL || body != NULL ? record->title : record->found.title;
  GString *text =
      g_string_append_c (g_string_assign (names->text, title != NULL ? title : ""), '\n');
  gsize body_start = text->len;

  if (body != NULL)
    g_string_append_len (text, body, (gssize) strnlen (body, MAX_TEXT_SIZE + 1));
  if (text->len > MAX_TEXT_SIZE)
    g_string_truncate (text, g_utf8_prev_char (text->str + MAX_TEXT_SIZE) - text->str);
  names->mentions.start = text->str;
  names->mentions.body = text->str + MIN (body_start, text->len);
  names->mentions.rest = text->str + MIN (body_start + LEAD_SIZE, text->len);
  names->mentions.end = text->str + text->len;
}

static void
list_mentions (const GArray *mentions, NewsMentionKind kind, GPtrArray **list)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < mentions->len; i++)
    {
      const NewsMention *mention = &g_array_index (mentions, NewsMention, i);

      if (mention->kind != kind)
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

/* Returns: (transfer full): the countries of the item's places, the weightiest first. */
static GStrv
countries_of (const GPtrArray *places)
{
  GStrv countries = g_new0 (char *, places != NULL ? places->len + 1 : 1);

  for (guint i = 0; places != NULL && i < places->len; i++)
    countries[i] = g_strndup (places->pdata[i], strcspn (places->pdata[i], "/"));
  return countries;
}

/* Chinese news seldom names its own country. Papers outside the mainland write 國. */
static gboolean
is_domestic (const char *text)
{
  static const char *const words[] = { "我国", "全国", "我军", "全党", "总书记" };

  for (gsize i = 0; i < G_N_ELEMENTS (words); i++)
    if (strstr (text, words[i]) != NULL)
      return TRUE;
  return FALSE;
}

static void
find_places (NewsNames *names, NewsRecord *record)
{
  add_keys (names, record->places, news_names_place_key, &record->found.places);
  if (record->places == NULL && record->has_position)
    news_texts_add (&record->found.places,
                    news_place_key (news_place_at (record->latitude, record->longitude)));
  if (record->places == NULL && record->found.places == NULL)
    news_choose_places (&names->mentions, &record->found.places);
  if (record->places == NULL && record->found.places == NULL && is_domestic (names->text->str))
    news_texts_add (&record->found.places, "China");
  drop_wider_places (record->found.places);
}

void
news_names_find (NewsNames *names, NewsRecord *record)
{
  take_text (names, record);
  news_name_finder_find (names->finder, names->text->str, record->found.language,
                         names->mentions.all);
  list_mentions (names->mentions.all, NEWS_MENTION_PERSON, &record->people_mentioned);
  list_mentions (names->mentions.all, NEWS_MENTION_PLACE, &record->places_mentioned);
  list_mentions (names->mentions.all, NEWS_MENTION_ORGANISATION, &record->organisations_mentioned);
  find_places (names, record);

  add_keys (names, record->people, news_names_person_key, &record->found.people);
  if (record->people == NULL)
    news_choose_people (&names->people, &names->mentions, record->byline, &record->found.people);

  g_auto (GStrv) countries = countries_of (record->found.places);
  add_keys (names, record->organisations, news_names_organisation_key,
            &record->found.organisations);
  if (record->organisations == NULL)
    news_choose_organisations (&names->mentions, (const char *const *) countries, record->source,
                               &record->found.organisations);
}

const NewsMentions *
news_names_mentions (const NewsNames *names)
{
  return &names->mentions;
}

char *
news_names_organisation_key (G_GNUC_UNUSED NewsNames *names, const char *name)
{
  g_autofree char *valid = g_utf8_make_valid (name, -1);

  return news_organisation_key (valid);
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

NewsSpellings *
news_names_spell_organisation (G_GNUC_UNUSED NewsNames *names, const char *key)
{
  return news_organisation_spell (key);
}
