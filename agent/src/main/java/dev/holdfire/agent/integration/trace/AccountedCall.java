package dev.holdfire.agent.integration.trace;

import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.guard.Witness;
import org.jspecify.annotations.Nullable;

/**
 * A call into a library whose integration reports the effects itself, such as a JDBC driver. The
 * sockets, files and threads that it uses are no trace, nor are those of the tasks that it hands
 * over. It is never closed, since those tasks may run later.
 */
public final class AccountedCall extends Frame {
  private volatile boolean hasEnded;

  private AccountedCall(@Nullable Frame parent) {
    super(parent, callerOf(parent), null);
  }

  /** Returns what {@link #end} takes, on the same thread. Outside a write it does nothing. */
  public static @Nullable Object begin() {
    if (Witness.steps() == null || surroundsThread()) {
      return null;
    }
    AccountedCall call = new AccountedCall(Frames.current());
    call.enter();
    return call;
  }

  /** For work that runs later, and on any thread. It takes the frame up itself. */
  public static AccountedCall under(@Nullable Frame parent) {
    return new AccountedCall(parent);
  }

  public static void end(@Nullable Object begun) {
    if (begun instanceof AccountedCall call) {
      call.hasEnded = true;
      call.leave();
    }
  }

  /** A tool that the library calls back stands on its own. */
  static boolean surroundsThread() {
    Frame frame = unclosed(Frames.current());
    while (frame != null && !(frame instanceof AccountedCall || frame instanceof Call)) {
      frame = frame.parent();
    }
    return frame instanceof AccountedCall;
  }

  @Override
  protected boolean isUnderWay() {
    return !hasEnded;
  }
}
