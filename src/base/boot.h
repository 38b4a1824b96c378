/* Telling whether the machine has started again, and so may have lost what was not synced. */
#pragma once

/* Returns: (transfer full): the kernel's id of this boot, or else one that matches no other. */
char *news_boot_id (void);
