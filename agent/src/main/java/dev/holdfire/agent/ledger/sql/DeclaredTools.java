package dev.holdfire.agent.ledger.sql;

import dev.holdfire.agent.ledger.ToolIdentity;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The rows of holdfire_tools: how the processes of this ledger have identified each tool's calls.
 */
final class DeclaredTools {
  static final DeclaredTools NONE = new DeclaredTools(List.of());

  private final Map<Long, Declared> byFingerprint = new HashMap<>();
  private final Map<List<Object>, List<String>> changes = new HashMap<>();

  /**
   * @param at when the latest process that has this tool was started
   */
  private record Declared(long fingerprint, ToolIdentity tool, long at) {}

  private DeclaredTools(List<Declared> rows) {
    rows.forEach(row -> byFingerprint.put(row.fingerprint, row));
  }

  static DeclaredTools read(Session session) throws SQLException {
    return new DeclaredTools(
        session.query("SELECT * FROM holdfire_tools", new Values(), DeclaredTools::declared));
  }

  static void store(Session session, ToolIdentity tool, long processStart) throws SQLException {
    session.update(
        """
        INSERT INTO holdfire_tools
          (fingerprint, tool, tool_id, signature, key_paths, incidental, scope_from, declared_at)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (fingerprint) DO UPDATE
          SET declared_at = {greatest}(holdfire_tools.declared_at, excluded.declared_at)""",
        new Values()
            .number(tool.fingerprint())
            .text(tool.name())
            .text(tool.id())
            .text(tool.signature())
            .text(tool.key())
            .text(tool.incidental())
            .text(tool.scopeFrom())
            .number(processStart));
  }

  /** The options by which the newest deploy of its tool differs from the one that made a call. */
  List<String> changesSince(long fingerprint, boolean hasKey) {
    Declared then = byFingerprint.get(fingerprint);
    return then == null
        ? List.of()
        : changes.computeIfAbsent(List.of(fingerprint, hasKey), unused -> compare(then, hasKey));
  }

  /** One process may have several methods of one name, and it is enough that one matches. */
  private List<String> compare(Declared then, boolean hasKey) {
    return byFingerprint.values().stream()
        .filter(other -> other.tool.isSameToolAs(then.tool))
        .collect(Collectors.groupingBy(Declared::at, TreeMap::new, Collectors.toList()))
        .lastEntry()
        .getValue()
        .stream()
        .map(now -> now.tool.changesSince(then.tool, hasKey))
        .min(Comparator.comparingInt(List::size))
        .orElseThrow();
  }

  private static Declared declared(ResultSet row) throws SQLException {
    return new Declared(
        row.getLong("fingerprint"),
        new ToolIdentity(
            row.getString("tool"),
            row.getString("tool_id"),
            row.getString("signature"),
            row.getString("key_paths"),
            row.getString("incidental"),
            row.getString("scope_from")),
        row.getLong("declared_at"));
  }
}
