#include "base/setting-file.h"
#include "cli/command.h"
#include "ingest/filer.h"
#include "ingest/pipeline/cluster/redis.h"
#include "net/fetch.h"
#include "s3/s3.h"

static void
list_settings (NewsSettings *settings)
{
  for (const NewsSetting *setting = news_setting_table; setting->key != NULL; setting++)
    {
      const char *value = news_settings_text (settings, setting->key);
      news_print ("# %s\n%s = %s\n", setting->help, setting->key,
                  setting->kind == NEWS_SETTING_SECRET && *value != '\0' ? "(hidden)" : value);
    }
}

static gboolean
get (NewsCall *call, GError **error)
{
  NewsSettings *settings = news_store_settings (call->store);
  if (call->n_args == 0)
    {
      list_settings (settings);
      return TRUE;
    }
  const NewsSetting *setting = news_setting_find (call->args[0], error);
  if (setting == NULL)
    return FALSE;
  const char *value = news_settings_text (settings, setting->key);
  g_autofree char *hidden =
      g_str_equal (setting->key, "queue") ? news_redis_hide_passwords (value) : NULL;
  if (g_str_equal (setting->key, "speech.key") && *value != '\0')
    value = "(hidden)";
  news_print ("%s\n", hidden ?: value);
  return TRUE;
}

/* Refuses a change that would stop the filing, or make its thresholds meaningless. */
static gboolean
check_effect (NewsStore *store, const char *key, const char *value, GError **error)
{
  NewsSettings *settings = news_store_settings (store);
  if (news_settings_number (settings, "threshold.m")
      > news_settings_number (settings, "threshold.n"))
    return news_fail (
        error, NEWS_ERROR_USAGE, "threshold.m (%s) must not be above threshold.n (%s)",
        news_settings_text (settings, "threshold.m"), news_settings_text (settings, "threshold.n"));
  if (g_str_equal (key, "blobs"))
    return g_str_equal (value, "local") || news_s3_check_url (value, error);
  if (*value != '\0' && g_str_equal (key, "s3.endpoint"))
    return news_s3_check_endpoint (value, error);
  if (*value != '\0' && g_str_equal (key, "speech.url"))
    {
      g_autofree char *host = news_url_host (value, error);
      return host != NULL;
    }
  if (*value != '\0' && g_str_equal (key, "speech.language"))
    return g_regex_match_simple ("^[a-z]{2,3}$", value, G_REGEX_DOLLAR_ENDONLY, 0)
           || news_fail (error, NEWS_ERROR_USAGE, "%s takes a code such as en or zh, not \"%s\"",
                         key, value);
  if (*value != '\0' && g_str_equal (key, "queue"))
    {
      g_autoptr (GPtrArray) nodes = news_redis_nodes (value, error);
      return nodes != NULL;
    }
  if (*value == '\0' || !g_strv_contains (news_file_settings, key))
    return TRUE;
  g_autoptr (NewsFiler) filer = news_filer_new (store);
  return news_filer_prepare (filer, error);
}

static gboolean
set (NewsCall *call, GError **error)
{
  const NewsSetting *setting = news_setting_find (call->args[0], error);
  if (setting == NULL)
    return FALSE;
  /* Other users can read a command's arguments, so a secret may come on the standard input. */
  g_autofree char *value =
      g_str_equal (call->args[1], "-") ? news_read_line () : g_strdup (call->args[1]);
  if (value == NULL)
    return news_fail (error, NEWS_ERROR_USAGE, "There is no value on the standard input");
  return news_store_begin (call->store, error)
         && news_store_finish (call->store,
                               news_store_set (call->store, setting->key, value, error)
                                   && check_effect (call->store, setting->key, value, error),
                               error);
}

static const NewsCommand actions[] = {
  { "get", get, "[KEY]", 0, 1, "Print one setting, or all with what they mean." },
  { "set", set, "KEY VALUE", 2, 2,
    "Change a setting; `newsfs config get` lists them.\n"
    "A VALUE of - is read from the standard input, which suits a secret." },
  { NULL },
};

NEWS_COMMAND (config, .usage = "get [KEY] | set KEY VALUE",
              .description = "Get or change the store's settings.", .actions = actions);
