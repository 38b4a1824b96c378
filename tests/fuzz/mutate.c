/* Runs a fuzz target without libFuzzer: on each file of a folder, and on a fixed series of damaged
 * copies of it. A failure repeats on every run. */
#include <glib.h>

#include "tests/fuzz/fuzz.h"

enum
{
  COPIES = 300,
  MAX_RUN = 40,
};

static guint
pick (GRand *random, gsize limit)
{
  return g_rand_int_range (random, 0, (gint32) limit);
}

static void
damage (GString *copy, const GString *seed, GRand *random)
{
  static const char marks[] = "<>&\"'{}[]\\/:=#\n\r\0\1\2\3\xE4\xFF";
  gsize at = pick (random, copy->len), from = pick (random, seed->len);
  gsize run = 1 + pick (random, MAX_RUN);
  switch (pick (random, 8))
    {
    case 0:
      g_string_truncate (copy, at);
      break;
    case 1:
    case 2:
      g_string_erase (copy, (gssize) at, (gssize) MIN (run, copy->len - at));
      break;
    case 3:
    case 4:
      g_string_insert_len (copy, (gssize) at, seed->str + from,
                           (gssize) MIN (run, seed->len - from));
      break;
    case 5:
      copy->str[at] = (char) pick (random, 256);
      break;
    default:
      copy->str[at] = marks[pick (random, sizeof marks - 1)];
    }
}

static void
run (const GString *input)
{
  /* An allocation of the exact size lets the sanitizer see a read past the end. */
  g_autofree guint8 *data = g_memdup2 (input->str, input->len);
  LLVMFuzzerTestOneInput (data, input->len);
}

static void
test_seed (gconstpointer path)
{
  g_autofree char *data = NULL;
  gsize size;
  g_assert_true (g_file_get_contents (path, &data, &size, NULL));
  g_autoptr (GString) seed = g_string_new_len (data, (gssize) size);
  g_autoptr (GRand) random = g_rand_new_with_seed (size);
  run (seed);
  for (int i = 0; i < COPIES; i++)
    {
      g_autoptr (GString) copy = g_string_new_len (seed->str, (gssize) seed->len);
      for (int faults = 1 + i % 4; faults > 0 && copy->len > 0; faults--)
        damage (copy, seed, random);
      run (copy);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  /* Libraries warn of damaged input; only a critical message is a fault. */
  g_log_set_always_fatal (G_LOG_LEVEL_CRITICAL);
  g_assert_cmpint (argc, ==, 2);
  g_autoptr (GDir) seeds = g_dir_open (argv[1], 0, NULL);
  g_assert_nonnull (seeds);
  for (const char *name; (name = g_dir_read_name (seeds)) != NULL;)
    {
      g_autofree char *test = g_strconcat ("/seed/", name, NULL);
      g_test_add_data_func_full (test, g_build_filename (argv[1], name, NULL), test_seed, g_free);
    }
  return g_test_run ();
}
