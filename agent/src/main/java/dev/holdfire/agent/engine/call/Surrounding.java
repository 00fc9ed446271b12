package dev.holdfire.agent.engine.call;

import dev.holdfire.agent.engine.frame.Caller;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.frame.RequestRun;
import dev.holdfire.agent.engine.model.Attempt;
import dev.holdfire.agent.engine.model.LostWrite;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.model.TransactionOutcome;
import dev.holdfire.agent.engine.policy.Duplicates;
import dev.holdfire.agent.identity.Digest;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A frame that takes part in the calls inside it. The engine walks these from the innermost
 * outward, and each kind overrides only what concerns it.
 */
public abstract class Surrounding extends Frame {
  /**
   * The end of a call, as the frames around it are told.
   *
   * @param isCounted whether the cap has counted it as a failure or a refusal
   */
  public record Ended(
      Call call, @Nullable Object result, @Nullable Throwable error, boolean isCounted) {}

  protected Surrounding(@Nullable Frame parent, Caller caller, @Nullable RequestRun run) {
    super(parent, caller, run);
  }

  static @Nullable Surrounding innermost(@Nullable Frame from) {
    return nearest(Surrounding.class, from);
  }

  /** Tells the frames on this thread that a transaction has ended inside them. */
  public static void transactionEndedHere(TransactionOutcome outcome, boolean hadWrites) {
    boolean isBlameTaken = hadWrites;
    for (Surrounding frame = innermost(Frames.current()); frame != null; frame = frame.outer()) {
      isBlameTaken |= frame.transactionEnded(outcome, !isBlameTaken);
    }
  }

  final @Nullable Surrounding outer() {
    return innermost(parent());
  }

  /** What the frames around this one have to say, innermost first, without the nulls. */
  final <T> List<T> askOuter(Function<Surrounding, @Nullable T> question) {
    List<T> answers = new ArrayList<>(0);
    for (Surrounding frame = outer(); frame != null; frame = frame.outer()) {
      T answer = question.apply(frame);
      if (answer != null) {
        answers.add(answer);
      }
    }
    return answers;
  }

  final void tellOuter(Consumer<Surrounding> news) {
    for (Surrounding frame = outer(); frame != null; frame = frame.outer()) {
      news.accept(frame);
    }
  }

  /** Whether it is a write itself. Only the nearest such frame counts the writes inside it. */
  protected boolean isWrite() {
    return false;
  }

  /** Where it counts the writes that begin inside it, if it does. */
  protected @Nullable Effects effects() {
    return null;
  }

  /** Whether calls inside it that nothing identifies may still be attempts of one invocation. */
  protected boolean tiesAttemptsTogether() {
    return false;
  }

  /** The lost writes that may halt a write which begins inside it. */
  protected List<LostWrite> lostWrites() {
    return List.of();
  }

  /** What names the agent's turn that it belongs to. */
  protected @Nullable Object turnName() {
    return null;
  }

  /** The channel in which it would keep this call's success, should nobody hear of that. */
  protected @Nullable Digest unheardChannelOf(Call call) {
    return null;
  }

  /** Gives up the idempotent success that this call repeats, whose id the call must keep. */
  protected @Nullable Attempt takeEarlierSuccess(Digest call) {
    return null;
  }

  /** Notes a call to an observed tool, and says how this frame may be repeating it. */
  protected Duplicates.@Nullable Retry observedCallBegins(Tool tool) {
    return null;
  }

  /** A call inside it has returned, and waits for its future or subscription. */
  protected void callWaits(Call call) {}

  protected void callStoppedWaiting(Call call) {}

  /** A call inside it has ended, though a transaction may yet revise the outcome. */
  protected void callEnded(Ended ended) {}

  /** The transaction of a call inside it has ended, and the outcome is final. */
  protected void callConcluded(Ended ended, boolean hasChanged) {}

  /**
   * A transaction has begun and ended inside it. Returns whether it takes the blame for a failure.
   *
   * @param isUnclaimed whether no write has taken that blame yet
   */
  protected boolean transactionEnded(TransactionOutcome outcome, boolean isUnclaimed) {
    return false;
  }
}
