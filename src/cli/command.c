#include "cli/command.h"

#include "base/helper.h"
#include "catalogue/holds.h"
#include "cli/progress.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

/* GOption would refuse "-word" as an unknown option; with a space before it, it is an operand. */
static void
shield_negations (NewsCall *call)
{
  for (char **arg = call->args; *arg != NULL; arg++)
    if ((*arg)[0] == '-' && (*arg)[1] != '-' && !g_str_equal (*arg, "-h"))
      {
        g_autofree char *shielded = g_strconcat (" ", *arg, NULL);
        *arg = (char *) g_intern_string (shielded);
      }
}

/* Takes the options out of the arguments, and answers --help. */
static gboolean
parse (NewsCall *call, const NewsCommand *command, GError **error)
{
  g_autofree char *program = g_strconcat ("newsfs ", call->name, NULL);
  g_set_prgname (program);
  g_autoptr (GOptionContext) context = g_option_context_new (command->usage);
  g_option_context_set_summary (context, command->description);
  const GOptionEntry json[] = {
    { "json", 0, 0, G_OPTION_ARG_NONE, &call->as_json, "Print one object a line", NULL },
    { NULL },
  };
  if (command->flags & NEWS_TAKES_JSON)
    g_option_context_add_main_entries (context, json, NULL);
  if (command->options != NULL)
    g_option_context_add_main_entries (context, command->options, NULL);
  if (command->flags & NEWS_TAKES_QUERY)
    shield_negations (call);

  /* GOption takes the first word for the program's name; main() leaves a slot before the rest. */
  int argc = call->n_args + 1;
  char **argv = call->args - 1;
  g_autoptr (GError) wrong = NULL;
  if (!g_option_context_parse (context, &argc, &argv, &wrong))
    return news_fail (error, NEWS_ERROR_USAGE, "%s; see `%s --help`", wrong->message, program);

  /* It keeps "--" when an operand after it starts with a dash. */
  call->n_args = 0;
  gboolean separated = FALSE;
  for (int i = 1; i < argc; i++)
    if (!separated && g_str_equal (argv[i], "--"))
      separated = TRUE;
    else
      call->args[call->n_args++] = argv[i];
  call->args[call->n_args] = NULL;
  return TRUE;
}

gboolean
news_call_fail_usage (const NewsCall *call, GError **error)
{
  return news_fail (error, NEWS_ERROR_USAGE, "Usage: newsfs %s %s", call->name,
                    call->command->usage);
}

gboolean
news_call_run (NewsCall *call, const NewsCommand *command, GError **error)
{
  for (const NewsCommand *action = command->actions; action != NULL && action->name != NULL;
       action++)
    if (g_strcmp0 (action->name, call->args[0]) == 0)
      {
        g_autofree char *name = g_strjoin (" ", call->name, action->name, NULL);
        call->name = g_intern_string (name);
        call->args++;
        call->n_args--;
        return news_call_run (call, action, error);
      }
  call->command = command;
  if (command->prepare != NULL)
    command->prepare (call);
  if (!parse (call, command, error))
    return FALSE;
  if (command->run == NULL || call->n_args < command->min_args || call->n_args > command->max_args)
    return news_call_fail_usage (call, error);
  return (command->check == NULL || command->check (call, error))
         && (command->flags & NEWS_LAZY_STORE || news_call_store (call, error) != NULL)
         && command->run (call, error);
}

gboolean
news_call_hand_on (NewsCall *call, const char *program, GError **error)
{
  g_autofree char *next = news_helper_path (program);
  execv (next, call->command_line);
  return news_fail_errno (error, "Cannot run %s", next);
}

NewsStore *
news_call_store (NewsCall *call, GError **error)
{
  if (call->store != NULL)
    return call->store;
  call->store = news_store_open (call->store_dir, error);
  /* A store that cannot be written keeps them hidden, and can still be read. */
  if (call->store != NULL)
    news_holds_end_due (call->store, NULL);
  return call->store;
}

static gint is_signalled; /* atomic */

static void
on_signal (int number G_GNUC_UNUSED)
{
  g_atomic_int_set (&is_signalled, TRUE);
}

gint *
news_catch_signals (gboolean is_once)
{
  struct sigaction action = { .sa_handler = on_signal,
                              .sa_flags = SA_RESTART | (is_once ? SA_RESETHAND : 0) };
  sigaction (SIGINT, &action, NULL);
  sigaction (SIGTERM, &action, NULL);
  return &is_signalled;
}

char *
news_read_line (void)
{
  g_autofree char *line = NULL;
  return getline (&line, &(size_t){ 0 }, stdin) > 0 ? g_strndup (line, strcspn (line, "\r\n"))
                                                    : NULL;
}

static void
print_harmless (FILE *stream, const char *format, va_list arguments)
{
  g_autofree char *raw = g_strdup_vprintf (format, arguments);
  g_autofree char *text = g_utf8_make_valid (raw, -1);
  const char *unwritten = text;
  for (const char *next = text; *next != '\0'; next = g_utf8_next_char (next))
    if (g_unichar_iscntrl (g_utf8_get_char (next)) && *next != '\n' && *next != '\t')
      {
        fwrite (unwritten, 1, next - unwritten, stream);
        fputc ('?', stream);
        unwritten = g_utf8_next_char (next);
      }
  fputs (unwritten, stream);
}

void
news_call_complain (NewsCall *call, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  news_progress_end ();
  fputs ("newsfs: ", stderr);
  print_harmless (stderr, format, arguments);
  fputc ('\n', stderr);
  va_end (arguments);
  call->partly_failed = TRUE;
}

void
news_print (const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  print_harmless (stdout, format, arguments);
  va_end (arguments);
}

void
news_print_json (const json_t *value)
{
  g_autofree char *line = news_json_line (value);
  puts (line);
}

gboolean
news_print_bytes (GBytes *text)
{
  g_autoptr (GBytes) taken = text;
  if (taken != NULL)
    news_print ("%.*s", (int) g_bytes_get_size (taken),
                (const char *) g_bytes_get_data (taken, NULL));
  return taken != NULL;
}

gboolean
news_print_flush (GError **error)
{
  return fflush (stdout) == 0 || news_fail_errno (error, "Cannot write the output");
}

gboolean
news_print_one (const NewsCall *call, json_t *value, NewsPrintFunc print)
{
  g_autoptr (json_t) taken = value;
  if (taken != NULL && call->as_json)
    news_print_json (taken);
  else if (taken != NULL)
    print (taken);
  return taken != NULL;
}

gboolean
news_print_each (const NewsCall *call, json_t *list, NewsPrintFunc print)
{
  g_autoptr (json_t) taken = list;
  for (gsize i = 0; i < json_array_size (taken); i++)
    news_print_one (call, json_incref (json_array_get (taken, i)), print);
  return taken != NULL;
}
