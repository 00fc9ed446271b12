package dev.holdfire.agent.engine;

import dev.holdfire.Outcome;
import dev.holdfire.agent.heap.Classes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A model's, or an MCP client's, request for one tool. Its integration runs the framework's
 * dispatch between {@link #resume} and {@link #restore}, calls {@link #end} when there is an
 * answer, and passes any text that is bound for the model through {@link #textForModel}.
 *
 * <p>The request is no attempt itself. That is the first tool entered directly inside it which it
 * {@link #isFor}: a woven method, or else a {@link NamedTool} that the integration enters.
 */
public final class ToolRequest extends Frame {
  final Turn turn;
  final int response;
  private final String toolName;
  private final Attempt.Asker asker;
  private final Map<UUID, String> losses = new Newest<>();
  private final List<Undo> applied = new ArrayList<>(1);
  private volatile @Nullable ExpectedMethod expected;
  private @Nullable RuntimeException refusal;
  private LoopGuard.@Nullable Step step;
  private @Nullable ToolMethod method;
  private volatile @Nullable RuntimeException limit;

  private record ExpectedMethod(Class<?> receiver, String name) {
    boolean is(Tool tool) {
      String[] parts = tool.signature().split("[#(]", 3);
      return parts[1].equals(name) && Classes.supertype(receiver, parts[0]) != null;
    }
  }

  ToolRequest(
      Turn.Response response,
      @Nullable Frame parent,
      @Nullable String scope,
      @Nullable Run run,
      @Nullable String callId,
      String toolName) {
    super(parent, scope, run);
    this.turn = response.turn();
    this.response = response.number();
    this.toolName = toolName;
    this.asker = new Attempt.Asker(callId, turn.conversationId);
  }

  /** The request that a tool entered here would answer: the nearest, with no call in between. */
  public static @Nullable ToolRequest directlyAround(@Nullable Frame from) {
    for (Frame frame = Frame.unclosed(from);
        frame != null && !(frame instanceof Call);
        frame = frame.parent()) {
      if (frame instanceof ToolRequest request) {
        return request;
      }
    }
    return null;
  }

  /** Innermost first. A coordinator's request is around those of its workers. */
  static List<ToolRequest> around(Call call) {
    ToolRequest request = nearest(ToolRequest.class, call.parent());
    if (request == null) {
      return List.of();
    }
    List<ToolRequest> requests = new ArrayList<>(1);
    for (; request != null; request = nearest(ToolRequest.class, request.parent())) {
      requests.add(request);
    }
    return requests;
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
    if (last != null
        && by != null
        && response > 0
        && turn.loops.repeatsItself(last, response)
        && last.attempt().tool().enforced()) {
      limit = Refusals.ofEndlessRepeats(by, last.attempt());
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
    return refusal;
  }

  /** The text unchanged, unless it hides a refusal or a lost answer. */
  public synchronized String textForModel(String text) {
    String told = text;
    String refused = refusal == null ? null : refusal.getMessage();
    if (refused != null && !told.contains(refused)) {
      told = joined(told, refused);
    }
    for (String sentence : losses.values().stream().limit(3).toList()) {
      told = told.contains(sentence) ? told : joined(told, sentence);
    }
    return told;
  }

  /** Whether {@link #textForModel} has anything to add. */
  public synchronized boolean hasNews() {
    return refusal != null || !losses.isEmpty();
  }

  /** A compensating action has undone its writes, so that asking again is a new call. */
  public void compensated() {
    List<Undo> writes;
    synchronized (this) {
      writes = List.copyOf(applied);
      applied.clear();
    }
    writes.forEach(write -> write.forgetIn(turn.engine.ledger));
  }

  /** Names match loosely, as {@code create_ticket} and {@code createTicket} do. */
  boolean isFor(ToolMethod entered) {
    Tool tool = entered.tool();
    ExpectedMethod called = expected;
    return entered instanceof NamedTool
        || NamedTool.looseName(tool.name()).equals(NamedTool.looseName(toolName))
        || (called != null && called.is(tool));
  }

  /** The tool under the name that the model knows, with the rules and options for that name. */
  Tool named(Tool tool) {
    return tool.name().equals(toolName)
        ? tool
        : NamedTools.renamed(turn.engine.settings, tool, toolName);
  }

  String toolName() {
    return toolName;
  }

  Attempt.Asker asker() {
    return asker;
  }

  /** The attempt that answers this request is one too many. */
  void overLimit(RuntimeException exception) {
    limit = exception;
  }

  /** Any call inside it has ended, the one that answers it included. */
  void callEnded(Call call, boolean isNearest, @Nullable Object result, @Nullable Throwable error) {
    Attempt attempt = call.attempt();
    boolean isLost = attempt.runs() && call.isLost;
    if (isLost && call.tool.isDeclaredWrite()) {
      turn.halts.add(call, response);
    }
    LoopGuard.Step own = call.request == this ? LoopGuard.Step.of(call, result, error) : null;
    synchronized (this) {
      if (own != null) {
        step = own;
        method = call.method;
      }
      if (isLost && call.tool.enforced() && !call.defersToNestedWrite()) {
        losses.put(call.id(), Refusals.lostAnswer(call.tool));
      } else if (!call.outcome.isInDoubt()) {
        losses.remove(call.id());
      }
      if (isNearest && !attempt.runs() && error instanceof RuntimeException refused) {
        refusal = refused;
      } else if (own != null && !own.failed()) {
        refusal = null;
      }
      if (call.outcome == Outcome.APPLIED && call.isRecorded() && applied.size() < Newest.LIMIT) {
        applied.add(Undo.of(call));
      }
    }
  }

  private static String joined(String text, String sentence) {
    return text.isBlank() ? sentence : text + "\n\n" + sentence;
  }
}
