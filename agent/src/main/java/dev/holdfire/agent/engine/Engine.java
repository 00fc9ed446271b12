package dev.holdfire.agent.engine;

import dev.holdfire.Outcome;
import dev.holdfire.agent.config.ScopeFrom;
import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.heap.RecentObjects;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Ledger;
import dev.holdfire.agent.log.Log;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The engine's parts, and what the API and integrations can ask of them. */
public final class Engine {
  private static final long REQUEST_KEPT = Duration.ofHours(24).toNanos();

  final Settings settings;
  final Clock clock;
  final Ledger ledger;
  final Telemetry telemetry;
  final RecentObjects recent;
  final Receipts receipts;
  final Journal journal;
  final PendingFutures futures = new PendingFutures();
  final Explanations explanations = new Explanations();
  final Transactions transactions;
  final Settlement settlement = new Settlement(this);
  private final Guard guard;

  public Engine(
      Settings settings, Clock clock, Ledger store, RecentObjects recent, Telemetry telemetry) {
    this.settings = settings;
    this.clock = clock;
    this.transactions = new Transactions(this, store);
    this.ledger = new TransactionalLedger(store, transactions::staging);
    this.recent = recent;
    this.telemetry = telemetry;
    this.receipts = new Receipts(ledger);
    this.journal = new Journal(ledger, clock, settings);
    this.guard = new Guard(this, settlement);
  }

  public Guard guard() {
    return guard;
  }

  public Transactions transactions() {
    return transactions;
  }

  public ScopeFrom scopeFrom() {
    return settings.scopeFrom();
  }

  /** Opens a tenant's scope on this thread, and returns what closes it. */
  public Runnable scope(String tenant) {
    return open(new Section(Frames.capture(), tenant, null));
  }

  /** Opens one run of a request on this thread, and returns what closes it. */
  public Runnable request(String id) {
    return open(new Section(Frames.capture(), null, new Run(id, REQUEST_KEPT)));
  }

  /** The same for a message, which has nothing to do with whoever started its listener. */
  public Runnable delivery(String id) {
    return open(new Section(null, null, new Run(id, REQUEST_KEPT, true)));
  }

  /** Begins an execution of a retry library, under the name that its stops carry. */
  public RetryLoop retry(String source) {
    return new RetryLoop(this, source);
  }

  /** Begins an agent's turn inside this thread's frames, in the conversation with this id. */
  public Turn turn(Object conversationId) {
    return new Turn(this, Frames.capture(), conversationId, CallIdentity.asText(conversationId));
  }

  /** The same for a conversation that has no id, but is this very object. Null for none. */
  public Turn turnWithin(@Nullable Object conversation) {
    return new Turn(
        this,
        Frames.capture(),
        conversation == null ? null : Digest.identityOf(conversation),
        null);
  }

  /** The turn of an MCP session, which belongs to no thread. */
  public Turn session(@Nullable String id) {
    return new Turn(this, null, id, id);
  }

  /** For a call that this thread is about to make. */
  public NamedTool namedTool(NamedTool.Description described) {
    return new NamedTool(this, described);
  }

  /** A request that a client creates now. Null unless this thread is inside a write. */
  public @Nullable Send send(String source, Send.Nature nature) {
    return Send.of(this, source, nature);
  }

  /** The same for HTTP. The key is the application's own {@code Idempotency-Key} header. */
  public @Nullable Send httpSend(String source, String method, String url, @Nullable String key) {
    return Send.ofHttp(this, source, method, url, key);
  }

  public @Nullable Call currentCall() {
    return Probing.currentCall(Frame.nearest(Call.class, Frames.capture()));
  }

  public List<WriteRecord> explain(Throwable error) {
    futures.catchUpAll();
    return explanations.of(error);
  }

  /** False if the id names no write that has ended in doubt. */
  public boolean resolve(String id, Outcome outcome) {
    UUID invocation;
    try {
      invocation = UUID.fromString(id.strip());
    } catch (IllegalArgumentException notAnId) {
      return false;
    }
    futures.catchUpAll();
    boolean isResolved = journal.resolve(invocation, outcome);
    if (isResolved) {
      Log.info("resolved", () -> "Invocation " + invocation + " was resolved as " + outcome + ".");
    }
    return isResolved;
  }

  /** To be run about once a second. */
  public void tidy() {
    recent.prune();
    ledger.prune();
    settlement.retryUnrecorded();
    transactions.endOrphans();
  }

  private static Runnable open(Section section) {
    section.enter();
    return section::close;
  }
}
