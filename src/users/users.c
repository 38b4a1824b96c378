#include "users/users.h"

#include "db/db.h"

const char *
news_local_user (NewsStore *store)
{
  return news_settings_text (news_store_settings (store), "reader");
}

gboolean
news_user_forget (NewsStore *store, const char *user, GError **error)
{
  static const char *const steps[] = {
    "DELETE FROM favourites WHERE reader = ?1",    "DELETE FROM keywords WHERE reader = ?1",
    "DELETE FROM readings WHERE reader = ?1",      "DELETE FROM habits WHERE reader = ?1",
    "DELETE FROM subscriptions WHERE reader = ?1",
  };
  for (gsize i = 0; i < G_N_ELEMENTS (steps); i++)
    news_db_run (store, steps[i], user);
  return news_db_ok (store, error);
}
