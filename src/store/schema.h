/* The catalogue's tables. */
#pragma once

/* The scripts in schema/ that make a store of the current format. Ends at NULL. */
extern const char *const news_schema[];
