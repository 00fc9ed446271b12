package dev.holdfire.agent.engine.turn;

import static java.util.Objects.requireNonNull;

import dev.holdfire.HoldfireException;
import dev.holdfire.Outcome;
import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.call.Entered;
import dev.holdfire.agent.engine.call.Surrounding;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.journal.EarlierCalls;
import dev.holdfire.agent.engine.journal.Verdicts;
import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.engine.model.HarmlessStep;
import dev.holdfire.agent.engine.model.SendOutcome;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.model.Wire;
import dev.holdfire.agent.engine.policy.McpAnswers;
import dev.holdfire.agent.engine.policy.Users;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.identity.Json;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.LedgerException;
import dev.holdfire.agent.ledger.SpanRef;
import dev.holdfire.agent.ledger.Verdict;
import java.io.EOFException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One {@code tools/call} that passes through the gateway, where the engine sees both its caller and
 * its server. The transport reports what happens, from any thread. A method that returns a duration
 * says how long an answer is still worth waiting for, after which the transport calls {@link
 * #lost}.
 */
public final class RelayedCall {
  /** Just within the time for which a repeat waits, so that the repeat meets the doubt. */
  private static final Duration FOR_AN_UNLIKELY_ANSWER = Duration.ofMillis(29_500);

  /** For a server that has not been told to stop, though nobody is waiting for it. */
  private static final Duration FOR_A_SLOW_SERVER = Duration.ofMinutes(10);

  private static final Verdict BY_LATE_ANSWER = new Verdict("late answer", null);

  private final Agents agents;
  private final Turn session;
  private final ToolDispatch dispatch;
  private final NamedTool tool;
  private final Map<List<String>, String> additions = new LinkedHashMap<>();

  /** Null if the tool is switched off. */
  private @Nullable Call call;

  private @Nullable String replay;
  private @Nullable RuntimeException refusal;
  private volatile boolean isRunning;
  private boolean isStopped;
  private boolean isRepeated;
  private boolean isUnheard;
  private boolean isHeard;
  private boolean hasSucceeded;

  /**
   * What the host asks for.
   *
   * @param server tells this server from others
   * @param arguments as JSON, or empty, and so is {@code meta}
   * @param parent the host's span
   */
  public record Request(
      String server,
      String tool,
      Tool.Kind hinted,
      String arguments,
      String meta,
      @Nullable SpanRef parent,
      ServerProbe.ReadTools readTools) {}

  private RelayedCall(Turn session, @Nullable Frame around, Request request, ServerProbe probe) {
    this.agents = session.agents;
    this.session = session;
    Map<String, ?> meta = membersOf(request.meta);
    this.dispatch =
        Frames.call(new Watch(around), () -> session.only().dispatch(0, null, request.tool, meta));
    dispatch.joinTrace(request.parent);
    NamedTool.Description described =
        new NamedTool.Description(
            request.tool,
            "mcp gateway to " + request.server,
            request.hinted,
            probe,
            null,
            String.class,
            false);
    Frame displaced = dispatch.resume();
    try {
      this.tool = agents.namedTool(described);
      enter(request.arguments, meta);
    } finally {
      dispatch.restore(displaced);
    }
  }

  /** Decides it, which may wait for an earlier call or a probe. The frame says whose call it is. */
  public static RelayedCall begin(Turn session, @Nullable Frame around, Request request) {
    ServerProbe probe =
        new ServerProbe(
            request.tool,
            session.agents.settings.toolOptions(request.tool).readToolProbe(),
            request.readTools);
    RelayedCall first = new RelayedCall(session, around, request, probe);
    Doubt doubt = probe.isFoundWithoutResult() ? first.doubt() : null;
    if (doubt == null) {
      return first;
    }
    doubt.settleAsFound();
    return new RelayedCall(session, around, request, probe);
  }

  /** What a tool is, by the rules and else by its hints. */
  public static Tool.Kind kindOf(Settings settings, String tool, Tool.Kind hinted) {
    return NamedTools.kindOf(settings, List.of(tool), hinted);
  }

  /** The earlier result that is its answer, as JSON. Null if there is none. */
  public @Nullable String replay() {
    return replay;
  }

  public @Nullable RuntimeException refusal() {
    return refusal;
  }

  /** Null unless it was refused for a doubt that its caller may settle. */
  public @Nullable Doubt doubt() {
    if (call == null || refusal == null || call.attempt().decision() != Decision.REFUSE_IN_DOUBT) {
      return null;
    }
    Digest key = call.admitted().ledgerKey();
    Entry earlier = call.admitted().earlier();
    return key != null && earlier != null && Users.maySee(call.asker(), earlier)
        ? new Doubt(agents.journal, key, earlier)
        : null;
  }

  /** The texts to put into the request's parameters as it is sent, by their paths. */
  public Map<List<String>, String> additions() {
    return additions;
  }

  public boolean isWrite() {
    return call != null && call.tool().isWrite();
  }

  public boolean isRunning() {
    return isRunning;
  }

  /** Whether a cancellation may be kept from the server. Observe mode changes nothing. */
  public boolean mayBeKeptGoing() {
    return isWrite() && tool.tool().enforced();
  }

  /** For how long after its end its answer is still of use. */
  public Duration lateAnswers() {
    return isWrite() ? FOR_A_SLOW_SERVER : Duration.ZERO;
  }

  /** The text of an error, and after a lost write the warning that it may have happened. */
  public String textForModel(String text) {
    return dispatch.textForModel(text);
  }

  // What the server does.

  public synchronized void succeeded(Supplier<String> json) {
    if (call == null || hasSucceeded || !call.attempt().runs()) {
      return;
    }
    hasSucceeded = true;
    if (isRepeated) {
      dispatch.unheard();
    }
    String result = isWrite() || agents.settings.captureContent() ? json.get() : null;
    if (isRunning) {
      end(running -> running.observations().succeededElsewhere(), result, null);
    } else if (isWrite()) {
      settleLate(call, result);
    }
    takeBackIfHeard();
  }

  /** Its result is an error, with this text and perhaps the mark of a guarded server's refusal. */
  public synchronized void returnedError(String text, @Nullable String refusalThere) {
    if (isStopped || SendOutcome.UNPROVEN.given(refusalThere).isInDoubt()) {
      lost();
    } else {
      end(running -> tool.failedWithText(running, text), null, null);
    }
  }

  /** Its answer is an error of the protocol. After a cancellation, that says only "stopped". */
  public synchronized void failed(int code, String message) {
    if (McpAnswers.turnsAway(code, message)) {
      turnedAway(null);
    } else if (isStopped) {
      lost();
    } else {
      end(running -> {}, null, new McpErrorAnswer());
    }
  }

  /** The round has changed nothing and is no failure. The next one has its id, and so its key. */
  public synchronized void askedForInput() {
    boolean wasRunning = isRunning;
    end(running -> running.report(isWrite() ? Outcome.NOT_APPLIED : Outcome.APPLIED), null, null);
    if (wasRunning && call != null && isWrite()) {
      session.counts.reset(call.identity().usersOwn());
    }
  }

  /** A refusal by Holdfire on the far side, which has this mark, has met the write before. */
  public synchronized void turnedAway(@Nullable String refusalThere) {
    if (SendOutcome.REJECTED.given(refusalThere).invitesResend()) {
      end(
          running -> running.observations().turnedAwayElsewhere(HarmlessStep.REJECTED),
          null,
          new McpErrorAnswer());
    } else {
      lost();
    }
  }

  public synchronized void neverSent() {
    end(
        running -> running.observations().turnedAwayElsewhere(HarmlessStep.NEVER_SENT),
        null,
        new ConnectException());
  }

  /** The server has ended the stream, which the host may or may not resume. */
  public Duration streamEnded() {
    return FOR_AN_UNLIKELY_ANSWER;
  }

  public synchronized void lost() {
    boolean wasRunning = isRunning;
    Exception error = isStopped ? new CancellationException() : new EOFException();
    end(running -> NamedTool.lost(running, error), null, error);
    if (wasRunning && (isStopped || isUnheard) && call != null) {
      // A host's timeout may be longer than the budget, which would then bar its first retry.
      session.counts.restartBudget(call.identity().usersOwn(), agents.clock.now());
    }
  }

  // What the host does.

  /** It has cancelled the request. Only a call that is unsafe to repeat waits for its answer. */
  public synchronized Duration cancelled(boolean isServerTold) {
    unheard();
    isStopped = isServerTold;
    if (!isServerTold) {
      return FOR_A_SLOW_SERVER;
    }
    return call != null && call.tool().isUnsafeToRepeat() ? FOR_AN_UNLIKELY_ANSWER : Duration.ZERO;
  }

  /** It has gone, and the server works on. */
  public Duration callerLeft() {
    unheard();
    return FOR_A_SLOW_SERVER;
  }

  public boolean isRepeatedBy(RelayedCall refused) {
    return call != null && refused.call != null && refused.call.id().equals(call.id());
  }

  /** A repeat was refused while it ran, and is owed its result when it asks once more. */
  public synchronized Duration wasRepeated() {
    isRepeated = true;
    return FOR_A_SLOW_SERVER;
  }

  /** Its answer does not reach the host, before or after its end. */
  public synchronized void unheard() {
    isUnheard = true;
    isHeard = false;
    dispatch.unheard();
  }

  /** The host has learnt of its success, perhaps on a resumed stream after it had seemed gone. */
  public synchronized void heard() {
    isHeard = true;
    takeBackIfHeard();
  }

  /** It is not sent after all, and was no attempt. */
  public synchronized void withdraw() {
    if (isRunning && call != null) {
      tool.withdraw(call);
    }
    isRunning = false;
    dispatch.end();
  }

  private void enter(String arguments, Map<String, ?> meta) {
    try {
      Entered entered = tool.enter(arguments, NamedTool.meta(meta));
      if (entered instanceof Call admitted) {
        admitted.leave();
        admitted.observations().runsElsewhere();
        call = admitted;
        isRunning = true;
        addIds(admitted, meta);
      } else if (entered instanceof Entered.Answer answer) {
        replay = (String) requireNonNull(answer.value());
        hasSucceeded = true;
      }
    } catch (HoldfireException refused) {
      refusal = refused;
    }
    if (!isRunning) {
      dispatch.end();
    }
  }

  /** A key of the host's own is left alone, in {@code _meta} and among the arguments. */
  private void addIds(Call running, Map<String, ?> meta) {
    McpSend.metaOf(running).forEach((name, id) -> additions.put(List.of("_meta", name), id));
    if (meta.get(Wire.META_KEY) != null) {
      additions.remove(List.of("_meta", Wire.META_KEY));
    }
    List<String> place = FilledKeys.placeIn(running);
    if (!place.isEmpty()) {
      additions.put(Stream.concat(Stream.of("arguments"), place.stream()).toList(), running.key());
    }
  }

  private void end(Consumer<Call> report, @Nullable String result, @Nullable Throwable error) {
    if (isRunning && call != null) {
      report.accept(call);
      tool.exit(call, result, error);
      isRunning = false;
      dispatch.end();
    }
  }

  /** The success has come after the call was left in doubt. */
  private void settleLate(Call lost, @Nullable String result) {
    Digest key = lost.admitted().ledgerKey();
    try {
      Entry entry = key == null ? null : new EarlierCalls(agents.journal, agents.clock).at(key);
      if (key != null
          && entry != null
          && entry.id().equals(lost.id())
          && !entry.running()
          && entry.outcome().isInDoubt()) {
        // The result comes first, or a repeat could find neither it nor the doubt.
        dispatch.awaitTelling(lost, result);
        new Verdicts(agents.journal).resolveAsApplied(key, entry, result, BY_LATE_ANSWER);
      }
    } catch (LedgerException unavailable) {
      // The call stays in doubt, and the log has told of the ledger.
    }
  }

  private void takeBackIfHeard() {
    if (isHeard && isUnheard && hasSucceeded && !isRepeated && call != null) {
      isUnheard = false;
      dispatch.heardAfterAll(call);
    }
  }

  @SuppressWarnings("unchecked") // The names of JSON's members are strings.
  private static Map<String, ?> membersOf(String json) {
    return Json.valueOf(json) instanceof Map<?, ?> members ? (Map<String, ?>) members : Map.of();
  }

  /** Learns of a call that is replayed or refused, which the guard does not hand out. */
  private final class Watch extends Surrounding {
    Watch(@Nullable Frame parent) {
      super(parent, callerOf(parent), null);
    }

    @Override
    protected void callEnded(Ended ended) {
      call = ended.call();
    }
  }
}
