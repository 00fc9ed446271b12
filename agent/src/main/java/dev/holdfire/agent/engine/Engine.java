package dev.holdfire.agent.engine;

import dev.holdfire.Outcome;
import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.engine.call.Admission;
import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.call.Calls;
import dev.holdfire.agent.engine.call.PendingCalls;
import dev.holdfire.agent.engine.call.Probing;
import dev.holdfire.agent.engine.call.Recording;
import dev.holdfire.agent.engine.call.Settlement;
import dev.holdfire.agent.engine.delivery.Deliveries;
import dev.holdfire.agent.engine.frame.Caller;
import dev.holdfire.agent.engine.frame.FailureCountRoom;
import dev.holdfire.agent.engine.frame.FailureCounts;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.frame.RequestFrame;
import dev.holdfire.agent.engine.frame.RequestRun;
import dev.holdfire.agent.engine.frame.Requester;
import dev.holdfire.agent.engine.frame.ScopeFrame;
import dev.holdfire.agent.engine.guard.Guard;
import dev.holdfire.agent.engine.journal.EarlierCalls;
import dev.holdfire.agent.engine.journal.Journal;
import dev.holdfire.agent.engine.journal.Verdicts;
import dev.holdfire.agent.engine.model.Explanations;
import dev.holdfire.agent.engine.model.Telemetry;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.model.WriteRecord;
import dev.holdfire.agent.engine.probe.BackgroundProbes;
import dev.holdfire.agent.engine.retry.RetryJudge;
import dev.holdfire.agent.engine.retry.RetryLoop;
import dev.holdfire.agent.engine.send.Clients;
import dev.holdfire.agent.engine.served.Serving;
import dev.holdfire.agent.engine.transaction.TransactionStack;
import dev.holdfire.agent.engine.transaction.Transactions;
import dev.holdfire.agent.engine.turn.Agents;
import dev.holdfire.agent.heap.Budget;
import dev.holdfire.agent.heap.RecentObjects;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Ledger;
import dev.holdfire.agent.ledger.Verdict;
import dev.holdfire.agent.log.Log;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Puts the engine's parts together, and is where the API and the integrations find them. */
public final class Engine {
  private static final long REQUEST_KEPT = Duration.ofHours(24).toNanos();
  private static final Verdict BY_APPLICATION = new Verdict("Holdfire.resolve", null);

  private final Settings settings;
  private final Journal journal;
  private final Ledger store;
  private final RecentObjects recent;
  private final FailureCountRoom failureCounts;
  private final PendingCalls pending = new PendingCalls();
  private final Explanations explanations = new Explanations();
  private final Recording recording;
  private final Verdicts verdicts;
  private final BackgroundProbes probes;
  private final Settlement settlement;
  private final Transactions transactions;
  private final Guard guard;
  private final Clients clients;
  private final RetryJudge retries;
  private final Agents agents;
  private final Serving serving;
  private final Deliveries deliveries;

  public Engine(Settings settings, Clock clock, Ledger store, Budget budget, Telemetry telemetry) {
    this.settings = settings;
    this.store = store;
    this.recent = new RecentObjects(budget, clock::now);
    this.failureCounts = new FailureCountRoom(budget, clock);
    this.journal = new Journal(store, TransactionStack::uncommittedHere, clock);
    this.verdicts = new Verdicts(journal);
    Probing probing = new Probing(clock, journal, verdicts, recent);
    this.probes = new BackgroundProbes(clock, probing, new EarlierCalls(journal, clock), recent);
    this.recording = new Recording(settings, clock, journal, probes);
    this.settlement =
        new Settlement(settings, clock, recording, pending, explanations, recent, failureCounts);
    this.transactions = new Transactions(journal, recording, settlement, explanations);
    Admission admission =
        new Admission(
            settings, clock, telemetry, journal, recording, probing, pending, transactions);
    Calls calls = new Calls(clock, recent, journal, admission, settlement, recording, pending);
    this.guard = new Guard(calls);
    this.clients = new Clients(settings, telemetry);
    this.retries = new RetryJudge(settings, clock, telemetry, explanations);
    this.deliveries = new Deliveries(clock, REQUEST_KEPT);
    this.serving = new Serving(settings, explanations, REQUEST_KEPT);
    this.agents = new Agents(settings, clock, guard, journal, clients);
  }

  public Settings settings() {
    return settings;
  }

  public Guard guard() {
    return guard;
  }

  public Transactions transactions() {
    return transactions;
  }

  public Clients clients() {
    return clients;
  }

  public Deliveries deliveries() {
    return deliveries;
  }

  public Serving serving() {
    return serving;
  }

  public Agents agents() {
    return agents;
  }

  /** Takes note of a tool whose class is being loaded. */
  public void toolLoaded(Tool tool) {
    recording.toolLoaded(tool);
  }

  /** For an operator's verdicts, which must meet the outcomes that are known by now. */
  public Verdicts verdicts() {
    pending.catchUpAll();
    return verdicts;
  }

  /** Begins an execution of a retry library, under the name that its stops carry. */
  public RetryLoop retry(String source) {
    return new RetryLoop(retries, source);
  }

  /** Opens a tenant's scope on this thread, and returns what closes it. */
  public Runnable scope(String tenant) {
    Frame around = Frames.current();
    Requester requester = around == null ? null : Requester.of(around);
    if (requester != null) {
      requester.scopeOpens();
    }
    return new ScopeFrame(around, Caller.inScope(tenant)).open();
  }

  /** Opens one run of a request on this thread, and returns what closes it. */
  public Runnable request(String id) {
    return new RequestFrame(Frames.capture(), RequestRun.of(id, REQUEST_KEPT)).open();
  }

  /** The same for a message, which has nothing to do with whoever started its listener. */
  public Runnable delivery(String id) {
    return deliveries.open(RequestRun.ofDelivery(id, REQUEST_KEPT));
  }

  public @Nullable Call currentCall() {
    return Probing.currentCall();
  }

  public List<WriteRecord> explain(Throwable error) {
    pending.catchUpAll();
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
    pending.catchUpAll();
    boolean isResolved = verdicts.resolve(invocation, outcome, BY_APPLICATION);
    if (isResolved) {
      Log.info("resolved", () -> "Invocation " + invocation + " was resolved as " + outcome + ".");
    }
    return isResolved;
  }

  /** Forgets every hold, result and failure count. False, and none of it, on a SQL ledger. */
  public boolean forgetAll() {
    if (!journal.forgetAll()) {
      return false;
    }
    probes.forgetAll();
    FailureCounts.forgetAll();
    return true;
  }

  /** Lets go of what has expired, and ends what was left open. Run it about once a second. */
  public void tidy() {
    recent.prune();
    failureCounts.prune();
    recording.declareLoadedTools();
    store.prune();
    settlement.retryUnrecorded();
    transactions.endOrphans();
    probes.round();
  }

  /** Records the outcomes that are known, and leaves the calls that still run in doubt. */
  public void leave() {
    pending.catchUpAll();
    settlement.retryUnrecorded();
    recording.declareLoadedTools();
    journal.leave();
  }
}
