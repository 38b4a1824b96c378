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
static guint8 filter[G_N_ELEMENTS (news_vocabulary_filter)];
static guint used;

static NewsWord *
claim (guint32 hash)
{
  NewsWord *word = &table[news_vocabulary_slot (table, hash)];
  if (word->hash == 0 && ++used > NEWS_VOCABULARY_SLOTS * 3 / 4)
    g_error ("Too many words: raise NEWS_VOCABULARY_SLOTS");
  word->hash = hash;
  hash >>= 32 - NEWS_VOCABULARY_FILTER_BITS;
  filter[hash / 8] |= 1 << hash % 8;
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
    if (g_str_equal (parts[0], news_category_keys[i]) && number >= 1 && number <= 15)
      return (NewsWord){ .cues = { { i, number } } };
  g_error ("Unknown heading %s", line);
}

/* The spellings of one stem share an entry, which keeps the strongest cues that any of them has. */
static void
add_cue (NewsWord *word, NewsCategoryCue cue)
{
  for (NewsCategoryCue *own = word->cues; own < word->cues + NEWS_WORD_CUES; own++)
    {
      NewsCategoryCue weaker = own->strength < cue.strength ? *own : cue;
      gboolean is_same = own->category == cue.category;

      *own = own->strength < cue.strength ? cue : *own;
      if (is_same)
        return;
      cue = weaker;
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
  add_cue (word, heading->cues[0]);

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

static void
read_list (const char *path)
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
        add_word (word, &heading);
}

int
main (int argc, char **argv)
{
  for (int i = 2; i < argc; i++)
    read_list (argv[i]);

  g_autoptr (GString) out = g_string_new ("#include \"ingest/analyse/vocabulary.h\"\n"
                                          "const NewsWord news_vocabulary[] = {\n");
  for (const NewsWord *word = table; word < table + NEWS_VOCABULARY_SLOTS; word++)
    g_string_append_printf (out, "{%uu,%u,%u,{{%u,%u},{%u,%u}},%d,%d},\n", word->hash, word->rarity,
                            word->flags, word->cues[0].category, word->cues[0].strength,
                            word->cues[1].category, word->cues[1].strength, word->good, word->bad);
  g_string_append (out, "};\nconst guint8 news_vocabulary_filter[] = {\n");
  for (gsize i = 0; i < sizeof filter; i++)
    g_string_append_printf (out, "%u,\n", filter[i]);
  g_string_append (out, "};\n");
  return g_file_set_contents (argv[1], out->str, out->len, NULL) ? EXIT_SUCCESS : EXIT_FAILURE;
}
