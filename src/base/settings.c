#include "base/settings.h"

#include "base/error.h"

const char *const news_file_settings[] = { "aliases", "filter.rules", NULL };

const NewsSetting news_setting_table[] = {
  /* The tree. */
  { "language", NEWS_SETTING_CHOICE, "en", "en|zh",
    "The language in which places and people are listed" },
  { "tree.split", NEWS_SETTING_CHOICE, "off", "on|off",
    "List large views in month or prefix levels" },

  /* Reading. */
  { "date.order", NEWS_SETTING_CHOICE, "ask", "ask|dmy|mdy",
    "How to read 03/04/2024; ask leaves it undated, with a note" },
  { "ocr.languages", NEWS_SETTING_TEXT, "eng+chi_sim", NULL,
    "Tesseract's languages for scanned pages; empty turns OCR off" },

  { "read.timeout", NEWS_SETTING_COUNT, "120", NULL,
    "Seconds without progress after which a file's reader is stopped" },

  /* Speech. */
  { "speech.url", NEWS_SETTING_SECRET, "", NULL,
    "The server that transcribes recordings and clips; empty sends no sound anywhere" },
  { "speech.model", NEWS_SETTING_TEXT, "whisper-1", NULL, "The model that it is asked for" },
  { "speech.key", NEWS_SETTING_SECRET, "", NULL, "Its API key, if it needs one" },
  { "speech.language", NEWS_SETTING_TEXT, "", NULL,
    "The code of the one language that is spoken, such as en; empty has it detected" },
  { "speech.timeout", NEWS_SETTING_COUNT, "900", NULL,
    "Seconds that the server may take over half a minute of sound" },

  /* Sources. */
  { "feed.interval", NEWS_SETTING_COUNT, "1800", NULL,
    "Seconds between polls of a feed that has no schedule of its own" },
  { "feed.timeout", NEWS_SETTING_COUNT, "60", NULL,
    "Seconds that a feed or page may take, or an enclosure stall" },
  { "feed.size", NEWS_SETTING_COUNT, "32", NULL, "Megabytes that a feed or page may have" },
  { "feed.enclosure", NEWS_SETTING_COUNT, "1024", NULL, "Megabytes that an enclosure may have" },
  { "feed.tokens", NEWS_SETTING_SECRET, "", NULL,
    "Tokens in addresses that do not look like any, with spaces between them" },
  { "watch", NEWS_SETTING_PATHS, "", NULL,
    "Folders whose files are filed and left in place, with \":\" between them" },
  { "watch.settle", NEWS_SETTING_COUNT, "10", NULL,
    "Seconds for which a watched file must be unchanged before it is read" },

  /* Filing. */
  { "aliases", NEWS_SETTING_PATH, "", NULL, "A file of your own names for people" },

  /* Comparing. */
  { "threshold.m", NEWS_SETTING_FRACTION, "0.19", NULL, "Similarity under M is another event" },
  { "threshold.n", NEWS_SETTING_FRACTION, "0.8", NULL,
    "Similarity over N is a copy, unless most figures differ" },

  /* Following. */
  { "reader", NEWS_SETTING_TEXT, "", NULL,
    "The account whose favourites, habits and subscriptions the mount and the command share" },
  { "subscribe.links", NEWS_SETTING_TEXT, "", NULL,
    "The folder or URL at which the links in deliveries find the tree" },
  { "subscribe.sendmail", NEWS_SETTING_PATH, "", NULL,
    "The program that sends mail; by default sendmail, in PATH or /usr/sbin" },
  { "subscribe.from", NEWS_SETTING_TEXT, "", NULL,
    "The sender's address in mails; by default the user's at this host" },

  /* The sensitive-word filter. */
  { "filter.rules", NEWS_SETTING_PATH, "", NULL, "A file of sensitive words and allowed phrases" },
  { "filter.hits", NEWS_SETTING_COUNT, "3", NULL, "This many hits send an item to quarantine" },

  /* The cluster. */
  { "blobs", NEWS_SETTING_TEXT, "local", NULL,
    "Where new media and large originals are kept: local, or s3://BUCKET/PREFIX" },
  { "s3.endpoint", NEWS_SETTING_TEXT, "", NULL, "The S3 service's URL; empty is Amazon's" },
  { "s3.region", NEWS_SETTING_TEXT, "", NULL, "The bucket's region; empty is $AWS_REGION" },
  { "s3.cache", NEWS_SETTING_COUNT, "1024", NULL, "Megabytes of S3 objects kept on this disk" },
  { "queue", NEWS_SETTING_SECRET, "", NULL,
    "redis://HOST:PORT[,…] has workers do the reading; empty does it here" },
  { "queue.key", NEWS_SETTING_CHOICE, "type", "type|source|day", "What waiting work is sliced by" },
  { "queue.split", NEWS_SETTING_CHOICE, "on", "on|off",
    "Split oversized slices among the workers" },

  /* The web server, which reads the last three when it starts. */
  { "http.applications", NEWS_SETTING_CHOICE, "on", "on|off",
    "Whether visitors may apply for an account" },
  { "http.mail", NEWS_SETTING_CHOICE, "off", "on|off",
    "Whether accounts may have their subscriptions sent by mail" },
  { "http.quota", NEWS_SETTING_COUNT, "1024", NULL, "Megabytes that an account may upload in all" },
  { "http.proxy", NEWS_SETTING_CHOICE, "off", "on|off",
    "Believe the X-Forwarded-For, -Proto and -Host of a proxy" },
  { "http.timeout", NEWS_SETTING_COUNT, "30", NULL, "Seconds for a request's head to arrive" },
  { "http.clips", NEWS_SETTING_COUNT, "2048", NULL, "Megabytes of clips kept as MP4 for browsers" },

  { NULL },
};

const NewsSetting *
news_setting_find (const char *key, GError **error)
{
  for (const NewsSetting *setting = news_setting_table; setting->key != NULL; setting++)
    if (g_ascii_strcasecmp (setting->key, key) == 0)
      return setting;
  news_fail (error, NEWS_ERROR_USAGE, "There is no setting \"%s\"; `newsfs config get` lists them",
             key);
  return NULL;
}

static char *
make_each_absolute (const char *list)
{
  g_auto (GStrv) paths = g_strsplit (list, ":", -1);
  GString *absolute = g_string_new (NULL);
  for (char **path = paths; *path != NULL; path++)
    if (**path != '\0')
      {
        g_autofree char *whole = g_canonicalize_filename (*path, NULL);
        g_string_append_printf (absolute, "%s%s", absolute->len > 0 ? ":" : "", whole);
      }
  return g_string_free (absolute, FALSE);
}

char *
news_setting_check (const NewsSetting *setting, const char *value, GError **error)
{
  const char *expected = NULL;
  char *end = NULL;
  switch (setting->kind)
    {
    case NEWS_SETTING_CHOICE:
      {
        g_auto (GStrv) choices = g_strsplit (setting->choices, "|", -1);
        if (!g_strv_contains ((const char *const *) choices, value))
          expected = setting->choices;
        break;
      }
    case NEWS_SETTING_COUNT:
      if (!g_ascii_string_to_unsigned (value, 10, 1, G_MAXINT64, NULL, NULL))
        expected = "a whole number from 1";
      break;
    case NEWS_SETTING_FRACTION:
      {
        double number = g_ascii_strtod (value, &end);
        if (end == value || *end != '\0' || !(number >= 0 && number <= 1))
          expected = "a number from 0 to 1";
        break;
      }
    case NEWS_SETTING_PATH:
      return *value != '\0' ? g_canonicalize_filename (value, NULL) : g_strdup ("");
    case NEWS_SETTING_PATHS:
      return make_each_absolute (value);
    case NEWS_SETTING_TEXT:
    case NEWS_SETTING_SECRET:
      break;
    }
  if (expected == NULL)
    return g_strdup (value);
  news_fail (error, NEWS_ERROR_USAGE, "%s takes %s, not \"%s\"", setting->key, expected, value);
  return NULL;
}

NewsSettings *
news_settings_new (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
}

void
news_settings_put (NewsSettings *settings, const char *key, const char *value)
{
  g_hash_table_replace (settings, g_strdup (key), g_strdup (value));
}

const char *
news_settings_text (NewsSettings *settings, const char *key)
{
  const char *value = settings != NULL ? g_hash_table_lookup (settings, key) : NULL;
  if (value != NULL)
    return value;
  const NewsSetting *setting = news_setting_find (key, NULL);
  g_assert (setting != NULL);
  return setting->fallback;
}

double
news_settings_number (NewsSettings *settings, const char *key)
{
  return g_ascii_strtod (news_settings_text (settings, key), NULL);
}

gboolean
news_settings_is_on (NewsSettings *settings, const char *key)
{
  return g_str_equal (news_settings_text (settings, key), "on");
}
