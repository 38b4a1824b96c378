/* The word index against a plain table of which item has which word. */
#include "index/words/index.h"
#include "query/bits.h"
#include "query/lookup.h"

#include <ftw.h>
#include <stdio.h>

#define N_WORDS 4000

typedef struct
{
  char *dir;
  NewsStore *store;
  NewsSet *expected[N_WORDS];
} Fixture;

static void
set_up (Fixture *fixture, gconstpointer unused G_GNUC_UNUSED)
{
  fixture->dir = g_dir_make_tmp ("newsfs-index-XXXXXX", NULL);
  fixture->store = news_store_open (fixture->dir, NULL);
  g_assert_nonnull (fixture->store);
  for (guint i = 0; i < N_WORDS; i++)
    fixture->expected[i] = roaring_bitmap_create ();
}

static int
remove_path (const char *path, const struct stat *status G_GNUC_UNUSED, int kind G_GNUC_UNUSED,
             struct FTW *place G_GNUC_UNUSED)
{
  return remove (path);
}

static void
tear_down (Fixture *fixture, gconstpointer unused G_GNUC_UNUSED)
{
  news_store_close (fixture->store);
  nftw (fixture->dir, remove_path, 8, FTW_DEPTH | FTW_PHYS);
  g_free (fixture->dir);
  for (guint i = 0; i < N_WORDS; i++)
    roaring_bitmap_free (fixture->expected[i]);
}

/* The same @seed gives the same words, a few of them common. @note records each for @item. */
static GBytes *
make_terms (Fixture *fixture, guint32 seed, guint32 item, void (*note) (NewsSet *, guint32))
{
  g_autoptr (NewsRecord) record = news_record_new (NEWS_TYPE_TEXT);
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  GString *body = g_string_new (NULL);

  for (int i = 0; i < 200; i++)
    {
      int word = g_rand_int_range (random, 0, g_rand_int_range (random, 1, N_WORDS));

      g_string_append_printf (body, "w%d ", word);
      if (note != NULL)
        note (fixture->expected[word], item);
    }
  record->body = g_string_free (body, FALSE);
  return news_terms_of_record (record);
}

static void
add (Fixture *fixture, guint32 item, guint32 seed)
{
  g_autoptr (GBytes) terms = make_terms (fixture, seed, item, roaring_bitmap_add);

  g_assert_true (news_index_add (fixture->store, item, terms, NULL));
}

static void
take_away (Fixture *fixture, guint32 item, guint32 seed)
{
  g_autoptr (GBytes) terms = make_terms (fixture, seed, item, roaring_bitmap_remove);

  g_assert_true (news_index_remove (fixture->store, item, terms, NULL));
}

static void
check_words (Fixture *fixture, guint step)
{
  g_auto (NewsLookupSource) source = news_lookup_source (fixture->store, NULL);

  for (guint word = g_test_rand_int_range (0, step); word < N_WORDS; word += step)
    {
      g_autofree char *text = g_strdup_printf ("w%u", word);
      g_autoptr (NewsPattern) pattern = news_pattern_new (text, NEWS_PATTERN_AS_WRITTEN);
      g_autoptr (NewsLookup) lookup = news_lookup_new (&source, pattern, NEWS_TEXT_BODY);
      g_autoptr (NewsSet) found = news_lookup_candidates (lookup, NULL);

      g_assert_true (roaring_bitmap_equals (found, fixture->expected[word]));
    }
  g_assert_true (news_db_ok (fixture->store, NULL));
}

/* Large batches start merges that the small ones after them must carry on. */
static void
test_model (Fixture *fixture, gconstpointer unused G_GNUC_UNUSED)
{
  NewsStore *store = fixture->store;
  guint32 last = 0;
  guint unfinished_merges = 0;

  for (guint round = 0; round < 120; round++)
    {
      g_assert_true (news_store_begin (store, NULL));
      for (guint i = round < 90 && round % 2 == 0 ? 150 : 1; i > 0; i--)
        {
          last++;
          add (fixture, last, last);
        }
      add (fixture, g_test_rand_int_range (1, last + 1), g_test_rand_int ());
      if (round % 3 == 0)
        {
          guint32 item = round % 9 == 0 ? last : (guint32) g_test_rand_int_range (1, last + 1);

          take_away (fixture, item, item);
          add (fixture, item, g_test_rand_int ());
        }
      g_assert_true (news_store_commit (store, NULL));
      unfinished_merges +=
          news_db_number (store, "SELECT count (merging_into) > 0 FROM index_segments");
      check_words (fixture, 200);
    }
  check_words (fixture, 1);
  g_assert_cmpuint (unfinished_merges, >, 0);
  g_assert_cmpint (news_db_number (store, "SELECT count (*) FROM index_segments"), <, 24);

  g_autoptr (NewsSet) indexed = news_index_verify (store, NULL);
  g_assert_cmpuint (roaring_bitmap_get_cardinality (indexed), ==, last);
}

static void
test_no_trace (Fixture *fixture, gconstpointer unused G_GNUC_UNUSED)
{
  for (guint32 item = 1; item <= 10; item++)
    {
      g_assert_true (news_store_begin (fixture->store, NULL));
      add (fixture, item, item);
      g_assert_true (news_store_commit (fixture->store, NULL));
    }
  g_assert_true (news_store_begin (fixture->store, NULL));
  for (guint32 item = 1; item <= 10; item++)
    take_away (fixture, item, item);
  g_assert_true (news_store_commit (fixture->store, NULL));
  g_assert_cmpint (news_db_number (fixture->store, "SELECT count (*) FROM index_blocks"), ==, 0);
}

static void
test_rollback (Fixture *fixture, gconstpointer unused G_GNUC_UNUSED)
{
  g_autoptr (GBytes) terms = make_terms (fixture, 1, 1, NULL);

  g_assert_true (news_store_begin (fixture->store, NULL));
  g_assert_true (news_index_add (fixture->store, 1, terms, NULL));
  news_store_rollback (fixture->store);
  g_assert_true (news_store_begin (fixture->store, NULL));
  add (fixture, 2, 2);
  g_assert_true (news_store_commit (fixture->store, NULL));
  check_words (fixture, 1);
}

static void
test_verify (Fixture *fixture, gconstpointer unused G_GNUC_UNUSED)
{
  NewsStore *store = fixture->store;
  g_autoptr (GBytes) own = make_terms (fixture, 1, 1, NULL);
  g_autoptr (GError) missing = NULL;
  g_autoptr (GError) damage = NULL;

  g_assert_true (news_store_begin (store, NULL));
  add (fixture, 1, 1);
  add (fixture, 2, 2);
  g_assert_true (news_store_commit (store, NULL));
  g_assert_true (news_index_verify_item (store, 1, own, NULL));
  g_assert_false (news_index_verify_item (store, 2, own, &missing));
  g_assert_error (missing, NEWS_ERROR, NEWS_ERROR_NOT_FOUND);

  g_assert_true (news_store_begin (store, NULL));
  news_db_run (store, "UPDATE index_blocks SET data = substr (data, 2)");
  g_assert_true (news_store_commit (store, NULL));
  g_assert_null (news_index_verify (store, &damage));
  g_assert_error (damage, NEWS_ERROR, NEWS_ERROR_STORAGE);

  g_assert_true (news_store_begin (store, NULL));
  g_assert_true (news_store_finish (store, news_index_clear (store, NULL), NULL));
  g_autoptr (NewsSet) indexed = news_index_verify (store, NULL);
  g_assert_true (roaring_bitmap_is_empty (indexed));
}

/* From a bitmap to the widest gaps, and of lengths around a whole number of groups. */
static void
test_lists (void)
{
  for (guint32 widest = 1; widest < 1 << 20; widest += 1 + widest / 2)
    {
      NewsPosting postings[3 * NEWS_GROUP_POSTINGS + 1];
      gsize count = G_N_ELEMENTS (postings) - widest % 3;
      g_autoptr (GString) bytes = g_string_new (NULL);
      g_auto (NewsPostingBuffer) read = news_posting_buffer ();
      guint32 item = 6;

      for (gsize i = 0; i < count; i++)
        {
          item += g_test_rand_int_range (1, widest + 1);
          postings[i] = item << NEWS_IMPACT_BITS | g_test_rand_int_range (0, NEWS_N_IMPACTS);
        }
      news_list_write (bytes, (NewsPostings){ postings, count, (const guint8 *) "" }, 7);

      NewsList list = news_list ((const guint8 *) bytes->str, bytes->len, 0, 7, item);
      news_posting_buffer_merge (&read, list, NULL);
      g_assert_cmpmem (read.postings, read.count * sizeof *postings, postings,
                       count * sizeof *postings);
      g_assert_cmpuint (news_list_count (list), ==, count);
      g_assert_true (news_list_seek (&list, news_posting_item (postings[NEWS_GROUP_POSTINGS])));
      g_assert_cmpuint (list.before, ==, news_posting_item (postings[NEWS_GROUP_POSTINGS - 1]));
    }
}

/* One full container, one empty and one sparse. */
static void
test_bits (void)
{
  g_autoptr (NewsSet) expected = roaring_bitmap_create ();
  NewsBits bits = news_bits_new (140000);

  for (guint32 item = 1; item <= 140000; item += item < 60000 ? 3 : 79999)
    {
      news_bits_add (bits, &item, 1);
      roaring_bitmap_add (expected, item);
    }
  g_autoptr (NewsSet) few = roaring_bitmap_from_range (0, 300000, 7);
  g_autoptr (NewsSet) among =
      news_bits_among ((NewsBits){ g_memdup2 (bits.bytes, bits.size), bits.size }, few);
  roaring_bitmap_and_inplace (few, expected);
  g_assert_true (roaring_bitmap_equals (among, few));

  g_autoptr (NewsSet) set = news_bits_to_set (bits);
  g_assert_true (roaring_bitmap_equals (set, expected));
  g_assert_cmpuint (roaring_bitmap_maximum (set), ==, 140000);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add ("/index/model", Fixture, NULL, set_up, test_model, tear_down);
  g_test_add ("/index/no-trace", Fixture, NULL, set_up, test_no_trace, tear_down);
  g_test_add ("/index/rollback", Fixture, NULL, set_up, test_rollback, tear_down);
  g_test_add ("/index/verify", Fixture, NULL, set_up, test_verify, tear_down);
  g_test_add_func ("/index/lists", test_lists);
  g_test_add_func ("/index/bits", test_bits);
  return g_test_run ();
}
