package dev.holdfire.agent.engine.served;

import dev.holdfire.agent.engine.frame.Block;
import dev.holdfire.agent.engine.frame.Caller;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.RequestFrame;
import dev.holdfire.agent.engine.frame.RequestRun;
import dev.holdfire.agent.engine.frame.Requester;
import dev.holdfire.agent.engine.frame.ScopeFrame;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A request with a key or a scope, from its arrival until its answer has ended. */
public final class ServedRequest {
  private final @Nullable RequestRun run;
  private final @Nullable Requester requester;
  private final Block frame;
  private final AtomicBoolean hasOutcome = new AtomicBoolean();

  ServedRequest(@Nullable Frame parent, Caller caller, @Nullable Requester requester, long keep) {
    this.requester = requester;
    this.run = requester == null ? null : RequestRun.ofServed(requester, keep);
    this.frame =
        run == null
            ? new ScopeFrame(parent, caller)
            : new RequestFrame(
                caller == Frame.callerOf(parent) ? parent : ScopeFrame.handingDown(parent, caller),
                run);
  }

  /** The frame to resume wherever the server goes on with this request. */
  public Frame frame() {
    return frame;
  }

  /** The status of its HTTP answer is about to be sent. A stream's writes may still follow. */
  public void answers(int status) {
    if (status >= 200) {
      report(status < 400);
    }
  }

  /** Its answer has ended, or its caller has gone. Unless it has failed, it may have succeeded. */
  public void end() {
    end(true);
  }

  /** This must come before the server reuses the request's objects. The first outcome counts. */
  public void end(boolean isSuccess) {
    report(isSuccess);
    frame.close();
    if (requester != null) {
      requester.detach();
    }
  }

  private void report(boolean isSuccess) {
    if (run != null && !hasOutcome.getAndSet(true)) {
      run.endedWell(isSuccess);
    }
  }
}
