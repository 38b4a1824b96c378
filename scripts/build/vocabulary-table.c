/* Compiles word lists into the table of ingest/analyse/vocabulary.h:
 * vocabulary-table OUTPUT LIST...
 *
 * In a list, a line "[rarity 42]", "[sports 3]", "[leaning 2 -1]" or "[empty]" says what holds for
 * the words after it. Words are separated by spaces, "_" joins those of a phrase, and "#" begins a
 * comment line. */
#include "ingest/analyse/stems.h"
#include "ingest/analyse/vocabulary.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define PHRASE_MAX 8

static NewsWord table[NEWS_VOCABULARY_SLOTS];
static double frequencies[NEWS_VOCABULARY_SLOTS];
static int n_leanings[NEWS_VOCABULARY_SLOTS];
static guint used;

static NewsWord *
claim (guint32 hash)
{
  NewsWord *word = &table[news_vocabulary_slot (table, hash)];
  if (word->hash == 0 && ++used > NEWS_VOCABULARY_SLOTS * 3 / 4)
    g_error ("Too many words: raise NEWS_VOCABULARY_SLOTS");
  word->hash = hash;
  return word;
}

static NewsWord
parse_heading (const char *line)
{
  static const char *const flags[] = { "continues", "empty",   "figure", "good",
                                       "bad",       "negates", "toll",   "corrects" };
  g_auto (GStrv) parts = g_strsplit_set (line + 1, " ]", 3);
  guint number = parts[1] != NULL ? g_ascii_strtoull (parts[1], NULL, 10) : 0;

  if (g_str_equal (parts[0], "rarity"))
    return (NewsWord){ .rarity = number };
  if (g_str_equal (parts[0], "leaning"))
    return (NewsWord){ .good = g_ascii_strtoll (parts[1], NULL, 10),
                       .bad = g_ascii_strtoll (parts[2], NULL, 10) };
  for (guint i = 0; i < G_N_ELEMENTS (flags); i++)
    if (g_str_equal (parts[0], flags[i]))
      return (NewsWord){ .flags = 1 << i };
  for (guint i = 0; i < NEWS_N_CATEGORIES; i++)
    if (g_str_equal (parts[0], news_category_keys[i]) && number >= 1 && number <= 3)
      return (NewsWord){ .categories = 1 << i, .strength = number };
  g_error ("Unknown heading %s", line);
}

/* A word that suggests several categories keeps those that it suggests most strongly. */
static void
add_cues (NewsWord *word, const NewsWord *cues)
{
  if (cues->strength > word->strength)
    word->categories = 0;
  if (cues->strength >= word->strength)
    {
      word->categories |= cues->categories;
      word->strength = cues->strength;
    }
}

static void
add_word (const char *text, const NewsWord *heading)
{
  NewsStem tokens[PHRASE_MAX];
  guint count = news_stems_scan (text, tokens, PHRASE_MAX);
  if (count == 0)
    return;

  NewsWord *word = claim (tokens[0].hash);
  for (guint i = 1; i < count; i++)
    {
      word->flags |= NEWS_WORD_CONTINUES;
      word = claim (news_hash_join (word->hash, tokens[i].hash));
    }
  word->flags |= heading->flags;
  add_cues (word, heading);

  /* The forms of one stem share their mean leaning, and their frequencies add up. */
  if (heading->good != 0 || heading->bad != 0)
    {
      double share = 1.0 / ++n_leanings[word - table];
      word->good += lround (share * (heading->good - word->good));
      word->bad += lround (share * (heading->bad - word->bad));
    }
  double *frequency = &frequencies[word - table];
  *frequency += heading->rarity != 0 ? pow (10, heading->rarity / -10.0) : 0;
  word->rarity = *frequency > 0 ? lround (-10 * log10 (*frequency)) : NEWS_RARITY_UNKNOWN - 10;
}

/* Chinese is read by longest match, so 足球队 must say what 足球 says. */
static void
inherit_cues (const char *text, const NewsWord *heading G_GNUC_UNUSED)
{
  NewsStem tokens[PHRASE_MAX];
  guint count = news_stems_scan (text, tokens, PHRASE_MAX);
  if (count < 3 || tokens[0].kind != NEWS_STEM_HAN)
    return;

  NewsWord parts = { 0 }, *whole = NULL;
  for (guint start = 0; start + 1 < count; start++)
    for (guint32 hash = tokens[start].hash, end = start + 1; end < count; end++)
      {
        hash = news_hash_join (hash, tokens[end].hash);
        NewsWord *part = &table[news_vocabulary_slot (table, hash)];
        if (start == 0 && end == count - 1)
          whole = part;
        else
          add_cues (&parts, part);
      }
  if (whole->strength == 0)
    add_cues (whole, &parts);
}

static void
read_list (const char *path, void (*visit) (const char *text, const NewsWord *heading))
{
  g_autofree char *text = NULL;
  g_autoptr (GError) error = NULL;
  if (!g_file_get_contents (path, &text, NULL, &error))
    g_error ("%s", error->message);

  NewsWord heading = { 0 };
  char *lines, *words;
  for (char *line = strtok_r (text, "\n", &lines); line; line = strtok_r (NULL, "\n", &lines))
    if (*line == '[')
      heading = parse_heading (line);
    else if (*line != '#')
      for (char *word = strtok_r (line, " ", &words); word; word = strtok_r (NULL, " ", &words))
        visit (word, &heading);
}

int
main (int argc, char **argv)
{
  for (int i = 2; i < argc; i++)
    read_list (argv[i], add_word);
  for (int i = 2; i < argc; i++)
    read_list (argv[i], inherit_cues);

  g_autoptr (GString) out = g_string_new ("#include \"ingest/analyse/vocabulary.h\"\n"
                                          "const NewsWord news_vocabulary[] = {\n");
  for (const NewsWord *word = table; word < table + NEWS_VOCABULARY_SLOTS; word++)
    g_string_append_printf (out, "{%uu,%u,%u,%u,%u,%d,%d},\n", word->hash, word->rarity,
                            word->flags, word->categories, word->strength, word->good, word->bad);
  g_string_append (out, "};\n");
  return g_file_set_contents (argv[1], out->str, out->len, NULL) ? EXIT_SUCCESS : EXIT_FAILURE;
}
