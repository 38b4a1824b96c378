/* scripts/data/make-thesaurus.py writes the table. Numbers are little-endian.
 *
 *   table := slot[SLOTS] word…
 *   slot  := the offset of a word, or 0, in 4 bytes. By FNV-1a of each spelling, probed linearly
 *   word  := rarity in tenths (1 byte), number of links (1 byte), link…, spelling…, 0
 *   link  := weight in 255ths (1 byte), the offset of a word (3 bytes) */
#include "base/thesaurus.h"

#include "base/byte-order.h"
#include "base/embedded.h"
#include "base/hash.h"
#include "base/tokens.h"

#define SLOTS (1 << 18)
#define LONGEST_WORD 6   /* in Chinese characters */
#define UNKNOWN_RARITY 8 /* of a character that is in no word */
#define EMPTY_RARITY 3

NEWS_EMBEDDED (thesaurus_bin);

struct NewsThesaurusWord
{
  guint8 rarity;
  guint8 n_links;
  guint8 links[][4];
};

static const NewsThesaurusWord *
word_at (gsize offset)
{
  return (const NewsThesaurusWord *) (news_embedded_thesaurus_bin + offset);
}

const char *
news_thesaurus_forms (const NewsThesaurusWord *word)
{
  return (const char *) word->links + word->n_links * sizeof *word->links;
}

const NewsThesaurusWord *
news_thesaurus_find (const char *folded)
{
  const guint8 *slots = (const guint8 *) news_embedded_thesaurus_bin;
  guint32 hash = news_hash_fnv (folded, strlen (folded));

  for (gsize slot = hash % SLOTS, offset; (offset = news_little_endian (slots + 4 * slot, 4)) != 0;
       slot = (slot + 1) % SLOTS)
    for (const char *form = news_thesaurus_forms (word_at (offset)); *form != '\0';
         form += strlen (form) + 1)
      if (g_str_equal (form, folded))
        return word_at (offset);
  return NULL;
}

double
news_thesaurus_rarity (const NewsThesaurusWord *word)
{
  return word->rarity / 10.0;
}

const NewsThesaurusWord *
news_thesaurus_related (const NewsThesaurusWord *word, guint number, double *weight)
{
  if (number >= word->n_links)
    return NULL;
  *weight = word->links[number][0] / 255.0;
  return word_at (news_little_endian (word->links[number] + 1, 3));
}

/* The best way to cut the text that begins at a token. */
typedef struct
{
  char *token; /* folded */
  gboolean joined;
  guint length; /* of its first word, in tokens */
  const NewsThesaurusWord *word;
  double rarity; /* of all its words together */
} Cut;

/* The likeliest cut is that whose words have the least rarity in sum. */
static void
choose_cut (Cut *cut, GString *spelling)
{
  g_string_truncate (spelling, 0);
  for (guint length = 1; length == 1 || (length <= LONGEST_WORD && cut[length - 1].joined);
       length++)
    {
      const NewsThesaurusWord *word =
          news_thesaurus_find (g_string_append (spelling, cut[length - 1].token)->str);
      double rarity = word == NULL        ? UNKNOWN_RARITY
                      : word->rarity == 0 ? EMPTY_RARITY
                                          : news_thesaurus_rarity (word);

      rarity += cut[length].rarity;
      if (length == 1 || (word != NULL && rarity <= cut->rarity))
        *cut = (Cut){ cut->token, cut->joined, length, word, rarity };
    }
}

static void
clear_text_word (gpointer word)
{
  g_free (((NewsTextWord *) word)->folded);
}

GArray *
news_thesaurus_read (const char *text, guint max_tokens)
{
  g_autoptr (GArray) cuts = g_array_new (TRUE, FALSE, sizeof (Cut)); /* ends in an empty one */
  g_autoptr (GString) spelling = g_string_new (NULL);
  GArray *words = g_array_new (FALSE, FALSE, sizeof (NewsTextWord));
  NewsScanner scanner = news_scanner (text);

  for (NewsToken token; cuts->len < max_tokens && news_scanner_next (&scanner, &token);)
    g_array_append_vals (cuts, &(Cut){ news_token_fold (text, &token), token.joined }, 1);
  for (guint i = cuts->len; i-- > 0;)
    choose_cut (&g_array_index (cuts, Cut, i), spelling);

  g_array_set_clear_func (words, clear_text_word);
  for (Cut *cut = (Cut *) cuts->data; cut->token != NULL; cut += cut->length)
    {
      g_string_truncate (spelling, 0);
      for (guint i = 0; i < cut->length; i++)
        {
          g_string_append (spelling, cut[i].token);
          g_free (cut[i].token);
        }
      g_array_append_vals (words,
                           &(NewsTextWord){ g_strdup (spelling->str), cut->word, cut->joined }, 1);
    }
  return words;
}
