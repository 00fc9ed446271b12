package dev.holdfire.agent.integration.jdbc;

import dev.holdfire.agent.engine.model.SqlKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells what a statement may do from its words, in any dialect. It is no parser: what it does not
 * know, and what dialects would read differently, may do anything.
 */
final class SqlText {
  /** Stands for a string or a quoted name. */
  private static final String QUOTED = "'";

  private static final Set<String> READS = words("select with values table");
  private static final Set<String> WRITES = words("insert update delete merge upsert replace");

  /** SQL Server needs no semicolon between statements. */
  private static final Set<String> BEGINS_ANOTHER =
      words(
          "alter begin call commit create drop exec execute grant revoke rollback truncate"
              + " backup dbcc kill restore send receive");

  /** Words that may stand before a bracket and call nothing that has an effect. */
  private static final Set<String> PURE =
      words(
          """
          all and any array as between by case distinct else except exists filter first from group
          having ilike in intersect is join lateral like limit materialized not offset on or over
          row select some table then top union using values when where with within cube rollup sets
          bigint bit char character datetime2 decimal float int integer number numeric nvarchar
          time timestamp timestamptz varbinary varchar varchar2 varying
          array_agg avg bool_and bool_or count count_big cume_dist dense_rank every first_value
          group_concat lag last_value lead listagg max min ntile percentile_cont percentile_disc
          rank row_number stddev string_agg sum variance
          cast coalesce convert decode greatest if ifnull iif isnull least nullif nvl
          abs ceil ceiling exp floor ln log mod power rand random round sign sqrt trunc
          ascii btrim char_length character_length charindex chr concat concat_ws encode format hex
          initcap instr left len length locate lower lpad ltrim md5 octet_length position
          regexp_like regexp_replace repeat replace reverse right rpad rtrim split_part starts_with
          strpos substr substring translate trim upper
          age clock_timestamp current_timestamp date date_add date_format date_part date_sub
          date_trunc dateadd datediff datetime day extract getdate julianday localtimestamp month
          now strftime timestampadd timestampdiff to_char to_date to_number to_timestamp year
          array_length array_to_string cardinality generate_series system_range unnest
          json_agg json_array json_build_object json_extract json_object json_query json_value
          jsonb_agg jsonb_array_elements jsonb_build_object jsonb_extract_path_text row_to_json
          to_json to_jsonb plainto_tsquery to_tsquery to_tsvector ts_rank
          current_database current_schema current_setting currval gen_random_uuid last_insert_rowid
          lastval pg_sleep version
          """);

  private SqlText() {}

  static SqlKind kindOf(String sql) {
    List<String> tokens = tokensOf(sql);
    if (tokens == null
        || tokens.contains(";")
        || tokens.stream().anyMatch(BEGINS_ANOTHER::contains)) {
      return SqlKind.OTHER;
    }
    String first = tokens.stream().filter(token -> !token.equals("(")).findFirst().orElse("");
    if (WRITES.contains(first) || (first.equals("set") && at(tokens, 1).equals("local"))) {
      return SqlKind.ROWS;
    }
    return READS.contains(first) ? kindOfQuery(tokens) : SqlKind.OTHER;
  }

  private static SqlKind kindOfQuery(List<String> tokens) {
    SqlKind kind = SqlKind.QUERY;
    for (int i = 0; i < tokens.size(); i++) {
      String token = tokens.get(i);
      String before = at(tokens, i - 1);
      boolean isCalled = at(tokens, i + 1).equals("(");
      boolean isLock = token.equals("update") && (before.equals("for") || before.equals("key"));
      if (WRITES.contains(token) && !isCalled && !isLock) {
        return SqlKind.ROWS;
      }
      if (token.equals("nextval") || (token.equals("value") && before.equals("next"))) {
        // A rollback leaves only a gap in the sequence.
        kind = SqlKind.ROWS;
      } else if (token.equals("into") || (isCalled && mayHaveEffect(token, before))) {
        return SqlKind.OTHER;
      }
    }
    return kind;
  }

  /** A name after AS or WITH is that of a table, and the bracket lists its columns. */
  private static boolean mayHaveEffect(String called, String before) {
    boolean isName = called.equals(QUOTED) || isWordPart(called.charAt(0));
    boolean isTable = before.equals("as") || before.equals("with") || before.equals("recursive");
    return isName && !isTable && (!PURE.contains(called) || before.equals("."));
  }

  /** Words in lower case, and single signs. Null if dialects differ on where a token ends. */
  private static @Nullable List<String> tokensOf(String sql) {
    List<String> tokens = new ArrayList<>();
    for (int from = 0, to; from < sql.length(); from = to) {
      char first = sql.charAt(from);
      to = endOfToken(sql, from);
      if (to < 0) {
        return null;
      }
      if (isQuote(first)) {
        tokens.add(QUOTED);
      } else if (isWordPart(first) || (to == from + 1 && !Character.isWhitespace(first))) {
        tokens.add(sql.substring(from, to).toLowerCase(Locale.ROOT));
      }
    }
    if (at(tokens, tokens.size() - 1).equals(";")) {
      tokens.remove(tokens.size() - 1);
    }
    return tokens;
  }

  /** Negative for an unfinished token, or one that another dialect would end elsewhere. */
  private static int endOfToken(String sql, int from) {
    char first = sql.charAt(from);
    int to = from + 1;
    if (isQuote(first)) {
      to = sql.indexOf(first, to);
      return to < 0 || sql.charAt(to - 1) == '\\' ? -1 : to + 1;
    }
    if (sql.startsWith("/*", from)) {
      to = sql.indexOf("*/", from + 2);
      int inner = sql.indexOf("/*", from + 2);
      // MySQL runs a comment that begins with an exclamation mark.
      boolean isRun = sql.startsWith("/*!", from) || sql.startsWith("/*M!", from);
      return to < 0 || (inner >= 0 && inner < to) || isRun ? -1 : to + 2;
    }
    if (sql.startsWith("--", from)) {
      while (to < sql.length() && sql.charAt(to) != '\n' && sql.charAt(to) != '\r') {
        to++;
      }
      return to;
    }
    while (isWordPart(first) && to < sql.length() && isWordPart(sql.charAt(to))) {
      to++;
    }
    // A dollar may begin one of PostgreSQL's strings, and a hash one of MySQL's comments.
    boolean mayHideText =
        (first == '$' && !(to < sql.length() && Character.isDigit(sql.charAt(to))))
            || (first == '#' && !sql.startsWith("#>", from));
    return mayHideText ? -1 : to;
  }

  private static boolean isQuote(char sign) {
    return sign == '\'' || sign == '"' || sign == '`';
  }

  /** SQL Server quotes a name in square brackets, and the closing one then stands for the name. */
  private static boolean isWordPart(char sign) {
    return Character.isLetterOrDigit(sign) || sign == '_' || sign == ']';
  }

  private static String at(List<String> tokens, int index) {
    return index >= 0 && index < tokens.size() ? tokens.get(index) : "";
  }

  private static Set<String> words(String text) {
    return Set.of(text.strip().split("\\s+"));
  }
}
