package dev.holdfire.agent.ledger.sql;

import dev.holdfire.Outcome;
import dev.holdfire.agent.config.Durations;
import dev.holdfire.agent.config.LedgerLocation;
import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Doubts;
import dev.holdfire.agent.ledger.Ending;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Ledger;
import dev.holdfire.agent.ledger.LedgerException;
import dev.holdfire.agent.ledger.Records;
import dev.holdfire.agent.ledger.ToolIdentity;
import dev.holdfire.agent.ledger.Verdict;
import dev.holdfire.agent.ledger.json.StoredResult;
import java.lang.reflect.Type;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A ledger that processes share. A new call costs two statements, each its own commit: an insert
 * that claims it, and an update that ends it.
 */
public final class SqlLedger implements Ledger {
  private static final int RECENT_CALLS = 4_096;
  private static final Duration LAST_SWEEP = Duration.ofSeconds(1);

  private static final String IS_UNCHANGED =
      "call_key = ? AND fence = ? AND attempts = ? AND twin_refused = ?"
          + " AND CASE WHEN owner IS NULL THEN 0 ELSE 1 END = ?";
  private static final String IF_UNCHANGED = " WHERE " + IS_UNCHANGED;
  private static final String IF_FENCE = " WHERE call_key = ? AND fence = ?";
  private static final String COUNT =
      "UPDATE holdfire_calls SET attempts = ?, twin_refused = ?" + IF_UNCHANGED;
  private static final String REMOVE = "DELETE FROM holdfire_calls" + IF_UNCHANGED;
  private static final String NOTE_ITEMS = "UPDATE holdfire_calls SET items = ?" + IF_FENCE;
  private static final String HAS_FENCE = "SELECT 1 FROM holdfire_calls" + IF_FENCE;
  private static final String KEEP_ON_RECORD = History.copyExpired(IS_UNCHANGED);
  private static final String EXTEND =
      "UPDATE holdfire_calls SET doubt_window = ?, expires_at = ended_at + ?"
          + IF_FENCE
          + " AND owner IS NULL AND expires_at > {now} AND doubt_window = ?";
  static final String UNSETTLED =
      " FROM holdfire_calls WHERE "
          + Schema.UNSETTLED
          + " AND (expires_at IS NULL OR expires_at > {now})";

  /** {@link Entry#holdsRepeats} in SQL, so that one indexed read answers. */
  static final String SET_ASIDE =
      """
      SELECT call_key FROM holdfire_calls WHERE shared_call = ? AND %1$s
        AND (expires_at IS NULL OR expires_at > {now})
        AND CASE WHEN %2$s THEN TRUE ELSE outcome = 'applied' AND (twin_refused = 1
          OR replay_window IS NULL OR {now} - ended_at < replay_window) END
      ORDER BY %2$s DESC LIMIT 1"""
          .formatted(Additions.ARE_FRESH, Schema.UNSETTLED);

  private final Database database;
  private final String crashed;
  private final Map<Layout, String> select = new EnumMap<>(Layout.class);
  private final Lease lease;
  private final Rows rows;
  private final Sweeper sweeper;
  private final Census census;
  private final Deploy deploy;
  private final Rulings rulings;
  private final LocalQuotes quotes;

  /** Null for the command line, which owns no call and so needs no lease. */
  private final @Nullable Upkeep upkeep;

  /** Parts of the keys that this process met last. A race on it only spoils a guess. */
  private final int[] recent = new int[RECENT_CALLS];

  private record Found(Entry entry, boolean isExpired, boolean isLapsed) {}

  private SqlLedger(
      LedgerLocation location,
      Duration leasePeriod,
      Duration keepExpired,
      boolean isOperator,
      long memory,
      Clock clock) {
    Database store = Database.at(location, !isOperator);
    this.database = isOperator ? store : new Breaker(store, clock, this::probeStore);
    this.lease = new Lease(database, clock, leasePeriod);
    this.crashed =
        lease.lapsed() + " AND " + (isOperator ? Lease.NO_RECENT_OUTAGE : lease.mayJudge());
    for (Layout layout : Layout.values()) {
      select.put(
          layout,
          "SELECT %s, {now} AS now, CASE WHEN %s THEN 1 ELSE 0 END AS lapsed"
                  .formatted(layout.selected, lease.lapsed())
              + " FROM holdfire_calls WHERE call_key = ?");
    }
    this.rows = new Rows(clock, lease.owner);
    this.sweeper = new Sweeper(database, lease, crashed, keepExpired);
    this.deploy = new Deploy(database);
    this.rulings = new Rulings(database, sweeper);
    this.census = new Census(database, clock);
    this.quotes = new LocalQuotes(memory, clock);
    this.upkeep = isOperator ? null : new Upkeep(database, lease, sweeper, census, deploy);
  }

  /** Connects at the first call or the first {@link #prune}, and never during start-up. */
  public static Ledger forAgent(
      LedgerLocation location, Duration lease, Duration keepExpired, long memory, Clock clock) {
    return new SqlLedger(location, lease, keepExpired, false, memory, clock);
  }

  /** For the command line. It refuses a store that holds no ledger yet. */
  public static Ledger forOperator(LedgerLocation location, Duration lease, Clock clock) {
    return new SqlLedger(location, lease, Durations.FOREVER, true, 0, clock);
  }

  @Override
  public Records records() {
    return new SqlRecords(database, crashed, lease.lapsedAt("0"));
  }

  @Override
  public @Nullable Entry get(Digest call) {
    Found found = find(call);
    if (found != null && found.isLapsed) {
      requireLease();
      sweeper.endCrashed(call);
      found = find(call);
    }
    if (found != null && found.isExpired) {
      // Now, so that a claim finds its place free and an expiry in doubt is always logged.
      if (upkeep != null) {
        requireLease();
        sweeper.dropExpired(call);
      }
      return null;
    }
    return found == null ? null : quotes.addTo(found.entry);
  }

  @Override
  public boolean isLikelyNew(Digest call) {
    int place = Math.floorMod(call.first(), RECENT_CALLS);
    boolean isNew = recent[place] != (int) call.second();
    recent[place] = (int) call.second();
    return isNew;
  }

  @Override
  public boolean replace(Digest call, @Nullable Entry expected, @Nullable Entry next) {
    requireLease();
    if (next == null) {
      return expected == null ? get(call) == null : change(REMOVE, unchanged(call, expected));
    }
    if (expected != null && expected.fence() == next.fence()) {
      Values counts = new Values().number(next.attempts()).flag(next.twinRefused());
      return change(COUNT, counts.and(unchanged(call, expected)));
    }
    if (next.running() && lease.isGivenUp()) {
      throw new LedgerException("this process is exiting");
    }
    sweeper.countClaim();
    EncodedEntry encoded = EncodedEntry.of(next);
    boolean isStored =
        (expected != null && expected.isDoubtThatYieldsTo(next))
            ? database.transact(session -> storeOverDoubt(session, call, expected, encoded))
            : database.write(session -> store(session, call, expected, encoded));
    deploy.storedWith(next);
    return isStored;
  }

  @Override
  public boolean end(Digest call, Entry seen, Ending ending, @Nullable Verdict verdict) {
    requireLease();
    EncodedEntry ended = EncodedEntry.of(seen.endedWith(ending, verdict));
    boolean leavesReceipts =
        ending.outcome() == Outcome.APPLIED && !seen.origin().slots().isEmpty();
    boolean isEnded =
        (leavesReceipts || verdict != null)
            ? database.transact(session -> endWithTraces(session, call, seen, ended, verdict))
            : database.write(
                session -> {
                  Layout layout = database.layout();
                  Values values = rows.ended(ended, layout).and(fenced(call, seen));
                  return session.update(layout.end + IF_FENCE, values) == 1
                      || wasStoredByFirstTry(session, call, ended.entry());
                });
    if (isEnded) {
      quotes.takeOver(seen.id(), ending);
    }
    return isEnded;
  }

  @Override
  public boolean endOnRecord(UUID id, Records.State seen, Outcome outcome, Verdict verdict) {
    requireLease();
    return database.transact(session -> rulings.onRecord(session, id, seen, outcome, verdict));
  }

  @Override
  public boolean extend(Digest call, Entry seen, long window) {
    requireLease();
    Values longer = new Values().number(Rows.millis(window)).number(Rows.millis(window));
    Long before = Rows.millis(seen.origin().windows().inDoubt());
    return change(EXTEND, longer.and(fenced(call, seen)).number(before));
  }

  @Override
  public void declare(ToolIdentity tool) {
    deploy.declare(tool);
  }

  @Override
  public @Nullable Digest findResolved(UUID id) {
    return firstKey(session -> rulings.callOf(session, id));
  }

  @Override
  public void noteItems(Digest call, Entry running, Map<String, Outcome> items) {
    requireLease();
    change(NOTE_ITEMS, new Values().text(JsonColumns.ofItems(items)).and(fenced(call, running)));
  }

  @Override
  public @Nullable Digest findUnsettled(UUID id) {
    Values values = new Values().text(id.toString());
    String query = "SELECT call_key" + UNSETTLED + " AND id = ?";
    return firstKey(session -> session.query(query, values, row -> row.getBytes(1)));
  }

  @Override
  public @Nullable Digest findSetAside(Digest sharedCall) {
    Values values = new Values().digest(sharedCall);
    return firstKey(
        session ->
            database.layout() == Layout.FIRST
                ? List.of()
                : session.query(SET_ASIDE, values, row -> row.getBytes(1)));
  }

  @Override
  public Held keep(@Nullable Object result) {
    StoredResult stored = StoredResult.of(result);
    return stored == null ? Held.NOTHING : stored.held();
  }

  @Override
  public Held.@Nullable Box restore(Held result, Type declared, @Nullable Object receiver) {
    StoredResult stored = result.as(StoredResult.class);
    return stored == null ? null : stored.rebuild(declared, receiver);
  }

  @Override
  public long countInDoubt() {
    String count = "SELECT count(*)" + UNSETTLED + " AND owner IS NULL";
    return database.read(session -> session.number(count));
  }

  @Override
  public Map<String, Doubts> doubtsByTool() {
    return census.byTool();
  }

  @Override
  public boolean isAvailable() {
    return !lease.hasFailed();
  }

  @Override
  public long countExpiredInDoubt() {
    return sweeper.expiries.count();
  }

  @Override
  public void prune() {
    if (upkeep != null) {
      upkeep.start();
    }
    quotes.prune();
  }

  @Override
  public void leave() {
    if (lease.giveUp()) {
      // This fails, and so changes nothing, if a newer release has taken the store over.
      lease.require();
      sweeper.endCrashed();
      sweeper.endOwn();
      deploy.storeAndCheck();
      // A process that lives for a moment never reaches its first sweep.
      sweeper.dropExpired(LAST_SWEEP, false);
    }
  }

  @Override
  public void close() {
    if (upkeep != null) {
      upkeep.stop();
    }
    database.close();
  }

  private boolean store(
      Session session, Digest call, @Nullable Entry expected, EncodedEntry encoded)
      throws SQLException {
    Entry next = encoded.entry();
    lease.carryOver(session);
    Layout layout = database.layout();
    if (layout == Layout.CURRENT) {
      deploy.storeWith(session, next);
    }
    Values all = rows.all(call, encoded, layout);
    int changed =
        expected == null
            ? session.update(layout.add, new Values().digest(call).and(all))
            : session.update(layout.update + IF_UNCHANGED, all.and(unchanged(call, expected)));
    return changed == 1 || wasStoredByFirstTry(session, call, next);
  }

  private boolean storeOverDoubt(Session session, Digest call, Entry doubt, EncodedEntry next)
      throws SQLException {
    if (database.layout() == Layout.CURRENT) {
      session.update(KEEP_ON_RECORD, unchanged(call, doubt));
    }
    return store(session, call, doubt, next);
  }

  private boolean endWithTraces(
      Session session, Digest call, Entry seen, EncodedEntry encoded, @Nullable Verdict verdict)
      throws SQLException {
    Entry ended = encoded.entry();
    Layout layout = database.layout();
    if (verdict != null) {
      rulings.keepDoubt(session, fenced(call, seen), ended.outcome());
    }
    Values values = rows.ended(encoded, layout).and(fenced(call, seen));
    List<Integer> attempts =
        session.query(layout.end + IF_FENCE + " RETURNING attempts", values, row -> row.getInt(1));
    if (attempts.isEmpty()) {
      return wasStoredByFirstTry(session, call, ended);
    }
    Entry counted = new Entry(ended.origin(), attempts.get(0), false, false, ended.ending());
    for (Map.Entry<Digest, Entry> receipt : counted.receipts(verdict == null).entrySet()) {
      Digest key = receipt.getKey();
      Values all = rows.all(key, EncodedEntry.of(receipt.getValue()), layout);
      session.update(layout.put, new Values().digest(key).and(all));
    }
    if (verdict != null) {
      rulings.onEntry(session, call, counted, verdict);
    }
    return true;
  }

  private @Nullable Digest firstKey(Database.Work<List<byte[]>> query) {
    List<byte[]> keys = database.read(query);
    return keys.isEmpty() ? null : Digest.fromBytes(keys.get(0));
  }

  private void probeStore() {
    Upkeep threads = Objects.requireNonNull(upkeep);
    threads.start();
    threads.wake();
  }

  private void requireLease() {
    if (upkeep != null) {
      upkeep.start();
      lease.require();
    }
  }

  private @Nullable Found find(Digest call) {
    List<Found> found =
        database.read(
            session ->
                session.query(
                    Objects.requireNonNull(select.get(database.layout())),
                    new Values().digest(call),
                    this::found));
    return found.isEmpty() ? null : found.get(0);
  }

  private Found found(ResultSet row) throws SQLException {
    Long expiresAt = Rows.number(row, "expires_at");
    boolean isExpired = expiresAt != null && expiresAt <= row.getLong("now");
    return new Found(rows.entry(row), isExpired, row.getInt("lapsed") != 0);
  }

  private boolean change(String statement, Values values) {
    return database.write(session -> session.update(statement, values) == 1);
  }

  private static boolean wasStoredByFirstTry(Session session, Digest call, Entry next)
      throws SQLException {
    return session.isSecondTry()
        && !session.query(HAS_FENCE, fenced(call, next), row -> row.getLong(1)).isEmpty();
  }

  private static Values fenced(Digest call, Entry entry) {
    return new Values().digest(call).number(entry.fence());
  }

  private static Values unchanged(Digest call, Entry entry) {
    return fenced(call, entry)
        .number(entry.attempts())
        .flag(entry.twinRefused())
        .flag(entry.running());
  }
}
