package dev.holdfire.agent.engine.turn;

import dev.holdfire.agent.config.ScopeFrom;
import dev.holdfire.agent.engine.frame.Caller;
import dev.holdfire.agent.engine.frame.FailureCounts;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.frame.RequestRun;
import dev.holdfire.agent.engine.journal.EarlierCalls;
import dev.holdfire.agent.engine.model.CallIdentity;
import dev.holdfire.agent.engine.model.InvocationIds;
import dev.holdfire.agent.heap.WeakIdentityMap;
import dev.holdfire.agent.identity.Digest;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One turn of an agent: the model's responses to one question, and the tools that they ask for. An
 * MCP session is a turn with no model in sight, and so with one endless response.
 *
 * <p>It is not a frame, because frameworks run tools on any thread. It remembers the frames in
 * which it began, and each {@link ToolDispatch} brings them along.
 */
public final class Turn {
  /** The keys are weak, so that a message which is executed again is known, and none is kept. */
  private static final WeakIdentityMap<Object, Object> RESPONSES = new WeakIdentityMap<>();

  final Agents agents;
  final FailureCounts counts;
  final LostWrites lostWrites;
  final LoopGuard loops = new LoopGuard();

  /** Within which an unclassified tool is held. */
  final Object conversation;

  final @Nullable String conversationId;
  final UUID name;

  /** Null without a conversation, since no later turn could be known for its next. */
  final @Nullable UntoldSuccesses untold;

  private final @Nullable Frame began;
  private int responses;

  /**
   * One answer of the model.
   *
   * @param number within the turn
   * @param identity equal for the same response; null if that cannot be known
   */
  public record Response(Turn turn, int number, @Nullable Object identity) {
    /**
     * Begins one of its tool calls.
     *
     * @param index of the tool call among those of this response
     * @param context what the application passes to tools, for {@code scope-from}
     */
    public ToolDispatch dispatch(
        int index, @Nullable String callId, String tool, Map<String, ?> context) {
      RequestRun run =
          identity == null
              ? null
              : RequestRun.ofSameCalls(
                  Digest.of(identity, index, callId),
                  turn.agents.settings.settledWindow().toNanos());
      Frame around = turn.surroundings();
      return new ToolDispatch(this, around, turn.callerIn(around, context), run, callId, tool);
    }
  }

  Turn(
      Agents agents,
      @Nullable Frame began,
      @Nullable Object conversation,
      @Nullable String conversationId) {
    this.agents = agents;
    this.began = began;
    this.counts = FailureCounts.sharedBy(began);
    this.lostWrites = new LostWrites(new EarlierCalls(agents.journal, agents.clock));
    this.conversation =
        conversation == null ? Digest.identityOf(new Object()) : Digest.of(conversation);
    this.conversationId = conversationId;
    this.name = InvocationIds.next(agents.clock.now());
    this.untold = conversation == null ? null : new UntoldSuccesses(agents.unheard);
  }

  /** The turn has failed or was cancelled, so its user has not heard of the writes that it made. */
  public void failed() {
    if (untold != null) {
      untold.answerLost();
    }
  }

  /**
   * The model has answered. The objects are the framework's own for this response and its message.
   */
  public Response response(@Nullable String providerId, Object... objects) {
    Object identity = providerId == null || providerId.isBlank() ? null : providerId;
    for (Object object : objects) {
      Object known = RESPONSES.get(object);
      identity = known != null ? known : identity;
    }
    if (identity == null && objects.length > 0) {
      identity = InvocationIds.next(agents.clock.now());
    }
    for (Object object : objects) {
      RESPONSES.put(object, Objects.requireNonNull(identity));
    }
    synchronized (this) {
      return new Response(this, ++responses, identity);
    }
  }

  /** For a session, whose requests are none of them later than another. */
  public Response only() {
    return new Response(this, 0, null);
  }

  /** This thread's frames, unless it is a thread that has nothing to do with the turn. */
  private @Nullable Frame surroundings() {
    Frame here = Frames.capture();
    return began == null || (here != null && here.isWithin(began)) ? here : began;
  }

  /** Its id, else what stands for its memory. Null for a turn that is in no conversation. */
  private @Nullable String conversationScope() {
    return conversationId == null && conversation instanceof Digest memory
        ? memory.toString()
        : conversationId;
  }

  /** The caller of the frames around a tool, with the scopes that its context names. */
  private Caller callerIn(@Nullable Frame around, Map<String, ?> context) {
    Caller caller = Frame.callerOf(around);
    for (ScopeFrom from : agents.scopeSources) {
      if (from.source() == ScopeFrom.Source.TOOL_CONTEXT) {
        caller = caller.withDefault(from, CallIdentity.asText(context.get(from.key())));
      } else if (from.source() == ScopeFrom.Source.CONVERSATION) {
        caller = caller.withDefault(from, conversationScope());
      }
    }
    return caller;
  }
}
