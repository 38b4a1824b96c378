/* A listed name has its list's key; any other is its own key, without its legal form. Within one
 * text an abbreviation or a short form joins the full name. A body that every country has, such as
 * a health ministry, gets the item's country into its key. */
#include "ingest/analyse/names/organisations.h"

#include "ingest/analyse/names/gazetteer.h"
#include "ingest/analyse/names/keys.h"

#define MAX_NAMES 96 /* later ones are passing names in any text that has so many */
#define MAX_MAIN_ORGANISATIONS 5
#define MAX_NAME_SIZE 120
#define HAN_SIZE 3

typedef struct
{
  const char *text;
  gsize length;
} Slice;

typedef struct Name Name;
struct Name
{
  const NewsMention *best; /* the first that is whole, and not in a headline */
  Slice bare;
  guint64 hash; /* of the bare name */
  const char *listed;
  Name *same; /* the fuller name that it stands for */
  const char *key;
  guint weight;
  guint count;
  gboolean sure;
  gboolean cued;
};

static const char *const legal_forms[] = {
  " and Co",      " & Co",    " Inc", " Incorporated", " Corp", " Corporation", " Co",
  " Company",     " Cos",     " Ltd", " Limited",      " Plc",  " LLC",         " LP",
  " AG",          " SA",      " S.A", " NV",           " N.V",  " N.A",         " SpA",
  " GmbH",        " AB",      " Pty", " Pte",          " KK",   " Bhd",         "股份有限公司",
  "有限责任公司", "有限公司", NULL,
};

/* These may go too when a name is looked up. */
static const char *const endings[] = {
  " Group", " Holdings", " FC", "公司", "集团", "（集团）", "股份", "控股", "队", "俱乐部", NULL,
};

static gboolean
is_chinese (Slice name)
{
  return name.length > 0
         && news_is_han (g_utf8_get_char (g_utf8_prev_char (name.text + name.length)));
}

static guint64
hash_of (Slice name)
{
  return news_name_hash (0, name.text, name.length);
}

static gboolean
cut_ending (Slice *name, const char *const *choices)
{
  gsize length = name->length;

  while (length > 0 && strchr (".,", name->text[length - 1]) != NULL)
    length--;
  for (; *choices != NULL; choices++)
    {
      gsize size = strlen (*choices);

      if (length > size + 1
          && g_ascii_strncasecmp (name->text + length - size, *choices, size) == 0)
        {
          name->length = length - size - (name->text[length - size - 1] == ',');
          return TRUE;
        }
    }
  return FALSE;
}

/* Without "Co", "Boeing Co" is still a name but "Southern Co" is not. Nor is a long Chinese name,
 * which goes on to tell the firm's trade. */
static Slice
bare_name (Slice name)
{
  if (name.length > 4 && g_ascii_strncasecmp (name.text, "the ", 4) == 0)
    name = (Slice){ name.text + 4, name.length - 4 };
  for (Slice shorter = name; cut_ending (&shorter, legal_forms); name = shorter)
    if ((news_word_traits (hash_of (shorter)) & (NEWS_WORD_COMMON | NEWS_WORD_PLACE)
         || (is_chinese (shorter) && shorter.length > 6 * HAN_SIZE))
        && news_organisation_named (hash_of (shorter))->names == 0)
      break;
  return name;
}

static const char *
key_with (guint64 seed, Slice name)
{
  guint32 start = news_organisation_named (news_name_hash (seed, name.text, name.length))->names;

  return start != 0 ? NEWS_NAME_TABLES->strings + start : NULL;
}

/* 美国苹果公司 and "U.S. Federal Reserve Board" are listed without their country. */
static const char *
listed_after_country (Slice name)
{
  guint64 hash = 0;

  for (const char *at = name.text, *next; at - name.text < MIN ((gssize) name.length - 1, 20);
       at = next)
    {
      next = g_utf8_next_char (at);
      hash = news_name_hash (hash, at, next - at);

      guint32 place =
          *next == ' ' || news_is_han (g_utf8_get_char (at)) ? *news_places_named (hash) : 0;
      if (place == 0 || news_place (place)->parent != 0 || at == name.text)
        continue;

      Slice rest = { next, name.text + name.length - next };
      const NewsOrganisation *any = news_organisation_named (hash_of (rest));
      const char *local = key_with (news_name_hash_string (news_place_key (place)), rest);
      if (local != NULL)
        return local;
      if (any->country == place
          || (any->country == 0 && is_chinese (rest) && rest.length <= 4 * HAN_SIZE
              && !(news_word_traits (hash_of (rest)) & NEWS_WORD_BODY)))
        return key_with (0, rest);
    }
  return NULL;
}

static const char *
listed_key (Slice name, const char *const *countries)
{
  const char *key = NULL;

  for (; key == NULL && countries != NULL && *countries != NULL; countries++)
    key = key_with (news_name_hash_string (*countries), name);

  if (key == NULL)
    key = key_with (0, name);
  for (name = bare_name (name); key == NULL;)
    if ((key = key_with (0, name)) == NULL && (key = listed_after_country (name)) == NULL
        && !cut_ending (&name, endings))
      break;
  return key;
}

static gboolean
is_in_capitals (Slice name)
{
  for (gsize i = 0; i < name.length; i++)
    if (g_ascii_islower (name.text[i]) || (guchar) name.text[i] >= 0x80)
      return FALSE;
  return TRUE;
}

/* With no text around it, 外交部 is China's. */
static const char *
find_listed (const char *name)
{
  Slice whole = { name, strlen (name) };
  const char *key = name[0] != '$' ? listed_key (whole, NULL) : NULL;

  if (key == NULL && is_chinese (whole))
    key = listed_key (whole, (const char *const[]){ "China", NULL });
  if (key == NULL && (name[0] == '$' || (whole.length > 3 && is_in_capitals (whole))))
    key = key_with (NEWS_CODE_HASH, whole);
  return key;
}

/* Lines may be broken inside a name. */
static char *
tidy (Slice name)
{
  GString *tidied = g_string_sized_new (name.length);

  for (gsize i = 0; i < name.length; i++)
    if (!g_ascii_isspace (name.text[i]))
      g_string_append_c (tidied, name.text[i]);
    else if (tidied->len > 0 && tidied->str[tidied->len - 1] != ' ')
      g_string_append_c (tidied, ' ');
  g_string_replace (tidied, "’", "'", 0);
  return g_strchomp (g_string_free (tidied, FALSE));
}

char *
news_organisation_key (const char *name)
{
  g_autofree char *tidied = tidy ((Slice){ name, strlen (name) });
  const char *key = find_listed (tidied);

  return key != NULL ? g_strdup (key) : g_steal_pointer (&tidied);
}

NewsSpellings *
news_organisation_spell (const char *key)
{
  NewsSpellings *spellings = g_new0 (NewsSpellings, 1);
  const char *name = key_with (0, (Slice){ key, strlen (key) });

  news_spellings_add (spellings, key);
  for (; name != NULL && *name != '\0'; name = news_name_next (name))
    {
      const char *bare = name + (name[0] == '~' || name[0] == '$');

      if (name[0] == '$')
        news_texts_add (&spellings->others, name);
      if (g_strcmp0 (find_listed (bare), key) == 0)
        news_spellings_add (spellings, bare);
    }
  return spellings;
}

/* The White House is tagged as a place about as often as not. */
static gboolean
is_organisation (const NewsMention *mention)
{
  return mention->kind == NEWS_MENTION_ORGANISATION
         || (mention->kind == NEWS_MENTION_PLACE
             && news_organisation_named (mention->hash)->country != 0);
}

/* @name_of gets each mention's name, or NULL. */
static guint
gather (Name *names, Name **name_of, const NewsMentions *mentions, const char *const *countries)
{
  guint n_names = 0;

  for (guint i = 0; i < mentions->all->len; i++)
    {
      const NewsMention *mention = &g_array_index (mentions->all, NewsMention, i);
      Slice whole = { mention->text, mention->length };
      Name *name = names;

      if (!is_organisation (mention) || mention->length > MAX_NAME_SIZE)
        continue;
      while (name < names + n_names && name->best->hash != mention->hash)
        name++;
      if (name == names + MAX_NAMES)
        continue;
      if (name == names + n_names)
        names[n_names++] = (Name){ .best = mention, .listed = listed_key (whole, countries) };
      if (name->best == mention || name->best->text < mentions->body
          || (mention->whole && !name->best->whole))
        {
          name->best = mention;
          name->bare = bare_name (whole);
          name->hash = hash_of (name->bare);
        }
      name_of[i] = name;
      name->sure |= mention->sure;
      name->cued |= mention->cued;
      name->count += !mention->credit;
      name->weight += mention->credit ? 0 : news_mention_weight (mentions, mention);
    }
  return n_names;
}

/* Whether the characters of @part come in @whole in their order, from the same first one: UNEP in
 * "United Nations Environment Programme", 省教委 in 省教育委员会. */
static gboolean
abbreviates (Slice part, Slice whole)
{
  const char *at = whole.text, *end = whole.text + whole.length;
  gboolean chinese = is_chinese (part);

  for (const char *next = part.text; next < part.text + part.length; next = g_utf8_next_char (next))
    {
      const char *found = memmem (at, end - at, next, g_utf8_next_char (next) - next);

      if (*next == '.')
        continue;
      if (found == NULL || (!chinese && next == part.text && found != whole.text))
        return FALSE;
      at = g_utf8_next_char (found);
    }
  return TRUE;
}

/* As in "Ministry of Agriculture and Livestock (MAG)". */
static gboolean
is_defined_by (const Name *part, const Name *whole)
{
  const char *end = whole->best->text + whole->best->length;
  const char *after = part->best->text + part->best->length;

  return part->best->text > end && part->best->text <= end + 3 && part->best->text[-1] == '('
         && after[0] == ')' && memchr (part->bare.text, ' ', part->bare.length) == NULL;
}

static gboolean
is_short_for (const Name *part, const Name *whole)
{
  Slice small = part->bare, large = whole->bare;

  if (part->listed != NULL && part->listed == whole->listed)
    return whole < part;
  if (part->hash == whole->hash)
    return whole < part;
  if (small.length >= large.length)
    return FALSE;
  if (is_defined_by (part, whole))
    return TRUE;
  if (part->listed != NULL)
    return FALSE;
  if (is_chinese (small))
    {
      cut_ending (&small, endings);
      return small.length > HAN_SIZE && abbreviates (small, large);
    }
  if (is_in_capitals (small) && small.length < 8 && !is_in_capitals (large)
      && abbreviates (small, large))
    return TRUE;
  return (large.text[small.length] == ' '
          && g_ascii_strncasecmp (small.text, large.text, small.length) == 0)
         || (large.text[large.length - small.length - 1] == ' '
             && memcmp (small.text, large.text + large.length - small.length, small.length) == 0);
}

static Name *
fullest (Name *name)
{
  for (guint steps = 0; name->same != NULL && steps < MAX_NAMES; steps++)
    name = name->same;
  return name;
}

static void
join_names (Name *names, guint n_names)
{
  for (Name *name = names; name < names + n_names; name++)
    for (Name *other = names; other < names + n_names; other++)
      if (other != name && (name->same == NULL || other->weight > name->same->weight)
          && is_short_for (name, other) && fullest (other) != name)
        name->same = other;
  for (Name *name = names; name < names + n_names; name++)
    if (name->same != NULL)
      {
        Name *whole = fullest (name);

        whole->weight += name->weight;
        whole->count += name->count;
        whole->sure |= name->sure && (whole->best->whole || name->hash == whole->hash);
        name->weight = 0;
      }
}

/* Such a name is unique, however ordinary its words. */
static gboolean
has_wide_scope (const char *name)
{
  static const char *const openings[] = { "World ", "International ", "Global ", "国家",
                                          "中央",   "国际",           "世界" };

  for (gsize i = 0; i < G_N_ELEMENTS (openings); i++)
    if (strncmp (name, openings[i], strlen (openings[i])) == 0)
      return TRUE;
  return FALSE;
}

/* Any body may have an "Executive Committee", but only a country a "Health Ministry". */
static gboolean
is_of_state (const char *name)
{
  const char *second = strchr (name, ' ');

  return g_strcmp0 (second, " Committee") != 0 && g_strcmp0 (second, " Board") != 0;
}

/* In news of trade between two countries, the finance ministry may be either's. */
static gboolean
has_one_country (const NewsMentions *mentions, const char *country)
{
  guint own = 0, others = 0;

  for (guint i = 0; country != NULL && i < mentions->all->len; i++)
    {
      const NewsMention *mention = &g_array_index (mentions->all, NewsMention, i);
      gboolean places = mention->kind == NEWS_MENTION_PLACE || mention->kind == NEWS_MENTION_HINT;
      guint32 place = places ? *news_places_named (mention->hash) : 0;

      if (place != 0)
        *(g_str_equal (news_place_key (news_place_country (place)), country) ? &own : &others) += 1;
    }
  return country != NULL && own >= 4 * others;
}

/* Returns: (transfer full): NULL if the name may be anybody's. */
static char *
key_of (const Name *name, const NewsMentions *mentions, const char *const *countries)
{
  const NewsMention *best = name->best;
  gboolean one_word = memchr (best->text, ' ', best->length) == NULL;

  if (name->listed != NULL)
    return name->sure || !one_word
                   || news_organisation_named (news_name_hash_string (name->listed))->famous
               ? g_strdup (name->listed)
               : NULL;

  /* A headline alone does not tell where a name ends, and one mention in passing shows too little.
   */
  if (!name->sure || best->text < mentions->body || (name->count < 2 && !name->cued))
    return NULL;
  if (is_chinese (name->bare))
    {
      gboolean local = g_utf8_strchr ("省市县区镇乡村该", -1, g_utf8_get_char (best->text)) != NULL;
      gboolean short_name = name->bare.length <= 3 * HAN_SIZE;
      gboolean generic = best->ordinary && best->length <= 8 * HAN_SIZE
                         && (name->count < 6 || short_name) && !has_wide_scope (best->text);

      if (local || generic || name->bare.length == HAN_SIZE || (short_name && name->count < 2)
          || (news_word_traits (name->hash) & (NEWS_WORD_OFFICIAL | NEWS_WORD_BODY)))
        return NULL;
      return tidy (name->bare);
    }

  /* With no word such as "Inc" or "Agency" it may be a product or a law, unless the text dwells on
   * it; if all its words are ordinary, even then. */
  gboolean typed = best->typed || name->bare.length < best->length;
  if ((one_word || !typed) && (name->count < 2 || (best->ordinary && !one_word)))
    return NULL;

  g_autofree char *key = tidy (name->bare);
  if (!best->ordinary || !best->official || name->bare.length < best->length
      || has_wide_scope (key))
    return g_steal_pointer (&key);
  return one_word || !is_of_state (key) || !has_one_country (mentions, countries[0])
             ? NULL
             : g_strdup_printf ("%s (%s)", key, countries[0]);
}

/* Sources are written in many ways: "CNN (Web News)", "Fox Online News". */
static gboolean
is_publisher (const Name *name, const char *key, const char *source)
{
  gsize opening = source != NULL ? strcspn (source, " (") : 0;

  return source != NULL
         && (name->hash == news_name_hash_string (source)
             || g_strcmp0 (find_listed (source), key) == 0
             || (name->listed != NULL
                 && g_strcmp0 (key_with (0, (Slice){ source, opening }), key) == 0));
}

void
news_choose_organisations (const NewsMentions *mentions, const char *const *countries,
                           const char *source, GPtrArray **keys)
{
  Name names[MAX_NAMES];
  g_autofree Name **name_of = g_new0 (Name *, mentions->all->len);
  guint n_names = gather (names, name_of, mentions, countries);
  double least = 2;

  join_names (names, n_names);
  for (guint taken = 0; taken < MAX_MAIN_ORGANISATIONS;)
    {
      Name *best = NULL;

      for (Name *name = names; name < names + n_names; name++)
        if (name->weight >= least && (best == NULL || name->weight > best->weight))
          best = name;
      if (best == NULL)
        break;

      g_autofree char *key = key_of (best, mentions, countries);
      if (key != NULL && !is_publisher (best, key, source))
        {
          best->key = news_main_name_add (keys, key);
          least = MAX (least, MIN (best->weight * 0.3, 4));
          taken++;
        }
      best->weight = 0;
    }
  for (guint i = 0; i < mentions->all->len; i++)
    if (name_of[i] != NULL)
      g_array_index (mentions->all, NewsMention, i).key = fullest (name_of[i])->key;
}
