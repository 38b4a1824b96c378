/* What every command is given, and the table of them. */
#pragma once

#include "base/json.h"
#include "db/store.h"

typedef struct
{
  const char *store_dir; /* absolute */
  char **command_line;   /* as it was given */
  const char *name;
  char **args; /* after news_call_parse(), the operands alone */
  guint n_args;
  NewsStore *store;
  gboolean as_json;       /* for NEWS_JSON_OPTION */
  gboolean partly_failed; /* exit 1, though the command went on */
} NewsCall;

#define NEWS_JSON_OPTION(flag)                                                                     \
  {                                                                                                \
    "json", 0, 0, G_OPTION_ARG_NONE, &(flag), "Print one object a line", NULL                      \
  }

/* Takes the options out of the arguments, answers --help with @usage ("PATH…") and @description,
 * and checks the number of operands; @max_args may be G_MAXUINT. @options may be NULL. */
gboolean news_call_parse (NewsCall *call, const GOptionEntry *options, const char *usage,
                          const char *description, guint min_args, guint max_args, GError **error);

/* The same for a command whose one option is --json. It also opens the store. */
gboolean news_call_parse_listing (NewsCall *call, const char *usage, const char *description,
                                  guint min_args, guint max_args, GError **error);

/* Starts the command afresh in the next program that has more linked in: newsfs-service, and then
 * newsfs-server. Returns only on failure. */
gboolean news_call_hand_on (NewsCall *call, GError **error);

/* For a command that takes a query, before news_call_parse(). GOption would refuse "-word" as an
 * unknown option; with a space before it, it is an operand. @words holds the new arguments. */
void news_call_shield_negations (NewsCall *call, GStringChunk *words);

/* Opens the store on first use. Borrowed. */
NewsStore *news_call_store (NewsCall *call, GError **error);

/* Reports one failed input on stderr; the command goes on, and exits 1. */
void news_call_complain (NewsCall *call, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* The same for what is no failure. */
#define news_warn(...) news_call_complain (&(NewsCall){ 0 }, __VA_ARGS__)

void news_print_json (const json_t *value);

/* Prints the elements of @list, which it takes and which is NULL after an error: as JSON if the
 * call asks for that, or else with @print. */
gboolean news_print_each (const NewsCall *call, json_t *list,
                          void (*print) (const json_t *element));

/* Prints a whole document, as news_print() would. */
void news_print_bytes (GBytes *text);

/* Prints text from the news with control characters made harmless for a terminal. */
void news_print (const char *format, ...) G_GNUC_PRINTF (1, 2);

/* NEWS_ERROR_USAGE exits 2, any other error 1. */
typedef gboolean (*NewsCommandFunc) (NewsCall *call, GError **error);

typedef struct
{
  const char *name;
  NewsCommandFunc run;
} NewsAction;

/* Runs the action (`trash list`) that the first operand names and takes it off the arguments.
 * @actions ends at a NULL name. */
gboolean news_call_action (NewsCall *call, const NewsAction *actions, const char *usage,
                           const char *description, GError **error);

/* clang-format off */
#define NEWS_COMMANDS(X) \
  X (mount, "Show the store as a tree of files") \
  X (unmount, "Take the tree away") \
  X (add, "File news from files and folders") \
  X (wait, "Wait until all that was dropped is dealt with") \
  X (accept, "File what the inbox holds as incomplete") \
  X (transcribe, "Transcribe the recordings and clips that are pending") \
  X (drops, "List what was lately added, drop by drop") \
  X (inspect, "Show what would be read from files, storing nothing") \
  X (search, "Find items") \
  X (show, "Show one item") \
  X (edit, "Correct an item, or all that match a query") \
  X (rm, "Move items to the trash") \
  X (restore, "Bring items back from the trash") \
  X (undo, "Take back an edit or removal that went by a query") \
  X (names, "Merge, rename or drop people, organisations, places and sources") \
  X (trash, "List or empty the trash") \
  X (quarantine, "Review what the sensitive-word filter holds") \
  X (event, "Merge, split or rename events") \
  X (story, "Read, merge, split or rename running stories") \
  X (unmerge, "Make an item's copies items again") \
  X (split, "Cut an item that holds several stories at its headings") \
  X (headlines, "List the leading stories of the latest days") \
  X (pictures, "List the pictures most searched for and opened") \
  X (suggest, "List items that suit your habits") \
  X (favourite, "Keep bookmarks and saved keywords") \
  X (habits, "See or clear what your reading has taught") \
  X (subscribe, "Follow a query") \
  X (feed, "Poll feeds for news") \
  X (serve, "Serve the web reader and the HTTP API") \
  X (user, "Manage accounts") \
  X (import, "Load tables from other systems") \
  X (report, "Count and analyse") \
  X (export, "Write a package of files, a BagIt bag or Hive tables") \
  X (status, "Show counts, the queue and problems") \
  X (config, "Get or change settings") \
  X (check, "Verify the store") \
  X (reindex, "Derive everything again") \
  X (upgrade, "Bring an older store to the present format") \
  X (backup, "Copy the store while it runs") \
  X (index, "Print the sorted table of feature strings") \
  X (blobs, "Move originals and renditions between disk and S3") \
  X (replicate, "Keep a replica of the catalogue on S3, or follow it") \
  X (standby, "Make a read-only store from a replica") \
  X (promote, "Make a standby the primary") \
  X (worker, "Convert files for a cluster")

/* Weak: `newsfs` links only the quick commands, and hands the rest on. */
#define NEWS_DECLARE_COMMAND(name, summary) \
  gboolean news_command_##name (NewsCall *call, GError **error) __attribute__ ((weak));
NEWS_COMMANDS (NEWS_DECLARE_COMMAND)
/* clang-format on */
