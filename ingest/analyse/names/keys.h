/* What people and organisations share in how they are filed and spelt. */
#pragma once

#include "base/fold.h"
#include "base/record.h"
#include "base/spellings.h"

/* Returns: the copy of @key in *@keys. */
static inline const char *
news_main_name_add (GPtrArray **keys, const char *key)
{
  guint at = 0;

  news_texts_add (keys, key);
  return *keys != NULL && g_ptr_array_find_with_equal_func (*keys, key, g_str_equal, &at)
             ? (*keys)->pdata[at]
             : NULL;
}

static inline gboolean
news_name_is_chinese (const char *name)
{
  for (; *name != '\0'; name = g_utf8_next_char (name))
    if (news_is_han (g_utf8_get_char (name)))
      return TRUE;
  return FALSE;
}

/* The first name in each language is the usual one. */
static inline void
news_spellings_add (NewsSpellings *spellings, const char *name)
{
  char **usual = news_name_is_chinese (name) ? &spellings->chinese : &spellings->english;

  if (*usual == NULL)
    *usual = g_strdup (name);
  else if (!g_str_equal (*usual, name))
    news_texts_add (&spellings->others, name);
}
