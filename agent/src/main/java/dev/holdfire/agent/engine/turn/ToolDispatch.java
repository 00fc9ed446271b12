package dev.holdfire.agent.engine.turn;

import dev.holdfire.Outcome;
import dev.holdfire.agent.engine.call.Asking;
import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.frame.Caller;
import dev.holdfire.agent.engine.frame.FailureCounts;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.frame.RequestRun;
import dev.holdfire.agent.engine.journal.RecordedSuccess;
import dev.holdfire.agent.engine.journal.UnheardSuccesses;
import dev.holdfire.agent.engine.model.Attempt;
import dev.holdfire.agent.engine.model.BoundedMap;
import dev.holdfire.agent.engine.model.LostWrite;
import dev.holdfire.agent.engine.model.Telemetry;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.policy.Refusals;
import dev.holdfire.agent.engine.tool.ToolMethod;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.SpanRef;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A framework's dispatch of one tool call that a model or an MCP client has asked for. Its
 * integration runs the dispatch between {@link #resume} and {@link #restore}, calls {@link #end}
 * when there is an answer, and passes any text for the model through {@link #textForModel}.
 *
 * <p>The dispatch is no attempt itself. That is the first tool entered directly inside it which it
 * {@link #isFor}: a woven method, or else a {@link NamedTool} that the integration enters.
 */
public final class ToolDispatch extends Asking {
  private static final String UNHEARD = "unheard";

  private static final long WAIT_FOR_CANCELLED = Duration.ofSeconds(30).toNanos();

  private final Turn turn;
  private final int response;
  private final String toolName;
  private final Attempt.Asker asker;
  private final NewsForModel news = new NewsForModel();
  private final List<RecordedSuccess> applied = new ArrayList<>(1);
  private volatile @Nullable ExpectedMethod expected;
  private LoopGuard.@Nullable Step step;
  private @Nullable ToolMethod method;
  private Telemetry.@Nullable Span callersSpan;
  private volatile @Nullable RuntimeException limit;
  private @Nullable UUID answer;

  /** A model's results reach the user with the turn's answer, and an MCP client's one by one. */
  private final @Nullable UntoldSuccesses untold;

  private record ExpectedMethod(Class<?> receiver, String name) {}

  ToolDispatch(
      Turn.Response response,
      @Nullable Frame parent,
      Caller caller,
      @Nullable RequestRun run,
      @Nullable String callId,
      String toolName) {
    super(parent, caller, run);
    this.turn = response.turn();
    this.response = response.number();
    this.toolName = toolName;
    this.untold = isByModel() ? turn.untold : new UntoldSuccesses(turn.agents.unheard);
    this.asker = new Attempt.Asker(callId, turn.conversationId);
  }

  /** The dispatch that a tool entered here would answer: the nearest, with no call in between. */
  public static @Nullable ToolDispatch directlyAround(@Nullable Frame from) {
    return (ToolDispatch) openAround(from);
  }

  /**
   * Names the Java method that the framework calls, which may have another name than the tool.
   *
   * @param receiver the class of the object that it is called on
   */
  public void expectMethod(Class<?> receiver, String name) {
    expected = new ExpectedMethod(receiver, name);
  }

  public @Nullable Frame resume() {
    return Frames.resume(this);
  }

  public void restore(@Nullable Frame displaced) {
    Frames.restore(displaced);
  }

  /** May be called more than once. */
  public void end() {
    LoopGuard.Step last;
    ToolMethod by;
    synchronized (this) {
      last = step;
      by = method;
      step = null;
      method = null;
    }
    markClosed();
    endRun();
    if (last != null && by != null && response > 0) {
      int times = turn.loops.count(last, response);
      if (times > 0 && last.attempt().tool().enforced()) {
        limit = by.exception(Refusals.ofEndlessRepeats(last.attempt(), times));
      }
    }
  }

  /** What the integration must throw to the caller of the turn, after {@link #end}. Mostly null. */
  public @Nullable RuntimeException endsTurnWith() {
    return limit;
  }

  /**
   * Holdfire's own refusal, if that is how the tool ended. It is a tool error, whatever the text.
   */
  public synchronized @Nullable RuntimeException refusal() {
    return news.refusal();
  }

  /** The text unchanged, unless it hides a refusal or a lost answer. */
  public synchronized String textForModel(String text) {
    return news.addTo(text);
  }

  /** Whether {@link #textForModel} has anything to add. */
  public synchronized boolean hasNews() {
    return !news.isEmpty();
  }

  /**
   * The MCP client has cancelled this request or gone, so that a success is kept for the repeat. It
   * may come before or after the call's end. The dispatch must stay open until that end.
   */
  public void unheard() {
    Objects.requireNonNull(untold).answerLost();
    noteIfCancelled();
  }

  /** A compensating action has undone its writes, so that asking again is a new call. */
  public void compensated() {
    List<RecordedSuccess> writes;
    synchronized (this) {
      writes = List.copyOf(applied);
      applied.clear();
    }
    for (RecordedSuccess write : writes) {
      turn.agents.journal.forget(write);
      for (ToolDispatch around = this;
          around != null;
          around = nearest(ToolDispatch.class, around.parent())) {
        if (around.untold != null) {
          around.untold.undone(write.id());
        }
      }
    }
  }

  /** Takes back {@link #unheard} for the success that answers it, whose result has arrived. */
  void heardAfterAll(Call success) {
    Digest channel = channelOf(success);
    if (channel != null) {
      turn.agents.unheard.takeBack(channel, success.identity().digest(), success.id());
    }
  }

  /** Makes the span of the call that answers it a child of this one, in another process. */
  void joinTrace(@Nullable SpanRef parent) {
    callersSpan = parent == null ? null : new Telemetry.RemoteSpan(parent);
  }

  @Override
  protected Telemetry.@Nullable Span callersSpan() {
    return callersSpan;
  }

  String toolName() {
    return toolName;
  }

  /** Names match loosely, as {@code create_ticket} and {@code createTicket} do. */
  @Override
  protected boolean isFor(ToolMethod entered) {
    Tool tool = entered.tool();
    ExpectedMethod called = expected;
    return entered.isKnownByName()
        || NamedTool.looseName(tool.name()).equals(NamedTool.looseName(toolName))
        || (called != null && entered.isReachedBy(called.receiver, called.name));
  }

  @Override
  protected Tool toolFor(ToolMethod entered) {
    Tool tool = entered.tool();
    return entered.isKnownByName() || tool.name().equals(toolName)
        ? tool
        : NamedTools.renamed(turn.agents.settings, tool, toolName);
  }

  @Override
  protected Attempt.Asker asker() {
    return asker;
  }

  @Override
  protected Object conversation() {
    return turn.conversation;
  }

  @Override
  protected @Nullable Object modelsResponse() {
    return isByModel() ? List.of(turn.name, response) : null;
  }

  @Override
  protected @Nullable Object turnName() {
    return isByModel() ? turn.name : null;
  }

  @Override
  protected void answerRuns(Call call) {
    synchronized (this) {
      answer = call.id();
    }
    noteIfCancelled();
  }

  @Override
  protected long patienceWith(UUID running) {
    return turn.agents.cancelled.contains(running) ? WAIT_FOR_CANCELLED : 0;
  }

  /** A turn that goes on after it was cancelled must not use up or drop its own successes. */
  @Override
  protected @Nullable Digest unheardChannelOf(Call call) {
    return untold == null || untold.isAnswerLost() ? null : channelOf(call);
  }

  @Override
  protected boolean isOnceTooOften(Digest countedAs, Tool tool) {
    return turn.loops.isOnceTooOften(countedAs, tool, response);
  }

  @Override
  protected void endTurnWith(RuntimeException exception) {
    limit = exception;
  }

  @Override
  protected FailureCounts failureCounts() {
    return turn.counts;
  }

  @Override
  protected List<LostWrite> lostWrites() {
    return turn.lostWrites.knownTo(response);
  }

  @Override
  protected void callConcluded(Ended ended, boolean hasChanged) {
    if (hasChanged && ended.error() != null && ended.call().attempt().runs()) {
      callEnded(ended);
    }
  }

  /**
   * Any call inside it is told here: the one that answers it, and those of a coordinator's workers.
   */
  @Override
  protected void callEnded(Ended ended) {
    Call call = ended.call();
    boolean ran = call.attempt().runs();
    boolean isLost = ran && call.conclusion().isLost();
    if (isLost && call.tool().isDeclaredWrite()) {
      turn.lostWrites.add(call, response);
    }
    LoopGuard.Step own = call.asking() == this ? LoopGuard.Step.of(ended) : null;
    boolean isNearest = nearest(ToolDispatch.class, call.parent()) == this;
    RecordedSuccess recorded = call.outcome() == Outcome.APPLIED ? call.asRecorded() : null;
    if (recorded != null && ended.error() == null) {
      awaitTelling(call, ended.result());
    }
    synchronized (this) {
      if (own != null) {
        step = own;
        method = call.method();
      }
      news.noteOutcome(call, isLost);
      if (isNearest && !ran && ended.error() instanceof RuntimeException refused) {
        news.refused(refused);
      } else if (own != null && !own.failed()) {
        news.answered();
      }
      if (recorded != null && applied.size() < BoundedMap.LIMIT) {
        applied.add(recorded);
      }
    }
  }

  private boolean isByModel() {
    return response > 0;
  }

  private void noteIfCancelled() {
    UUID running;
    synchronized (this) {
      running = answer;
    }
    if (running != null && !isByModel() && Objects.requireNonNull(untold).isAnswerLost()) {
      turn.agents.cancelled.add(running);
    }
  }

  /** A key replays its success anyway. */
  void awaitTelling(Call success, @Nullable Object result) {
    Digest channel = success.hasKey() ? null : channelOf(success);
    if (untold == null || channel == null) {
      return;
    }
    UnheardSuccesses.Success kept =
        new UnheardSuccesses.Success(
            channel,
            success.identity().digest(),
            success.attemptForLinks(),
            success.asker(),
            result);
    success.ifItStaysApplied(() -> untold.add(kept));
  }

  /**
   * Null for a call whose result is not the one that is lost. A model's unclassified tool may be a
   * read, whose result would be stale by the next turn.
   */
  private @Nullable Digest channelOf(Call call) {
    if (!isByModel()) {
      return call.asking() == this && call.isRecorded()
          ? Digest.of(UNHEARD, call.scope(), call.tool().id(), call.asker())
          : null;
    }
    for (Call outer = call.outerCall(); outer != null; outer = outer.outerCall()) {
      if (outer.tool().isDeclaredWrite() && outer.isWithin(this)) {
        return null;
      }
    }
    return call.tool().isDeclaredWrite()
        ? Digest.of(
            UNHEARD, call.scope(), call.tool().id(), call.identity().user(), turn.conversation)
        : null;
  }
}
