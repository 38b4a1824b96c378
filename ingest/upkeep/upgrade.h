/* The passes that finish an upgrade to the present format. See db/upgrade.h. */
#pragma once

#include "db/upgrade.h"

/* With no callbacks set. */
NewsUpgrade news_upgrade_plan (void);
