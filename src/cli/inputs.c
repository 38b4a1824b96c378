#include "cli/inputs.h"

#include "base/thread.h"
#include "cli/progress.h"
#include "db/replication.h"
#include "ingest/pipeline/file-names.h"
#include "ingest/pipeline/walk.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

/* What a file costs beside its bytes, for the progress bar. */
#define FILE_WEIGHT 1024
#define NOTES_SHOWN 5
#define TICK_TIME (200 * G_TIME_SPAN_MILLISECOND)

static gboolean accepts_incomplete, splits, keeps_whole;

const GOptionEntry news_input_options[] = {
  { "accept-incomplete", 0, 0, G_OPTION_ARG_NONE, &accepts_incomplete,
    "Take files that look cut short for whole", NULL },
  { "split", 0, 0, G_OPTION_ARG_NONE, &splits,
    "Take each heading of a text or document for a story of its own", NULL },
  { "no-split", 0, 0, G_OPTION_ARG_NONE, &keeps_whole, "Take each text or document for one story",
    NULL },
  { NULL },
};

static int stopped; /* atomic: by a signal, or because the store cannot take any more */
static volatile sig_atomic_t caught_signal;

typedef struct
{
  NewsInputs *inputs;
  NewsCall *call;
  NewsPipeline *pipeline;
  NewsDrop drop;

  /* The operand being walked. */
  const char *operand;
  char *folder; /* the real one that holds it */
  char *name;   /* in that folder */
  char *last_page;
  gboolean last_page_has_resources;

  GMutex lock; /* for the rest, the totals and stderr */
  guint64 weight_done, weight_total, n_records, n_noted;
  GError *fault;
} Run;

typedef struct
{
  Run *run;
  char *file; /* as the user would write it */
  gsize name_length;
  guint64 weight;
} Input;

static void
complain (Run *run, const char *file, const char *within, gint64 line, const char *reason)
{
  NEWS_LOCKED (run);
  g_autofree char *place = line > 0 ? g_strdup_printf (": line %" G_GINT64_FORMAT, line) : NULL;
  news_call_complain (run->call, "%s%s%s: %s", file, within, place ?: "", reason);
  run->inputs->totals.refused++;
}

/* The inbox would leave it alone too, so this is no failure. */
static void
note_left_out (Run *run, const char *file)
{
  NEWS_LOCKED (run);
  news_warn ("%s: Left out as hidden or temporary; name it to read it", file);
}

static void
on_record (gpointer data, NewsRecord *record, const NewsReceipt *receipt)
{
  Input *input = data;
  Run *run = input->run;
  NEWS_LOCKED (run);
  run->n_records++;
  if (receipt != NULL && receipt->outcome != NEWS_FILED_UNCHANGED && record->notes != NULL
      && record->notes->len > 0 && run->n_noted++ < NOTES_SHOWN)
    news_warn ("%s: Filed with a note: %s", input->file, (char *) record->notes->pdata[0]);
  if (run->inputs->record != NULL)
    run->inputs->record (input->file, record, run->inputs->data);
}

static void
on_refusal (gpointer data, const NewsRefusal *refusal)
{
  Input *input = data;
  const char *member = refusal->name + MIN (input->name_length, strlen (refusal->name));
  complain (input->run, input->file, *member == '/' ? member : "", refusal->line, refusal->reason);
}

static void
on_done (gpointer data, const NewsResult *result)
{
  g_autofree Input *input = data;
  g_autofree char *file = input->file;
  Run *run = input->run;
  gboolean stops_all = result->is_transient && result->error->code != NEWS_ERROR_STORAGE;
  if (result->error != NULL && !stops_all)
    {
      gboolean may_be_whole =
          g_error_matches (result->error, NEWS_ERROR, NEWS_ERROR_INCOMPLETE) && !accepts_incomplete;
      g_autofree char *reason =
          g_strconcat (result->error->message,
                       may_be_whole ? " (if it is whole, use --accept-incomplete)" : "", NULL);
      complain (run, file, "", 0, reason);
    }

  NEWS_LOCKED (run);
  if (stops_all && run->fault == NULL)
    {
      news_fail (&run->fault, NEWS_ERROR_FAILED, "Stopped at %s: %s", file, result->error->message);
      g_atomic_int_set (&stopped, TRUE);
    }
  for (int i = 0; i < NEWS_N_FILED; i++)
    run->inputs->totals.filed[i] += result->filed[i];
  run->inputs->totals.joined += result->joined;
  run->weight_done += input->weight;
}

static gboolean
belongs_to_saved_page (Run *run, const char *path)
{
  g_autofree char *page = news_file_as_page_resource (run->folder, path);
  if (page == NULL)
    return FALSE;
  if (g_strcmp0 (page, run->last_page) != 0)
    run->last_page_has_resources = news_page_on_disk_has_resources (run->folder, page);
  news_text_replace (&run->last_page, g_steal_pointer (&page));
  return run->last_page_has_resources;
}

/* A file that the user names is read whatever it is called. */
static gboolean
is_left_out (Run *run, const char *path)
{
  const char *below = path + strlen (run->name);
  return *below != '\0'
         && (news_name_is_litter (below) || strstr (below, "/.git/") != NULL
             || belongs_to_saved_page (run, path));
}

static NewsSplitting
splitting (void)
{
  if (keeps_whole)
    return NEWS_SPLITTING_NEVER;
  return splits ? NEWS_SPLITTING_ALWAYS : NEWS_SPLITTING_IF_SURE;
}

static void
submit_file (const char *path, const struct stat *status, const GError *error, gpointer data)
{
  static const NewsCallbacks callbacks = { on_record, on_refusal, on_done };
  Run *run = data;
  if (g_atomic_int_get (&stopped) || is_left_out (run, path))
    return;
  const char *below = path + strlen (run->name);
  g_autofree char *file = g_build_filename (run->operand, below, NULL);
  g_autoptr (GError) refusal = NULL;
  if (!news_store_allows_input (run->call->store_dir, file, &refusal))
    error = refusal;
  if (error != NULL || !S_ISREG (status->st_mode))
    {
      complain (run, file, "", 0, error != NULL ? error->message : "This is not an ordinary file");
      return;
    }
  if (*below != '\0' && news_name_is_temporary (below))
    {
      note_left_out (run, file);
      return;
    }

  g_autofree char *whole = g_build_filename (run->folder, path, NULL);
  Input *input = g_new (Input, 1);
  *input = (Input){ run, g_steal_pointer (&file), strlen (path), status->st_size + FILE_WEIGHT };
  news_pipeline_submit (run->pipeline,
                        &(NewsSubmission){ .path = whole,
                                           .size = status->st_size,
                                           .name = path,
                                           .folder = run->folder,
                                           .accept_incomplete = accepts_incomplete,
                                           .splitting = splitting (),
                                           .filing = { .restores = TRUE, .drop = run->drop },
                                           .callbacks = &callbacks,
                                           .data = input,
                                           .cancelled = &stopped });
}

static void
weigh_file (const char *path, const struct stat *status, const GError *error, gpointer data)
{
  Run *run = data;
  if (error == NULL && !is_left_out (run, path))
    run->weight_total += status->st_size + FILE_WEIGHT;
}

/* Finds the operand's real folder, so that files meet however their paths were spelled. */
static void
locate (Run *run, const char *operand)
{
  g_autofree char *real =
      g_file_test (operand, G_FILE_TEST_IS_DIR) ? realpath (operand, NULL) : NULL;
  g_autofree char *folder = g_path_get_dirname (real ?: operand);
  run->operand = operand;
  news_text_replace (&run->folder, realpath (folder, NULL) ?: g_strdup (folder));
  news_text_replace (&run->name, g_path_get_basename (real ?: operand));
  news_text_replace (&run->last_page, NULL);
}

static void
walk_operands (Run *run, NewsWalkFunc func)
{
  for (guint i = 0; i < run->call->n_args; i++)
    {
      locate (run, run->call->args[i]);
      NewsWalk walk = { run->folder, TRUE, run->call->store_dir, func, run };
      if (*run->operand != '\0')
        news_walk (&walk, run->name);
      else if (func == submit_file)
        complain (run, "\"\"", "", 0, "No such file or directory");
    }
}

static GTimeSpan
show_progress (gpointer data)
{
  Run *run = data;
  NEWS_LOCKED (run);
  /* Of one file, only the count of its items says anything. */
  gboolean has_steps = run->weight_done > 0 || run->call->n_args > 1;
  news_progress_update (run->weight_done, has_steps ? run->weight_total : 0, run->n_records,
                        "items");
  return TICK_TIME;
}

static void
on_signal (int number)
{
  caught_signal = number;
  g_atomic_int_set (&stopped, TRUE);
}

/* Nothing else would clear the temporary folder of `inspect … | head`. */
static void
put_off_signals (void)
{
  sigaction (SIGPIPE, &(struct sigaction){ .sa_handler = on_signal }, NULL);
  sigaction (SIGINT, &(struct sigaction){ .sa_handler = on_signal, .sa_flags = SA_RESETHAND },
             NULL);
}

gboolean
news_inputs_run (NewsInputs *inputs, NewsCall *call, GError **error)
{
  if (splits && keeps_whole)
    return news_fail (error, NEWS_ERROR_USAGE, "Give only one of --split and --no-split");
  gboolean describes = inputs->mode == NEWS_PIPELINE_DESCRIBE;
  gboolean has_store = !describes || news_store_has_file (call->store_dir, "catalogue.db");
  Run run = { .inputs = inputs, .call = call, .drop = { g_get_real_time (), "add" } };
  run.pipeline = news_pipeline_new (has_store ? call->store_dir : NULL, inputs->mode, error);
  if (run.pipeline == NULL)
    return FALSE;

  if (describes)
    put_off_signals ();
  NewsTicker *painter = NULL;
  if (news_progress_is_shown () && !(describes && isatty (STDOUT_FILENO)))
    {
      walk_operands (&run, weigh_file);
      painter = news_ticker_start ("progress", 0, show_progress, &run);
    }
  walk_operands (&run, submit_file);
  news_pipeline_finish (run.pipeline);
  news_pipeline_free (run.pipeline);

  g_clear_pointer (&painter, news_ticker_stop);
  news_progress_end ();
  if (run.n_noted > NOTES_SHOWN)
    news_warn ("Further items with notes: %" G_GUINT64_FORMAT "; `newsfs inspect` shows them all",
               run.n_noted - NOTES_SHOWN);
  if (caught_signal != 0 && signal (caught_signal, SIG_DFL) != SIG_ERR)
    raise (caught_signal);
  g_free (run.folder);
  g_free (run.name);
  g_free (run.last_page);
  if (run.fault != NULL)
    g_propagate_error (error, run.fault);
  return run.fault == NULL;
}
