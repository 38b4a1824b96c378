#include "cli/inputs.h"

static void
append_count (GString *line, guint64 count, const char *one, const char *many)
{
  if (count > 0)
    g_string_append_printf (line, "%s%" G_GUINT64_FORMAT " %s", line->len > 0 ? ", " : "", count,
                            count == 1 ? one : many);
}

static void
print_totals (const NewsResult *totals)
{
  static const char *const words[NEWS_N_FILED][2] = {
    [NEWS_FILED_NEW] = { "new item", "new items" },
    [NEWS_FILED_COPY] = { "copy", "copies" },
    [NEWS_FILED_REVISION] = { "revision", "revisions" },
    [NEWS_FILED_UNCHANGED] = { "already stored", "already stored" },
    [NEWS_FILED_RESTORED] = { "restored", "restored" },
    [NEWS_FILED_QUARANTINED] = { "quarantined", "quarantined" },
    [NEWS_FILED_WITHDRAWN] = { "withdrawn", "withdrawn" },
  };
  g_autoptr (GString) line = g_string_new (NULL);
  for (int i = 0; i < NEWS_N_FILED; i++)
    append_count (line, totals->filed[i], words[i][0], words[i][1]);
  append_count (line, totals->joined, "sidecar or subtitle file", "sidecar or subtitle files");
  append_count (line, totals->refused, "not read", "not read");
  news_print ("%s\n", line->len > 0 ? line->str : "Nothing was filed");
}

static gboolean
add (NewsCall *call, GError **error)
{
  NewsInputs inputs = { .mode = NEWS_PIPELINE_FILE };
  gboolean finished = news_inputs_run (&inputs, call, error);
  print_totals (&inputs.totals);
  return finished;
}

NEWS_COMMAND (add, add, "PATH…", 1, NEWS_ANY,
              "Files the news in files, folders and archives, as the inbox would, and "
              "leaves them as they are.\nWhat cannot be read is named on stderr; the "
              "rest is filed. Adding a file again changes nothing.",
              news_input_options, .flags = NEWS_LAZY_STORE);
