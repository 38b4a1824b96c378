#include "cli/command.h"

#include "base/helper.h"
#include "catalogue/holds.h"

#include <stdio.h>
#include <unistd.h>

gboolean
news_call_parse (NewsCall *call, const GOptionEntry *options, const char *usage,
                 const char *description, guint min_args, guint max_args, GError **error)
{
  g_autofree char *program = g_strconcat ("newsfs ", call->name, NULL);
  g_set_prgname (program);
  g_autoptr (GOptionContext) context = g_option_context_new (usage);
  g_option_context_set_summary (context, description);
  if (options != NULL)
    g_option_context_add_main_entries (context, options, NULL);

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

  if (call->n_args < min_args || call->n_args > max_args)
    return news_fail (error, NEWS_ERROR_USAGE, "Usage: %s %s", program, usage);
  return TRUE;
}

gboolean
news_call_parse_listing (NewsCall *call, const char *usage, const char *description, guint min_args,
                         guint max_args, GError **error)
{
  const GOptionEntry options[] = { NEWS_JSON_OPTION (call->as_json), { NULL } };
  return news_call_parse (call, options, usage, description, min_args, max_args, error)
         && news_call_store (call, error) != NULL;
}

gboolean
news_call_action (NewsCall *call, const NewsAction *actions, const char *usage,
                  const char *description, GError **error)
{
  for (const NewsAction *action = actions; call->n_args > 0 && action->name != NULL; action++)
    if (g_str_equal (action->name, call->args[0]))
      {
        g_autofree char *name = g_strjoin (" ", call->name, action->name, NULL);
        call->name = g_intern_string (name);
        call->args++;
        call->n_args--;
        return action->run (call, error);
      }
  /* No number of operands is right, so this gives the help or the usage. */
  return news_call_parse (call, NULL, usage, description, 1, 0, error);
}

gboolean
news_call_hand_on (NewsCall *call, GError **error)
{
  if (news_command_serve != NULL)
    return news_fail (error, NEWS_ERROR_FAILED, "This build lacks that command");
  g_autofree char *next =
      news_helper_path (news_command_mount == NULL ? "newsfs-service" : "newsfs-server");
  execv (next, call->command_line);
  return news_fail_errno (error, "Cannot run %s", next);
}

void
news_call_shield_negations (NewsCall *call, GStringChunk *words)
{
  for (guint i = 0; i < call->n_args; i++)
    if (call->args[i][0] == '-' && call->args[i][1] != '-' && !g_str_equal (call->args[i], "-h"))
      {
        g_autofree char *shielded = g_strconcat (" ", call->args[i], NULL);
        call->args[i] = g_string_chunk_insert (words, shielded);
      }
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

void
news_print_bytes (GBytes *text)
{
  news_print ("%.*s", (int) g_bytes_get_size (text), (const char *) g_bytes_get_data (text, NULL));
}

gboolean
news_print_each (const NewsCall *call, json_t *list, void (*print) (const json_t *element))
{
  g_autoptr (json_t) taken = list;
  for (gsize i = 0; i < json_array_size (taken); i++)
    (call->as_json ? news_print_json : print) (json_array_get (taken, i));
  return taken != NULL;
}
