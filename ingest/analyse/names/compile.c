/* Run by the build: compile-names DATA_DIRECTORY OUTPUT writes the tables of tables.h. */
#include <stdlib.h>

#include "base/fold.h"
#include "ingest/analyse/names/aliases.h"
#include "ingest/analyse/names/tables.h"

#define UNLISTED_COST 135 /* of a Chinese word that only a written list has */
#define MAX_OVERFLOW 12   /* buckets; reached when a table is about two thirds full */

/* In the order of NewsWordTraits. */
static const char *const trait_names[] = {
  "prefix",    "common",   "stop",        "given", "surname", "person",  "place",        "proper",
  "demonym",   "title",    "role",        "says",  "credit",  "body",    "feature",      "locative",
  "direction", "particle", "abbreviated", "team",  "article", "linking", "organisation", "official",
};

typedef struct
{
  const char *directory;
  NewsNameTables *tables;
  GString *strings;
  guint32 n_organisations;
  GArray *spellings; /* Spelling */
} Compiler;

typedef struct
{
  guint64 hash;
  guint32 place;
  guint32 thousands;
} Spelling;

/* What a section of a word list does to its words. */
typedef struct
{
  guint32 add;
  guint32 remove;
  guint32 cost;
} Change;

static void
require (gboolean condition, const char *problem, const char *subject)
{
  if (condition)
    return;
  g_printerr ("compile-names: %s: %s\n", problem, subject);
  exit (EXIT_FAILURE);
}

static char *
read_file (const Compiler *compiler, const char *name)
{
  g_autofree char *path = g_build_filename (compiler->directory, name, NULL);
  char *text = NULL;

  require (g_file_get_contents (path, &text, NULL, NULL), "cannot read", path);
  return text;
}

/* Cuts the next line that is not a comment out of *@rest. */
static char *
next_line (char **rest)
{
  char *line;

  do
    line = strsep (rest, "\n");
  while (line != NULL && (line[0] == '#' || line[0] == '\0'));
  return line;
}

static const char *
next_column (char **rest)
{
  return *rest != NULL ? strsep (rest, "\t") : "";
}

static guint32
next_number (char **rest)
{
  return strtoul (next_column (rest), NULL, 10);
}

static gboolean
is_chinese (const char *word)
{
  return news_is_han (g_utf8_get_char (word));
}

/* The value for @hash, which is added if it is new. */
static guint32 *
claim (NewsBucket *buckets, gsize n_buckets, guint64 hash)
{
  gsize home = news_slot_home (hash, n_buckets);

  for (gsize step = 0;; step++)
    {
      NewsBucket *bucket = &buckets[(home + step / NEWS_BUCKET_SIZE) % n_buckets];
      guint32 *check = &bucket->checks[step % NEWS_BUCKET_SIZE];

      require (step < MAX_OVERFLOW * NEWS_BUCKET_SIZE, "a hash table is too full", "see tables.h");
      if (*check == 0 || *check == ((guint32) hash | 1))
        {
          *check = (guint32) hash | 1;
          return &bucket->values[step % NEWS_BUCKET_SIZE];
        }
    }
}

#define CLAIM(buckets, hash) claim (buckets, G_N_ELEMENTS (buckets), hash)

static guint32 *
word_entry (Compiler *compiler, const char *word, gsize length)
{
  gunichar first = news_fold_char (g_utf8_get_char (word));

  if (first - NEWS_FIRST_HAN < NEWS_N_HAN && g_utf8_next_char (word) == word + length)
    return &compiler->tables->characters[first - NEWS_FIRST_HAN];
  return CLAIM (compiler->tables->words, news_name_hash (0, word, length));
}

static void
change_word (Compiler *compiler, const char *word, Change change)
{
  guint32 *entry = word_entry (compiler, word, strlen (word));
  guint32 cost = *entry >> NEWS_WORD_COST_SHIFT;

  /* Spellings that fold together keep the cost of the likeliest. */
  if (change.cost != 0 && (cost == 0 || change.cost < cost))
    cost = change.cost;
  if (cost == 0 && is_chinese (word))
    cost = UNLISTED_COST;
  *entry = (*entry & ~change.remove) | change.add;
  *entry = (*entry & ((1 << NEWS_WORD_COST_SHIFT) - 1)) | cost << NEWS_WORD_COST_SHIFT;

  for (const char *at = g_utf8_next_char (word); *at != '\0'; at = g_utf8_next_char (at))
    if (is_chinese (at) || strchr (" _-&.'", *at) != NULL)
      *word_entry (compiler, word, at - word) |= NEWS_WORD_PREFIX;
}

/* "[place -common 120]" adds a trait, takes one away and sets a cost. */
static Change
parse_section (const char *line)
{
  g_auto (GStrv) words = g_strsplit_set (line, "[ ]", -1);
  Change change = { 0 };

  for (char **word = words; *word != NULL; word++)
    {
      gboolean removes = **word == '-';
      gsize bit = 0;

      if (g_ascii_isdigit (**word))
        change.cost = strtoul (*word, NULL, 10);
      if (**word == '\0' || g_ascii_isdigit (**word))
        continue;
      while (bit < G_N_ELEMENTS (trait_names) && !g_str_equal (trait_names[bit], *word + removes))
        bit++;
      require (bit < G_N_ELEMENTS (trait_names), "unknown trait", *word);
      *(removes ? &change.remove : &change.add) |= 1U << bit;
    }
  return change;
}

static void
add_words (Compiler *compiler, const char *file)
{
  g_autofree char *text = read_file (compiler, file);
  char *rest = text;
  Change change = { 0 };

  for (char *line; (line = next_line (&rest)) != NULL;)
    {
      if (line[0] == '[')
        change = parse_section (line);
      else
        for (const char *word; (word = strsep (&line, " ")) != NULL;)
          change_word (compiler, word, change);
    }
}

static void
add_string (Compiler *compiler, const char *text)
{
  g_string_append_len (compiler->strings, text, (gssize) strlen (text) + 1);
}

/* Chinese spellings get their traits from words-zh.txt, which knows which are ordinary words. */
static void
add_spelling (Compiler *compiler, guint32 place, const char *name, NewsWordTraits trait)
{
  Spelling spelling = { news_name_hash_string (name), place,
                        compiler->tables->places[place].thousands };

  if (spelling.hash == 0)
    return;
  g_array_append_val (compiler->spellings, spelling);
  if (!is_chinese (name))
    change_word (compiler, name, (Change){ .add = trait });
}

static void
add_spellings (Compiler *compiler, guint32 place, const char *list, gboolean are_hints)
{
  g_auto (GStrv) names = g_strsplit (list, "|", -1);

  for (char **name = names; *name != NULL; name++)
    {
      add_spelling (compiler, place, *name, are_hints ? NEWS_WORD_DEMONYM : NEWS_WORD_PLACE);
      if (!are_hints)
        add_string (compiler, *name);
    }
}

static void
add_codes (Compiler *compiler, guint32 place, const char *list)
{
  g_auto (GStrv) codes = g_strsplit (list, "|", -1);

  for (char **code = codes; *code != NULL; code++)
    {
      Spelling spelling = { news_name_hash (NEWS_CODE_HASH, *code, strlen (*code)), place,
                            compiler->tables->places[place].thousands };

      g_array_append_val (compiler->spellings, spelling);
    }
}

static gint16
next_degrees (char **rest)
{
  const char *column = next_column (rest);

  return column[0] == '\0' ? NEWS_NO_POSITION : (gint16) (g_ascii_strtod (column, NULL) * 100);
}

static void
add_place (Compiler *compiler, guint32 parent, char *columns)
{
  NewsNameTables *tables = compiler->tables;
  guint32 number = tables->n_places++;
  const char *english = next_column (&columns);
  const char *chinese = next_column (&columns);
  const char *above = compiler->strings->str + tables->places[parent].names;
  g_autofree char *key = g_strconcat (above, parent != 0 ? "/" : "", english, NULL);

  require (number < G_N_ELEMENTS (tables->places), "too many places", key);

  NewsPlace *place = &tables->places[number];
  place->names = compiler->strings->len;
  place->parent = parent;
  place->thousands = next_number (&columns);
  place->latitude = next_degrees (&columns);
  place->longitude = next_degrees (&columns);
  add_string (compiler, key);
  add_string (compiler, chinese);
  add_spelling (compiler, number, english, NEWS_WORD_PLACE);
  add_spelling (compiler, number, chinese, NEWS_WORD_PLACE);
  add_spellings (compiler, number, next_column (&columns), FALSE);
  add_spellings (compiler, number, next_column (&columns), TRUE);
  add_codes (compiler, number, next_column (&columns));
  add_string (compiler, "");
}

static int
compare_spellings (gconstpointer first, gconstpointer second)
{
  const Spelling *a = first;
  const Spelling *b = second;

  if (a->hash != b->hash)
    return a->hash < b->hash ? -1 : 1;
  return (int) b->thousands - (int) a->thousands;
}

static void
index_spellings (Compiler *compiler)
{
  NewsNameTables *tables = compiler->tables;
  guint32 used = 0;

  require (compiler->spellings->len < G_N_ELEMENTS (tables->namesakes) / 2, "too many spellings",
           "places.tsv");
  g_array_sort (compiler->spellings, compare_spellings);
  for (guint i = 0; i < compiler->spellings->len; i++)
    {
      const Spelling *spelling = &g_array_index (compiler->spellings, Spelling, i);

      if (i == 0 || spelling->hash != spelling[-1].hash)
        *CLAIM (tables->place_names, spelling->hash) = ++used;
      tables->namesakes[used++] = spelling->place;
    }
}

static void
add_places (Compiler *compiler)
{
  g_autofree char *text = read_file (compiler, "places.tsv");
  char *rest = text;
  guint32 parents[4] = { 0 };

  compiler->tables->n_places = 1;
  for (char *line; (line = next_line (&rest)) != NULL;)
    {
      guint32 level = next_number (&line);

      require (level < 3, "too deep a place", line);
      parents[level + 1] = compiler->tables->n_places;
      add_place (compiler, parents[level], line);
    }
  index_spellings (compiler);
}

static gboolean
any_listed (const Compiler *compiler, char **names)
{
  for (; *names != NULL; names++)
    if (NEWS_TABLE_FIND (compiler->tables->person_names, news_name_hash_string (*names)) != 0)
      return TRUE;
  return FALSE;
}

/* A later list yields to an earlier one; within the first, a name stands for one person only. */
static void
add_people (Compiler *compiler, const char *file, gboolean yields)
{
  g_autofree char *text = read_file (compiler, file);
  g_autoptr (GPtrArray) people = news_aliases_parse (text, NULL);

  require (people != NULL, "invalid", file);
  for (guint i = 0; i < people->len; i++)
    {
      char **names = people->pdata[i];
      guint32 start = compiler->strings->len;

      if (any_listed (compiler, names))
        {
          require (yields, "a name is listed twice", names[0]);
          continue;
        }
      for (; *names != NULL; names++)
        {
          guint64 hash = news_name_hash_string (*names);
          Change change = { NEWS_WORD_PERSON, NEWS_WORD_PROPER | NEWS_WORD_DEMONYM };

          *CLAIM (compiler->tables->person_names, hash) = start;
          add_string (compiler, *names);
          if (is_chinese (*names) && !yields)
            change = (Change){ change.add, change.remove | NEWS_WORD_PLACE, UNLISTED_COST };
          change_word (compiler, *names, change);
        }
      add_string (compiler, "");
    }
}

static gboolean
is_abbreviation (const char *name)
{
  return name[strspn (name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ.")] == '\0';
}

/* "~Senate" is a name only in news of the country, and the ticker "$AAPL" only where typed. */
static void
add_organisation_name (Compiler *compiler, const char *name, const char *country, gboolean yields)
{
  gboolean local = name[0] == '~', ticker = name[0] == '$';
  const char *bare = name + (local || ticker);
  guint64 seed = local ? news_name_hash_string (country) : ticker ? NEWS_CODE_HASH : 0;
  guint64 hash = news_name_hash (seed, bare, strlen (bare));
  guint32 *number = CLAIM (compiler->tables->organisation_names, hash);

  if (*number != 0)
    {
      require (yields || *number == compiler->n_organisations, "a name is listed twice", name);
      return;
    }
  *number = compiler->n_organisations;
  add_string (compiler, name);
  if (!ticker && is_abbreviation (bare))
    {
      hash = news_name_hash (NEWS_CODE_HASH, bare, strlen (bare));
      *CLAIM (compiler->tables->words, hash) |= NEWS_WORD_ORGANISATION;
    }
  else if (!ticker)
    change_word (compiler, bare, (Change){ NEWS_WORD_ORGANISATION, NEWS_WORD_PROPER });
}

/* After a line "[Japan]" come that country's organs. A later list yields to an earlier one. */
static void
add_organisations (Compiler *compiler, const char *file, gboolean yields)
{
  g_autofree char *text = read_file (compiler, file);
  g_autoptr (GPtrArray) lines = news_aliases_parse (text, NULL);
  NewsNameTables *tables = compiler->tables;
  const char *country = "";

  require (lines != NULL, "invalid", file);
  for (guint i = 0; i < lines->len; i++)
    {
      char **names = lines->pdata[i];
      const guint32 *place;

      if (names[0][0] == '[')
        {
          country = names[0];
          continue;
        }
      if (yields
          && NEWS_TABLE_FIND (tables->organisation_names, news_name_hash_string (names[0])) != 0)
        continue;
      require (++compiler->n_organisations < G_N_ELEMENTS (tables->organisations), "too long",
               file);
      place =
          &tables
               ->namesakes[NEWS_TABLE_FIND (tables->place_names, news_name_hash_string (country))];
      tables->organisations[compiler->n_organisations] =
          (NewsOrganisation){ compiler->strings->len, *place, !yields };
      for (; *names != NULL; names++)
        add_organisation_name (compiler, *names, country, yields);
      add_string (compiler, "");
    }
}

static void
add_borders (Compiler *compiler)
{
  g_autofree char *text = read_file (compiler, "borders.txt");
  NewsNameTables *tables = compiler->tables;

  for (char *rest = text, *line; (line = next_line (&rest)) != NULL;)
    for (NewsBorderPoint point = { 0 }; line != NULL; point.continues = TRUE)
      {
        point.latitude += g_ascii_strtoll (strsep (&line, " "), NULL, 10);
        require (line != NULL && tables->n_border_points < G_N_ELEMENTS (tables->border_points),
                 "invalid or too long", "borders.txt");
        point.longitude += g_ascii_strtoll (strsep (&line, " "), NULL, 10);
        tables->border_points[tables->n_border_points++] = point;
      }
}

int
main (int argc, char **argv)
{
  require (argc == 3, "usage", "compile-names DATA_DIRECTORY OUTPUT");

  g_autofree NewsNameTables *tables = g_new0 (NewsNameTables, 1);
  g_autoptr (GString) strings = g_string_new_len ("\0\0", 3); /* the names of place 0 */
  g_autoptr (GArray) spellings = g_array_new (FALSE, FALSE, sizeof (Spelling));
  Compiler compiler = { argv[1], tables, strings, .spellings = spellings };

  add_words (&compiler, "words-en.txt");
  add_words (&compiler, "words-zh.txt");
  add_words (&compiler, "verbs-zh.txt");
  add_places (&compiler);
  add_borders (&compiler);
  add_people (&compiler, "people.txt", FALSE);
  add_people (&compiler, "people-dictionary.txt", TRUE);
  add_words (&compiler, "cues-en.txt");
  add_words (&compiler, "cues-zh.txt");
  add_organisations (&compiler, "organisations.txt", FALSE);
  add_organisations (&compiler, "organisations-quoted.txt", TRUE);

  g_string_prepend_len (strings, (const char *) tables, G_STRUCT_OFFSET (NewsNameTables, strings));
  require (g_file_set_contents (argv[2], strings->str, (gssize) strings->len, NULL), "cannot write",
           argv[2]);
  return EXIT_SUCCESS;
}
