package dev.holdfire.agent.ledger.sql;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The few phrases in which the stores differ. Statements name them in braces. */
enum Dialect {
  SQLITE(
      Map.of(
          "{now}",
          "CAST(unixepoch('subsec') * 1000 AS INTEGER)",
          "{started}",
          "0",
          "{bytes}",
          "BLOB",
          "{greatest}",
          "max",
          "{skip locked}",
          "",
          "{for update}",
          "",
          "{tables}",
          "SELECT name FROM sqlite_master",
          "{parts}",
          """
              SELECT name FROM pragma_table_info('holdfire_calls')
              UNION ALL SELECT name FROM sqlite_master""")),
  POSTGRESQL(
      Map.of(
          "{now}",
          "CAST(floor(extract(epoch FROM statement_timestamp()) * 1000) AS BIGINT)",
          "{started}",
          "CAST(extract(epoch FROM pg_postmaster_start_time()) * 1000 AS BIGINT)",
          "{bytes}",
          "BYTEA",
          "{greatest}",
          "greatest",
          "{skip locked}",
          "FOR UPDATE SKIP LOCKED",
          "{for update}",
          "FOR UPDATE",
          "{tables}",
          """
              SELECT relname FROM pg_class WHERE pg_table_is_visible(oid) AND relname IN
                ('holdfire_schema', 'holdfire_calls', 'holdfire_owners', 'holdfire_resolutions')""",
          "{parts}",
          """
              SELECT attname FROM pg_attribute WHERE attrelid = to_regclass('holdfire_calls')
              UNION ALL SELECT relname FROM pg_index JOIN pg_class ON pg_class.oid = indexrelid
                WHERE indrelid = to_regclass('holdfire_calls') AND indisvalid
              UNION ALL SELECT relname FROM pg_class
                WHERE oid IN (to_regclass('holdfire_history'), to_regclass('holdfire_tools'))
                  AND has_table_privilege(oid, 'SELECT')"""));

  @SuppressWarnings("ImmutableEnumChecker")
  private final Map<String, String> phrases;

  @SuppressWarnings("ImmutableEnumChecker") // A cache of the program's own statements.
  private final Map<String, String> translated = new ConcurrentHashMap<>();

  Dialect(Map<String, String> phrases) {
    this.phrases = phrases;
  }

  String translate(String statement) {
    return translated.computeIfAbsent(statement, this::fillIn);
  }

  private String fillIn(String statement) {
    String sql = statement;
    for (Map.Entry<String, String> phrase : phrases.entrySet()) {
      sql = sql.replace(phrase.getKey(), phrase.getValue());
    }
    return sql;
  }
}
