/* A backup of all that a store holds: what is filed, what waits in the inbox, and what was
 * rejected.
 */
#pragma once

#include "upkeep/backup.h"

gboolean news_backup_all (NewsBackup *backup, NewsStore *store, GError **error);
