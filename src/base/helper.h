/* The programs that `newsfs` starts: newsfs-service, newsfs-reader and the rest. */
#pragma once

/* Returns: (transfer full): its path beside the running program, or else where it is installed. */
char *news_helper_path (const char *name);
