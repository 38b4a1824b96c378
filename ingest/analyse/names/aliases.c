#include "ingest/analyse/names/aliases.h"

#include "base/error.h"
#include "ingest/analyse/names/tables.h"

static GStrv
split_names (const char *line)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  g_autoptr (GString) name = g_string_new (NULL);

  for (const char *at = line;; at = g_utf8_next_char (at))
    {
      gunichar character = g_utf8_get_char (at);

      if (character != 0 && g_utf8_strchr ("=,;|\t＝，；、", -1, character) == NULL)
        {
          if (character != '"' && character != 0xfeff)
            g_string_append_unichar (name, g_unichar_isspace (character) ? ' ' : character);
          continue;
        }
      if (news_name_hash_string (g_strstrip (name->str)) != 0)
        g_strv_builder_add (names, name->str);
      g_string_truncate (name, 0);
      if (character == 0)
        return g_strv_builder_end (names);
    }
}

GPtrArray *
news_aliases_parse (const char *text, GError **error)
{
  g_autoptr (GPtrArray) people = g_ptr_array_new_with_free_func ((GDestroyNotify) g_strfreev);
  g_auto (GStrv) lines = g_strsplit (text, strchr (text, '\n') != NULL ? "\n" : "\r", -1);

  for (guint i = 0; lines[i] != NULL; i++)
    {
      char *line = g_strstrip (lines[i]);

      if (!g_utf8_validate (line, -1, NULL))
        {
          news_fail (error, NEWS_ERROR_USAGE, "Line %u of the alias file is not UTF-8", i + 1);
          return NULL;
        }
      line[strcspn (line, "#")] = '\0';

      g_auto (GStrv) names = split_names (line);
      if (names[0] != NULL && line[0] == '=')
        {
          news_fail (error, NEWS_ERROR_USAGE, "Line %u of the alias file has no name before \"=\"",
                     i + 1);
          return NULL;
        }
      if (names[0] != NULL)
        g_ptr_array_add (people, g_steal_pointer (&names));
    }
  return g_steal_pointer (&people);
}
