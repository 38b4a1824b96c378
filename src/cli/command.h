/* How a command is declared, what it is given, and the list of them all.
 *
 * A process runs one command, so options are parsed into static variables. */
#pragma once

#include "base/json.h"
#include "db/store.h"

typedef struct NewsCommand NewsCommand;

typedef struct
{
  const char *store_dir; /* absolute */
  char **command_line;   /* as it was given */
  const NewsCommand *command;
  const char *name; /* "trash list" */
  char **args;      /* the operands, and a NULL */
  guint n_args;
  NewsStore *store;
  gboolean as_json;
  gboolean partly_failed; /* exit 1, though the command went on */
} NewsCall;

#define NEWS_ANY G_MAXUINT

typedef enum
{
  NEWS_TAKES_JSON = 1 << 0,  /* the option --json */
  NEWS_TAKES_QUERY = 1 << 1, /* "-word" is an operand, which gets a space before it */
  NEWS_LAZY_STORE = 1 << 2,  /* it calls news_call_store() if it needs the store */
} NewsCommandFlags;

/* A command, or an action that the first operand of one names: `trash`, and its `list`. */
struct NewsCommand
{
  const char *name;
  /* Called once the options are parsed, the operands counted and the store opened.
   * NEWS_ERROR_USAGE exits 2, any other error 1. */
  gboolean (*run) (NewsCall *call, GError **error);
  const char *usage; /* "PATH…" */
  guint min_args;
  guint max_args;
  const char *description;
  const GOptionEntry *options; /* nullable */
  NewsCommandFlags flags;
  int variant;                      /* tells apart those that share `run` */
  void (*prepare) (NewsCall *call); /* nullable; called before the parsing */
  /* Nullable. Refuses options that do not go together, before a store is made or upgraded. */
  gboolean (*check) (const NewsCall *call, GError **error);
  const NewsCommand *actions; /* in place of `run`; up to a NULL name */
};

/* Defines one of NEWS_COMMANDS, from the members of its NewsCommand. */
#define NEWS_COMMAND(name, ...) const NewsCommand news_command_##name = { #name, __VA_ARGS__ }

gboolean news_call_run (NewsCall *call, const NewsCommand *command, GError **error);

/* Fails with the command's usage. */
gboolean news_call_fail_usage (const NewsCall *call, GError **error);

/* Each program has the commands of those before it, and more libraries to load. */
#define NEWS_PROGRAM_QUICK "newsfs"
#define NEWS_PROGRAM_SERVICE "newsfs-service"
#define NEWS_PROGRAM_SERVER "newsfs-server"

/* Starts the command afresh in @program. Returns only on failure. */
gboolean news_call_hand_on (NewsCall *call, const char *program, GError **error);

/* Opens the store on first use. Borrowed. */
NewsStore *news_call_store (NewsCall *call, GError **error);

/* Reports one failed input on stderr; the command goes on, and exits 1. */
void news_call_complain (NewsCall *call, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* The same for what is no failure. */
#define news_warn(...) news_call_complain (&(NewsCall){ 0 }, __VA_ARGS__)

/* Returns a flag that SIGINT and SIGTERM now set. With @is_once, a second signal ends the process.
 */
gint *news_catch_signals (gboolean is_once);

/* Returns: (transfer full): a line of the standard input without its end, or NULL if there is none.
 */
char *news_read_line (void);

void news_print_json (const json_t *value);

/* Both take their JSON, which is NULL after an error. They print it, or each of its elements, as it
 * is if the call asks for that, or else with @print. */
typedef void (*NewsPrintFunc) (json_t *value);
gboolean news_print_one (const NewsCall *call, json_t *value, NewsPrintFunc print);
gboolean news_print_each (const NewsCall *call, json_t *list, NewsPrintFunc print);

/* Prints a whole document, as news_print() would. Takes @text, which is NULL after an error. */
gboolean news_print_bytes (GBytes *text);

/* Prints text from the news with control characters made harmless for a terminal. */
void news_print (const char *format, ...) G_GNUC_PRINTF (1, 2);

gboolean news_print_flush (GError **error);

/* clang-format off */
#define NEWS_COMMANDS(X) \
  X (mount, SERVER, "Show the store as a tree of files") \
  X (unmount, SERVER, "Take the tree away") \
  X (add, SERVICE, "File news from files and folders") \
  X (wait, SERVICE, "Wait until all that was dropped is dealt with") \
  X (accept, SERVICE, "File what the inbox holds as incomplete") \
  X (transcribe, SERVER, "Transcribe the recordings and clips that are pending") \
  X (drops, SERVICE, "List what was lately added, drop by drop") \
  X (inspect, SERVICE, "Show what would be read from files, storing nothing") \
  X (search, QUICK, "Find items") \
  X (show, QUICK, "Show one item") \
  X (edit, SERVICE, "Correct an item, or all that match a query") \
  X (rm, SERVICE, "Move items to the trash") \
  X (restore, SERVICE, "Bring items back from the trash") \
  X (undo, SERVICE, "Take back an edit or removal that went by a query") \
  X (names, SERVICE, "Merge, rename or drop people, organisations, places and sources") \
  X (trash, SERVICE, "List or empty the trash") \
  X (quarantine, SERVICE, "Review what the sensitive-word filter holds") \
  X (event, SERVICE, "Merge, split or rename events") \
  X (story, SERVICE, "Read, merge, split or rename running stories") \
  X (unmerge, SERVICE, "Make an item's copies items again") \
  X (split, SERVICE, "Cut an item that holds several stories at its headings") \
  X (headlines, QUICK, "List the leading stories of the latest days") \
  X (pictures, QUICK, "List the pictures most searched for and opened") \
  X (suggest, QUICK, "List items that suit your habits") \
  X (favourite, QUICK, "Keep bookmarks and saved keywords") \
  X (habits, QUICK, "See or clear what your reading has taught") \
  X (subscribe, SERVER, "Follow a query") \
  X (feed, SERVER, "Poll feeds for news") \
  X (serve, SERVER, "Serve the web reader and the HTTP API") \
  X (user, SERVER, "Manage accounts") \
  X (import, SERVICE, "Load tables from other systems") \
  X (report, QUICK, "Count and analyse") \
  X (export, SERVICE, "Write a package of files, a BagIt bag or Hive tables") \
  X (status, SERVER, "Show counts, the queue and problems") \
  X (config, SERVER, "Get or change settings") \
  X (check, SERVICE, "Verify the store") \
  X (reindex, SERVICE, "Derive everything again") \
  X (upgrade, SERVER, "Bring an older store to the present format") \
  X (backup, SERVICE, "Copy the store while it runs") \
  X (index, QUICK, "Print the sorted table of feature strings") \
  X (blobs, SERVICE, "Move originals and renditions between disk and S3") \
  X (replicate, SERVICE, "Keep a replica of the catalogue on S3, or follow it") \
  X (standby, SERVICE, "Make a read-only store from a replica") \
  X (promote, SERVICE, "Make a standby the primary") \
  X (worker, SERVICE, "Convert files for a cluster")

/* Weak: `newsfs` links only the quick commands, and hands the rest on. */
#define NEWS_DECLARE_COMMAND(name, program, summary) \
  extern const NewsCommand news_command_##name __attribute__ ((weak));
NEWS_COMMANDS (NEWS_DECLARE_COMMAND)
/* clang-format on */
