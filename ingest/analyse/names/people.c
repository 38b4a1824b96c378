/* A listed name has its list's key; any other is its own key, without titles and middle initials.
 * Within one text a short name joins the full name that it is part of. Across texts only the lists
 * join names, since a surname alone may be anybody's. */
#include "ingest/analyse/names/people.h"

#include "ingest/analyse/names/aliases.h"
#include "ingest/analyse/names/keys.h"
#include "ingest/analyse/names/tables.h"

#define MAX_NAMES 96 /* later ones are passing names in any text that has so many */
#define MAX_MAIN_PEOPLE 5
#define NAME_DOTS "·•・‧"

typedef struct Name Name;
struct Name
{
  const NewsMention *first;
  const NewsMention *first_in_body;
  guint64 opening; /* the hashes of its first and last words, if it has several */
  guint64 closing;
  const char *listed; /* its key, if a list has it */
  Name *same;         /* the fuller name that it stands for */
  const char *key;    /* once it is filed */
  double weight;
  guint count;
  gboolean sure;
  gboolean whole;
  gboolean titled;
  gboolean cued;
  gboolean credit;
  gboolean varies; /* in the character that follows it */
};

static const char *
shipped_key (guint64 hash)
{
  guint32 start = NEWS_TABLE_FIND (NEWS_NAME_TABLES->person_names, hash);

  return start != 0 ? NEWS_NAME_TABLES->strings + start : NULL;
}

static const char *
listed_key (const NewsPeople *people, guint64 hash)
{
  const char *own = people->keys != NULL ? g_hash_table_lookup (people->keys, &hash) : NULL;

  return own != NULL ? own : shipped_key (hash);
}

static void
add_alias (NewsPeople *people, const char *name, const char *key)
{
  guint64 hash = news_name_hash_string (name);

  g_hash_table_insert (people->keys, g_memdup2 (&hash, sizeof hash), (gpointer) key);
}

/* A line that starts with a listed name adds to that person. One that has a shipped key further on
 * takes that person over, with all their names. */
static void
add_line (NewsPeople *people, char **names)
{
  const char *listed = listed_key (people, news_name_hash_string (names[0]));
  const char *key = listed != NULL ? listed : names[0];

  for (; *names != NULL; names++)
    {
      guint64 hash = news_name_hash_string (*names);
      const char *shipped = shipped_key (hash);

      add_alias (people, *names, key);
      if (shipped != NULL && news_name_hash_string (shipped) == hash)
        for (; *shipped != '\0'; shipped = news_name_next (shipped))
          add_alias (people, shipped, key);
    }
}

gboolean
news_people_init (NewsPeople *people, const char *aliases, GError **error)
{
  *people = (NewsPeople){ news_aliases_parse (aliases != NULL ? aliases : "", error) };
  if (people->lines == NULL)
    return FALSE;
  if (people->lines->len > 0)
    people->keys = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  for (guint i = 0; i < people->lines->len; i++)
    add_line (people, people->lines->pdata[i]);
  return TRUE;
}

void
news_people_clear (NewsPeople *people)
{
  g_clear_pointer (&people->keys, g_hash_table_unref);
  g_clear_pointer (&people->lines, g_ptr_array_unref);
}

static gboolean
is_chinese (const char *name)
{
  return news_is_han (g_utf8_get_char (name));
}

static gboolean
is_title (const char *text, gsize length)
{
  guint32 traits = news_word_traits (news_name_hash (0, text, length));

  return (traits & NEWS_WORD_TITLE) && !(traits & NEWS_WORD_GIVEN);
}

/* "John F. SMITH" is filed as "John Smith", 约翰•史密斯 as 约翰·史密斯. A @stated name keeps its
 * case. */
static char *
tidy (const char *text, gsize length, gboolean stated)
{
  GString *name = g_string_sized_new (length);
  const char *end = text + length;

  while (text < end)
    {
      const char *stop = text;

      while (stop < end && !g_ascii_isspace (*stop))
        stop++;

      gboolean shouts =
          !stated && stop - text > 3 && g_ascii_isupper (text[1]) && g_ascii_isupper (stop[-1]);
      gboolean initial = g_ascii_isupper (text[0]) && stop - text == 1 + (text[1] == '.');
      gboolean middle = name->len > 2 && name->str[name->len - 1] != '.' && stop < end;

      if (stop > text && !(initial && middle))
        {
          g_string_append (name, name->len > 0 ? " " : "");
          for (const char *at = text; at < stop; at = g_utf8_next_char (at))
            {
              gunichar character = g_utf8_get_char (at);

              if (character >= 0x80 && g_utf8_strchr (NAME_DOTS, -1, character) != NULL)
                character = 0xb7;
              else if (shouts && at > text && strchr ("-'.", at[-1]) == NULL)
                character = g_unichar_tolower (character);
              g_string_append_unichar (name, character == 0x2019 ? '\'' : character);
            }
        }
      text = MIN (stop + 1, end);
    }
  return g_string_free (name, FALSE);
}

/* The key of a listed person whom @name gives with titles before or after it. */
static const char *
listed_within (const NewsPeople *people, const char *name)
{
  const char *end = name + strlen (name);
  const char *key = listed_key (people, news_name_hash (0, name, end - name));
  gboolean chinese = is_chinese (name);

  for (const char *cut = name; key == NULL && *cut != '\0' && cut - name < 200;
       cut = g_utf8_next_char (cut))
    {
      if (cut == name || (!chinese && *cut != ' '))
        continue;
      if (chinese && is_title (cut, end - cut))
        key = listed_key (people, news_name_hash (0, name, cut - name));
      for (const char *title = name; key == NULL && title < cut; title = g_utf8_next_char (title))
        if ((chinese || title == name || *title == ' ') && is_title (title, cut - title))
          key = listed_key (people, news_name_hash (0, cut, end - cut));
    }
  return key;
}

char *
news_people_key (const NewsPeople *people, const char *name)
{
  g_auto (GStrv) halves = g_strsplit (name, ",", 3);
  gboolean inverted = g_strv_length (halves) == 2 && strlen (g_strstrip (halves[1])) > 3;
  g_autofree char *ordered =
      inverted ? g_strjoin (" ", halves[1], halves[0], NULL) : g_strdup (name);
  const char *bare = g_strstrip (ordered);
  const char *key = listed_within (people, bare);

  if (key != NULL)
    return g_strdup (key);
  for (const char *space; (space = strchr (bare, ' ')) != NULL; bare = space + 1)
    if (!is_title (bare, space - bare) || strchr (space + 1, ' ') == NULL)
      break;

  g_autofree char *tidied = tidy (bare, strlen (bare), TRUE);
  key = listed_key (people, news_name_hash_string (tidied));
  return key != NULL ? g_strdup (key) : g_steal_pointer (&tidied);
}

NewsSpellings *
news_people_spell (const NewsPeople *people, const char *key)
{
  NewsSpellings *spellings = g_new0 (NewsSpellings, 1);
  const char *shipped = shipped_key (news_name_hash_string (key));

  news_spellings_add (spellings, key);
  for (; shipped != NULL && *shipped != '\0'; shipped = news_name_next (shipped))
    if (g_strcmp0 (listed_key (people, news_name_hash_string (shipped)), key) == 0)
      news_spellings_add (spellings, shipped);
  for (guint i = 0; i < people->lines->len; i++)
    for (char **name = people->lines->pdata[i]; *name != NULL; name++)
      if (g_strcmp0 (listed_key (people, news_name_hash_string (*name)), key) == 0)
        news_spellings_add (spellings, *name);
  return spellings;
}

static void
describe (Name *name, const NewsPeople *people, const NewsMention *mention)
{
  const char *end = mention->text + mention->length;
  const char *first_break = NULL;
  const char *last_break = NULL;

  *name = (Name){ .first = mention, .listed = listed_key (people, mention->hash) };
  for (const char *at = mention->text; at < end; at = g_utf8_next_char (at))
    if (*at == ' ' || ((guchar) *at >= 0x80 && g_utf8_strchr (NAME_DOTS, -1, g_utf8_get_char (at))))
      {
        first_break = first_break != NULL ? first_break : at;
        last_break = at;
      }
  if (first_break == NULL)
    return;
  name->opening = news_name_hash (0, mention->text, first_break - mention->text);
  name->closing = news_name_hash (0, last_break, end - last_break);
  if (name->listed == NULL)
    name->listed =
        listed_key (people, news_name_hash (name->opening, last_break, end - last_break));
}

static guint
gather (Name *names, Name **name_of, const NewsPeople *people, const NewsMentions *mentions)
{
  guint n_names = 0;

  for (guint i = 0; i < mentions->all->len; i++)
    {
      const NewsMention *mention = &g_array_index (mentions->all, NewsMention, i);
      Name *name = names;

      if (mention->kind != NEWS_MENTION_PERSON)
        continue;
      while (name < names + n_names && name->first->hash != mention->hash)
        name++;
      if (name == names + MAX_NAMES)
        continue;
      if (name == names + n_names)
        describe (&names[n_names++], people, mention);

      const char *by_title =
          mention->with_title != 0 ? listed_key (people, mention->with_title) : NULL;
      if (by_title != NULL)
        name->listed = by_title;
      if (name->first_in_body == NULL && mention->text >= mentions->body)
        name->first_in_body = mention;
      name->titled |= by_title != NULL;
      name->sure |= mention->sure;
      name->cued |= mention->cued;
      name->whole |= mention->whole;
      name->credit |= mention->credit;
      name->varies |= g_utf8_get_char (mention->text + mention->length)
                      != g_utf8_get_char (name->first->text + name->first->length);
      name->count++;
      name->weight += news_mention_weight (mentions, mention);
      name_of[i] = name;
    }
  return n_names;
}

static gboolean
is_part_of (const Name *part, const Name *whole)
{
  const NewsMention *small = part->first;
  const NewsMention *large = whole->first;

  if (small->length >= large->length)
    return FALSE;
  if (part->closing == 0 && (small->hash == whole->closing || small->hash == whole->opening))
    return TRUE;
  if (part->closing != 0 && part->closing == whole->closing && part->opening == whole->opening)
    return part->listed == NULL;
  if (is_chinese (small->text))
    return whole->closing == 0 && large->length <= 12 && part->listed == NULL
           && (small->length == 3 || whole->count > part->count)
           && (small->length == 3
                   ? memcmp (small->text, large->text, 3) == 0
                   : memmem (large->text, large->length, small->text, small->length) != NULL);

  const char *within = memmem (large->text, large->length, small->text, small->length);
  return within != NULL && part->listed == NULL && (within == large->text || within[-1] == ' ')
         && (within + small->length == large->text + large->length || within[small->length] == ' ');
}

/* Papers give a name in full first, so a famous surname before any full one is the famous person.
 */
static gboolean
may_stand_for (const Name *part, const Name *whole)
{
  if (part->listed == NULL || part->listed == whole->listed)
    return TRUE;
  return !part->titled && whole->closing == part->first->hash && whole->first_in_body != NULL
         && (part->first_in_body == NULL || whole->first_in_body < part->first_in_body);
}

/* Of two Clintons, "Clinton" is the one whose surname it is, who is listed, or who is named more.
 */
static double
claim_on (const Name *part, const Name *whole)
{
  return whole->weight + (whole->closing == part->first->hash ? 100 : 0)
         + (whole->listed != NULL ? 1.5 : 0);
}

static Name *
fuller_name (Name *names, guint n_names, const Name *name)
{
  Name *best = NULL;

  for (Name *other = names; other < names + n_names; other++)
    {
      if (name->listed != NULL && other->listed == name->listed && other != name
          && (other->first->length > name->first->length
              || (other->first->length == name->first->length && other < name)))
        return other;
      if (is_part_of (name, other) && may_stand_for (name, other)
          && (best == NULL || claim_on (name, other) > claim_on (name, best)))
        best = other;
    }
  return best;
}

/* 李某 is whoever the police will not name, 小凡 a pet name, and 约翰 any John. */
static gboolean
is_anybody (const NewsMention *mention)
{
  return (mention->length == strlen ("小凡")
          && g_utf8_strchr ("小老阿", -1, g_utf8_get_char (mention->text)) != NULL)
         || memmem (mention->text, mention->length, "某", strlen ("某")) != NULL
         || (news_word_traits (mention->hash) & NEWS_WORD_GIVEN);
}

static gboolean
is_in_byline (const NewsMention *mention, const char *byline)
{
  if (byline == NULL)
    return FALSE;

  g_autofree char *name = g_strndup (mention->text, mention->length);
  g_autofree char *folded_name = news_fold (name);
  g_autofree char *folded_byline = news_fold (byline);
  return strstr (folded_byline, folded_name) != NULL;
}

/* The headline has "Alex Brown" where the text has "Alex Brown and Sons Inc". */
static gboolean
opens_firm (const NewsMention *person, const NewsMentions *mentions)
{
  for (guint i = 0; i < mentions->all->len; i++)
    {
      const NewsMention *other = &g_array_index (mentions->all, NewsMention, i);

      if (other->kind == NEWS_MENTION_ORGANISATION && other->length > person->length
          && g_ascii_strncasecmp (other->text, person->text, person->length) == 0)
        return TRUE;
    }
  return FALSE;
}

/* If 汤道 is always followed by 生, the name is longer than the tagger thinks. */
static gboolean
is_cut_short (const Name *name)
{
  const NewsMention *first = name->first;

  return first->length == strlen ("汤道") && name->count > 2 && !name->varies
         && is_chinese (first->text + first->length);
}

/* An unlisted name needs more than its spelling; a surname alone, that the text dwells on it. */
static gboolean
can_be_filed (const Name *name, const NewsMentions *mentions, const char *byline)
{
  const NewsMention *first = name->first;

  if (name->listed != NULL)
    return !name->credit || name->count > 1;
  if (name->credit || is_in_byline (first, byline))
    return FALSE;
  if (is_chinese (first->text))
    return first->length > 3 && (name->sure || (name->whole && name->count > 4 && !first->ordinary))
           && name->first_in_body != NULL && !is_cut_short (name) && !is_anybody (first);
  return name->sure && (name->closing != 0 || (name->count > 1 && !is_anybody (first)))
         && (name->cued || !opens_firm (first, mentions));
}

void
news_choose_people (const NewsPeople *people, const NewsMentions *mentions, const char *byline,
                    GPtrArray **keys)
{
  Name names[MAX_NAMES];
  g_autofree Name **name_of = g_new0 (Name *, mentions->all->len);
  guint n_names = gather (names, name_of, people, mentions);
  double least = 2;

  for (Name *name = names; name < names + n_names; name++)
    name->same = fuller_name (names, n_names, name);
  for (Name *name = names; name < names + n_names; name++)
    {
      Name *fullest = name;

      while (fullest->same != NULL)
        fullest = fullest->same;
      if (fullest == name)
        continue;
      fullest->weight += name->weight;
      fullest->count += name->count;
      fullest->cued |= name->cued;
      if (fullest->first_in_body == NULL)
        fullest->first_in_body = name->first_in_body;
      if (name->first->hash == fullest->closing || is_chinese (name->first->text))
        fullest->sure |= fullest->whole;
      name->weight = 0;
      name->same = fullest;
    }
  for (guint taken = 0; taken < MAX_MAIN_PEOPLE; taken++)
    {
      Name *best = NULL;

      for (Name *name = names; name < names + n_names; name++)
        if (name->weight >= least && (best == NULL || name->weight > best->weight)
            && can_be_filed (name, mentions, byline))
          best = name;
      if (best == NULL)
        break;

      g_autofree char *own = tidy (best->first->text, best->first->length, FALSE);
      best->key = news_main_name_add (keys, best->listed != NULL ? best->listed : own);
      least = MAX (least, MIN (best->weight * 0.3, 4));
      best->weight = 0;
    }
  for (guint i = 0; i < mentions->all->len; i++)
    if (name_of[i] != NULL)
      g_array_index (mentions->all, NewsMention, i).key =
          (name_of[i]->same != NULL ? name_of[i]->same : name_of[i])->key;
}
