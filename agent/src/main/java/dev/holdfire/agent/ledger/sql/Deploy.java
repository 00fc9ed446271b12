package dev.holdfire.agent.ledger.sql;

import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.ToolIdentity;
import dev.holdfire.agent.log.Log;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** Stores how this process identifies calls, and logs the doubts that a deploy has left behind. */
final class Deploy {
  /** An MCP server chooses how many tools it has. */
  private static final int MAX_TOOLS = 10_000;

  private static final int NAMED = 10;

  private static final String DOUBTS =
      SqlLedger.UNSETTLED + " AND owner IS NULL AND " + Additions.ARE_FRESH;
  private static final String HAS_KEY = "CASE WHEN bound_arguments IS NULL THEN 0 ELSE 1 END";
  private static final String GROUPS =
      "SELECT identified_by, %s, min(tool), count(*)%s GROUP BY 1, 2".formatted(HAS_KEY, DOUBTS);
  private static final String IDS =
      "SELECT id%s AND identified_by = ? AND %s = ? ORDER BY id DESC LIMIT %d"
          .formatted(DOUBTS, HAS_KEY, NAMED);

  private final Database database;
  private final long startedAt = System.currentTimeMillis();
  private final Set<ToolIdentity> known = ConcurrentHashMap.newKeySet();
  private final Map<Long, ToolIdentity> unstored = new ConcurrentHashMap<>();

  /** The newest doubt that the log has named, for each way of identifying calls. */
  private final Map<List<Object>, String> named = new ConcurrentHashMap<>();

  private record Group(long fingerprint, boolean hasKey, String tool, long calls) {
    static Group of(ResultSet row) throws SQLException {
      return new Group(row.getLong(1), row.getInt(2) != 0, row.getString(3), row.getLong(4));
    }
  }

  Deploy(Database database) {
    this.database = database;
  }

  void declare(ToolIdentity tool) {
    if (known.size() < MAX_TOOLS && known.add(tool)) {
      unstored.put(tool.fingerprint(), tool);
    }
  }

  /** Part of a claim, so that the record of a crash never names a tool that the ledger lacks. */
  void storeWith(Session session, Entry claim) throws SQLException {
    ToolIdentity tool = unstored.get(claim.origin().particulars().identifiedBy());
    if (tool != null) {
      DeclaredTools.store(session, tool, startedAt);
    }
  }

  /** The claim has been committed. */
  void storedWith(Entry claim) {
    if (database.layout() == Layout.CURRENT) {
      unstored.remove(claim.origin().particulars().identifiedBy());
    }
  }

  void storeAndCheck() {
    if (database.layout() == Layout.FIRST) {
      return;
    }
    // In one order, so that two replicas which start together do not lock each other out.
    Map<Long, ToolIdentity> tools = new TreeMap<>(unstored);
    if (!tools.isEmpty()) {
      database.transact(
          session -> {
            for (ToolIdentity tool : tools.values()) {
              DeclaredTools.store(session, tool, startedAt);
            }
            return true;
          });
      unstored.keySet().removeAll(tools.keySet());
    }
    List<Group> groups = database.read(session -> session.query(GROUPS, new Values(), Group::of));
    if (!groups.isEmpty()) {
      DeclaredTools declared = database.read(DeclaredTools::read);
      groups.forEach(group -> warn(group, declared.changesSince(group.fingerprint, group.hasKey)));
    }
  }

  private void warn(Group group, List<String> changed) {
    if (changed.isEmpty()) {
      return;
    }
    Values values = new Values().number(group.fingerprint).flag(group.hasKey);
    List<String> ids =
        database.read(session -> session.query(IDS, values, row -> row.getString(1)));
    List<Object> kind = List.of(group.fingerprint, group.hasKey);
    if (!ids.isEmpty() && ids.get(0).compareTo(named.getOrDefault(kind, "")) > 0) {
      named.put(kind, ids.get(0));
      Log.warnOnce(
          "A deploy has changed the %s of %s, so a repeat may not match its earlier calls in doubt, and would run again. Settle them; \"ledger list\" marks them as unmatched. There are %d: %s%s."
              .formatted(
                  String.join(" and ", changed),
                  group.tool,
                  group.calls,
                  String.join(", ", ids),
                  group.calls > ids.size() ? " and more" : ""));
    }
  }
}
