/* Hive and Spark ship no JSON SerDe in common. So each table is declared as lines of text, and a
 * view takes them apart with json_tuple(), which both have built in. */
#include "export/tables.h"

static void
append_quoted (GString *sql, const char *text)
{
  for (; *text != '\0'; text++)
    g_string_append_printf (sql, "%s%c", strchr ("'\\;", *text) != NULL ? "\\" : "", *text);
}

static void
append_each (GString *sql, const char *const *names, const char *before, const char *after)
{
  for (; *names != NULL; names++)
    g_string_append_printf (sql, "%s%s%s", before, *names, after);
}

static void
declare_lines (GString *sql, const char *name, const char *location)
{
  g_string_append_printf (sql,
                          "\nDROP VIEW IF EXISTS news_%s;\nDROP TABLE IF EXISTS news_%s_json;\n"
                          "CREATE EXTERNAL TABLE news_%s_json (line STRING)"
                          " PARTITIONED BY (dt STRING)\n  STORED AS TEXTFILE LOCATION '",
                          name, name, name);
  append_quoted (sql, location);
  g_string_append_printf (sql, "/%s';\nMSCK REPAIR TABLE news_%s_json;\n", name, name);
}

static void
declare_view (GString *sql, const NewsExportTable *table)
{
  g_string_append_printf (sql, "CREATE VIEW news_%s AS\n  SELECT dt", table->name);
  append_each (sql, table->texts, ", `", "`");
  for (const char *const *name = table->numbers; *name != NULL; name++)
    g_string_append_printf (sql, ",\n    CAST(`%s` AS INT) AS `%s`", *name, *name);
  g_string_append_printf (sql, "\n  FROM news_%s_json LATERAL VIEW json_tuple(line", table->name);
  append_each (sql, table->texts, ", '", "'");
  append_each (sql, table->numbers, ", '", "'");
  g_string_append_printf (sql, ") j\n  AS `%s`", table->texts[0]);
  append_each (sql, table->texts + 1, ", `", "`");
  append_each (sql, table->numbers, ", `", "`");
  g_string_append (sql, ";\n");
}

char *
news_tables_schema (const char *location)
{
  GString *sql = g_string_new ("-- Written by newsfs export. Run it after each export, so that the "
                               "metastore knows the days:\n--   spark-sql -f schema.sql\n"
                               "-- The tables are external: dropping them removes no file.\n");
  for (int table = 0; table < NEWS_N_TABLES; table++)
    {
      declare_lines (sql, news_tables[table].name, location);
      declare_view (sql, &news_tables[table]);
    }
  return g_string_free (sql, FALSE);
}
