#include "base/helper.h"
#include "cli/command.h"
#include "cli/owner.h"
#include "db/notify.h"
#include "db/upgrade.h"

#include <locale.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

#define MALLOC_ARENAS 3

typedef struct
{
  const char *name;
  const char *program;
  const char *summary;
  const NewsCommand *command; /* NULL if this program lacks it */
} Command;

#define COMMAND_ROW(name, program, summary)                                                        \
  { #name, NEWS_PROGRAM_##program, summary, &news_command_##name },
static const Command commands[] = { NEWS_COMMANDS (COMMAND_ROW) };

static void
print_help (FILE *stream)
{
  fputs ("Usage: newsfs [--store DIR] COMMAND [ARGUMENT…]\n\n"
         "A news archive that is a filesystem.\n\nCommands:\n",
         stream);
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    fprintf (stream, "  %-11s %s\n", commands[i].name, commands[i].summary);
  fputs ("\nThe store is DIR, else $NEWSFS_STORE, else $XDG_DATA_HOME/newsfs, and is made on first "
         "use.\n"
         "`newsfs COMMAND --help` tells more.\n",
         stream);
}

/* Takes --store out of @args, wherever it stands before "--". */
static char *
take_store_dir (GPtrArray *args, GError **error)
{
  const char *dir = g_getenv ("NEWSFS_STORE");
  for (guint i = 0; i < args->len && !g_str_equal (args->pdata[i], "--");)
    {
      const char *arg = args->pdata[i];
      if (!g_str_equal (arg, "--store") && !g_str_has_prefix (arg, "--store="))
        {
          i++;
          continue;
        }
      g_ptr_array_remove_index (args, i);
      if (strchr (arg, '=') != NULL)
        dir = strchr (arg, '=') + 1;
      else
        dir = i < args->len ? g_ptr_array_remove_index (args, i) : "";
      if (*dir == '\0')
        {
          news_fail (error, NEWS_ERROR_USAGE, "--store needs a folder");
          return NULL;
        }
    }
  if (dir == NULL || *dir == '\0')
    return g_build_filename (g_get_user_data_dir (), "newsfs", NULL);
  return g_canonicalize_filename (dir, NULL);
}

/* A mount that root starts for a user still has root's rights. To kill the command is to stop the
 * upgrade. */
static void
set_up_upgrader (gpointer data G_GNUC_UNUSED)
{
  if (setuid (getuid ()) != 0 || prctl (PR_SET_PDEATHSIG, SIGKILL) != 0)
    _exit (1);
}

/* In a process of its own, since `newsfs` lacks the code, and a mount must start with no threads.
 */
static gboolean
upgrade_store (const char *dir, GError **error)
{
  g_autofree char *program = news_helper_path (NEWS_PROGRAM_SERVER);
  const char *argv[] = { program, "--store", dir, "upgrade", NULL };
  int status;
  return (g_spawn_sync (NULL, (char **) argv, NULL, G_SPAWN_DEFAULT, set_up_upgrader, NULL, NULL,
                        NULL, &status, NULL)
          && status == 0)
         || news_fail (error, NEWS_ERROR_STORAGE,
                       "The store %s cannot be used until `newsfs upgrade` has finished", dir);
}

static gboolean
run_command (NewsCall *call, const NewsCommand *command, GError **error)
{
  /* The first may be given another store, and the second uses none. */
  gboolean uses_store = command != &news_command_mount && command != &news_command_unmount;
  return (!uses_store || news_owner_become (call->store_dir, FALSE, error))
         && news_call_run (call, command, error);
}

static gboolean
run (NewsCall *call, GPtrArray *args, GError **error)
{
  if (args->len > 1 && g_str_equal (args->pdata[0], "help"))
    {
      args->pdata[0] = args->pdata[1];
      args->pdata[1] = "--help";
    }
  call->name = args->pdata[0];
  call->n_args = args->len - 1;
  g_ptr_array_add (args, NULL);
  call->args = (char **) args->pdata + 1;

  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    if (g_str_equal (commands[i].name, call->name))
      return commands[i].command != NULL ? run_command (call, commands[i].command, error)
                                         : news_call_hand_on (call, commands[i].program, error);

  if (g_str_equal (call->name, "--version"))
    puts ("newsfs " NEWS_VERSION);
  else if (g_strv_contains ((const char *[]){ "--help", "-h", "help", NULL }, call->name))
    print_help (stdout);
  else
    return news_fail (error, NEWS_ERROR_USAGE, "There is no command \"%s\"; see `newsfs --help`",
                      call->name);
  return TRUE;
}

int
main (int argc, char **argv)
{
  /* Arguments and output are UTF-8 whatever the locale, so that cron and a terminal agree. */
  setlocale (LC_CTYPE, "C.UTF-8");
  /* With glibc's eight arenas a core, a daemon's freed memory scatters and is never given back. */
  mallopt (M_ARENA_MAX, MALLOC_ARENAS);
  news_store_set_upgrader (upgrade_store);

  g_autoptr (GPtrArray) args = g_ptr_array_new ();
  for (int i = 1; i < argc; i++)
    g_ptr_array_add (args, argv[i]);

  g_autoptr (GError) error = NULL;
  g_autofree char *store_dir = take_store_dir (args, &error);
  if (store_dir != NULL && args->len == 0)
    {
      print_help (stderr);
      return 2;
    }

  NewsCall call = { .store_dir = store_dir, .command_line = argv };
  if (store_dir != NULL && run (&call, args, &error))
    news_print_flush (&error);
  g_clear_pointer (&call.store, news_store_close);
  if (news_store_process_has_written ())
    news_watch_sync (store_dir);

  if (error != NULL)
    news_call_complain (&call, "%s", error->message);
  if (call.partly_failed && news_owner_became () != NULL)
    news_warn ("This ran with the rights of %s, who owns the store", news_owner_became ());
  return g_error_matches (error, NEWS_ERROR, NEWS_ERROR_USAGE) ? 2 : call.partly_failed;
}
